from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.grammar import Grammar, ImportedName
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.resolution import (
    Additions,
    MemberScope,
    ResolutionRules,
    Typing,
)
from caretd_parsers.grammar.resolution import CallSyntax as CallSyntax
from caretd_parsers.grammar.resolution import Inheritance as Inheritance
from caretd_parsers.grammar.resolution import LocalScope as LocalScope
from caretd_parsers.grammar.resolution import Type as Type
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.grammar.trees import text_of
from caretd_parsers.languages.swift.builtins import BUILTINS
from caretd_parsers.languages.swift.modules import SwiftModules
from caretd_parsers.languages.swift.rules import CONTEXTUAL, RULES
from caretd_parsers.lowering.patterns import part_of
from caretd_parsers.model.bindings import Binding
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind, Symbol
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_KEYWORDS = """as associatedtype async await break case catch class continue defer deinit do else enum extension
    fallthrough false fileprivate for func guard if import in inout internal is let nil operator override private
    protocol public repeat rethrows return self Self static struct subscript super switch throw throws true try
    typealias var where while"""


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    module, _, name = text_of(captures["module"][0]).partition(".")
    if any(child.type in ("struct", "class", "enum", "protocol", "func") for child in captures["import"][0].children):
        yield module, name, name
    else:
        yield module, "*", ""


def _refine(declaration: Declaration) -> None:
    node, kind = declaration.node, declaration.kind
    if kind in CALLABLE_KINDS:
        declaration.type = declaration.reader.type(_return_type(node))
    elif kind in (Kind.FIELD, Kind.VARIABLE):
        if kind is Kind.FIELD and "body" in declaration.captures:
            declaration.kind = Kind.PROPERTY
    else:
        declaration.bases = [
            declaration.reader.type(child) for child in node.named_children if child.type == "inheritance_specifier"
        ]
    declaration.static |= "class" in declaration.modifiers and kind in (Kind.METHOD, Kind.FIELD)


def _return_type(function: Node) -> Node | None:
    """The grammar files it under the same field as the function's name."""
    names = function.children_by_field_name("name")
    return names[-1] if len(names) > 1 else None


def _refine_binding(reader: Reader, binding: Binding, captures: Captures) -> Binding:
    if "implicit" in captures:
        return replace(binding, name="$0" if "$0" in text_of(captures["implicit"][0]) else "")
    if "part" in captures and (whole := captures["part"][0].parent):
        return replace(binding, value=part_of(binding.value, whole.named_children.index(captures["part"][0])))
    return binding


class SwiftResolution(ResolutionRules):
    """Where Swift differs from the default rules."""

    def inherits_constructors(self) -> bool:
        return True

    def declared_names(self, name: str, role: Role) -> Iterable[str]:
        return [name[1:]] if name.startswith(("$", "_")) else ()

    def used_names(self, symbol: Symbol, parent: Symbol | None) -> Mapping[str, str]:
        """A property with a wrapper has a projection, and its storage."""
        is_wrapped = symbol.kind is Kind.FIELD and symbol.decorators
        return {lead + symbol.name: "swift" for lead in "$_"} if is_wrapped else {}


LANGUAGE = Language(
    name="swift",
    family="swift",
    line_comment="//",
    suffixes=(".swift",),
    interpreters=("swift",),
    self_names=frozenset({"self", "Self"}),
    super_names=frozenset({"super"}),
    rules=SwiftResolution(
        typing=Typing.NOMINAL,
        member_scope=MemberScope.METHODS,
        additions=Additions.EXTENSIONS,
        implicit_names=r"build[A-Z]\w+|callAsFunction|description|make(?:Async)?Iterator|next|(?:projected|wrapped)Value",
    ),
    keywords=frozenset(_KEYWORDS.split()),
    modules=SwiftModules(),
    builtins=BUILTINS,
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        overloads=True,
        module="tree_sitter_swift",
        queries=(Path(__file__).with_name("query.scm"),),
        private_words=frozenset({"private", "fileprivate"}),
        quotes=('"',),
        long_quotes=('"""',),
        read_imports=_read_imports,
        refine=_refine,
        refine_binding=_refine_binding,
    ),
)
