from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.resolution import Additions as Additions
from caretd_parsers.grammar.resolution import (
    CallSyntax,
    MemberScope,
    ResolutionRules,
    Typing,
)
from caretd_parsers.grammar.resolution import Inheritance as Inheritance
from caretd_parsers.grammar.resolution import LocalScope as LocalScope
from caretd_parsers.grammar.resolution import Type as Type
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.languages.java.accessors import accessor_of, property_of
from caretd_parsers.languages.java.builtins import BUILTINS
from caretd_parsers.languages.java.checks import CHECKS
from caretd_parsers.languages.java.modules import JavaModules
from caretd_parsers.languages.java.rules import CONTEXTUAL, RULES
from caretd_parsers.model.bindings import Binding
from caretd_parsers.model.expressions import Name, Part, Typed, last_name
from caretd_parsers.model.facts import Kind, Symbol
from caretd_parsers.model.occurrences import Role
from caretd_parsers.syntax.conditionals import blanked

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures

_KEYWORDS = """abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new null
    package private protected public return short static strictfp super switch synchronized this throw throws transient
    true try var void volatile while"""
# The grammar allows no qualifier in a record pattern, and no annotation before the dots of a variadic parameter.
_MISREAD = re.compile(rb"(?:case|instanceof) ((?:\w+\.)+)(?=[A-Z]\w*\()|(@\w+)(?= \.\.\.)")
_LOMBOK = {"Data": "get set", "Getter": "get", "Setter": "set", "Value": "get", "With": "with"}


def _refine_binding(reader: Reader, binding: Binding, captures: Captures) -> Binding:
    """A `var` in a record pattern has the type of its component."""
    component = captures["local"][0] if "component" in captures and not binding.type else None
    if not (component and (body := component.parent) and (pattern := body.parent)):
        return binding
    return replace(binding, value=Part(Typed(reader.type(child(pattern, 0))), parts_of(body).index(component)))


def _refine(declaration: Declaration) -> None:
    if declaration.kind is Kind.FIELD and declaration.static and "final" in declaration.modifiers:
        declaration.kind = Kind.CONSTANT
    elif declaration.node.type == "compact_constructor_declaration" and declaration.parent:
        declaration.parameters = declaration.parent.parameters
    declaration.local |= declaration.name == "new"  # a class without a name


class JavaResolution(ResolutionRules):
    """Where Java differs from the default rules."""

    def declared_names(self, name: str, role: Role) -> Iterable[str]:
        """Java calls a Kotlin property, or a field with Lombok's annotations, through accessors."""
        return () if role is Role.WRITE else property_of(name)

    def gives_its_receiver(self, name: str, member: Symbol) -> bool:
        """A setter that Lombok makes gives that, or nothing."""
        return member.kind is Kind.FIELD and name != member.name and name.startswith(("set", "with"))

    def used_names(self, symbol: Symbol, parent: Symbol | None) -> Mapping[str, str]:
        if symbol.kind is Kind.METHOD:
            is_accessor = len(symbol.parameters) == symbol.name.startswith("set") and not symbol.name.startswith("is")
            return dict.fromkeys(property_of(symbol.name) if is_accessor else (), "kotlin")
        annotations = (*symbol.decorators, *parent.decorators) if parent and symbol.kind is Kind.FIELD else ()
        verbs = (verb for each in annotations for verb in _LOMBOK.get(last_name(each), "").split())
        getter = "is" if symbol.type == Name("boolean") else "get"
        return {accessor_of(getter if verb == "get" else verb, symbol.name): "java" for verb in verbs}

    def file_of_class(self, name: str) -> str:
        return name.removesuffix("Kt") if name[:1].isupper() else ""

    def overrides(self, member: Symbol, inherited: Symbol) -> bool:
        return inherited.kind is Kind.METHOD and not inherited.private

    def inherits_constructors(self) -> bool:
        return True


LANGUAGE = Language(
    name="java",
    family="java",
    line_comment="//",
    suffixes=(".java",),
    self_names=frozenset({"this"}),
    super_names=frozenset({"super"}),
    rules=JavaResolution(
        typing=Typing.NOMINAL,
        member_scope=MemberScope.METHODS,
        call_syntax=CallSyntax.METHOD,
        implicit_names="close|hasNext|iterator|next|toString",
    ),
    keywords=frozenset(_KEYWORDS.split()),
    modules=JavaModules(),
    builtins=BUILTINS,
    checks=CHECKS,
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        overloads=True,
        module="tree_sitter_java",
        queries=(Path(__file__).with_name("query.scm"),),
        inferred_types=frozenset({"var"}),
        long_quotes=('"""',),
        terminator=";",
        mask=partial(_MISREAD.sub, blanked),
        refine=_refine,
        refine_binding=_refine_binding,
    ),
)
