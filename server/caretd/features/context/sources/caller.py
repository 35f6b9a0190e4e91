"""`caller`: real calls of what the cursor calls or is about to, and the callers and tests of the one it is in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from heapq import nlargest

import numpy as np

from caretd.answers.candidate import Candidate, Excerpt, Size, headers_over
from caretd.answers.excerpts import whole_statements
from caretd.answers.result import Focus
from caretd.features.context import weights
from caretd.features.context.predict.examples import Example, examples_at
from caretd.features.context.predict.prediction import Prediction
from caretd_index.indexing.document import Definition
from caretd_index.indexing.occurrences import occurrences_of
from caretd_index.indexing.purposes import is_test
from caretd_index.references.examples import example_uses
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty
from caretd_index.references.uses import Use, UseSearch
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind

_MAX_EXAMPLES = 8
_LIKELY = 0.02  # enough to be shown with the lines that lead to it
_MAX_CALLERS = 12
_MAX_CALLER_LENGTH = 30


def offer_callers(prediction: Prediction, *, is_editing: bool) -> Iterator[Candidate]:
    yield from _examples(prediction)
    if is_editing and (function := prediction.around.function):
        called = function.parent if function.symbol.kind is Kind.CONSTRUCTOR and function.parent else function
        name = called.symbol.name
        for rank, use in enumerate(
            example_uses(prediction.semantics, called, _MAX_CALLERS, prediction.situation.document)
        ):
            if is_test(use.document.path):
                yield from use_excerpt(use, f"tests `{name}`, which is being edited", weights.TEST / (1 + rank / 4))
            else:
                yield from use_excerpt(use, f"calls `{name}`, which is being edited", weights.CALLER / (1 + rank / 4))


def _examples(prediction: Prediction) -> Iterator[Excerpt]:
    """A call that stands in several places comes once, from its best place, with the chances of all."""
    (calls, table), kind = examples_at(prediction), prediction.situation.kind
    if not calls:
        return
    chances, of_symbols = table.chances(weights.EXAMPLE), np.exp(table.columns["symbol"])
    scores: defaultdict[str, float] = defaultdict(float)
    best: dict[str, Example] = {}
    shown: set[Definition] = set()
    for at in (-chances).argsort(kind="stable").tolist():
        call = best.setdefault(calls[at].call, calls[at])
        scores[call.call] += chances[at] + (call.definition not in shown) * weights.CALL_SITE * of_symbols[at]
        shown.add(call.definition)
    for text in nlargest(_MAX_EXAMPLES, scores, key=scores.__getitem__):
        score = min(1.0, float(scores[text])) * (weights.NEXT_SYMBOL[kind] if kind != "call" else 1)
        if score >= weights.LEAST_CHANCE:
            yield from _example(prediction, best[text], score)


def _example(prediction: Prediction, example: Example, score: float) -> Iterator[Excerpt]:
    definition, document, line, call = example
    name, statement = definition.symbol.name, whole_statements(document, line, line + 1)
    certainty = prediction.remembered(example, partial(_certainty_of, prediction, example)) if statement else None
    if statement is None or certainty is None:
        return
    reason = f"an existing call of `{name}`" + ", going by its name" * (certainty is Certainty.POSSIBLE)
    sizes = [Size("full", (statement,), 0.85)]
    if score > _LIKELY and (lead_up := whole_statements(document, statement[0] - 2, line + 1)):
        sizes.append(Size("full", (lead_up,)))
    column = len(document.line(line).rstrip()) - len(call)
    focus = Focus(line, column, column + len(name))
    yield Excerpt("caller", reason, score, document, tuple(sizes), focus)


def _certainty_of(prediction: Prediction, example: Example) -> Certainty | None:
    """None for a namesake's call. Resolving is dear, so a function whose name no other has is taken at its word."""
    definition, document, line, _ = example
    name, is_member = definition.symbol.name, definition.parent or definition.symbol.owner
    is_unique = prediction.snapshot.namesakes(name) <= 1 and len(definition.document.named(name)) == 1
    is_ours = not definition.document.root.is_library
    if is_unique and is_ours and not is_member:
        return Certainty.EXACT
    # An example of the project's own function is not worth waiting for a library.
    search = UseSearch(Relatives(prediction.around.semantics if is_ours else prediction.semantics), [definition])
    uses = (search.judge(document, occurrence) for occurrence in occurrences_of(document, name, [line]))
    return min((use.certainty for use in uses if use), default=None)


def use_excerpt(use: Use, reason: str, score: float, *, is_body_wanted: bool = True) -> Iterator[Excerpt]:
    document, line = use.document, use.line
    statement = whole_statements(document, line, line + 1)
    if statement is None:
        return
    sizes = [Size("full", (statement,), 0.6)]
    caller = document.enclosing(line)
    if caller and caller.symbol.kind in CALLABLE_KINDS:
        symbol = caller.symbol
        headers = (*headers_over(caller), (symbol.signature_start, symbol.signature_end))
        sizes.append(Size("signature", (*headers, statement), 0.8))
        if is_body_wanted and symbol.end - symbol.start <= _MAX_CALLER_LENGTH:
            sizes.append(Size("full", (*headers_over(caller), (symbol.start, symbol.end))))
    focus = Focus(line, use.column, use.column + use.length, caller.symbol.qualified_name if caller else "")
    yield Excerpt("caller", reason, score, document, tuple(sizes), focus)
