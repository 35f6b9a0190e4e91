"""The only place where LSP's columns and caretd's, which count code points, meet."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from caretd.answers.errors import MissingPlaceError
from caretd.answers.ranges import Point, Range
from caretd.answers.result import Span
from caretd.lsp.wire import Json, Position, WireRange
from caretd_index.indexing.document import Document

# The codec and the bytes in one unit.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """Converts positions to and from the encoding that a client has chosen."""

    def __init__(self, offered: Sequence[str] = ()) -> None:
        self.encoding = next((encoding for encoding in offered if encoding in _UNITS), "utf-16")
        self._codec, self._width = _UNITS[self.encoding]

    def point(self, position: Position, line_count: int, line: Callable[[int], str]) -> Point:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= line_count:
            return Point(line_count - 1, len(line(line_count - 1)))
        before = line(position.line).encode(self._codec)[: position.character * self._width]
        return Point(position.line, len(before.decode(self._codec, "ignore")))

    def range(self, wire: WireRange | None, line_count: int, line: Callable[[int], str]) -> Range | None:
        if wire is None:
            return None
        return Range(*sorted(self.point(position, line_count, line) for position in (wire.start, wire.end)))

    def check(self, document: Document, position: Position, exact_column: bool = False) -> None:
        line, column = position.line + 1, position.character + 1
        if line > document.line_count:
            last = document.line_count - document.text.endswith("\n")
            raise MissingPlaceError(f"position: line {line} is past the end of {document.path} ({last} lines)")
        if exact_column and column > (end := self.on_wire(document, position.line)["character"] + 1):
            where = f"line {line} of {document.path}, which ends at column {end}"
            raise MissingPlaceError(f"position: column {column} is past the end of {where}")

    def on_wire(self, document: Document, line: int, column: int | None = None) -> Json:
        return {"line": line, "character": self.width_of(document.line(line)[:column])}

    def width_of(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec)) // self._width

    def name_on_wire(self, document: Document, line: int, column: int, length: int) -> Json:
        return {"start": self.on_wire(document, line, column), "end": self.on_wire(document, line, column + length)}

    def lines_on_wire(self, document: Document, span: Span) -> Json:
        first = min(span[0], end := document.line_count - 1)
        last = max(first, min(span[1] - 1, end))
        return {"start": {"line": first, "character": 0}, "end": self.on_wire(document, last)}
