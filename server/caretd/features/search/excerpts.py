"""A hit as lines to show, with the place to open among them."""

from __future__ import annotations

import math
from collections.abc import Mapping

from caretd.answers.candidate import Excerpt, Size, headers_over
from caretd.answers.excerpts import whole_statements
from caretd.answers.result import Focus, Span
from caretd.features.search.reasons import reason_for
from caretd_index.ide import is_stub
from caretd_index.indexing.document import Definition, Document
from caretd_index.search.bm25 import words_in
from caretd_index.search.engine import SearchResults
from caretd_index.search.matches import MatchKind
from caretd_index.search.ranking import Hit
from caretd_parsers.syntax.lexing import Lexical

_BEST_CHANCE = 0.6
_FLATTENING = 0.25  # the odds are those of being the one best place, and many more than that are of use
_SNIPPET_LINES = 2  # on each side of the best line
_SNIPPET_WORTH = 0.4
_MAX_LINE_LENGTH = 500
_LONG_COMMENT = 4  # lines
_NAME_PREFERENCE = 2  # a word in the symbol's name against one on another line


def excerpts_of(found: SearchResults, *, is_code_wanted: bool = False) -> list[Excerpt]:
    """One for each hit. No two have a line in common, apart from the headers above them.

    Where code is wanted, a long comment above it is left out, and a hit that is only comment gets a few lines.
    """
    return [
        Excerpt(
            "search",
            reason_for(hit),
            _BEST_CHANCE * math.exp(_FLATTENING * (hit.score - found.hits[0].score)),
            hit.passage.document,
            _sizes(hit, focus, start, is_code_wanted),
            focus,
        )
        for hit in found.hits
        for start in [_start_of_code(hit) if is_code_wanted else hit.passage.chunk.start]
        for focus in [_focus(hit, found.weights, start)]
    ]


def under_headers(document: Document, span: Span) -> tuple[Span, ...]:
    """With the lines that name the symbols around it."""
    around = document.enclosing(span[0])
    headers = (*headers_over(around), (around.symbol.line, around.symbol.line + 1)) if around else ()
    return (*(header for header in headers if header[0] < span[0]), span)


def _start_of_code(hit: Hit) -> int:
    document, chunk = hit.passage.document, hit.passage.chunk
    named = document.facts.occurrences.between(chunk.start, chunk.end)["line"][:1].tolist()
    first: int = min([*named, *(each.symbol.start for each in hit.passage.declared)], default=chunk.start)
    above = range(chunk.start, first)
    is_long_comment = len(above) >= _LONG_COMMENT and all(_is_comment(document, line) for line in above)
    return first if is_long_comment else chunk.start


def _is_comment(document: Document, line: int) -> bool:
    """Or blank."""
    text = document.line(line).rstrip()
    return not text or document.lexical_at(line, len(text) - text.endswith("*/")) is Lexical.COMMENT


def _focus(hit: Hit, weights: Mapping[str, float], start: int) -> Focus:
    document, chunk = hit.passage.document, hit.passage.chunk
    for match in hit.notable_matches:
        if match.definition and (match.kind is MatchKind.THE_NAME or match.definition == hit.subject):
            return _on_name(_with_code(match.definition, hit))
        if not match.definition and match.kind is not MatchKind.PATH:
            return _on_line(document, match.line, match.origin)

    def worth(text: str) -> float:
        return sum([weights.get(word, 0) for word in set(words_in(text[:_MAX_LINE_LENGTH]))])

    worths = list(map(worth, document.lines(start, chunk.end)))
    subject = hit.subject
    if subject and subject in hit.passage.declared and _NAME_PREFERENCE * worth(subject.symbol.name) >= max(worths):
        return _on_name(_with_code(subject, hit))
    return _on_line(document, start + worths.index(max(worths)))


def _with_code(definition: Definition, hit: Hit) -> Definition:
    """An overloaded function opens at its body, if the hit holds that."""
    name = definition.symbol.qualified_name
    bodies = (each for each in hit.passage.declared if each.symbol.qualified_name == name and not is_stub(each))
    language = definition.document.language
    are_one = language is not None and not language.grammar.overloads  # in Java, each overload has its own body
    return next(bodies, definition) if are_one and is_stub(definition) else definition


def _on_name(definition: Definition) -> Focus:
    symbol = definition.symbol
    return Focus(symbol.line, symbol.column, symbol.column + len(symbol.name), _full_name(definition))


def _on_line(document: Document, line: int, sought: str = "") -> Focus:
    text, around = document.line(line), document.enclosing(line)
    sought = sought or text.strip()
    start = text.find(sought)
    return Focus(line, start, start + len(sought), _full_name(around) if around else "")


def _full_name(definition: Definition) -> str:
    symbol = definition.symbol
    return f"{symbol.owner}.{symbol.name}" if symbol.owner and not definition.parent else symbol.qualified_name


def _sizes(hit: Hit, focus: Focus, start: int, is_code_wanted: bool) -> tuple[Size, ...]:
    """The focus with the lines next to it, and the whole chunk."""
    document, chunk, line = hit.passage.document, hit.passage.chunk, focus.line
    if hit.around_phrase:
        return (Size("signature", (hit.around_phrase,)),)
    start, end = min(start, line), max(chunk.end, line + 1)  # a place may be a blank line between chunks
    whole = Size("full", under_headers(document, (start, end)))
    if hit.subject and hit.subject.symbol.line == line:
        snippet: Span | None = hit.subject.symbol.signature_start, hit.subject.symbol.signature_end
    else:
        snippet = whole_statements(document, max(start, line - _SNIPPET_LINES), min(end, line + 1 + _SNIPPET_LINES))
    if snippet is None or not start <= snippet[0] <= line < snippet[1] <= end:
        snippet = line, line + 1
    if snippet == (start, end):
        return (whole,)
    small = Size("signature", under_headers(document, snippet), _SNIPPET_WORTH)
    is_only_comment = is_code_wanted and all(_is_comment(document, each) for each in range(start, end))
    return (small,) if is_only_comment else (small, whole)
