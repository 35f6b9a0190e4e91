"""The workspace without the line that is being typed. It holds still, so each keystroke reuses what the last found."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Set
from functools import cached_property
from typing import Any

from msgspec import structs

from caretd.features.context.predict.continuations import Continuations
from caretd.features.context.predict.nearby import NearbyCode
from caretd.features.context.predict.reach import members_of_receiver, reachable
from caretd.features.context.predict.similarity_query import similarity_query
from caretd.features.context.predict.symbols import Evidence, weigh
from caretd.features.context.predict.unimported import add_unimported
from caretd.features.context.situation import Situation
from caretd.features.context.weights import symbol_weights
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.semantics.facade import Semantics
from caretd_parsers.model.bindings import COLUMN_BITS, Binding, Origin
from caretd_parsers.model.expressions import Expression
from caretd_parsers.model.facts import CALLABLE_KINDS, FileFacts

_REACHED_INTO = re.compile(r"(?<![\w$])[\w$]++(?=[?!&]?\.|->|:[\w:]|[(\[])")


def analysis_at(snapshot: Snapshot, situation: Situation) -> CursorAnalysis:
    document, line = situation.document, situation.position.line
    text = document.text[: document.offset(line)] + document.text[document.offset(line + 1) - 1 :]
    facts = _settled_facts(situation)
    others = [other for other in snapshot.buffers.values() if other is not document]
    indent = len(document.line(line)) - len(document.line(line).lstrip())
    place = document.path, line, indent, situation.enclosing and situation.enclosing.number
    question = (
        snapshot.saved.number,
        place,
        others,
        snapshot.installed,
        text,
        facts.symbols,
        facts.imports,
        facts.bindings,
    )
    analysis = snapshot.tables.recalled(CursorAnalysis, question)
    if analysis is None or not analysis.around.semantics.imports_hold_in(snapshot):
        facts = structs.replace(facts, occurrences=facts.occurrences.without_line(line))
        analysis = CursorAnalysis(snapshot, situation.moved_to(Document(document.path, text, facts)), indent)
        snapshot.tables.remember(question, analysis)
    elif not analysis.semantics.imports_hold_in(snapshot):
        analysis.forget_the_line()
    return analysis


class CursorAnalysis:
    """Only what the cursor's line names is followed into outside libraries: guesses there cost more than they give."""

    def __init__(self, snapshot: Snapshot, situation: Situation, indent: int) -> None:
        self.document = document = situation.document
        self.snapshot = snapshot.with_buffers({**snapshot.buffers, document.path: document})
        self.around = NearbyCode(situation, Semantics(self.snapshot.inside_the_workspace(), document), indent)
        self.forget_the_line()

    def forget_the_line(self) -> None:
        self.semantics = Semantics(self.snapshot, self.document)
        self._after_dot: dict[Expression | None, Evidence] = {}
        self.answers: dict[Hashable, Any] = {}

    @cached_property
    def continuations(self) -> Continuations:
        return Continuations(self.snapshot, similarity_query(self.around))

    @cached_property
    def expression_evidence(self) -> Evidence:
        pool = reachable(self.around, self.continuations.next_calls)
        add_unimported(pool, self.around, self.continuations)
        return weigh(pool, self.around, self.continuations, symbol_weights(is_member=False), {})

    def member_evidence(self, receiver: Expression | None) -> Evidence:
        if receiver not in self._after_dot:
            pool, seen = members_of_receiver(self.semantics, self.around, receiver)
            weights = symbol_weights(is_member=True)
            self._after_dot[receiver] = weigh(pool, self.around, self.continuations, weights, seen)
        return self._after_dot[receiver]


def _settled_facts(situation: Situation) -> FileFacts:
    """Without what the line is still defining, unless it goes on to use that."""
    facts, line = situation.document.facts, situation.position.line
    used = set(_REACHED_INTO.findall(situation.document.line(line)))
    symbols, first = list(facts.symbols), line
    for at in situation.document.numbers_around(line):
        if (symbol := symbols[at]).kind in CALLABLE_KINDS:
            first = min(first, symbol.start)
            symbols[at] = structs.replace(symbol, value=None)
        elif symbol.value and symbol.line == line and symbol.name not in used:
            symbols[at] = structs.replace(symbol, value=None, signature="")
    lines = first if first < line else 0, line + 1
    bindings = facts.bindings.with_lines(*lines, list(_settled_bindings(line, used, facts.bindings.between(*lines))))
    return structs.replace(facts, symbols=tuple(symbols), bindings=bindings)


def _settled_bindings(line: int, used: Set[str], bindings: list[Binding]) -> Iterator[Binding]:
    line_start, line_end = line << COLUMN_BITS, (line + 1 << COLUMN_BITS) - 1
    for binding in bindings:
        if binding.line == line and (binding.name not in used or binding.origin is Origin.FIELD):
            continue
        if line_start <= binding.scope_end <= line_end or line_start <= binding.visible_from <= line_end:
            # These two move as the line grows.
            visible_from, scope_end = min(binding.visible_from, line_start), max(binding.scope_end, line_end)
            yield structs.replace(binding, visible_from=visible_from, scope_end=scope_end)
        else:
            yield binding
