"""Calls whose arguments no longer fit, by their number and their names. Types are not compared."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from caretd_index.check.problems import Fault, Problem
from caretd_index.check.unseen import Unseen, has_decorators, is_open
from caretd_index.check.versions import Versions, checks_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.facade import Resolution, Semantics
from caretd_index.semantics.names.scoping import is_super
from caretd_index.semantics.values import Declared, Instance, Site
from caretd_index.workers.pacing import at_once
from caretd_parsers.grammar.checks import Arity
from caretd_parsers.grammar.resolution import MemberScope, Typing
from caretd_parsers.model.expressions import (
    SPREAD,
    Call,
    Expression,
    Generic,
    Labelled,
    Literal,
    Member,
    Name,
    named_by,
    names_in,
)
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind, Parameter, Passing
from caretd_parsers.model.occurrences import Occurrence, Role

Arguments = Sequence[Expression | None]

_NAMED_RECEIVER = re.compile(r"\(\s*(?:self|cls)\b")


class Misfit(NamedTuple):
    """Why a function does not take a call's arguments."""

    fault: Fault
    name: str  # of the parameter or the keyword
    callee: Definition


def misfit(callee: Definition, arguments: Arguments) -> Misfit | None:
    """By the declaration alone."""
    parameters, document = callee.symbol.parameters, callee.document
    if SPREAD in arguments:
        return None
    given = [each for each in arguments if not isinstance(each, Labelled)]
    slots = [each for each in parameters if each.passing is not Passing.BY_NAME and not each.variadic]
    rests = {each.passing for each in parameters if each.variadic}
    if len(given) > len(slots) and not rests - {Passing.BY_NAME} and checks_of(document).arity is Arity.EXACT:
        return Misfit(Fault.SPARE_ARGUMENT, "", callee)
    free = [
        *slots[len(given) :],
        *(each for each in parameters if each.passing is Passing.BY_NAME and not each.variadic),
    ]
    for label in (each.label for each in arguments if isinstance(each, Labelled)):
        named = [p for p in free if p.name.lstrip("$") == label and p.passing is not Passing.BY_POSITION]
        if named:
            free.remove(named[0])
        elif not rests - {Passing.BY_POSITION}:
            is_taken = any(each.name == label and each.passing is Passing.EITHER for each in slots)
            return Misfit(Fault.SPARE_ARGUMENT if is_taken else Fault.UNKNOWN_KEYWORD, label, callee)
    if (
        document.rules.typing is Typing.STRUCTURAL
        and len(given) == 1
        and not isinstance(given[0], Name | Member | Literal)
    ):
        return None  # a call may give several values
    missing = [each for each in free if not (each.optional or _may_be_void(callee, each))]
    return Misfit(Fault.MISSING_ARGUMENT, missing[0].name, callee) if missing else None


def misfit_of(semantics: Semantics, document: Document, occurrence: Occurrence, found: Resolution) -> Misfit | None:
    """What resolution makes of a call, which may be wrong."""
    call, site = occurrence.expression, Site(document, *occurrence[:2])
    if not isinstance(call, Call) or checks_of(document).arity is Arity.UNCHECKED or found.locals:
        return None
    if found.definitions and found.definitions[0] == document.declared_at(
        *occurrence[:2], document.name_of(occurrence)
    ):
        return None  # a constructor's unwritten call of a base that is not ours
    callees = _callees(semantics, site, call, found)
    if not callees or not all(map(_shows_its_parameters, callees)):
        return None
    if document.line(occurrence.line)[occurrence.column + occurrence.length :].lstrip().startswith(("`", "!")):
        return None  # a tagged template, or a macro
    misfits = [misfit(each, taken) for taken in _readings(semantics, site, call, callees[0]) for each in callees]
    if not all(misfits):
        return None
    return Misfit(Fault.NO_OVERLOAD, "", callees[0]) if len(callees) > 1 else misfits[0]


