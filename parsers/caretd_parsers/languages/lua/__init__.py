from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from caretd_parsers.grammar.grammar import Grammar, ImportedName
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.resolution import Additions as Additions
from caretd_parsers.grammar.resolution import CallSyntax as CallSyntax
from caretd_parsers.grammar.resolution import Inheritance as Inheritance
from caretd_parsers.grammar.resolution import (
    LocalScope,
    ResolutionRules,
)
from caretd_parsers.grammar.resolution import MemberScope as MemberScope
from caretd_parsers.grammar.resolution import Type as Type
from caretd_parsers.grammar.resolution import Typing as Typing
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.grammar.trees import text_of
from caretd_parsers.languages.lua.builtins import BUILTINS
from caretd_parsers.languages.lua.modules import LuaModules
from caretd_parsers.languages.lua.rules import CONTEXTUAL, RULES
from caretd_parsers.languages.lua.symbols import refine, refine_binding, rewrite
from caretd_parsers.model.facts import Kind as Kind
from caretd_parsers.model.facts import Symbol as Symbol
from caretd_parsers.model.occurrences import Role as Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Captures, Node

_KEYWORDS = (
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while"
)


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    """What a file returns is its default export, and `require` gives that."""
    if "exported" in captures:
        yield from _exports(captures["exported"][0])
    elif "alias" in captures:
        name = text_of(captures["name"][0]) if "name" in captures else "default"
        yield text_of(captures["module"][0]), name, text_of(captures["alias"][0])
    elif not _is_assigned_alone(captures["import"][0]):
        yield text_of(captures["module"][0]), "", ""


def _exports(value: Node) -> Iterator[ImportedName]:
    if value.type == "function_call" and text_of(value.child(0)) == "setmetatable":
        value = next(iter(value.named_children[-1].named_children), value)
    if value.type == "identifier":
        yield "", text_of(value), "default"
    for field in value.named_children if value.type == "table_constructor" else ():
        key, local = field.child_by_field_name("name"), field.child_by_field_name("value")
        if key and local and local.type == "identifier" and text_of(key) != text_of(local):
            yield "", text_of(local), text_of(key)


def _is_assigned_alone(call: Node) -> bool:
    values = call.parent.parent if call.parent and call.parent.type == "dot_index_expression" else call.parent
    if values is None or values.parent is None or values.parent.type != "assignment_statement":
        return False
    return [target.type for target in values.parent.child(0).named_children] == ["identifier"]


LANGUAGE = Language(
    name="lua",
    family="lua",
    line_comment="--",
    suffixes=(".lua", ".rockspec"),
    file_names=(".luacheckrc",),
    interpreters=("lua", "luajit"),
    self_names=frozenset({"self"}),
    keywords=frozenset(_KEYWORDS.split()),
    member_operators=frozenset({".", ":"}),
    modules=LuaModules(),
    rules=ResolutionRules(local_scope=LocalScope.ASSIGNED, implicit_names=r"__\w+"),
    builtins=BUILTINS,
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_lua",
        queries=(Path(__file__).with_name("query.scm"),),
        private_words=frozenset({"local"}),
        tuple_patterns=frozenset({"variable_list", "expression_list"}),
        block_comment=("--[[", "]]"),
        other_literals=r"(?<!--)\[\[.*?\]\]",
        missing_member="_()",
        keyword_blocks=(
            (r"(?!.*\bend\b)(?:.*\b(?:then|do|else)|.*\bfunction\b[^()]*\([^()]*\))", " end"),
            (r"(?:else)?if\b(?!.*\bthen\b).*", " then end"),
            (r"(?:for|while)\b(?!.*\bdo\b).*", " do end"),
        ),
        block_ends=r"(?:end|else|elseif|then|do)\b",
        plain_header="if _ then",
        rewrite=rewrite,
        read_imports=_read_imports,
        refine=refine,
        refine_binding=refine_binding,
    ),
)
