import re
from pathlib import Path

from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.resolution import Additions, ResolutionRules, Typing
from caretd_parsers.languages.c.builtins import BUILTINS
from caretd_parsers.languages.c.declarators import refine, rewrite
from caretd_parsers.languages.c.macros import mask_macros
from caretd_parsers.languages.c.modules import Includes
from caretd_parsers.languages.c.rules import CONTEXTUAL, RULES
from caretd_parsers.model.expressions import Call
from caretd_parsers.model.facts import Kind, Symbol
from caretd_parsers.model.occurrences import Role

_KEYWORDS = """NULL break case char const continue default do double else enum extern false float for goto if inline int
    long register restrict return short signed sizeof static struct switch true typedef union unsigned void volatile
    while"""


class CResolution(ResolutionRules):
    """Where C and C++ differ from the default rules."""

    def may_name(self, symbol: Symbol, role: Role, call: Call | None) -> bool:
        """`struct stat` is not the function `stat`."""
        return role is not Role.TYPE or symbol.kind is not Kind.FUNCTION or symbol.signature.startswith("#")

    def is_unscoped(self, enum: Symbol) -> bool:
        return not enum.signature.startswith(("enum class ", "enum struct "))

    def is_called_implicitly(self, symbol: Symbol) -> bool:
        return symbol.name.startswith("~") or re.match(r"operator\b", symbol.name) is not None


LANGUAGE = Language(
    name="c",
    family="c",
    line_comment="//",
    suffixes=(".c", ".h"),
    rules=CResolution(typing=Typing.NOMINAL, additions=Additions.DEFINITIONS),
    keywords=frozenset(_KEYWORDS.split()),
    member_operators=frozenset({".", "->"}),
    modules=Includes(),
    builtins=BUILTINS,
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_c",
        queries=(Path(__file__).with_name("query.scm"),),
        terminator=";",
        unnamed_blocks=True,
        mask=mask_macros,
        rewrite=rewrite,
        refine=refine,
    ),
)
