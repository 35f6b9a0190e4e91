"""A file's symbols, with their lines: for `caretd/outline`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from caretd.answers.counting import Count
from caretd.answers.listing import Listing, Page, counted
from caretd.answers.render.renderer import one_line
from caretd_index.indexing.document import Definition, Document
from caretd_parsers.model.facts import Kind

_MAX_SIGNATURE_LENGTH = 160


def symbols_of(document: Document) -> list[Definition]:
    return [Definition(document, number) for number in range(len(document.facts.symbols))]


def outline_page(label: str, document: Document, offset: int, budget: int, count: Count) -> Page[Definition]:
    """Where not all fits, first the signatures give way to names, and then the inner symbols to the outer."""
    symbols = symbols_of(document)
    deepest = max(map(_depth_of, symbols), default=0)
    styles = [(deepest, True), *((depth, False) for depth in range(deepest, -1, -1))]
    for depth, has_signatures in styles[-1:] if offset else styles:
        page = _Outline(label, document, depth, has_signatures).page(offset, len(symbols), budget, count)
        if page.is_whole:
            break
    return page


class _Outline(Listing[Definition]):
    noun = "outer symbols"

    def __init__(self, label: str, document: Document, depth: int, has_signatures: bool) -> None:
        super().__init__([definition for definition in symbols_of(document) if _depth_of(definition) <= depth])
        self._label, self._document, self._has_signatures = label, document, has_signatures

    def head(self, shown: Sequence[Definition]) -> Iterator[str]:
        document = self._document
        total, lines = len(document.facts.symbols), document.line_count - document.text.endswith("\n")
        yield f"{one_line(self._label)}: {counted(lines, 'line')}, {counted(total, 'symbol')}"
        if not document.facts.language:
            yield "Its language is not one that caretd parses, so it has no outline."
        if document.facts.is_abridged:
            yield "It is large, so " + ("only its outer keys are listed." if total else "its keys are not listed.")
        if document.facts.error_lines:
            yield f"Line {document.facts.error_lines[0] + 1} does not parse, so symbols near it may be missing."
        if hidden := total - len(self.entries):
            yield f"({counted(hidden, 'inner symbol')} left out; read a symbol for its own, or give a larger budget)"
        elif not self._has_signatures:
            yield "(names only; a larger budget gives signatures)"

    def body(self, shown: Sequence[Definition]) -> Iterator[str]:
        for definition in shown:
            symbol = definition.symbol
            lines = f"{symbol.start + 1}-{symbol.end}" if symbol.end - symbol.start > 1 else str(symbol.end)
            name = f"{symbol.owner}.{symbol.name}" if symbol.owner else symbol.name
            text = symbol.signature if self._has_signatures or symbol.kind is Kind.EXTENSION else name
            text = text if len(text) <= _MAX_SIGNATURE_LENGTH else f"{text[:_MAX_SIGNATURE_LENGTH]}…"
            yield f"{' ' * _depth_of(definition)}{lines}: {one_line(text)}"


def _depth_of(definition: Definition) -> int:
    parent = definition.parent
    return 0 if parent is None else _depth_of(parent) + (parent.symbol.kind is not Kind.NAMESPACE)
