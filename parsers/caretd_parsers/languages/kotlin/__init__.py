from __future__ import annotations

import re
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
from caretd_parsers.languages.java.accessors import accessor_of
from caretd_parsers.languages.kotlin.builtins import BUILTINS
from caretd_parsers.languages.kotlin.gaps import mask, mend
from caretd_parsers.languages.kotlin.modules import KotlinModules
from caretd_parsers.languages.kotlin.rules import CONTEXTUAL, RULES
from caretd_parsers.lowering.patterns import part_of
from caretd_parsers.model.bindings import COLUMN_BITS, Binding
from caretd_parsers.model.expressions import (
    Call,
    Expected,
    Literal,
    Passed,
    last_name,
)
from caretd_parsers.model.facts import Kind, Symbol
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_KEYWORDS = """as break catch class companion constructor continue do else enum false finally for fun if import
    in init interface internal is null object override package private protected public return sealed super
    suspend this throw true try typealias val var when while"""
_PASS_NOTHING = frozenset(
    {"apply", "async", "launch", "lazy", "run", "runCatching", "with"}
)  # so `it` is an outer lambda's
_IT = re.compile(r"\bit\b")


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    if "exported" in captures:  # `@file:JvmName("Texts")`
        yield "", text_of(captures["exported"][0]), text_of(captures["exported"][0])
        return
    path, statement = text_of(captures["module"][0]), captures["import"][0]
    if any(child.type == "*" for child in statement.children):
        yield path, "*", ""
    elif "." in path:
        module, _, name = path.rpartition(".")
        yield module, name, next((text_of(child) for child in statement.children if child.type == "identifier"), name)


def _refine(declaration: Declaration) -> None:
    node, captures = declaration.node, declaration.captures
    if "returns" in captures:
        declaration.value = declaration.reader.read(captures["returns"][0])
    declaration.bases = [declaration.reader.type(base) for base in _bases(node)]
    declaration.local |= node.type == "object_literal"
    holder = node.parent.parent if node.parent else None
    is_in_an_object = holder is not None and holder.type in ("companion_object", "object_declaration")
    declaration.static |= is_in_an_object and not declaration.owner and "override" not in declaration.modifiers
    if "const" in declaration.modifiers:
        declaration.kind = Kind.CONSTANT


def _bases(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        for specifier in child.named_children if child.type == "delegation_specifiers" else ():
            for base in specifier.named_children[-1:]:
                is_wrapped = base.type in ("constructor_invocation", "explicit_delegation")
                yield base.named_children[0] if is_wrapped else base


def _refine_binding(reader: Reader, binding: Binding, captures: Captures) -> Binding:
    if "implicit" in captures:
        callback = binding.value.callback if isinstance(binding.value, Passed) else None
        passes = not (isinstance(callback, Expected) and last_name(callback.callee) in _PASS_NOTHING)
        return replace(binding, name="it" if passes and _IT.search(text_of(captures["implicit"][0])) else "")
    if "receiver" in captures and "value" not in captures:  # if the callee's parameter has one
        callback = reader.expected_of(captures["lambda"][0])
        if callback is None:
            return replace(binding, name="")
        binding = replace(binding, value=Passed(callback, -1))
    if "receiver" in captures:  # its value is worked out before the closure's brace, and holds after it
        line, column = divmod(binding.scope_start, 1 << COLUMN_BITS)
        return replace(binding, name="this", line=line, column=column, visible_from=binding.scope_start + 1)
    part = captures["name"][0].parent
    if part and part.parent and part.parent.type == "multi_variable_declaration":
        return replace(binding, value=part_of(binding.value, part.parent.named_children.index(part)))
    return binding


class KotlinResolution(ResolutionRules):
    """Where Kotlin differs from the default rules."""

    def declared_names(self, name: str, role: Role) -> Iterable[str]:
        """Kotlin uses Java's accessors as a property."""
        return () if role is Role.CALL else [accessor_of("set" if role is Role.WRITE else "get", name)]

    def used_names(self, symbol: Symbol, parent: Symbol | None) -> Mapping[str, str]:
        is_property = symbol.kind in (Kind.FIELD, Kind.PROPERTY, Kind.VARIABLE)
        names = [accessor_of(verb, symbol.name) for verb in ("get", "set")] if is_property else []
        renamings = (each for each in symbol.decorators if isinstance(each, Call) and last_name(each) == "JvmName")
        names += (name.text for each in renamings for name in each.arguments if isinstance(name, Literal) and name.text)
        return dict.fromkeys(names, "java")

    def overrides(self, member: Symbol, inherited: Symbol) -> bool:
        return not inherited.private

    def methods_see_outer_locals(self) -> bool:
        return False

    def is_called_implicitly(self, symbol: Symbol) -> bool:
        return "operator" in symbol.signature.partition("(")[0].split()


LANGUAGE = Language(
    name="kotlin",
    family="java",
    line_comment="//",
    suffixes=(".kt", ".kts"),
    interpreters=("kotlin",),
    self_names=frozenset({"this"}),
    super_names=frozenset({"super"}),
    rules=KotlinResolution(typing=Typing.NOMINAL, member_scope=MemberScope.METHODS, additions=Additions.EXTENSIONS),
    keywords=frozenset(_KEYWORDS.split()),
    member_operators=frozenset({".", "?.", "::"}),
    modules=KotlinModules(),
    builtins=BUILTINS,
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        overloads=True,
        module="tree_sitter_kotlin",
        queries=(Path(__file__).with_name("query.scm"),),
        long_quotes=('"""',),
        may_stall=True,
        mask=mask,
        mend=mend,
        read_imports=_read_imports,
        refine=_refine,
        refine_binding=_refine_binding,
    ),
)
