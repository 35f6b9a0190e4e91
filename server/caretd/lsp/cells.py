"""Editors count lines in a notebook's cell, and the rest of caretd in the script of all its cells."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from caretd.lsp.wire import Json
from caretd_index.indexing.loading.buffers import Buffer
from caretd_parsers.syntax.notebooks import Cell, cell_starts, script_of

CELL_SCHEME = "vscode-notebook-cell:"

_RANGES = ("range", "selectionRange")
_PLACES = (*_RANGES, "start", "end", "position", "selection", "diagnostics", "pins", "item", "focus")
_END_OF_LINE = 2**31 - 1


@dataclass
class OpenCell:
    """A notebook's cell that an editor has open."""

    uri: str
    language: str
    buffer: Buffer


class CellLines(NamedTuple):
    """The lines that a cell takes up in its notebook's script."""

    notebook: str
    number: int  # counted from 0
    lines: range
    uri: str | None  # while the notebook is open

    def holds(self, place: Json) -> bool:
        return _line_of(place) in self.lines

    def own_range(self, in_script: Json) -> Json:
        """In the cell's positions, and cut to the cell."""
        return {side: self._own(position) for side, position in in_script.items()}

    def own_ranges(self, place: Json) -> Json:
        return {key: self.own_range(place[key]) for key in _RANGES if key in place}

    def place_of(self, place: Json) -> Json:
        """A location or hierarchy item of LSP, as one in the cell's own document."""
        return place | self.own_ranges(place) | {"uri": self.uri}

    def _own(self, position: Json) -> Json:
        line = min(max(position["line"], self.lines.start), self.lines.stop)
        return {"line": line - self.lines.start, "character": position["character"] * (position["line"] in self.lines)}


@dataclass
class Notebooks:
    """Those of one connection."""

    opened: dict[str, list[OpenCell]] = field(default_factory=dict)  # by the notebook's URI
    # Each that an answer has named, by the URI given there: the editor's own URI for it, and its script's lines.
    named: dict[str, Callable[[], tuple[str, list[str]]]] = field(default_factory=dict)

    def script(self, uri: str) -> str:
        return script_of([Cell(cell.language, cell.buffer.lines) for cell in self.opened[uri]])

    def cell_named(self, cell_uri: object) -> CellLines | None:
        for uri, cells in self.opened.items():
            start = 1
            for number, cell in enumerate(cells):
                if cell.uri == cell_uri:
                    return CellLines(uri, number, range(start, start + len(cell.buffer.lines)), cell.uri)
                start += len(cell.buffer.lines) + 1
        return None

    def cell_holding(self, place: Json) -> CellLines | None:
        """For a place in an answer. None unless it is in a notebook."""
        if place["uri"] not in self.named:
            return None
        uri, lines = self.named[place["uri"]]()
        starts, cells = cell_starts(lines), self.opened.get(uri, [])
        number = bisect_right(starts, _line_of(place) + 1) - 1
        if number < 0:
            return None
        end = starts[number + 1] - 1 if number + 1 < len(starts) else len(lines) - 1
        return CellLines(uri, number, range(starts[number], end), cells[number].uri if number < len(cells) else None)

    def from_cells(self, params: Any, around: CellLines | None = None) -> Any:
        """Params, not yet validated, with each place in a cell made one in its notebook. `cell` keeps the old URI."""
        if isinstance(params, list):
            return [self.from_cells(each, around) for each in params]
        if isinstance(params, str) and (cell := self.cell_named(params)):
            return cell.notebook
        if not (self.opened and isinstance(params, dict)):
            return params
        document = params.get("textDocument")
        if isinstance(document, dict) and (around := self.cell_named(document.get("uri"))):
            params = params | {"textDocument": {"uri": around.notebook}, "cell": around.uri}
        elif params.get("uri") and (around := self.cell_named(params["uri"])):
            params = params | {"uri": around.notebook, "cell": around.uri}
        if around and isinstance(line := params.get("line"), int) and line >= 0:
            if line >= len(around.lines):
                return params | {"line": around.lines[-1], "character": _END_OF_LINE}
            return params | {"line": around.lines[line]}
        return params | {key: self.from_cells(params[key], around) for key in _PLACES if key in params}

    def with_cells(self, result: Any) -> Any:
        """A result in which every place in a notebook also says where it is in its cell."""
        if self.named and isinstance(result, list):
            return [self.with_cells(each) for each in result]
        if not (self.named and isinstance(result, dict)):
            return result
        if not ("range" in result and isinstance(result.get("uri"), str) and (cell := self.cell_holding(result))):
            return {key: self.with_cells(value) for key, value in result.items()}
        # LSP's own locations and hierarchy items have no room for more.
        if cell.uri and (result.keys() == {"uri", "range"} or isinstance(result.get("kind"), int)):
            return cell.place_of(result)
        return result | {
            "cell": {"index": cell.number} | cell.own_ranges(result) | ({"uri": cell.uri} if cell.uri else {})
        }


def _line_of(place: Json) -> int:
    line: int = (place.get("selectionRange") or place["range"])["start"]["line"]
    return line
