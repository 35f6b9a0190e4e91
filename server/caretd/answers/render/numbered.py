"""The format for agents: each line has its number, so that it can be cited or edited with no second read."""

from __future__ import annotations

from collections.abc import Iterator

from caretd.answers.excerpts import ELISION, text_of
from caretd.answers.listing import counted
from caretd.answers.render.renderer import line_of
from caretd.answers.render.sections import Markdown
from caretd.answers.result import Item
from caretd_index.indexing.document import Document
from caretd_parsers.model.facts import NO_PARENT

_MAX_NAMES = 3


class Numbered(Markdown):
    """Markdown with a number on each line."""

    tokens_for_each_line = 3

    def label(self, item: Item) -> str:
        return f"{self.name_of(item)}:{line_of(item)}"

    def body(self, item: Item) -> str:
        document = item.document
        if not (document and item.spans and item.text == text_of(document, item.spans)):
            return item.text  # a diff or a message
        return "\n".join(_rows(document, item))


def _rows(document: Document, item: Item) -> Iterator[str]:
    has_gaps = item.source != "map"  # a map is all gaps, and its numbers show them
    for at, (start, end) in enumerate(item.spans):
        if at and has_gaps:
            yield from _gap(document, item.spans[at - 1][1], start)
        yield from (f"{number}: {line}".rstrip() for number, line in enumerate(document.lines(start, end), start + 1))
    end = item.spans[-1][1]
    if has_gaps and (inner := document.enclosing(end - 1)) and inner.symbol.end > end:
        yield f"{ELISION} {inner.symbol.name} goes on to line {inner.symbol.end}"


def _gap(document: Document, start: int, end: int) -> Iterator[str]:
    if not any(line.strip() for line in document.lines(start, end)):
        return
    symbols = document.facts.symbols
    hidden = [symbol for symbol in symbols if start <= symbol.line < end and not symbol.local]
    outer = list(dict.fromkeys(s.name for s in hidden if s.parent == NO_PARENT or symbols[s.parent].line < start))
    more = f" and {len(outer) - _MAX_NAMES} more" if outer[_MAX_NAMES:] else ""
    yield f"{ELISION} {counted(end - start, 'line')}" + (f": {', '.join(outer[:_MAX_NAMES])}{more}" if outer else "")
