"""A Jupyter notebook as a script: each cell's lines below a heading, and no outputs.

What is not code in the notebook's language, such as prose or a `%magic`, is commented out where it stands.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

PROSE = "markdown"

_HEADING = re.compile(r"(?:#|//) %% cell (\d+) \((\S+)\)")
_MAGIC = re.compile(r"(\s*)(?:%{1,2}[a-z]|[!?](?!=)\s*\S|[\w, ]+=\s*[!%]\s*\w|[\w.]+\?\??$)")
_CELL_MAGIC = re.compile(r"\s*%%(?!capture|debug|prun|time)")  # but for these, the cell is in another language
_SLASH_COMMENTS = frozenset(
    ["c#", "c++", "csharp", "go", "java", "javascript", "kotlin", "rust", "scala", "swift", "typescript"]
)
_LINE_END = re.compile(r"\r\n?|\n")


class Cell(NamedTuple):
    """One cell of a notebook."""

    language: str  # `PROSE` if it is not code
    lines: Sequence[str]


class NotebookError(Exception):
    """Its message is the reason."""


class _SavedCell(Struct):
    cell_type: str
    source: str | list[str] = ""


class _Names(Struct):
    name: str = ""
    language: str = ""


class _Metadata(Struct):
    kernelspec: _Names | None = None
    language_info: _Names | None = None


class _SavedNotebook(Struct):
    cells: list[_SavedCell]
    metadata: _Metadata | None = None


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def saved_cells(text: str) -> list[Cell]:
    try:
        notebook = msgspec.json.decode(text, type=_SavedNotebook) if text.strip() else _SavedNotebook([])
    except (msgspec.DecodeError, RecursionError) as error:
        raise NotebookError(f"not a notebook of format 4: {error}") from None
    metadata = notebook.metadata or _Metadata()
    language = (metadata.language_info or _Names()).name or (metadata.kernelspec or _Names()).language or "python"
    return [
        Cell(language if cell.cell_type == "code" else PROSE, _LINE_END.split("".join(cell.source)))
        for cell in notebook.cells
    ]


def script_of(cells: Sequence[Cell]) -> str:
    language = next((cell.language for cell in cells if cell.language != PROSE), "python")
    comment = "//" if language.lower() in _SLASH_COMMENTS else "#"
    lines: list[str] = []
    for number, cell in enumerate(cells, 1):
        lines.append(f"{comment} %% cell {number} ({''.join(cell.language.lower().split()) or 'text'})")
        is_code = cell.language == language and not (cell.lines and _CELL_MAGIC.match(cell.lines[0]))
        own = _without_magics(cell.lines, comment) if is_code else (f"{comment} {line}".rstrip() for line in cell.lines)
        lines += (f"{line} " if _HEADING.fullmatch(line) else line for line in own)
    return "".join(f"{line}\n" for line in lines)


def language_of_script(text: str) -> str:
    """Empty unless the text is a notebook's script."""
    headings = map(_HEADING.fullmatch, text.split("\n")) if _HEADING.match(text) else ()
    return next((heading[2] for heading in headings if heading and heading[2] != PROSE), "")


def cell_starts(lines: Iterable[str]) -> list[int]:
    """The first line of each cell, which is the one below its heading."""
    return [number + 1 for number, line in enumerate(lines) if _HEADING.fullmatch(line)]


def _without_magics(lines: Iterable[str], comment: str) -> Iterator[str]:
    continues = False
    for line in lines:
        magic = _MAGIC.match(line) if comment == "#" or line.startswith("%") else None
        if magic and magic[1]:  # it may be a block's only statement
            yield f"{magic[1]}...  {comment} {line.lstrip()}"
        else:
            yield f"{comment} {line}" if magic or continues else line
        continues = bool(magic or continues) and line.endswith("\\")
