from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.checks import Arity, CheckRules
from caretd_parsers.grammar.grammar import Grammar, ImportedName
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.reader import Reader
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
from caretd_parsers.grammar.trees import field_text, parts_of, text_of
from caretd_parsers.languages.doc_tags import comments_above, tagged_types
from caretd_parsers.languages.php.builtins import BUILTINS
from caretd_parsers.languages.php.modules import PhpModules
from caretd_parsers.languages.php.rules import CONTEXTUAL, RULES, names_of_types, trait_member
from caretd_parsers.lowering.patterns import part_of
from caretd_parsers.lowering.type_text import read_type_text
from caretd_parsers.model.bindings import Binding, Origin
from caretd_parsers.model.expressions import (
    Call,
    Expression,
    Member,
    last_name,
)
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, BaseKind, Kind, Symbol
from caretd_parsers.model.occurrences import Role as Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_KEYWORDS = """abstract and array as break case catch class clone const continue declare default do echo else elseif
    empty enum extends false final finally fn for foreach function global if implements include include_once instanceof
    interface isset list match namespace new null or parent private protected public readonly require require_once
    return self static switch throw trait true try unset use while yield"""
_INCLUDED = re.compile(r"""['"]/?([^'"$]+\.\w+)['"][\s)]*$""")
_BASE_KINDS = {
    "base_clause": BaseKind.EXTENDED,
    "class_interface_clause": BaseKind.IMPLEMENTED,
    "use_declaration": BaseKind.MIXIN,
}
_VAGUE_TYPES = frozenset({"array", "iterable", "mixed", "object", "Generator", "Iterator", "Traversable"})


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    node = captures["import"][0]
    if node.type != "namespace_use_clause":
        if included := _INCLUDED.search(text_of(node)):
            yield included[1], "*", ""
        return
    parts = [text_of(part) for part in node.named_children if not part.is_extra]
    statement = node.parent.parent if node.parent and node.parent.type == "namespace_use_group" else None
    prefix = [text_of(part) for part in statement.children if part.type == "namespace_name"] if statement else []
    namespace, _, name = "\\".join([*prefix, *parts[:1]]).lstrip("\\").rpartition("\\")
    yield namespace or "\\", name, parts[1] if len(parts) > 1 else name


def _refine(declaration: Declaration) -> None:
    declaration.local |= declaration.node.type == "anonymous_class"
    if declaration.kind in TYPE_KINDS:
        _read_bases(declaration)
    elif declaration.node.type == "use_as_clause":
        declaration.is_alias, declaration.value = True, Call(trait_member(declaration.reader, declaration.node))
    elif declaration.kind in CALLABLE_KINDS:
        declaration.type = _documented(declaration.type, declaration.node, "return")
    elif declaration.kind is Kind.FIELD:
        is_promoted = "promoted" in declaration.captures
        node, tag = (_function_of(declaration.node), "param") if is_promoted else (declaration.node, "var")
        declaration.type = _documented(declaration.type, node, tag, declaration.name)
        if not declaration.static:  # `$shelf->size`, but `Shelf::$count`
            declaration.name = declaration.name.removeprefix("$")


def _read_bases(declaration: Declaration) -> None:
    uses = [part for part in declaration.captures["body"][0].named_children if part.type == "use_declaration"]
    clauses = [part for part in (*declaration.node.named_children, *uses) if part.type in _BASE_KINDS]
    bases = ((base, _BASE_KINDS[clause.type]) for clause in clauses for base in names_of_types(clause))
    declaration.set_bases(bases)
    listed = (part for use in uses for rules in use.named_children[-1:] for part in parts_of(rules))
    declaration.excluded = tuple(
        Member(declaration.reader.type(trait), field_text(rule.named_children[0], -1))
        for rule in listed
        if rule.type == "use_instead_of_clause"
        for trait in names_of_types(rule)
    )


def _refine_binding(reader: Reader, binding: Binding, captures: Captures) -> Binding:
    name = captures["name"][0]
    if "part" in captures and name.parent:
        return replace(binding, value=part_of(binding.value, name.parent.named_children.index(name)))
    if binding.origin is Origin.PARAMETER:
        return replace(binding, type=_documented(binding.type, _function_of(name), "param", binding.name))
    return replace(binding, type=_documented(binding.type, name, "var", binding.name))


def _function_of(node: Node) -> Node:
    while node.parent and not node.child_by_field_name("parameters"):
        node = node.parent
    return node


def _documented(declared: Expression | None, node: Node, tag: str, variable: str = "") -> Expression | None:
    """PHPDoc wins only where the declared type says little, as `array` does."""
    if declared is None or last_name(declared) in _VAGUE_TYPES:
        for type_, rest in tagged_types(comments_above(node), f"@{tag}"):
            named = re.match(r"[&.]*(\$\w+)", rest)
            if not variable or (named[1] == variable if named else tag == "var"):
                return read_type_text(type_.replace("$this", "static"))
    return declared


class PhpResolution(ResolutionRules):
    """Where PHP differs from the default rules."""

    def folded(self, name: str) -> str | None:
        return None if name.startswith("$") else name.lower()

    def overrides(self, member: Symbol, inherited: Symbol) -> bool:
        return not inherited.private and (member.kind in CALLABLE_KINDS) == (inherited.kind in CALLABLE_KINDS)

    def annotations_bind_assignments(self) -> bool:
        return False

    def keeps_methods_apart(self) -> bool:
        return True

    def methods_see_outer_locals(self) -> bool:
        return False


LANGUAGE = Language(
    name="php",
    family="php",
    line_comment="//",
    suffixes=(".php", ".phtml"),
    interpreters=("php",),
    self_names=frozenset({"$this", "self", "static"}),
    super_names=frozenset({"parent"}),
    keywords=frozenset(_KEYWORDS.split()),
    member_operators=frozenset({"->", "::"}),
    modules=PhpModules(),
    rules=PhpResolution(
        local_scope=LocalScope.ASSIGNED, implicit_names=r"__\w+|offset(?:Exists|Get|Set|Unset)|getIterator"
    ),
    builtins=BUILTINS,
    checks=CheckRules(
        refuses_unused_imports=False,
        has_whole_grammar=True,
        grammar_gaps=r"\(void\)|\bfinal\b[^(]*\$",
        arity=Arity.AT_LEAST,
        open_type=r"function __(?:call|callStatic|get)\b",
        expecting=r"(?:class|function|method)_exists|expectException",
    ),
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_php",
        entry="language_php",
        queries=(Path(__file__).with_name("query.scm"),),
        constructor_names=frozenset({"__construct"}),
        other_literals=r"#(?!\[)[^\n]*",
        terminator=";",
        prologue="<?php",
        section_labels=r"\s+use\s",
        read_imports=_read_imports,
        refine=_refine,
        refine_binding=_refine_binding,
    ),
)
