"""Calls into a library, found by the language's own server. The rest of the statement is cut off at the cursor.

| Kind   | The cursor                                                  | The context must hold    |
| call   | `client.get(‸`                                              | the callee's declaration |
| member | `client.‸`; the member's name is nowhere else in the file   | the member's declaration |
"""

from __future__ import annotations

import json
import os
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlparse

import tree_sitter
import tree_sitter_go
import tree_sitter_python
import tree_sitter_rust
import tree_sitter_typescript

from benchmarks.libraries.projects import Project
from benchmarks.lsp_client import LspClient, LspError
from benchmarks.questions import Cursor
from benchmarks.recall.suite import squeeze

KINDS = ("call", "member")

_PER_KIND = 100
_MAX_ASKED = 12_000
_STARTING_SECONDS = 600
_SERVERS = {
    "python": ("pyright-langserver", "--stdio"),
    "typescript": ("typescript-language-server", "--stdio"),
    "go": ("gopls",),
    "rust": ("rust-analyzer",),
}
_OPTIONS = {  # nothing of the project is built or run
    "rust": {"cargo": {"buildScripts": {"enable": False}}, "procMacro": {"enable": False}, "checkOnSave": False},
    "typescript": {"disableAutomaticTypingAcquisition": True},
}
_GRAMMARS = {
    "python": (".py", tree_sitter_python.language),
    "typescript": (".ts", tree_sitter_typescript.language_typescript),
    "go": (".go", tree_sitter_go.language),
    "rust": (".rs", tree_sitter_rust.language),
}
_BLOCKS = {"block", "statement_block", "statement_list"}
_LEFT_OUT = re.compile(r"node_modules/|__tests__/|\.test\.ts$|_test\.go$|/generated/|^tests/|\.d\.ts$")
_STANDARD = re.compile(r"/node_modules/(typescript|@types/node)/")
_CALLED = re.compile(r"\b(\w+)\(")


class Case(NamedTuple):
    kind: str
    path: str
    row: int
    column: int
    last_row: int  # of the statement
    closers: str  # in half of the cases, the brackets that an editor closes
    gold: list[tuple[str, str]]  # each file that declares it, with the declaration's first line from the name on

    def cursor(self, root: Path) -> Cursor:
        lines = (root / self.path).read_text("utf-8").split("\n")
        lines[self.row : self.last_row + 1] = [lines[self.row][: self.column] + self.closers]
        return Cursor(self.path, lines, self.row, self.column)


def cases_of(project: Project) -> list[Case]:
    file = project.folder / "cases.json"
    if not file.exists():
        file.write_text(json.dumps(list(_make_cases(project))))
    return [Case(*record) for record in json.loads(file.read_text())]


def _make_cases(project: Project) -> Iterator[Case]:
    """No declaration is asked for twice in one kind, so that a much-used function counts once."""
    chance, opened = random.Random(project.name), set[str]()
    calls = list(_calls(project))
    chance.shuffle(calls)
    calls = calls[:_MAX_ASKED]
    variables = os.environ | project.variables
    variables["PATH"] = f"{project.folder}/environment/bin{os.pathsep}{variables['PATH']}"
    server = LspClient(_SERVERS[project.language], project.root, variables, _OPTIONS.get(project.language))

    def declarations(path: str, row: int, column: int, name: str) -> list[tuple[str, str]]:
        if path not in opened and project.language != "rust":  # its server would check each open file
            opened.add(path)
            server.open(path, project.language, (project.root / path).read_text("utf-8"))
        try:
            found = server.request("textDocument/definition", server.place(path, row, column)) or []
        except LspError:  # it is still loading the project
            return []
        return [gold for place in found if (gold := _gold(project, place, name))]

    deadline = time.monotonic() + _STARTING_SECONDS
    while not any(declarations(*call[:4]) for call in calls[:150]) and time.monotonic() < deadline:
        time.sleep(2)
    found = {call[:3]: declarations(*call[:4]) for call in sorted(calls)}
    server.process.kill()
    seen: dict[str, set[tuple[str, str]]] = {kind: set() for kind in KINDS}
    for path, row, column, name, statement in calls:
        if not (gold := found[path, row, column]):
            continue
        text = (project.root / path).read_text("utf-8")
        line, after = text.split("\n")[row], column + len(name) + 1
        is_new_member = line[:column].endswith((".", "::")) and len(re.findall(rf"\b{name}\b", text)) == 1
        for kind, at, fits in (("call", after, line[after : after + 1] != ")"), ("member", column, is_new_member)):
            if fits and gold[0] not in seen[kind] and len(seen[kind]) < _PER_KIND:
                seen[kind].add(gold[0])
                closers = _closers(statement, (row, at)) if chance.random() < 0.5 else ""
                yield Case(kind, path, row, at, statement.end_point[0], closers, gold)


def _calls(project: Project) -> Iterator[tuple[str, int, int, str, Any]]:
    """Those in short statements that stand alone on their lines."""
    suffix, grammar = _GRAMMARS[project.language]
    parser = tree_sitter.Parser(tree_sitter.Language(grammar()))
    for file in sorted(project.root.rglob(f"*{suffix}")):
        if _LEFT_OUT.search(path := file.relative_to(project.root).as_posix()) or not file.is_file():
            continue
        lines, pending = file.read_text("utf-8", "replace").split("\n"), [parser.parse(file.read_bytes()).root_node]
        while pending:
            node = pending.pop()
            (first, start), (last, end) = node.start_point, node.end_point
            is_statement = node.parent and node.parent.type in _BLOCKS and "comment" not in node.type
            if not is_statement or last - first >= 5 or _nests(node):
                pending += node.named_children
            elif "".join(lines[first : last + 1]).isascii() and not (lines[first][:start] + lines[last][end:]).strip():
                for row in range(first, last + 1):
                    yield from ((path, row, call.start(), call[1], node) for call in _CALLED.finditer(lines[row]))


def _nests(node: Any) -> bool:
    return node.type in _BLOCKS or any(map(_nests, node.children))


def _closers(statement: Any, cursor: tuple[int, int]) -> str:
    closers, pending = [], [statement]
    while pending:
        if tuple((node := pending.pop()).start_point) < cursor:
            if node.type in ("(", "[", "{"):
                closers.append(")]}"["([{".index(node.type)])
            elif node.type in (")", "]", "}"):
                closers.pop()
            pending += reversed(node.children)
    return "".join(reversed(closers))


def _gold(project: Project, place: Any, name: str) -> tuple[str, str] | None:
    file, start = Path(unquote(urlparse(place["uri"]).path)).resolve(), place["range"]["start"]
    is_own = file.is_relative_to(project.root) and "node_modules" not in file.parts
    if is_own or not file.is_relative_to(project.folder) or _STANDARD.search(str(file)):
        return None
    declared = file.read_text("utf-8", "replace").split("\n")[start["line"]][start["character"] :]
    return (str(file), squeeze(declared)) if re.match(rf"{name}\b", declared) else None
