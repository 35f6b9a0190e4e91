"""Built-in collections and wrappers, whose declarations we never see. Each language says what their methods give."""

from __future__ import annotations

from caretd_index.semantics.values import UNTYPED, Foreign, Value, Values, distinct
from caretd_parsers.grammar.builtins import Builtins, Gives
from caretd_parsers.model.expressions import FUNCTION, LIST, TUPLE

_NUMBER: Values = (Foreign("int"),)
_MARKERS = frozenset({"Comparable", "Generic", "Protocol"})  # generic, but they hold nothing


def given(builtins: Builtins, gives: Gives, value: Value) -> Values:
    """What a built-in method gives of its receiver, or a function of its argument."""
    if gives is Gives.SAME:
        return (value,)
    if gives is Gives.WRAPPED:
        return (_wrapped(builtins, (value,)),)
    if not isinstance(value, Foreign):
        return UNTYPED
    element, key = subscript(builtins, value), value.arguments[0] if len(value.arguments) == 2 else UNTYPED
    match gives:
        case Gives.ELEMENT:
            return element
        case Gives.KEY:
            return key if len(value.arguments) == 2 else element
        case Gives.OPTIONAL:
            return (_wrapped(builtins, element),)
        case Gives.ELEMENTS | Gives.KEYS:
            return (Foreign(LIST, (element if gives is Gives.ELEMENTS else key,)),)
        case _:
            return (Foreign(LIST, ((Foreign(TUPLE, (key if gives is Gives.PAIRS else _NUMBER, element)),),)),)


def subscript(builtins: Builtins, container: Foreign) -> Values:
    arguments = container.arguments
    if container.name in builtins.strings:
        return (container,)
    if is_tuple(builtins, container) and container.name != "pair":
        return distinct(value for argument in arguments for value in argument) or UNTYPED
    is_map = len(arguments) == 2 and container.name not in builtins.wrappers
    return arguments[is_map] or UNTYPED if arguments else UNTYPED


def elements(builtins: Builtins, container: Foreign, position: int) -> Values:
    """What a loop variable takes: the only one, or the one at `position`."""
    is_map = len(container.arguments) == 2 and not is_tuple(builtins, container)
    if container.name in builtins.sequences:
        taken = container.arguments
        if container.name == FUNCTION:  # it passes them to its only parameter
            taken = next((value.arguments for value in taken[0] if isinstance(value, Foreign)), ())
        return taken[max(position, 0)] if max(position, 0) < len(taken) else UNTYPED
    if builtins.loop_keys_first and container.name not in ("", "chan"):
        return subscript(builtins, container) if position > 0 else container.arguments[0] if is_map else _NUMBER
    if is_map and position >= 0 and builtins.map_loops is not Gives.KEY:
        return container.arguments[min(position, 1)]
    each = given(builtins, builtins.map_loops, container) if is_map else subscript(builtins, container)
    return each if position < 0 else distinct(part for value in each for part in part_of(builtins, value, position))


def part_of(builtins: Builtins, whole: Value, position: int) -> Values:
    """What `a, b = whole` puts at `position`."""
    if isinstance(whole, Foreign) and is_tuple(builtins, whole):
        return whole.arguments[position] if position < len(whole.arguments) else UNTYPED
    if builtins.loop_keys_first:  # Go's `value, ok := m[key]`
        return (whole,) if not position or whole == Foreign("") else UNTYPED
    return subscript(builtins, whole) if isinstance(whole, Foreign) else UNTYPED


def unwrapped(builtins: Builtins, value: Value) -> Values:
    is_wrapper = isinstance(value, Foreign) and value.name in builtins.wrappers
    return subscript(builtins, value) if isinstance(value, Foreign) and is_wrapper else (value,)


def callback_of(builtins: Builtins, container: Foreign, method: str) -> Values:
    """The closure that one of its methods takes, as `forEach` does."""
    if len(container.arguments) == 1 and method in ("fold", "reduce"):
        return (Foreign(FUNCTION, (UNTYPED, container.arguments[0], UNTYPED)),)
    if not container.arguments or method in builtins.folds:
        return UNTYPED
    if len(container.arguments) == 2 and container.name not in builtins.wrappers:
        return UNTYPED  # languages differ in the order of a map's key and value
    element = subscript(builtins, container)
    return (Foreign(FUNCTION, (element, element if "sort" in method.lower() else UNTYPED, UNTYPED)),)


def signature_of(builtins: Builtins, value: Value) -> tuple[Values, ...] | None:
    """The parameters and then the result, if it is a built-in function type."""
    if isinstance(value, Foreign) and value.arguments:
        if value.name == FUNCTION or value.name in builtins.function_types:
            return value.arguments
        if value.name in builtins.consumer_types:
            return (*value.arguments, ())
    return None


def is_tuple(builtins: Builtins, container: Foreign) -> bool:
    return container.name == TUPLE or container.name in builtins.tuple_types


def among_bases(outer_bases: list[Value]) -> list[Foreign]:
    """The built-in containers that a type extends."""
    return [base for base in outer_bases if isinstance(base, Foreign) and base.arguments and base.name not in _MARKERS]


def _wrapped(builtins: Builtins, content: Values) -> Foreign:
    return Foreign(min(builtins.wrappers, default=LIST), (content,))
