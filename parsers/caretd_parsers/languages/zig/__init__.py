from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.builtins import Builtins, words
from caretd_parsers.grammar.grammar import Grammar, ImportedName
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.resolution import Additions as Additions
from caretd_parsers.grammar.resolution import CallSyntax as CallSyntax
from caretd_parsers.grammar.resolution import Inheritance as Inheritance
from caretd_parsers.grammar.resolution import LocalScope as LocalScope
from caretd_parsers.grammar.resolution import (
    MemberScope,
    ResolutionRules,
)
from caretd_parsers.grammar.resolution import Type as Type
from caretd_parsers.grammar.resolution import Typing as Typing
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.grammar.trees import child, field_text, parts_of, root_of, text_of
from caretd_parsers.languages.zig.modules import ZigModules
from caretd_parsers.languages.zig.rules import CONTEXTUAL, RULES, imported_module, initialiser_of
from caretd_parsers.model.bindings import Binding
from caretd_parsers.model.expressions import Element, last_name
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.facts import Symbol as Symbol
from caretd_parsers.model.occurrences import Role as Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node


def _imported(declaration: Node | None) -> tuple[str, str] | None:
    """The module and the name of `@import("a")`, of `@import("a").b`, or of `a.b` where `a` is such a module."""
    value = declaration and initialiser_of(declaration)
    if value and (module := imported_module(value)):
        return module, "default" if module.rpartition("/")[2][:1].isupper() else ""
    if value and value.type == "field_expression" and (holder := child(value, "object")):
        module = imported_module(holder) or _modules_in(root_of(value)).get(text_of(holder), "")
        return (module, field_text(value, "member")) if module else None
    return None


@lru_cache(maxsize=1)
def _modules_in(root: Node) -> dict[str, str]:
    declarations = (each for each in root.named_children if each.type == "variable_declaration")
    return {field_text(each, 0): imported_module(initialiser_of(each)) for each in declarations}


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    name = captures["import"][0]
    if imported := _imported(name.parent):
        yield *imported, text_of(name)
    elif (declaration := name.parent) and declaration.parent == root_of(name) and _is_own_type(declaration):
        yield "", text_of(name), "default"


def _is_own_type(declaration: Node) -> bool:
    return field_text(declaration, -1) == "@This()"


def _rewrite(construct: str, captures: Captures) -> tuple[str, Node] | None:
    node = captures[construct][0]
    if construct == "variable":
        if _imported(node):
            return None
        if value := initialiser_of(node):
            captures["value"] = [value]
        if _is_own_type(node):
            captures["type"] = captures["value"]
            return "alias", node
    elif construct in ("class", "enum") and (container := captures.get("value")):
        captures["body"] = [brace for brace in container[0].children if brace.type == "{"] or container
    return construct, node


def _refine(declaration: Declaration) -> None:
    if declaration.node.type == "source_file":
        declaration.signature = text_of(declaration.captures["header"][0])
    if declaration.kind in (Kind.CLASS, Kind.ENUM):
        declaration.type = declaration.value = None
    elif declaration.node.type == "variable_declaration":
        declaration.static = declaration.parent is not None
    elif declaration.parent and declaration.parameters:
        is_method = last_name(declaration.parameters[0].type) in ("Self", declaration.parent.name)
        declaration.parameters = declaration.parameters[is_method:]  # a call gives it before the dot


def _refine_binding(reader: Reader, binding: Binding, captures: Captures) -> Binding:
    """The `x` of `for (all) |x|` and of `if (perhaps) |x|`."""
    name = captures["name"][0]
    payload = name.parent
    if not (payload and payload.type == "payload" and (statement := payload.parent)):
        return binding
    if statement.type.startswith("for"):
        return replace(binding, value=Element(reader.read(child(statement, parts_of(payload).index(name)))))
    is_opened = statement.type.startswith(("if", "while")) and child(statement, 1) == payload
    return replace(binding, value=reader.read(child(statement, 0))) if is_opened else binding


LANGUAGE = Language(
    name="zig",
    family="zig",
    line_comment="//",
    suffixes=(".zig",),
    rules=ResolutionRules(member_scope=MemberScope.METHODS),
    member_operators=words("."),
    keywords=words("""and break catch comptime const continue defer else enum errdefer error extern false fn for if
        inline null or orelse pub return struct switch test true try undefined union unreachable var while"""),
    modules=ZigModules(),
    builtins=Builtins(names=words("undefined"), modules=words("builtin std"), open_types=words("anytype type")),
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_zig",
        queries=(Path(__file__).with_name("query.scm"),),
        static_words=frozenset(),
        private_words=frozenset(),
        block_comment=None,
        other_literals=r"\\\\[^\n]*",
        terminator=";",
        is_spliced=False,
        rewrite=_rewrite,
        read_imports=_read_imports,
        refine=_refine,
        refine_binding=_refine_binding,
    ),
)
