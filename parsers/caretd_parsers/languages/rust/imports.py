"""`use`, `mod` and `extern crate`, with each path made relative to the file rather than to an inline module."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import text_of

if TYPE_CHECKING:
    from caretd_parsers.grammar.grammar import ImportedName
    from caretd_parsers.grammar.trees import Captures, Node

_PATH = re.compile(r'#\[path *= *"(.+\.rs)"\]')


def read_imports(captures: Captures) -> Iterator[ImportedName]:
    statement = captures["import"][0]
    name, around = _field(statement, "name"), inline_modules(statement)
    if statement.type == "mod_item":
        yield "::".join(["self", *around, _path_attribute(statement) or name]), "", name
    elif statement.type == "extern_crate_declaration":
        yield name, "", _field(statement, "alias") or name
    elif tree := statement.child_by_field_name("argument"):
        for path, alias in _leaves(tree):
            yield from _imported(_from_file(path, around), alias)


def _path_attribute(node: Node) -> str:
    while (above := node.prev_named_sibling) and (above.is_extra or above.type == "attribute_item"):
        if found := _PATH.fullmatch(text_of(node := above)):
            return found[1]
    return ""


def _leaves(tree: Node) -> Iterator[tuple[list[str], str]]:
    """Each full path in `a::{b, c::d as e}`, with its alias."""
    pending: list[tuple[list[str], Node]] = [([], tree)]
    while pending:
        prefix, node = pending.pop()
        if node.type == "use_list":
            pending += [(prefix, child) for child in reversed(node.named_children) if not child.is_extra]
        elif inner := node.child_by_field_name("list"):
            pending.append((prefix + _segments(_field(node, "path")), inner))
        elif node.type == "use_as_clause":
            yield prefix + _segments(_field(node, "path")), _field(node, "alias")
        else:
            yield prefix + _segments(text_of(node)), ""


def _from_file(path: list[str], around: list[str]) -> list[str]:
    if not around or path[:1] not in (["self"], ["super"]):
        return path
    path = path[1:] if path[0] == "self" else path
    while around and path[:1] == ["super"]:
        around, path = around[:-1], path[1:]
    return path if path[:1] == ["super"] else ["self", *around, *path]


def _imported(path: list[str], alias: str) -> Iterator[ImportedName]:
    if len(path) > 1 and path[-1] == "self":
        path = path[:-1]
    if not path:
        return
    module, name = "::".join(path[:-1]), path[-1]
    alias = name if alias in ("", "_") else alias
    if module == "self":
        if alias != name:
            yield "", name, alias
    elif name == "*":
        yield module, "*", ""
    else:
        yield (module, name, alias) if module else (name, "", alias)


def inline_modules(node: Node) -> list[str]:
    names = []
    while node.start_point[1] and (parent := node.parent):
        if parent.type == "mod_item":
            names.append(_field(parent, "name"))
        node = parent
    return names[::-1]


def _segments(path: str) -> list[str]:
    return [segment.strip() for segment in path.split("::") if segment.strip()]


def _field(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return text_of(child) if child else ""
