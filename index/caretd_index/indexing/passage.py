"""The unit that search ranks: one chunk of one document."""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple
from weakref import WeakKeyDictionary

from caretd_index.indexing.document import Definition, Document
from caretd_parsers.model.facts import NO_PARENT, Chunk

_SYMBOLS_BY_CHUNK: WeakKeyDictionary[Document, dict[int, list[int]]] = WeakKeyDictionary()


class Passage(NamedTuple):
    """One chunk of one document."""

    document: Document
    number: int

    @staticmethod
    def at(document: Document, line: int) -> Passage:
        return Passage(document, max(0, bisect_right(document.facts.chunks, line, key=lambda c: c.start) - 1))

    @property
    def chunk(self) -> Chunk:
        return self.document.facts.chunks[self.number]

    @property
    def text(self) -> str:
        document, chunk = self.document, self.chunk
        return document.text[document.offset(chunk.start) : document.offset(min(chunk.end, document.line_count)) - 1]

    @property
    def holder(self) -> Definition | None:
        """The symbol that this is, or is a part of."""
        return None if self.chunk.symbol == NO_PARENT else Definition(self.document, self.chunk.symbol)

    @property
    def declared(self) -> list[Definition]:
        """The symbols whose names stand here."""
        return [Definition(self.document, index) for index in _symbols_by_chunk(self.document).get(self.number, ())]

    @property
    def place(self) -> tuple[str, int]:
        """Breaks ties alike whatever the order of indexing."""
        return self.document.path, self.number


def best_first(scores: dict[Passage, float]) -> list[Passage]:
    return sorted(scores, key=lambda passage: (-scores[passage], passage.place))


def _symbols_by_chunk(document: Document) -> dict[int, list[int]]:
    if document not in _SYMBOLS_BY_CHUNK:
        starts = [chunk.start for chunk in document.facts.chunks]
        groups = _SYMBOLS_BY_CHUNK[document] = {}
        for index, symbol in enumerate(document.facts.symbols):
            groups.setdefault(bisect_right(starts, symbol.line) - 1, []).append(index)
    return _SYMBOLS_BY_CHUNK[document]
