from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from caretd_parsers.grammar.builtins import Builtins, words
from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.modules import Layout, ModuleRules
from caretd_parsers.grammar.paths import nearest
from caretd_parsers.grammar.resolution import Additions as Additions
from caretd_parsers.grammar.resolution import (
    CallSyntax,
    MemberScope,
    ResolutionRules,
)
from caretd_parsers.grammar.resolution import Inheritance as Inheritance
from caretd_parsers.grammar.resolution import LocalScope as LocalScope
from caretd_parsers.grammar.resolution import Type as Type
from caretd_parsers.grammar.resolution import Typing as Typing
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.languages.elixir import symbols
from caretd_parsers.languages.elixir.rules import RULES
from caretd_parsers.model.facts import Kind as Kind
from caretd_parsers.model.facts import Symbol as Symbol
from caretd_parsers.model.occurrences import Role as Role

_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class ElixirModules(ModuleRules):
    """How Elixir finds a module: by its full name, in any file."""

    has_globals = True
    names_modules_in_full = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        """By convention. Names are resolved without it, wherever the module lies."""
        return nearest(importer, layout.ending_with(_HUMP.sub("_", module).lower().replace(".", "/") + ".ex"))

    def sees(self, layout: Layout, path: str, other: str) -> bool:
        return True

    def shares_private(self, path: str, other: str) -> bool:
        return path == other


LANGUAGE = Language(
    name="elixir",
    family="elixir",
    line_comment="#",
    suffixes=(".ex", ".exs"),
    interpreters=("elixir",),
    rules=ResolutionRules(
        member_scope=MemberScope.METHODS, call_syntax=CallSyntax.METHOD, implicit_names=r"\W+|__\w+__|sigil_\w+"
    ),
    member_operators=words("."),
    keywords=words("""after alias and case catch cond def defmacro defmodule defp defstruct do else end false fn for if
        import in nil not or require rescue true unless use when with"""),
    modules=ElixirModules(),
    builtins=Builtins(names=words("case cond def defmodule defp for if quote raise unless unquote with")),
    grammar=Grammar(
        rules=RULES,
        module="tree_sitter_elixir",
        queries=(Path(__file__).with_name("query.scm"),),
        tuple_patterns=symbols.PATTERNS,
        block_comment=None,
        long_quotes=('"""', "'''"),
        keyword_blocks=((r"(?!.*\bend\b).*\bdo", "; end"),),
        block_ends=r"(?:end|else|rescue|catch|after)\b",
        is_spliced=False,
        rewrite=symbols.rewrite,
        read_imports=symbols.read_imports,
        read_pattern=symbols.read_pattern,
        docstring=symbols.docstring,
        refine=symbols.refine,
        refine_binding=symbols.refine_binding,
    ),
)
