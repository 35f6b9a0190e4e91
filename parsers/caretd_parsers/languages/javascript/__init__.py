import re
from functools import partial
from pathlib import Path

from caretd_parsers.grammar.grammar import Grammar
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
from caretd_parsers.languages.javascript.builtins import BUILTINS
from caretd_parsers.languages.javascript.checks import CHECKS
from caretd_parsers.languages.javascript.imports import read_imports
from caretd_parsers.languages.javascript.modules import NodeModules
from caretd_parsers.languages.javascript.rules import CONTEXTUAL, RULES
from caretd_parsers.languages.javascript.symbols import refine
from caretd_parsers.model.facts import Kind as Kind
from caretd_parsers.model.facts import Symbol
from caretd_parsers.model.occurrences import Role as Role

COMMON_QUERY = Path(__file__).with_name("common.scm")

_IN_AS_AN_ATTRIBUTE = re.compile(rb"""in(?<=\sin)(?==[{"'])""")  # the grammar takes it for the operator
_KEYWORDS = """async await break case catch class const continue debugger default delete do else export extends false
    finally for function if import in instanceof let new null of return static super switch this throw true try typeof
    undefined var void while with yield"""


class JavaScriptResolution(ResolutionRules):
    """Where JavaScript and TypeScript differ from the default rules."""

    def overrides(self, member: Symbol, inherited: Symbol) -> bool:
        return not member.name.startswith("#") and member.static == inherited.static

    def is_self_the_class(self, member: Symbol) -> bool:
        return member.static

    def enums_see_their_constants(self) -> bool:
        return True


LANGUAGE = Language(
    name="javascript",
    family="javascript",
    line_comment="//",
    suffixes=(".js", ".jsx", ".mjs", ".cjs"),
    interpreters=("node", "nodejs"),
    editor_ids=("javascriptreact",),
    self_names=frozenset({"this"}),
    super_names=frozenset({"super"}),
    keywords=frozenset(_KEYWORDS.split()),
    modules=NodeModules(),
    rules=JavaScriptResolution(
        local_scope=LocalScope.HOISTED, implicit_names=r"\[Symbol\..*|then|toJSON|toString|valueOf"
    ),
    builtins=BUILTINS,
    checks=CHECKS,
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_javascript",
        queries=(COMMON_QUERY, Path(__file__).with_name("query.scm")),
        constructor_names=frozenset({"constructor"}),
        tuple_patterns=frozenset({"array_pattern", "array"}),
        record_patterns=frozenset({"object_pattern"}),
        long_quotes=("`",),
        other_literals=r"(?:(?<=[(,=:!&|?])|(?<=[(,=:!&|?n] ))/(?![/*>])(?:\\.|\[(?:\\.|[^]\\\n])*]|[^/\\\n\[])+/",
        terminator=";",
        read_imports=read_imports,
        mask=partial(_IN_AS_AN_ATTRIBUTE.sub, b"IN"),
        refine=refine,
    ),
)
