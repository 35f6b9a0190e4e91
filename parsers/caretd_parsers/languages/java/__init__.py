from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Language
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
from caretd_parsers.languages.java.accessors import property_of
from caretd_parsers.languages.java.builtins import BUILTINS
from caretd_parsers.languages.java.modules import JavaModules
from caretd_parsers.languages.java.rules import CONTEXTUAL, RULES
from caretd_parsers.model.facts import Kind, Symbol
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration

_KEYWORDS = """abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new null
    package private protected public return short static strictfp super switch synchronized this throw throws transient
    true try var void volatile while"""


def _refine(declaration: Declaration) -> None:
    if declaration.kind is Kind.FIELD and declaration.static and "final" in declaration.modifiers:
        declaration.kind = Kind.CONSTANT
    declaration.local |= declaration.name == "new"  # a class without a name


class JavaResolution(ResolutionRules):
    """Where Java differs from the default rules."""

    def declared_names(self, name: str, role: Role) -> Iterable[str]:
        """Java calls a Kotlin property through its accessors."""
        return property_of(name) if role is Role.CALL else ()

    def used_names(self, symbol: Symbol) -> Iterable[str]:
        return property_of(symbol.name) if symbol.kind is Kind.METHOD else ()


LANGUAGE = Language(
    name="java",
    family="java",
    line_comment="//",
    suffixes=(".java",),
    self_names=frozenset({"this"}),
    super_names=frozenset({"super"}),
    rules=JavaResolution(typing=Typing.NOMINAL, member_scope=MemberScope.METHODS, call_syntax=CallSyntax.METHOD),
    keywords=frozenset(_KEYWORDS.split()),
    modules=JavaModules(),
    builtins=BUILTINS,
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        overloads=True,
        module="tree_sitter_java",
        queries=(Path(__file__).with_name("query.scm"),),
        inferred_types=frozenset({"var"}),
        long_quotes=('"""',),
        terminator=";",
        refine=_refine,
    ),
)
