from __future__ import annotations

from pathlib import Path

from caretd_parsers.grammar.builtins import Builtins, giving, words
from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.resolution import (
    Additions,
    MemberScope,
    ResolutionRules,
)
from caretd_parsers.grammar.resolution import CallSyntax as CallSyntax
from caretd_parsers.grammar.resolution import Inheritance as Inheritance
from caretd_parsers.grammar.resolution import LocalScope as LocalScope
from caretd_parsers.grammar.resolution import Type as Type
from caretd_parsers.grammar.resolution import Typing as Typing
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.languages.dart.modules import DartModules
from caretd_parsers.languages.dart.rules import CONTEXTUAL, RULES
from caretd_parsers.languages.dart.symbols import read_imports, refine, rewrite
from caretd_parsers.model.facts import Kind as Kind
from caretd_parsers.model.facts import Symbol as Symbol
from caretd_parsers.model.occurrences import Role as Role


class DartResolution(ResolutionRules):
    """Where Dart differs from the default rules."""

    def chains_super(self) -> bool:
        return True


LANGUAGE = Language(
    name="dart",
    family="dart",
    line_comment="//",
    suffixes=(".dart",),
    self_names=words("this"),
    super_names=words("super"),
    rules=DartResolution(
        member_scope=MemberScope.METHODS,
        additions=Additions.EXTENSIONS,
        implicit_names="operator|call|iterator|noSuchMethod|toString",
    ),
    keywords=words("""abstract as async await break case catch class const continue else enum export extends extension
        factory false final finally for get if implements import in is late mixin new null required return set static
        super switch this throw true try var void while with yield"""),
    modules=DartModules(),
    builtins=Builtins(
        names=words("Duration Exception Future Iterable List Map Object Set Stream String bool double int num print"),
        modules=words("dart"),
        open_types=words("Object dynamic"),
        wrappers=words("Future FutureOr"),
        methods=giving(
            same="reversed skip sublist take toList toSet where",
            element="elementAt first firstWhere last lastWhere putIfAbsent removeAt removeLast single",
            elements="values",
            keys="keys",
        ),
        calls=("call",),
        constructs="new",
        folds=words("catchError fold"),
        common=words("hashCode runtimeType toString"),
        strings=words("String"),
    ),
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_dart_orchard",
        is_optional=True,
        queries=(Path(__file__).with_name("query.scm"),),
        long_quotes=('"""', "'''"),
        terminator=";",
        rewrite=rewrite,
        read_imports=read_imports,
        refine=refine,
    ),
)
