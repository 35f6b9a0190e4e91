"""Chooses among functions of one name by their arguments, as far as those are known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from caretd_index.semantics.names.scoping import builtins_of
from caretd_index.semantics.types.hierarchy import Hierarchy
from caretd_index.semantics.values import BoundMember, Declared, Foreign, Instance, Unknown, Value, Values
from caretd_parsers.grammar.builtins import Builtins
from caretd_parsers.model.expressions import CLOSURE, FUNCTION, LIST, SPREAD, Call, Expression, Generic, Labelled
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind, Parameter

# How well an argument fits a parameter. Each step of inheritance or of widening costs 1.
_SAME, _ANYTHING, _PERHAPS, _NEVER = 0, 20, 50, 1000
_TOP_TYPES = frozenset({"Any", "Object", "object"})


class _Fit(NamedTuple):
    member: BoundMember
    cost: int
    is_sure: bool


def choose_overloads(
    hierarchy: Hierarchy,
    members: Sequence[BoundMember],
    arguments: Sequence[Expression | None],
    evaluate: Callable[[Expression | None], Values],
) -> list[BoundMember]:
    """`members` are nearest first. More than one is left where syntax cannot tell, and none where none fits."""
    paired = {member: pairs for member in members if (pairs := _pair(member, arguments)) is not None}
    if len(paired) < 2:
        return list(paired)
    values = {argument: evaluate(argument) for pairs in paired.values() for argument, _ in pairs}
    fits = []
    for member, pairs in paired.items():
        scope, builtins = hierarchy.scope_of(member), builtins_of(member.definition.document)
        costs = [
            _cost(hierarchy, builtins, values[argument], hierarchy.types.read(parameter.type, scope))
            + parameter.variadic * _ANYTHING // 2
            for argument, parameter in pairs
        ]
        spare = len(member.definition.symbol.parameters) != len(pairs)
        fits.append(_Fit(member, sum(costs) + spare, max(costs, default=0) < _PERHAPS))
    possible = [fit for fit in fits if fit.cost < _NEVER] or fits
    best = min(possible, key=lambda fit: fit.cost)
    if not best.is_sure:
        return [fit.member for fit in possible]
    # One that is sure to fit can still lose to a more specific one that only may.
    return [fit.member for fit in possible if fit.cost == best.cost or (not fit.is_sure and best.cost >= _ANYTHING)]


def with_type_arguments(members: Sequence[BoundMember], call: Call) -> Sequence[BoundMember]:
    """`read<T>()` and `read()` may be two functions."""
    generic = [member for member in members if member.definition.symbol.type_parameters]
    if isinstance(call.callee, Generic):
        return generic or members
    plain = {member.definition.symbol.parameters for member in members if member not in generic}
    return [m for m in members if m not in generic or m.definition.symbol.parameters not in plain]


def takes(member: BoundMember, arguments: Sequence[Expression | None]) -> bool:
    return _pair(member, arguments) is not None


def parameters_of(member: BoundMember) -> Sequence[Parameter]:
    """C#'s extension methods take their receiver first, unless they are called through their class."""
    definition, symbol = member.definition, member.definition.symbol
    is_through_receiver = (
        symbol.owner and symbol.static and not (member.holder and member.holder.type == definition.parent)
    )
    return symbol.parameters[1:] if is_through_receiver and definition.parent else symbol.parameters


def _pair(
    member: BoundMember, arguments: Sequence[Expression | None]
) -> list[tuple[Expression | None, Parameter]] | None:
    """Each argument with its parameter, or None if they cannot be matched up."""
    if member.definition.symbol.kind not in (*CALLABLE_KINDS, Kind.CLASS) or SPREAD in arguments:
        return []
    free, pairs = list(parameters_of(member)), []
    for argument in arguments:
        if isinstance(argument, Labelled):
            parameter = next((p for p in free if argument.label == (p.label or p.name)), None)
            argument = argument.value
        elif argument == CLOSURE and argument is arguments[-1] and len(free) > 1 and free[0].optional:
            parameter = free[-1]  # a trailing closure skips what has a default
        else:
            parameter = next((p for p in free if p.label in ("", "_") or argument == CLOSURE), None)
        if parameter is None:
            return None
        if not parameter.variadic:
            free.remove(parameter)
        pairs.append((argument, parameter))
    return pairs if all(parameter.optional or parameter.variadic for parameter in free) else None


def _cost(hierarchy: Hierarchy, builtins: Builtins, given: Values, wanted: Values) -> int:
    if not given:  # the null value
        kinds = {_plain_kind(builtins, w) for w in wanted if isinstance(w, Foreign) and w.name.islower()}
        return _NEVER if kinds & {"number", "boolean"} and not builtins.converts_freely else _PERHAPS
    cost = max(min((_one_cost(hierarchy, builtins, g, w) for w in wanted), default=_PERHAPS) for g in given)
    return min(cost, _PERHAPS) if builtins.converts_freely else cost


def _one_cost(hierarchy: Hierarchy, builtins: Builtins, given: Value, wanted: Value) -> int:
    if isinstance(wanted, Unknown) or (isinstance(wanted, Foreign) and wanted.name in _TOP_TYPES):
        return _ANYTHING
    if isinstance(given, Declared) and isinstance(wanted, Declared):
        return _SAME
    if isinstance(given, Instance):
        if isinstance(wanted, Instance):
            return next((steps for base, steps in hierarchy.mro(given) if base.type == wanted.type), _NEVER)
        if isinstance(wanted, Foreign):
            outer = hierarchy.outer_bases(given)
            if any(isinstance(base, Foreign) and base.name == wanted.name for base in outer):
                return _ANYTHING // 2
            may_convert = outer or given.type.symbol.kind is Kind.ENUM
            return _PERHAPS if may_convert and not _plain_kind(builtins, wanted) else _NEVER
    if not isinstance(given, Foreign) or not given.name:
        return _PERHAPS
    if given.name == FUNCTION:
        is_class = isinstance(wanted, Instance) and wanted.type.symbol.kind is not Kind.INTERFACE
        return _NEVER if is_class or (isinstance(wanted, Foreign) and _plain_kind(builtins, wanted)) else _PERHAPS
    return _foreign_cost(builtins, given, wanted) if isinstance(wanted, Foreign) else _NEVER


def _foreign_cost(builtins: Builtins, given: Foreign, wanted: Foreign) -> int:
    if given.name == wanted.name:
        differ = given.name == LIST and given.arguments != wanted.arguments
        return _PERHAPS if differ else _SAME
    kinds = _plain_kind(builtins, given), _plain_kind(builtins, wanted)
    if kinds == ("number", "number"):
        first, second = (
            next(at for at, names in enumerate(builtins.numbers) if v.name in names) for v in (given, wanted)
        )
        return _NEVER if first > second else 1 + second - first
    if kinds[0] == kinds[1] and kinds[0]:
        return 1
    # A string is also a `CharSequence`, but no other type of a library is a string or a number.
    return _NEVER if kinds[1] or (kinds[0] and kinds[0] != "string" and wanted.name != "Number") else _PERHAPS


def _plain_kind(builtins: Builtins, value: Foreign) -> str:
    name = value.name
    if any(name in names for names in builtins.numbers):
        return "number"
    return "string" if name in builtins.strings else "boolean" if name in builtins.booleans else "list" * (name == LIST)