class ArgumentCheck:
    """Decides whether a call that does not fit is surely wrong, and was not so before."""

    def __init__(self, versions: Versions, unseen: Unseen) -> None:
        self._versions, self._after, self._unseen = versions, versions.after, unseen

    def problems(self, document: Document, occurrence: Occurrence, found: Misfit) -> Iterator[Problem]:
        before, call, callee = self._versions.before, occurrence.expression, found.callee
        assert isinstance(call, Call)
        did_fit = False
        for old, each in self._versions.earlier(document, occurrence):
            meant = before.resolve(old, each)
            if misfit_of(before, old, each, meant):
                return
            did_fit = did_fit or bool(meant.definitions and named_by(each.expression) == named_by(call))
        is_judged = did_fit or checks_of(document).covers_new_code
        if is_judged and not self._may_run_another(Site(document, *occurrence[:2]), call, callee):
            holder = self._after.holder_of(callee) if callee.symbol.kind is Kind.CONSTRUCTOR else None
            yield Problem(document, *occurrence[:3], found.fault, found.name, (holder or callee).symbol.name, callee)

    def _may_run_another(self, site: Site, call: Call, callee: Definition) -> bool:
        after, unseen, relatives, rules = self._after, self._unseen, self._versions.relatives, site.document.rules
        symbol, holder = callee.symbol, after.holder_of(callee)
        if is_open(callee.document) or is_open(site.document):
            return True
        if holder is None:
            return False
        overloads = site.document.language is not None and site.document.language.grammar.overloads
        types = _receiving_types(after, site, call) or [holder]
        if symbol.kind is Kind.CONSTRUCTOR:
            if overloads or (checks_of(site.document).is_type_checked and not is_super(site.document, call)):
                return any(map(has_decorators, types)) and not overloads
            made = (base.type for type in types for base, _ in after.mro(Instance(type)))
            if any(each.symbol.decorators and each != holder for each in made):  # a data class makes its own
                return True
        if (overloads or types != [holder]) and not symbol.static and any(map(unseen.in_bases, types)):
            return True
        if rules.is_static:
            return False
        if any(unseen.in_type(each) or after.member(Instance(each), "__new__") for each in types):
            return True
        named = named_by(call)
        if isinstance(named, Member) and is_super(site.document, named.base):
            own = after.own_instance(site)
            below = at_once(relatives.descendants(own.type)) if own else []
            return rules.chains_super() and any(
                len(each.symbol.bases) > 1 for each in [*below, *([own.type] if own else [])]
            )
        if symbol.kind is Kind.CONSTRUCTOR:
            return False
        below = [each for type in types for each in at_once(relatives.descendants(type))]
        overrides = (member.definition for each in below for member in after.member(Instance(each), symbol.name))
        return any(
            not (_shows_its_parameters(each) and misfit(each, call.arguments)) for each in overrides if each != callee
        )


def _callees(semantics: Semantics, site: Site, call: Call, found: Resolution) -> Sequence[Definition]:
    """All that the call may run."""
    language, named = site.document.language, named_by(call)
    assert language
    if (
        language.grammar.overloads and found.guesses and not found.definitions
    ):  # resolution has left out what cannot fit
        return found.guesses
    if found.gap or found.external or found.guesses or named == Name("cls"):
        return ()
    if len(found.definitions) == 1 and found.definitions[0].symbol.kind is Kind.CLASS:
        type = found.definitions[0]
        own = [each for each in semantics.declared_by(type) if each.symbol.kind is Kind.CONSTRUCTOR]
        if language.grammar.overloads:
            return [*own, *([type] if type.symbol.parameters else [])]
        return own or semantics.constructors(site, type)
    if language.grammar.overloads:  # the parameters of a record are those of a constructor too
        records = (each.parent for each in found.definitions if each.symbol.kind is Kind.CONSTRUCTOR)
        return [*found.definitions, *(each for each in records if each and each.symbol.parameters)]
    return [each for definition in found.definitions for each in semantics.declarations_of(definition)]


def _shows_its_parameters(callee: Definition) -> bool:
    symbol, checks = callee.symbol, checks_of(callee.document)
    is_record = symbol.kind is Kind.CLASS and bool(symbol.parameters)
    if not (symbol.kind in CALLABLE_KINDS or is_record) or checks.arity is Arity.UNCHECKED or has_decorators(callee):
        return False
    if checks.lists_receiver and symbol.kind is not Kind.FUNCTION and not _NAMED_RECEIVER.search(symbol.signature):
        return Name("staticmethod") in symbol.decorators
    after_name = callee.document.line(symbol.line)[symbol.column + len(symbol.name) :]
    return not after_name.lstrip(" ?!").startswith(":")  # a variable that holds a function, under a type of its own


def _readings(semantics: Semantics, site: Site, call: Call, callee: Definition) -> list[Arguments]:
    """Which arguments may be those for its parameters. The first of `Base.close(self)` is the receiver."""
    named, symbol, bound = named_by(call), callee.symbol, call.arguments
    if not (isinstance(named, Member) and named.name == symbol.name) or symbol.static or symbol.kind is Kind.FUNCTION:
        return [bound]
    if site.document.rules.member_scope is MemberScope.METHODS or is_super(site.document, named.base):
        return [bound]
    kinds = set(map(type, semantics.holders(site, named)))
    if kinds == {Declared} and checks_of(site.document).lists_receiver and bound[:1] != (SPREAD,):
        return [bound[1:]]
    return [bound] if kinds == {Instance} and named.base != Name("cls") else [bound[1:], bound]


def _receiving_types(semantics: Semantics, site: Site, call: Call) -> list[Definition]:
    named = named_by(call)
    if isinstance(named, Member):
        values = semantics.holders(site, named)
    elif site.document.rules.member_scope is MemberScope.METHODS and (own := semantics.own_instance(site)):
        values = (own,)
    else:
        values = ()
    made = semantics.resolve_expression(site, call, Role.CALL).definitions
    return [each for each in made if each.symbol.kind is Kind.CLASS] or [
        each.type for each in values if isinstance(each, Instance)
    ]


def _may_be_void(callee: Definition, parameter: Parameter) -> bool:
    """TypeScript lets such an argument be left out."""
    if callee.document.rules.is_static or not checks_of(callee.document).is_type_checked:
        return False
    variables = {each.name for each in callee.parent.symbol.type_parameters} if callee.parent else set()
    return ("void" in names_in(parameter.type) and not isinstance(parameter.type, Generic)) or (
        isinstance(parameter.type, Name) and parameter.type.name in variables
    )
