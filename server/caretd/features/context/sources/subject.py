"""What `cursor`, `definition` and `caller` offer for a question about the code at the cursor."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from caretd.answers.candidate import Excerpt, Size, focus_on_name, headers_over, sizes_of
from caretd.answers.excerpts import merged, whole_statements
from caretd.answers.ranges import Range
from caretd.answers.result import Focus, Span
from caretd.features.context.question import About, Question, Task
from caretd.features.context.situation import Situation
from caretd.features.context.sources.caller import use_excerpt
from caretd.features.context.sources.cursor import offer_cursor
from caretd.features.context.sources.definition import definition_sizes
from caretd_index.ide import Analysis, Certainty, Definition, Document, Relation, Surroundings, Use, is_test
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS
from caretd_parsers.syntax.lexing import Lexical

_PLAIN_LINES = 12  # on each side of a cursor that lies in no symbol
_MAX_BODY_LINES = 40  # lines, of a callee that is worth showing whole
_MAX_TEST_LENGTH = 60
_MAX_RAISES = 4
_LIKELY = 0.3  # below it, a caller is left out where the question may be about something else
_SCORES = {
    Relation.CALLED: 0.8,
    Relation.OVERRIDDEN: 0.5,
    Relation.TYPE: 0.35,
    Relation.READ: 0.3,
    Relation.CONSTRUCTOR: 0.1,
}
_REASONS = {
    Relation.CALLED: "the code at the cursor calls `{}`",
    Relation.OVERRIDDEN: "the code at the cursor overrides `{}`",
    Relation.TYPE: "the code at the cursor uses the type `{}`",
    Relation.READ: "the code at the cursor uses `{}`",
    Relation.CONSTRUCTOR: "`{}` makes what the code at the cursor needs",
}
_RAISES = re.compile(r"\b(?:raise|throw|panic|bail!|fail!?|Err(?=\()|errors\.New|fmt\.Errorf)\b")
_CATCHES = re.compile(r"\b(?:except|catch|rescue|recover)\b|err != nil|errors\.(?:Is|As)\(|\.map_err\(")


class SubjectCode:
    """The selection, or else the symbol at the cursor, with all that it touches."""

    def __init__(self, analysis: Analysis, situation: Situation, selection: Range | None, question: Question) -> None:
        self._analysis, self._situation, self._task = analysis, situation, question.task
        self._is_sure = question.about is About.CURSOR
        self._selection = selection if selection and selection.start != selection.end else None
        document, line = situation.document, situation.position.line
        self._symbol = document.enclosing(self._selection.start.line if self._selection else line)
        if self._selection:
            self._lines = self._selection.start.line, self._selection.end.line + 1
        elif self._symbol:
            self._lines = self._symbol.symbol.start, self._symbol.symbol.end
        else:
            self._lines = max(line - _PLAIN_LINES, 0), line + _PLAIN_LINES

    def offer_cursor(self) -> Iterator[Excerpt]:
        """The symbol whole. The code around it is not what was asked about."""
        window, *imports = offer_cursor(self._situation, self._selection, is_typing=False)
        if self._symbol:
            symbol = self._symbol.symbol
            start, end = min(symbol.start, self._lines[0]), max(symbol.end, self._lines[1])
            inside = [size for size in window.sizes if start <= size.spans[-1][0] and size.spans[-1][1] <= end]
            smaller = (size._replace(worth=size.worth / 2) for size in inside if size.spans[-1] != (start, end))
            doc = ((symbol.doc_line, symbol.doc_line + 1),) if 0 <= symbol.doc_line < start else ()
            window = replace(window, sizes=(*smaller, Size("full", (*headers_over(self._symbol), *doc, (start, end)))))
        yield from (window, *imports) if self._is_sure else (window,)

    def offer_definitions(self) -> Iterator[Excerpt]:
        for definition, relation, certainty in self._surroundings.symbols:
            score = _SCORES[relation] * (0.5 if certainty is Certainty.POSSIBLE else 1)
            score *= 6 if relation is Relation.CONSTRUCTOR and self._task is Task.TEST else 1
            reason = _REASONS[relation].format(definition.symbol.qualified_name)
            reason += ", going by its name" * (certainty is Certainty.POSSIBLE)
            sizes = self._sizes(definition, relation, score)
            yield Excerpt("definition", reason, score, definition.document, sizes, focus_on_name(definition))
            if self._task is Task.ERRORS and relation is Relation.CALLED:
                yield from _raises(definition, score)

    def offer_callers(self) -> list[Excerpt]:
        if self._symbol is None:
            return []
        name, found = self._symbol.symbol.name, self._analysis.users(self._symbol, with_tests=self._task is Task.TEST)
        callers = [use for use in found.uses if not is_test(use.document.path)]
        callers.sort(key=lambda use: not (self._task is Task.ERRORS and _catches(use)))
        tests = [use for use in found.uses if is_test(use.document.path)]
        offers: list[Excerpt] = []
        for rank, use in enumerate(callers):
            is_catcher = self._task is Task.ERRORS and _catches(use)
            score = (0.5 if self._task is Task.USES or is_catcher else 0.2) / (1 + rank / 3)
            why = f"calls `{name}`" + ", and handles errors" * is_catcher
            offers += use_excerpt(use, why, score, is_body_wanted=is_catcher or self._task is Task.USES)
        for rank, use in enumerate(tests):
            offers += use_excerpt(
                use, f"tests `{name}`", (0.5 if self._task is Task.TEST else 0.15) / (1 + rank), is_body_wanted=False
            )
        if found.nearest_test:
            document, span = found.nearest_test
            offers.append(
                _whole(document.enclosing(span[0]), document, span, "the nearest existing test", 0.7, found.set_up)
            )
        for fixture in found.fixtures:
            why, span = "it sets up the nearest existing test", (fixture.symbol.start, fixture.symbol.end)
            offers.append(_whole(fixture, fixture.document, span, why, 0.45))
        return offers if self._is_sure else [each for each in offers if each.score >= _LIKELY]

    @cached_property
    def _surroundings(self) -> Surroundings:
        return self._analysis.surroundings(self._situation.document, self._lines, self._symbol)

    def _sizes(self, definition: Definition, relation: Relation, score: float) -> tuple[Size, ...]:
        symbol = definition.symbol
        if symbol.kind in TYPE_KINDS:
            return definition_sizes(definition, score)
        is_short = symbol.end - symbol.start <= _MAX_BODY_LINES
        is_wanted = self._is_sure and (
            self._task is Task.UNDERSTAND or relation in (Relation.OVERRIDDEN, Relation.READ)
        )
        return sizes_of(definition, doc_worth=0.08, body_worth=(0.25 if is_wanted else 0.04) * is_short)


def _raises(callee: Definition, score: float) -> Iterator[Excerpt]:
    document, symbol = callee.document, callee.symbol
    lines = range(symbol.signature_end, symbol.end) if symbol.kind in CALLABLE_KINDS else ()
    raising = [line for line in lines if _is_code(_RAISES, callee, line)][:_MAX_RAISES]
    if spans := [whole_statements(document, line, line + 1) or (line, line + 1) for line in raising]:
        header = (*headers_over(callee), (symbol.signature_start, symbol.signature_end))
        why = f"what `{symbol.qualified_name}` raises, which the code at the cursor calls"
        yield Excerpt(
            "definition", why, 0.6 * score, document, (Size("signature", (*header, *spans)),), focus_on_name(callee)
        )


def _catches(use: Use) -> bool:
    caller = use.container
    return caller is not None and any(_is_code(_CATCHES, caller, line) for line in range(use.line, caller.symbol.end))


def _is_code(words: re.Pattern[str], inside: Definition, line: int) -> bool:
    found = words.search(inside.document.line(line))
    return found is not None and inside.document.lexical_at(line, found.start()) is Lexical.CODE


def _whole(
    around: Definition | None, document: Document, span: Span, why: str, score: float, set_up: Sequence[Span] = ()
) -> Excerpt:
    """With the file's imports, which show how a test gets at its subject."""
    headers = (*(headers_over(around) if around else ()), *set_up)
    span = span[0], min(span[1], span[0] + _MAX_TEST_LENGTH)
    imports = [(each.start, each.end) for each in document.facts.imports if each.end <= span[0]]
    sizes = [
        Size("full", (*headers, span), 0.85),
        *([Size("full", (*merged(imports), *headers, span))] if imports else []),
    ]
    return Excerpt("caller", why, score, document, tuple(sizes), Focus(span[0], 0, 0))
