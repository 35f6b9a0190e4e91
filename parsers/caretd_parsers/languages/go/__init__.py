from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.checks import Arity, CheckRules
from caretd_parsers.grammar.grammar import Grammar, ImportedName
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.resolution import Additions as Additions
from caretd_parsers.grammar.resolution import CallSyntax as CallSyntax
from caretd_parsers.grammar.resolution import (
    Inheritance,
    ResolutionRules,
    Type,
    Typing,
)
from caretd_parsers.grammar.resolution import LocalScope as LocalScope
from caretd_parsers.grammar.resolution import MemberScope as MemberScope
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.grammar.trees import text_of
from caretd_parsers.languages.go.builtins import BUILTINS
from caretd_parsers.languages.go.modules import GoModules
from caretd_parsers.languages.go.rules import CONTEXTUAL, RULES
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind, Parameter
from caretd_parsers.model.facts import Symbol as Symbol
from caretd_parsers.model.occurrences import Role as Role
from caretd_parsers.syntax.conditionals import blanked

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_KEYWORDS = """break case chan const continue default defer else fallthrough false for func go goto if import interface
    map nil package range return select struct switch true type var"""
_TYPE_PARAMETERS_OF_A_METHOD = re.compile(rb"\nfunc \([^()]*\) \w+(\[[^()\n]*\])(?=\()")  # the grammar allows none
_NEW_OF_A_VALUE = re.compile(
    rb"""new(?<![\w.]new)(?=\((?:["'`\d!&-]|true\)|false\)|(?:map)?\[[\w.*\[\]]+(?<!struct)(?<!interface)\{"""
    rb"|(?!func|struct|interface|chan)[\w.]+(?:[({]| [-+*/=!<>&|])))"
)
_VERSION = re.compile(r"[/.]v\d+$")


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    module = text_of(captures["module"][0])[1:-1]
    alias = text_of(captures["alias"][0]) if "alias" in captures else _likely_name(module)
    if alias == ".":
        yield module, "*", ""
    elif alias != "_":
        yield module, "", alias


def _mask(source: bytes) -> bytes:
    """For valid syntax that the grammar does not read."""
    return _NEW_OF_A_VALUE.sub(b"NEW", _TYPE_PARAMETERS_OF_A_METHOD.sub(blanked, source))


def _likely_name(module: str) -> str:
    last = _VERSION.sub("", module).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go").removesuffix(".go").replace("-", "")


def _refine(declaration: Declaration) -> None:
    declaration.private = not declaration.name[:1].isupper()
    if declaration.kind in CALLABLE_KINDS:
        declaration.parameters = list(_listed(declaration.reader, declaration.node.child_by_field_name("parameters")))
    elif declaration.kind in (Kind.CLASS, Kind.INTERFACE):
        declaration.type = None
        members = declaration.captures["body" if declaration.kind is Kind.CLASS else "type"][0].named_children
        embedded = (member for member in members if not member.is_extra and not member.child_by_field_name("name"))
        declaration.bases = [
            declaration.reader.type(member.child_by_field_name("type") or member) for member in embedded
        ]
    elif declaration.kind is Kind.CONSTANT and not declaration.value and (group := declaration.node.parent):
        declaration.type = declaration.reader.type(_repeated_types(group)[declaration.node])


def _listed(reader: Reader, parameters: Node | None) -> Iterator[Parameter]:
    """With those that have no name, and one for each name in `a, b int`."""
    for parameter in parameters.named_children if parameters else ():
        if type_node := parameter.child_by_field_name("type"):
            type_, is_variadic = reader.type(type_node), parameter.type.startswith("variadic")
            names = [text_of(name) for name in parameter.children_by_field_name("name")]
            yield from (Parameter(name, type_, variadic=is_variadic) for name in names or [""])


@lru_cache(maxsize=1)
def _repeated_types(group: Node) -> dict[Node, Node | None]:
    """A constant without a value repeats the last one that has one, as after `iota`."""
    types, last = {}, None
    for constant in group.named_children:
        if constant.child_by_field_name("value"):
            last = constant.child_by_field_name("type")
        types[constant] = last
    return types


class GoResolution(ResolutionRules):
    """Where Go differs from the default rules."""

    def member_order(self, type: Type, inheritance: Inheritance[Type]) -> list[Type]:
        """The member that is embedded least deeply wins."""
        ordered = [type]
        for each in ordered:
            ordered += (base for base in dict.fromkeys(inheritance.bases(each)) if base not in ordered)
        return ordered


LANGUAGE = Language(
    name="go",
    family="go",
    line_comment="//",
    suffixes=(".go",),
    keywords=frozenset(_KEYWORDS.split()),
    modules=GoModules(),
    rules=GoResolution(typing=Typing.STRUCTURAL),
    builtins=BUILTINS,
    checks=CheckRules(
        covers_new_code=True,
        is_type_checked=True,
        refuses_missing_fields=True,
        has_whole_grammar=True,
        arity=Arity.EXACT,
        lists_all_builtins=True,
        global_names=frozenset({"_", "C"}),
        library_methods=words("""As Close Error Flush Format GoString Is Len Less MarshalBinary MarshalJSON MarshalText
            MarshalXML MarshalYAML Open Pop Push Read ReadAt ReadFrom RoundTrip Scan Seek ServeHTTP Set String Swap
            UnmarshalBinary UnmarshalJSON UnmarshalText UnmarshalXML UnmarshalYAML Unwrap Value Write WriteHeader
            WriteString WriteTo"""),
        grammar_gaps=r"\bnew\(",
        open_file=r"(?m)^//\s*(?:go:build|\+build) .*\bignore\b|^func \([^()]*\) \w+\[",  # masked type parameters
    ),
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_go",
        queries=(Path(__file__).with_name("query.scm"),),
        static_words=frozenset(),
        tuple_patterns=frozenset({"expression_list"}),
        long_quotes=("`",),
        read_imports=_read_imports,
        mask=_mask,
        refine=_refine,
    ),
)
