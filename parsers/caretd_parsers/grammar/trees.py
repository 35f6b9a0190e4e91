"""The one place that loads tree-sitter. Grammars load, and queries compile, on first use."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tree_sitter
    from tree_sitter import Node, Tree

    Captures = dict[str, list[Node]]

__all__ = [
    "Captures",
    "Node",
    "Tree",
    "TreeSitterGrammar",
    "child",
    "end_line",
    "field_text",
    "find_matches",
    "knows_node",
    "parse_tree",
    "parts_of",
    "root_of",
    "text_of",
]

_MAX_STALLS = 4
_MAX_IDLE_REPORTS = 60  # the parser reports every hundred steps
_BYTES_FOR_A_REPORT = 20
_READ_SIZE = 4096


@dataclass(frozen=True, eq=False)
class TreeSitterGrammar:
    """The package of a tree-sitter grammar, and its query files."""

    module: str  # the grammar's wheel, as imported
    queries: tuple[Path, ...]  # joined in order; `lowering.extraction` lists the capture names
    entry: str = "language"  # the function in `module` that returns the grammar
    is_optional: bool = False  # without its package, the language's files are plain text
    may_stall: bool = False  # its parser can loop without end on broken code, so it is watched


def parse_tree(grammar: TreeSitterGrammar, source: bytes, edited: Tree | None = None) -> Tree:
    from tree_sitter import Parser

    parser = Parser(_load(grammar))  # cheap, and a parser cannot be shared between threads
    if grammar.may_stall:
        return _parse_watched(parser, source, edited)
    return parser.parse(source, edited) if edited else parser.parse(source)


def find_matches(grammar: TreeSitterGrammar, tree: Tree) -> list[tuple[int, Captures]]:
    """Each match of the language's queries, with the number of its pattern."""
    from tree_sitter import QueryCursor

    return QueryCursor(_compile(grammar)).matches(tree.root_node)


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def knows_node(grammar: TreeSitterGrammar, type: str) -> bool:
    return any(_load(grammar).id_for_node_kind(type, named) for named in (True, False))


def parts_of(node: Node) -> list[Node]:
    """Its named children, without comments."""
    return [part for part in node.named_children if not part.is_extra]


def child(node: Node, which: str | int) -> Node | None:
    """By its field, or by its place among the parts."""
    if isinstance(which, str):
        return node.child_by_field_name(which)
    parts = parts_of(node)
    return parts[which] if -len(parts) <= which < len(parts) else None


def root_of(node: Node) -> Node:
    while parent := node.parent:
        node = parent
    return node


def field_text(node: Node, which: str | int) -> str:
    return text_of(part) if (part := child(node, which)) else ""


def end_line(node: Node) -> int:
    """The first line after `node`."""
    row, column = node.end_point
    return row + 1 if column else row


def _parse_watched(parser: tree_sitter.Parser, source: bytes, edited: Tree | None) -> Tree:
    """Where the parser stalls, it starts again with that line blanked."""
    for _ in range(_MAX_STALLS):
        watch = _Watch(source)
        try:
            if edited:
                return parser.parse(watch.read, edited, progress_callback=watch.has_stalled)
            return parser.parse(watch.read, progress_callback=watch.has_stalled)
        except ValueError:
            parser.reset()
            start = source.rfind(b"\n", 0, len(source[: watch.offset + 1].rstrip())) + 1
            line, newline, rest = source[start:].partition(b"\n")
            source, edited = source[:start] + b" " * len(line) + newline + rest, None
    return parser.parse(b"")


class _Watch:
    """Counts steps rather than time, so that a busy machine gives the same tree."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._idle_reports = 0
        self._patience = _MAX_IDLE_REPORTS
        self.offset = -1

    def read(self, offset: int, _point: object) -> bytes:
        if offset >= len(self._source):  # next it balances the whole tree, without moving on
            self._patience = _MAX_IDLE_REPORTS + len(self._source) // _BYTES_FOR_A_REPORT
        return self._source[offset : offset + _READ_SIZE]

    def has_stalled(self, offset: int, _has_error: bool) -> bool:
        self._idle_reports = 0 if offset > self.offset else self._idle_reports + 1
        self.offset = max(offset, self.offset)
        return self._idle_reports > self._patience


@cache
def _load(grammar: TreeSitterGrammar) -> tree_sitter.Language:
    from tree_sitter import Language

    return Language(getattr(import_module(grammar.module), grammar.entry)())


@cache
def _compile(grammar: TreeSitterGrammar) -> tree_sitter.Query:
    from tree_sitter import Query

    return Query(_load(grammar), "\n".join(path.read_text(encoding="utf-8") for path in grammar.queries))
