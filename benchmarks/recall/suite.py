"""One repository's cases: a statement is removed, and the cursor is put where it stood.

| Kind   | The cursor                                                    | The context must hold          |
| call   | `store.fetch(‸`                                               | the callee's declaration       |
| member | `self.store.‸`; the member's name is nowhere else in the file | the member's declaration       |
| line   | an empty line; the statement calls something new to this file | that callee's declaration      |
| twin   | an empty line; the hidden line stands in 1 to 5 other files   | that line, from any other file |

Written *forward*, the buffer also lacks the rest of the function, and the imports that only the missing code needs.

The files in cases/ hold positions only. Declarations were found by jedi, the TypeScript checker, go/types and javac.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpora import ALL_CORPORA, fetch, verified_sources
from benchmarks.questions import Answer, Cursor, Snippet

KINDS = ("call", "member", "line", "twin")

_CASE_FILES = Path(__file__).with_name("cases")

_Sources = dict[str, list[str]]


class Gold(NamedTuple):
    """A declaration, from its name to the end of its parameters or of its first line."""

    path: str
    row: int
    start: int
    end: int


@dataclass(frozen=True)
class Case:
    kind: str
    cursor: Cursor
    gold: Gold | None  # a twin has none
    needle: str  # what the context must hold, without white space
    first_row: int  # of the hidden statement
    statement: list[str]

    @property
    def rest_of_line(self) -> str:
        return self.statement[self.cursor.row - self.first_row][self.cursor.column :].rstrip()

    def is_met_by(self, snippet: Snippet) -> bool:
        right_file = snippet.path == self.gold.path if self.gold else snippet.path != self.cursor.path
        return right_file and self.needle in squeeze(snippet.text)

    def hits(self, answer: Answer) -> list[Snippet]:
        return [snippet for snippet in answer.snippets if self.is_met_by(snippet) and snippet.text in answer.text]


@dataclass(frozen=True)
class Suite:
    name: str
    language: str
    files: dict[str, str]  # the whole workspace, manifests included, with every case's statement removed
    cases: list[Case]

    def write(self, root: Path) -> None:
        for path, text in self.files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, "utf-8")


def load_suite(name: str, *, forward: bool = False) -> Suite:
    root, language, sources = fetch(name), ALL_CORPORA[name].language, verified_sources(name)
    records = [json.loads(line) for line in (_CASE_FILES / f"{name}.jsonl").read_text("utf-8").splitlines()]
    holed = _without_statements(sources, records, language)
    paths = sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())
    files = {path: "\n".join(holed[path]) if path in holed else (root / path).read_text("utf-8") for path in paths}
    return Suite(name, language, files, [_case_of(record, sources, holed, forward) for record in records])


def squeeze(text: str) -> str:
    return "".join(text.split())


def _without_statements(sources: _Sources, records: list[Any], language: str) -> _Sources:
    """No answer is ever on the disk, and every line keeps its number."""
    holed = {path: list(lines) for path, lines in sources.items()}
    for record in records:
        lines, (first, last) = holed[record["file"]], record["lines"]
        indent = lines[first].removesuffix(lines[first].lstrip())
        lines[first : last + 1] = [""] * (last - first + 1)
        if language == "python":
            lines[first] = indent + "pass"
    return holed


def _blanked(lines: list[str], spans: list[list[int]]) -> list[str]:
    """Without each [row, column, end row, end column]. Every line keeps its number."""
    lines = list(lines)
    for row, column, end_row, end_column in sorted(spans, reverse=True):
        head, tail = lines[row][:column], lines[end_row][end_column:]
        lines[row : end_row + 1] = [head + tail] if row == end_row else [head, *[""] * (end_row - row - 1), tail]
    return lines


def _case_of(record: Any, sources: _Sources, holed: _Sources, forward: bool) -> Case:
    path, (first, last), (row, column) = record["file"], record["lines"], record["cursor"]
    original, buffer = sources[path], _blanked(holed[path], record["unwritten"] if forward else [])
    # The statement as far as it is typed, and in half of the cases the brackets that an editor closes.
    buffer[first : row + 1] = [*original[first:row], original[row][:column] + record["closers"]]
    gold = Gold(*record["gold"]) if "gold" in record else None
    needed = sources[gold.path][gold.row][gold.start : gold.end] if gold else original[first]
    cursor = Cursor(path, buffer, row, column)
    return Case(record["kind"], cursor, gold, squeeze(needed), first, original[first : last + 1])
