from __future__ import annotations

import re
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
from caretd_parsers.languages.bash.modules import ShellModules
from caretd_parsers.languages.bash.rules import RULES
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.facts import Symbol as Symbol
from caretd_parsers.model.occurrences import Role as Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures

_KEYWORDS = """case declare do done elif else esac export fi for function if in local readonly return select then until
    while"""
_LITERAL_END = re.compile(r"(?:^|/)([\w.@+/-]+)$")


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    """Of `"$(dirname "$0")/lib/a.sh"`, the part that is known without running anything."""
    if path := _LITERAL_END.search(re.sub("[\"']", "", text_of(captures["module"][0]))):
        yield path[1], "*", ""


def _refine(declaration: Declaration) -> None:
    declaration.value = None  # a shell's values have no types to follow
    if declaration.kind is Kind.VARIABLE and not {"readonly", "-r"}.isdisjoint(declaration.modifiers):
        declaration.kind = Kind.CONSTANT


LANGUAGE = Language(
    name="bash",
    family="bash",
    line_comment="#",
    suffixes=(".sh", ".bash", ".bats", ".ksh"),
    file_names=(".bashrc", ".bash_profile", ".profile", "PKGBUILD"),
    interpreters=("bash", "sh", "dash", "ksh", "bats"),
    editor_ids=("sh", "shellscript"),
    keywords=frozenset(_KEYWORDS.split()),
    member_operators=frozenset(),
    modules=ShellModules(),
    rules=ResolutionRules(local_scope=LocalScope.ASSIGNED),
    grammar=Grammar(
        rules=RULES,
        module="tree_sitter_bash",
        queries=(Path(__file__).with_name("query.scm"),),
        block_comment=None,
        other_literals=r"(?<=[${])#|\\.",
        placeholder=":",
        keyword_blocks=(
            (r"(?:.*; *)?then|else", " :; fi"),
            (r"(?:.*; *)?do", " :; done"),
            (r"(?:el)?if\b(?!.*\bthen\b).*", "; then :; fi"),
            (r"(?:for|while|until)\b(?!.*\bdo\b).*", "; do :; done"),
        ),
        block_ends=r"(?:fi|done|else|elif|then|do)\b",
        read_imports=_read_imports,
        refine=_refine,
    ),
)
