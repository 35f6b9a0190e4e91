"""Lua's types: LuaCATS annotations where there are some, and else the customs around metatables."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.trees import text_of
from caretd_parsers.languages.doc_tags import comments_above, split_type, tagged_types
from caretd_parsers.languages.lua.rules import index_of
from caretd_parsers.lowering.captures import first
from caretd_parsers.lowering.type_text import read_type_text
from caretd_parsers.model.bindings import Binding, Origin
from caretd_parsers.model.expressions import (
    Call,
    Either,
    Expression,
    Member,
    Name,
    path_of,
)
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_CLASS = re.compile(r"@class +(?:\(\w+\) +)?(?:[\w-]+\.)*(\w+)(?:<[^>\n]*>)? *(?:: *([\w.]+(?:, *[\w.]+)*))?")
_FIELD = re.compile(r"@field +(?:(public|private|protected|package) +)?(\w+)\?? *(.*)")
_ALIAS = re.compile(r"@alias +(?:[\w-]+\.)*(\w+) *(.*)")
_QUALIFIERS = re.compile(r"(?:[\w-]+\.)+")
_TABLE_NAME = re.compile(r"(?:local +)?(\w+) *=")
_DERIVING = frozenset({"derive", "extend", "new", "subclass"})


def rewrite(role: str, captures: Captures) -> tuple[str, Node] | None:
    """`local vim = vim` declares nothing new, and nor does an assignment inside a function."""
    around = captures[role][0].parent
    if (
        role == "variable"
        and captures[role][0].type == "assignment_statement"
        and around
        and around.type != "variable_declaration"
    ):
        while around and not around.type.startswith("function_"):
            around = around.parent
        if around:
            return "assigned", captures[role][0]
    if role == "variable" and "value" in captures and captures["value"][0].type in ("identifier", "function_call"):
        name = text_of(captures["name"][0])
        if text_of(captures["value"][0]) in (name, f"assert({name})"):
            return None
    return role, captures[role][0]


def refine(declaration: Declaration) -> None:
    node = declaration.node
    if node.type == "comment":
        _read_annotation(declaration)
        return
    comments = comments_above(node)
    declaration.owner = declaration.owner.rpartition(".")[2]
    if declaration.kind in CALLABLE_KINDS:
        declaration.type = _first_type(comments, "--- ?@return")
        return
    declaration.type, value = _first_type(comments, "--- ?@type"), declaration.value
    if declaration.kind is Kind.VARIABLE:
        is_made_if_missing = isinstance(value, Either) and value.options[0] == Name(declaration.name)
        declaration.private &= not is_made_if_missing  # a global
        declaration.bases = [_base_of(value, first(declaration.captures, "value"))]
        if (classes := _CLASS.findall(comments)) and classes[-1][0] != declaration.name:
            declaration.bases.append(Name(classes[-1][0]))
        if classes:
            declaration.type = Name(classes[-1][0])


def refine_binding(reader: Reader, binding: Binding, captures: Captures) -> Binding:
    name = captures["name"][0]
    if "metatable" in captures:
        return replace(binding, origin=Origin.ASSIGNMENT, value=reader.read(captures["local"][0]))
    if binding.origin is Origin.PARAMETER:
        function = name.parent.parent if name.parent else None
        lead = rf"--- ?@param +{re.escape(binding.name)}\??"
        return replace(binding, type=_first_type(comments_above(function or name), lead))
    if binding.origin is Origin.VARIABLE:
        return replace(binding, type=_first_type(comments_above(name), "--- ?@type"))
    return binding


def _read_annotation(declaration: Declaration) -> None:
    comment = text_of(declaration.node)
    declaration.name = declaration.owner = ""
    if declaration.kind is Kind.CLASS and (found := _CLASS.search(comment)):
        declaration.name, declaration.bases = found[1], list(map(_read_type, re.findall(r"[\w.]+", found[2] or "")))
        if (table := _table_below(declaration.node)) not in ("", declaration.name):
            declaration.bases.append(Name(table))  # which holds the methods
    elif declaration.kind is Kind.ALIAS and (found := _ALIAS.search(comment)):
        declaration.name, declaration.type = found[1], _read_type(split_type(found[2])[0])
    elif found := _FIELD.search(comment):
        declaration.name, declaration.type = found[2], _read_type(split_type(found[3])[0])
        declaration.private = found[1] == "private"
        declaration.owner = classes[-1][0] if (classes := _CLASS.findall(comments_above(declaration.node))) else ""
    declaration.name = declaration.name or comment


def _table_below(comment: Node) -> str:
    while (below := comment.next_sibling) and below.start_point[0] == comment.end_point[0] + 1:
        if below.type != "comment":
            return found[1] if (found := _TABLE_NAME.match(text_of(below))) else ""
        if "@class" in text_of(below):
            break
        comment = below
    return ""


def _read_type(text: str) -> Expression | None:
    """The dots in a class's name are only a convention, and it is known by its last word."""
    return read_type_text(_QUALIFIERS.sub("", text))


def _first_type(comments: str, lead: str) -> Expression | None:
    return next((_read_type(type_) for type_, _ in tagged_types(comments, lead)), None)


def _base_of(value: Expression | None, written: Node | None) -> Expression | None:
    """Of `setmetatable({}, Base)`, `{ __index = Base }`, `Base:extend()` and `class("Name", Base)`."""
    if written and text_of(written).startswith("setmetatable"):
        return value if path_of(value) else None
    if isinstance(value, Call) and isinstance(value.callee, Member) and value.callee.name in _DERIVING:
        return value.callee.base
    if isinstance(value, Call) and value.callee == Name("class") and value.arguments and path_of(value.arguments[-1]):
        return value.arguments[-1]
    return index_of(value)
