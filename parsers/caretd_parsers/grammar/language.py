"""What the rest of caretd needs to know about a language."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from caretd_parsers.grammar.builtins import Builtins
from caretd_parsers.grammar.checks import CheckRules
from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.modules import ModuleRules
from caretd_parsers.grammar.resolution import ResolutionRules
from caretd_parsers.model.facts import FileFacts


class Key(NamedTuple):
    """One key of a file of settings or messages, at any depth."""

    name: str
    qualified_name: str
    line: int
    column: int
    end: int  # the first line after its value


@dataclass(frozen=True, eq=False)
class Language:
    """One language: how its files are known, read, imported and resolved."""

    name: str
    family: str  # shared by languages that can import one another
    line_comment: str
    grammar: Grammar
    suffixes: tuple[str, ...] = ()  # lower case, with the dot
    file_names: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()  # as in a shebang line, without a version
    telltales: Mapping[str, str] = field(default_factory=dict)  # takes another's suffix when the text has this pattern
    editor_ids: tuple[str, ...] = ()  # LSP language ids other than `name`
    self_names: frozenset[str] = frozenset()
    super_names: frozenset[str] = frozenset()
    rules: ResolutionRules = field(default_factory=ResolutionRules)
    compose: Callable[[Language, str], FileFacts] | None = None  # parses a file whose code lies in regions
    name_after_path: Callable[[FileFacts, str, str], FileFacts] | None = None  # given the path and the text
    list_keys: Callable[[Language, str], Iterable[Key]] | None = None  # all, also those that its outline leaves out
    opened_in_templates: frozenset[str] = frozenset()  # types whose `value` a template means by the bare name
    is_data: bool = False  # settings, markup or styles rather than a program
    keywords: frozenset[str] = frozenset()
    member_operators: frozenset[str] = frozenset({".", "?."})  # what stands between a value and its member
    modules: ModuleRules = field(default_factory=ModuleRules)
    builtins: Builtins = field(default_factory=Builtins)
    checks: CheckRules = field(default_factory=CheckRules)

    @property
    def is_program(self) -> bool:
        """False for settings, markup and prose."""
        return bool(self.grammar.rules) and not self.is_data

    @property
    def has_components(self) -> bool:
        """Whether a file is a component, whose template may spell `aName` as `a-name`."""
        return self.name_after_path is not None
