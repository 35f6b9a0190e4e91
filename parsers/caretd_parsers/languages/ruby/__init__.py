from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from caretd_parsers.grammar.checks import CheckRules
from caretd_parsers.grammar.grammar import Grammar, ImportedName
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.resolution import (
    Additions,
    CallSyntax,
    LocalScope,
    MemberScope,
    ResolutionRules,
)
from caretd_parsers.grammar.resolution import Inheritance as Inheritance
from caretd_parsers.grammar.resolution import Type as Type
from caretd_parsers.grammar.resolution import Typing as Typing
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.grammar.trees import text_of
from caretd_parsers.languages.ruby.builtins import BUILTINS
from caretd_parsers.languages.ruby.modules import RubyModules
from caretd_parsers.languages.ruby.rules import CONTEXTUAL, RULES
from caretd_parsers.languages.ruby.symbols import refine, refine_binding, rewrite
from caretd_parsers.model.facts import Kind, Symbol
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Captures

_KEYWORDS = """alias and begin break case class def defined do else elsif end ensure false for if in module next nil not
    or redo rescue retry return self super then true undef unless until when while yield"""
_BLOCK_HEADER = (
    r"(?!.*\bend\b|def \S+(?:\(.*\))? = )"
    r"(?:(?:begin|case|class|def|else|elsif|ensure|for|if|module|rescue|unless|until|while)\b.*|.*\bdo(?: *\|.*\|)?)"
)


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    module = text_of(captures["module"][0])
    is_relative = text_of(captures["_loader"][0]) == "require_relative"
    yield f"./{module}" if is_relative and not module.startswith(".") else module, "*", ""


class RubyResolution(ResolutionRules):
    """Where Ruby differs from the default rules."""

    def chains_super(self) -> bool:
        return True

    def is_self_the_class(self, member: Symbol) -> bool:
        return member.static and member.kind is Kind.METHOD

    def methods_see_outer_locals(self) -> bool:
        return False

    def declared_names(self, name: str, role: Role) -> Iterable[str]:
        return [f"{name}="] if role is Role.WRITE else ()

    def used_names(self, symbol: Symbol, parent: Symbol | None) -> Mapping[str, str]:
        """`super` calls the method of the name that it stands in."""
        names = ["super", *re.findall(r"(\w+)=", symbol.name)] if symbol.kind is Kind.METHOD else []
        return dict.fromkeys(names, "ruby")


LANGUAGE = Language(
    name="ruby",
    family="ruby",
    line_comment="#",
    suffixes=(".rb", ".rake", ".gemspec", ".ru"),
    file_names=("Gemfile", "Rakefile", "Guardfile", "Vagrantfile", "Podfile", "Fastfile", "Brewfile"),
    interpreters=("ruby", "jruby"),
    self_names=frozenset({"self"}),
    super_names=frozenset({"super"}),
    rules=RubyResolution(
        local_scope=LocalScope.ASSIGNED,
        member_scope=MemberScope.METHODS,
        call_syntax=CallSyntax.OPTIONAL,
        additions=Additions.REOPENING,
        implicit_names=r"[^\w].*|call|coerce|deconstruct(?:_keys)?|each|hash|eql\?|to_(?:a|ary|hash|proc|s|str)|method_missing|respond_to_missing\?|inherited|included|extended|prepended",
    ),
    keywords=frozenset(_KEYWORDS.split()),
    member_operators=frozenset({".", "&.", "::"}),
    modules=RubyModules(),
    builtins=BUILTINS,
    checks=CheckRules(
        open_type=r"method_missing|const_missing|const_set|define_(?:singleton_)?method|_eval\b|delegate_missing_to",
        expecting=r"defined\?|respond_to\?|NameError|NoMethodError",
    ),
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_ruby",
        queries=(Path(__file__).with_name("query.scm"),),
        constructor_names=frozenset({"initialize"}),
        tuple_patterns=frozenset({"left_assignment_list", "right_assignment_list"}),
        block_comment=None,
        keyword_blocks=((_BLOCK_HEADER, "; end"),),
        block_ends=r"(?:end|else|elsif|when|in|rescue|ensure)\b|\)",
        plain_header="if _",
        section_labels=r"\s*(?:private|protected|public|include|prepend|extend|class|module)\b",
        rewrite=rewrite,
        read_imports=_read_imports,
        refine=refine,
        refine_binding=refine_binding,
    ),
)
