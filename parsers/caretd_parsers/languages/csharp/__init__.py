from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.grammar import Grammar, ImportedName
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.resolution import (
    Additions,
    MemberScope,
    ResolutionRules,
    Typing,
)
from caretd_parsers.grammar.resolution import CallSyntax as CallSyntax
from caretd_parsers.grammar.resolution import Inheritance as Inheritance
from caretd_parsers.grammar.resolution import LocalScope as LocalScope
from caretd_parsers.grammar.resolution import Type as Type
from caretd_parsers.grammar.resolution import linearised as linearised
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.languages.csharp.builtins import BUILTINS
from caretd_parsers.languages.csharp.modules import Namespaces
from caretd_parsers.languages.csharp.rules import ATTRIBUTE, CONTEXTUAL, RULES
from caretd_parsers.lowering.spelling import spell
from caretd_parsers.model.expressions import (
    last_name,
)
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind, Symbol
from caretd_parsers.model.occurrences import Role
from caretd_parsers.syntax.conditionals import mask_conditionals

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_KEYWORDS = """abstract as async await base bool break byte case catch char checked class const continue decimal default
    delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int
    interface internal is lock long nameof namespace new null object operator out override params private protected
    public readonly ref return sbyte sealed short sizeof static string struct switch this throw true try typeof uint
    ulong unchecked unsafe ushort using var virtual void volatile while yield"""
_ACCESS = frozenset({"public", "protected", "internal"})


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    directive = captures["import"][0]
    target = spell(parts_of(directive)[-1]).removeprefix("global::")
    if alias := directive.child_by_field_name("name"):
        module, _, name = target.partition("<")[0].rpartition(".")
        yield module, name, spell(alias)
    else:
        yield target, "*", ""


def _rewrite(construct: str, captures: Captures) -> tuple[str, Node]:
    """An extension block goes by the last name of the type that it extends."""
    name = captures["name"][0]
    while construct == "extension" and name.named_child_count:
        name = child(name, "name") or name.named_children[0]
    captures["name"] = [name]
    return construct, captures[construct][0]


def _refine(declaration: Declaration) -> None:
    parent, modifiers = declaration.parent, declaration.modifiers
    if parent and parent.kind is Kind.CLASS and "promoted" not in declaration.captures:
        declaration.private = _ACCESS.isdisjoint(modifiers)
    if declaration.kind is Kind.FIELD and "const" in modifiers:
        declaration.kind, declaration.static = Kind.CONSTANT, True
    elif declaration.kind in CALLABLE_KINDS and declaration.static and declaration.parameters:
        parameters = declaration.node.child_by_field_name("parameters")
        first = parameters.named_child(0) if parameters else None
        if first and any(part.text == b"this" for part in first.children):
            # An extension method is a member of the type that it extends, too.
            declaration.owner = last_name(declaration.parameters[0].type)


class CSharpResolution(ResolutionRules):
    """Where C# differs from the default rules."""

    def declared_names(self, name: str, role: Role) -> Iterable[str]:
        return [name + ATTRIBUTE] if role is Role.CALL else ()

    def used_names(self, symbol: Symbol, parent: Symbol | None) -> Mapping[str, str]:
        """`FragileAttribute` annotates as `Fragile`."""
        is_attribute = symbol.kind is Kind.CLASS and symbol.name.endswith(ATTRIBUTE)
        return {symbol.name.removesuffix(ATTRIBUTE): "csharp"} if is_attribute else {}

    def overrides(self, member: Symbol, inherited: Symbol) -> bool:
        """One that says `new` hides a class's member, and may still implement an interface's."""
        return inherited.is_abstract or "new" not in member.signature.partition(member.name)[0].split()

    def is_nameable(self, member: Symbol) -> bool:
        """`void IPot.Fire()` is reached through the interface alone."""
        is_explicit = member.private and re.search(
            rf"\.{re.escape(member.name)}(?:[(<\[]|$)", member.signature.partition("=")[0].strip()
        )
        return not (member.local or is_explicit)

    def inherits_constructors(self) -> bool:
        return True


LANGUAGE = Language(
    name="csharp",
    family="csharp",
    line_comment="//",
    suffixes=(".cs", ".csx"),
    editor_ids=("cs",),
    self_names=frozenset({"this"}),
    super_names=frozenset({"base"}),
    rules=CSharpResolution(
        typing=Typing.NOMINAL,
        member_scope=MemberScope.METHODS,
        additions=Additions.EXTENSIONS,
        implicit_names="operator|this|Add|Current|Deconstruct|Dispose(?:Async)?|Get(?:Async)?Enumerator|GetAwaiter|MoveNext|ToString",
    ),
    keywords=frozenset(_KEYWORDS.split()),
    modules=Namespaces(),
    builtins=BUILTINS,
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        overloads=True,
        module="tree_sitter_c_sharp",
        queries=(Path(__file__).with_name("query.scm"),),
        inferred_types=frozenset({"var"}),
        tuple_patterns=frozenset({"parenthesized_variable_designation", "tuple_pattern"}),
        long_quotes=('"""',),
        other_literals=r'@\$?"(?:""|[^"])*"',
        terminator=";",
        mask=mask_conditionals,
        rewrite=_rewrite,
        read_imports=_read_imports,
        refine=_refine,
        refine_binding=lambda _, binding, parts: replace(binding, name="value") if "implicit" in parts else binding,
    ),
)
