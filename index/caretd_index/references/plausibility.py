"""Whether a name that could not be resolved may mean a symbol, going by all else that is known of the two."""

from __future__ import annotations

from caretd_index.indexing.document import Definition, Document
from caretd_index.references.targets import LibraryName, Target
from caretd_index.semantics.facade import Local, Semantics, is_top_level
from caretd_index.semantics.values import Gap
from caretd_index.text.terms import IDENTIFIER
from caretd_parsers import Language
from caretd_parsers.grammar.resolution import CallSyntax, MemberScope
from caretd_parsers.model.bindings import Origin
from caretd_parsers.model.expressions import (
    LIST,
    Call,
    Expected,
    Keyword,
    Member,
    Qualifier,
    Returned,
    last_name,
    named_by,
)
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind, Symbol
from caretd_parsers.model.occurrences import Occurrence, Role


def may_mean(semantics: Semantics, document: Document, occurrence: Occurrence, gap: Gap, target: Target) -> bool:
    named = named_by(occurrence.expression)
    named = named if isinstance(named, Member | Keyword) else None
    if isinstance(target, Local):
        function = target.document.enclosing(target.binding.line, target.binding.column)
        if function is None or target.binding.origin is not Origin.PARAMETER:
            return False
        return isinstance(named, Keyword) and last_name(named.callee) == function.symbol.name
    if isinstance(target, LibraryName):
        is_member = len(target.path) > 1 and target.path[-2][:1].isupper()
        return isinstance(named, Member) if is_member else named is None
    home, language, symbol = target.document, document.language, target.symbol
    if not (language and home.language and home.language.family == language.family):
        return False
    if symbol.private and not home.language.modules.shares_private(home.path, document.path):
        return False
    if gap is Gap.SYNTAX:
        return True
    if not _fits_its_role(semantics, language, occurrence, target):
        return False
    if isinstance(named, Member) and _is_key(language, named, occurrence.role) and _has_behaviour(target.parent):
        return False
    if isinstance(named, Keyword):
        return symbol.kind not in CALLABLE_KINDS and symbol.kind not in TYPE_KINDS and not is_top_level(target)
    if not isinstance(named, Member):
        may_be_member = language.rules.member_scope is MemberScope.METHODS or document.is_in_template(
            occurrence.line, occurrence.column
        )
        # Where every name must be declared, one that is not may be a macro's argument, which can name anything.
        may_be_member |= language.rules.is_static and occurrence.role is Role.READ
        return is_top_level(target) or symbol.local or may_be_member or gap is Gap.IMPORT
    return not is_top_level(target) or _may_be_its_module(semantics, language, named, occurrence.role, gap, target)


def _fits_its_role(semantics: Semantics, language: Language, occurrence: Occurrence, target: Definition) -> bool:
    kind, role = target.symbol.kind, occurrence.role
    call = occurrence.expression if isinstance(occurrence.expression, Call) else None
    if not language.rules.may_name(target.symbol, role, call):
        return False
    if role is Role.TYPE:
        return kind not in CALLABLE_KINDS or not language.rules.is_static
    if kind in CALLABLE_KINDS:
        if call and language.grammar.overloads:
            return semantics.takes(target, call)
        return role is not Role.WRITE or not language.rules.is_static
    if role is Role.CALL and kind is Kind.FIELD and _is_plain(language, target.symbol):
        return language.rules.calls_without_brackets
    is_accessor = target.parent is not None and bool(target.parent.symbol.parameters)  # of a record
    return not (
        role is Role.CALL and language.rules.call_syntax is CallSyntax.METHOD and kind is Kind.FIELD and not is_accessor
    )


def _is_key(language: Language, member: Member, role: Role) -> bool:
    """Of an object literal."""
    is_literal = member.base is None or isinstance(member.base, Expected | Returned)
    return is_literal and role is Role.WRITE and language.family == "javascript"


def _has_behaviour(type: Definition | None) -> bool:
    """Whether it is a class that a literal could not stand in for."""
    is_class = type is not None and type.symbol.kind is Kind.CLASS
    return bool(type and is_class and any(each.symbol.kind is Kind.METHOD for each in type.children))


def _is_plain(language: Language, field: Symbol) -> bool:
    """Whether it holds a number, a string or a list, which cannot be called."""
    builtins, type = language.builtins, last_name(field.type)
    is_scalar = any(type in names for names in (builtins.strings, builtins.booleans, *builtins.numbers))
    return (is_scalar or type == LIST) and not language.rules.is_static


def _may_be_its_module(
    semantics: Semantics, language: Language, member: Member, role: Role, gap: Gap, target: Definition
) -> bool:
    """Whether the receiver may be the module or namespace of a top-level symbol."""
    if gap is Gap.IMPORT or role is Role.TYPE or member.base is None or isinstance(member.base, Qualifier):
        return role is not Role.WRITE
    if language.rules.is_static:
        return last_name(member.base)[:1].isupper() and target.symbol.kind in TYPE_KINDS
    is_named_alike = last_name(member.base).strip("_") in IDENTIFIER.findall(target.document.path)[-3:-1]
    may_hold_a_module = member.name not in language.builtins.library_methods
    return is_named_alike or (may_hold_a_module and all(map(is_top_level, semantics.definitions(member.name))))
