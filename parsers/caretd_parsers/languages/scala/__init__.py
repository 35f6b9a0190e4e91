from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from caretd_parsers.grammar.builtins import giving, words
from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.modules import Layout
from caretd_parsers.grammar.resolution import (
    Additions,
    CallSyntax,
    MemberScope,
    ResolutionRules,
    Typing,
)
from caretd_parsers.grammar.resolution import Inheritance as Inheritance
from caretd_parsers.grammar.resolution import LocalScope as LocalScope
from caretd_parsers.grammar.resolution import Type as Type
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.languages.java import builtins as java
from caretd_parsers.languages.kotlin.modules import KotlinModules
from caretd_parsers.languages.scala.rules import CONTEXTUAL, RULES
from caretd_parsers.languages.scala.symbols import PATTERNS, read_imports, read_pattern, refine, rewrite
from caretd_parsers.model.facts import Kind as Kind
from caretd_parsers.model.facts import Symbol
from caretd_parsers.model.occurrences import Role


class ScalaModules(KotlinModules):
    """How Scala finds an imported name."""

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        """An import may begin inside the file's own package."""
        inside = f"{layout.package_of(importer)}.{module}"
        return super().locate(layout, importer, module) or super().locate(layout, importer, inside)


class ScalaResolution(ResolutionRules):
    """Where Scala differs from the default rules."""

    def chains_super(self) -> bool:
        return True

    def overrides(self, member: Symbol, inherited: Symbol) -> bool:
        return not inherited.private

    def declared_names(self, name: str, role: Role) -> Iterable[str]:
        return [f"{name}_="] if role is Role.WRITE else ()

    def used_names(self, symbol: Symbol, parent: Symbol | None) -> Mapping[str, str]:
        return {symbol.name[:-2]: "scala"} if symbol.name.endswith("_=") else {}


LANGUAGE = Language(
    name="scala",
    family="java",
    line_comment="//",
    suffixes=(".scala", ".sbt", ".sc"),
    self_names=words("this"),
    super_names=words("super"),
    rules=ScalaResolution(
        typing=Typing.NOMINAL,
        member_scope=MemberScope.METHODS,
        call_syntax=CallSyntax.APPLY,
        additions=Additions.EXTENSIONS,
        implicit_names=r"\W+|unary_.|apply|update|unapply(?:Seq)?|map|flatMap|foreach|withFilter|toString|equals",
    ),
    member_operators=words("."),
    keywords=words("""abstract case catch class def do else enum extends extension false final finally for given if
        implicit import lazy match new null object override package private protected return sealed super then this
        throw trait true try type using val var while with yield"""),
    modules=ScalaModules(),
    builtins=replace(
        java.BUILTINS,
        infers_results=True,
        names=words("""Any AnyRef Array Boolean Either Int Left List Long Map Nil None Nothing Option Right Seq Set Some
            String Unit Vector classOf println require"""),
        modules=words("java javax scala"),
        open_types=words("Any AnyRef Object"),
        overloads_operators=True,
        methods=giving(
            same="distinct drop filter filterNot find headOption orElse reverse sortBy tail take toList toSeq toSet",
            element="getOrElse head last maxBy minBy",
            elements="values",
            keys="keys keySet",
        ),
        functions=giving(wrapped="List Option Seq Some Vector"),
        universal=words("copy"),
        calls=("apply",),
        subscripts=("apply",),
        folds=words("fold foldLeft foldRight getOrElse"),
    ),
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        overloads=True,
        module="tree_sitter_scala",
        queries=(Path(__file__).with_name("query.scm"),),
        tuple_patterns=PATTERNS,
        quotes=('"',),
        long_quotes=('"""',),
        other_literals=r"'(?:\\.|[^\\'])'",
        is_spliced=False,
        nests_packages=True,
        rewrite=rewrite,
        read_imports=read_imports,
        read_pattern=read_pattern,
        refine=refine,
    ),
)
