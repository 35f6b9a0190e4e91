"""The rules that languages share. Each function makes one from a node's fields, or from the places of its parts."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.model.expressions import (
    CLOSURE,
    FUNCTION,
    LIST,
    SPREAD,
    TUPLE,
    Call,
    Either,
    Expected,
    Expression,
    Generic,
    Index,
    Keyword,
    Labelled,
    Literal,
    Member,
    Name,
    Operation,
    Qualifier,
    Record,
    Returned,
    Typed,
    Unwrapped,
    built_in,
    last_name,
    named_by,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

Which = str | int  # a field's name, or a place among the named children

CALL, WRITE, IMPORT = Role.CALL, Role.WRITE, Role.IMPORT
ALTERNATIVES = frozenset({"or", "||", "??", "?:"})
COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "===", "!==", "&&", "||", "in", "instanceof"})

_MAX_ELEMENT_TYPES = 3
_MAX_STRINGS = 200  # in one list
_MAX_STRING_BYTES = 200
_QUOTED = re.compile(rb"""[A-Za-z@#]{0,3}?("{3}|'{3}|["'`])(.*)\1#*|:()(\w+[?!=]?)""")
_MAX_KEYS = 24
_RETURNED = Returned()


def each(types: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(types.split(), rule)


name: Rule = Reader.name


def skip(reader: Reader, node: Node, role: Role) -> None:
    """It holds no use of a name."""


def type_name(reader: Reader, node: Node, role: Role) -> Expression:
    return reader.name(node, CALL if role is CALL else TYPE)


def keyword(reader: Reader, node: Node, role: Role) -> Expression:
    """A name that no source declares, such as `this` or `int`."""
    return Name(reader.text(node))


def called_keyword(reader: Reader, node: Node, role: Role) -> Expression:
    """One that runs a constructor where it is called, as `super` does."""
    return reader.name(node, role) if role is CALL else Name(reader.text(node))


def stray_member(reader: Reader, node: Node, role: Role) -> Expression | None:
    """A member's name in a place that no other rule knows."""
    return None if reader.is_declared(node) else reader.member(None, node, role)


def closure(reader: Reader, node: Node, role: Role) -> Expression:
    reader.visit_parts(node)
    return CLOSURE


def spread(reader: Reader, node: Node, role: Role) -> Expression:
    reader.visit_parts(node)
    return SPREAD


def returned(reader: Reader, node: Node, role: Role) -> None:
    for part in node.named_children:
        reader.read(part, READ, _RETURNED)


def types_inside(reader: Reader, node: Node, role: Role) -> None:
    reader.visit_parts(node, role=TYPE)


def literal(type: str) -> Rule:
    value = Literal(type)
    return lambda reader, node, role: value


def literal_around(type: str) -> Rule:
    """One with code inside, as a string that interpolates or a comparison."""
    value = Literal(type)

    def rule(reader: Reader, node: Node, role: Role) -> Expression:
        reader.visit_parts(node)
        return value

    return rule


def string(type: str, *code: str) -> Rule:
    """`code` names the parts by which it interpolates."""
    unknown = Literal(type)

    def rule(reader: Reader, node: Node, role: Role) -> Expression:
        if code and any(part.type in code for part in node.named_children):
            reader.visit_parts(node)
            return unknown
        return string_in(reader, node, type)

    return rule


def string_in(reader: Reader, node: Node, type: str) -> Literal:
    start, end = node.byte_range
    quoted = _QUOTED.fullmatch(reader.source, start, end) if end - start <= _MAX_STRING_BYTES else None
    return Literal(type, (), quoted and quoted[quoted.lastindex or 0].decode())


def without(*skipped: Which) -> Rule:
    """These parts are labels, or names that are being declared."""
    return lambda reader, node, role: reader.visit_parts(node, *(child(node, which) for which in skipped), role=role)


def imported(*identifiers: str) -> Rule:
    def rule(reader: Reader, node: Node, role: Role) -> None:
        nodes = node.named_children
        for part in nodes:
            if part.type in identifiers:
                reader.name(part, IMPORT)
            else:
                nodes += part.named_children

    return rule


def inner(which: Which = 0, role_inside: Role | None = None) -> Rule:
    """It means what one of its parts does, as brackets or a pointer do."""

    def rule(reader: Reader, node: Node, role: Role) -> Expression | None:
        role, part = role if role_inside is None else role_inside, child(node, which)
        if node.named_child_count > 1:
            reader.visit_parts(node, part)
        return reader.read(part, role, reader.expected_of(node))

    return rule


def member(base: Which, field: Which) -> Rule:
    def rule(reader: Reader, node: Node, role: Role) -> Expression | None:
        holder, named = reader.read(child(node, base), TYPE if role is TYPE else READ), child(node, field)
        return reader.member(holder, named, role) if named else None

    return rule


def qualified_type(base: Which, field: Which) -> Rule:
    def rule(reader: Reader, node: Node, role: Role) -> Expression | None:
        holder, named = reader.type(child(node, base)), child(node, field)
        return reader.member(holder, named, CALL if role is CALL else TYPE) if named else None

    return rule


def scoped(base: Which, field: Which) -> Rule:
    """`a::b`, in which `a` is never a variable."""

    def rule(reader: Reader, node: Node, role: Role) -> Expression | None:
        holder, named = reader.type(child(node, base)), child(node, field)
        return reader.member(within(holder, role), named, role) if named else None

    return rule


def within(holder: Expression | None, role: Role) -> Expression | None:
    return holder if role is TYPE else Qualifier(holder)


def with_type_arguments(reader: Reader, base: Expression | None, listed: Node | None) -> Expression | None:
    """`base` has just been read. As a type, its occurrence keeps how many arguments it has."""
    if listed is None:
        return base
    parts = parts_of(listed)
    if reader.noted and (last := reader.noted[-1])[1:3] == (listed.start_byte, TYPE):
        reader.noted[-1] = (*last[:3], Generic(base, (None,) * len(parts)))
    arguments = tuple(map(reader.type, parts))
    return Generic(base, arguments) if arguments else base


def generic(base: Which, arguments: Which) -> Rule:
    return lambda reader, node, role: with_type_arguments(
        reader, reader.read(child(node, base), role), child(node, arguments)
    )


def dotted_type(identifier: str) -> Rule:
    """`a.B<C>.D`, as one flat node."""

    def rule(reader: Reader, node: Node, role: Role) -> Expression | None:
        type: Expression | None = None
        parts = parts_of(node)
        last = next((part for part in reversed(parts) if part.type == identifier), None)
        for part in parts:
            use = CALL if role is CALL and part == last else TYPE
            if part.type == identifier:
                type = reader.member(type, part, use) if type else reader.name(part, use)
            else:
                type = with_type_arguments(reader, type, part)
        return type

    return rule


def type_of(constructor: str, *arguments: Which) -> Rule:
    """A built-in generic type. With no `arguments` named, all parts are its arguments."""

    def rule(reader: Reader, node: Node, role: Role) -> Expression:
        parts = [child(node, which) for which in arguments] or parts_of(node)
        reader.visit_parts(node, *parts)
        return built_in(constructor, *map(reader.type, parts))

    return rule


def function_type(reader: Reader, parameters: Iterable[Node | None], result: Expression | None) -> Expression:
    return built_in(FUNCTION, *map(reader.type, parameters), result)


def union(reader: Reader, node: Node, role: Role) -> Expression | None:
    return either(map(reader.type, parts_of(node)))


def either(options: Iterable[Expression | None]) -> Expression | None:
    flat = tuple(each for option in options for each in (option.options if type(option) is Either else (option,)))
    return Either(flat) if len(flat) > 1 else flat[0] if flat else None


def branches(*options: Which) -> Rule:
    def rule(reader: Reader, node: Node, role: Role) -> Expression | None:
        parts, expected = [child(node, which) for which in options], reader.expected_of(node)
        reader.visit_parts(node, *parts)
        return either([reader.read(part, READ, expected) for part in parts])

    return rule


def binary(boolean: str, alternatives: Collection[str] = (), comparisons: Collection[str] = COMPARISONS) -> Rule:
    truth = Literal(boolean)

    def rule(reader: Reader, node: Node, role: Role) -> Expression | None:
        parts, operator = parts_of(node), node.child_by_field_name("operator")
        operands = tuple([reader.read(part) for part in parts if part != operator])
        sign = operator.type if operator else ""
        return either(operands) if sign in alternatives else truth if sign in comparisons else Operation(operands)

    return rule


def index(base: Which) -> Rule:
    def rule(reader: Reader, node: Node, role: Role) -> Expression:
        reader.visit_parts(node, holder := child(node, base))
        return Index(reader.read(holder))

    return rule


def cast(to: Which) -> Rule:
    def rule(reader: Reader, node: Node, role: Role) -> Expression:
        written = child(node, to)
        value = Typed(reader.type(written))
        for part in node.named_children:
            if part != written:
                reader.read(part, READ, value)
        return value

    return rule


def unwrapped(reader: Reader, node: Node, role: Role) -> Expression:
    return Unwrapped(reader.read(child(node, 0)))


def assignment(left: Which, right: Which) -> Rule:
    def rule(reader: Reader, node: Node, role: Role) -> Expression | None:
        return reader.read(child(node, right), READ, reader.read(child(node, left), WRITE))

    return rule


def accessor_assignment(reader: Reader, node: Node, role: Role) -> Expression | None:
    """For languages in which `a.b += 1` calls a getter and a setter."""
    target = reader.read(left := child(node, "left"), WRITE)
    if left and field_text(node, "operator") not in ("", "=") and isinstance(named := named_by(target), Member):
        reader.note(left.end_byte - len(named.name.encode()), left.end_byte, READ, named)
    return reader.read(child(node, "right"), READ, target)


def written(reader: Reader, node: Node, role: Role) -> Expression | None:
    """`i++`"""
    return reader.read(child(node, 0), WRITE)


def declarator(type: Which, value: Which) -> Rule:
    """A declared type tells what its initialiser is."""

    def rule(reader: Reader, node: Node, role: Role) -> None:
        annotation, initialiser = child(node, type), child(node, value)
        reader.visit_parts(node, annotation, initialiser)
        declared = reader.type(annotation)
        reader.read(initialiser, READ, declared and Typed(declared))

    return rule


def sequence(reader: Reader, node: Node, role: Role) -> Expression:
    whole = reader.expected_of(node)
    expected, role = whole and Index(whole), WRITE if role is WRITE else READ
    elements = [reader.read(part, role, expected) for part in parts_of(node)]
    distinct = list(dict.fromkeys(None if element == SPREAD else element for element in elements))
    most = _MAX_STRINGS if all(type(each) is Literal and each.text for each in distinct) else _MAX_ELEMENT_TYPES
    # An element that is left out might be of any type.
    return Literal(LIST, (either([*distinct[:most], *[None] * (len(distinct) > most)]),))


def several(reader: Reader, node: Node, role: Role) -> Expression | None:
    """`a, b`, as values or as the targets of an assignment."""
    expected = reader.expected_of(node)
    values = tuple([reader.read(part, READ if role is CALL else role, expected) for part in parts_of(node)])
    return values[0] if len(values) == 1 else Literal(TUPLE, values[:_MAX_KEYS])


def record_of(values: Mapping[str, Expression | None]) -> Expression | None:
    return Record(tuple(values), tuple(values.values())) if len(values) <= _MAX_KEYS else None


def map_of(reader: Reader, type: str, node: Node, pair: str) -> Literal:
    """It keeps the first entries whose keys are strings or symbols. `pair` is the type of an entry's node."""
    entries: list[Labelled] = []
    for part in node.named_children:
        if part.type != pair or len(entries) == _MAX_KEYS or len(both := parts_of(part)) != 2:
            reader.visit(part)
        elif isinstance(key := reader.read(both[0]), Literal) and key.text:
            entries.append(Labelled(key.text, reader.read(both[1])))
        else:
            reader.visit(both[1])
    return Literal(type, entries=tuple(entries))


def keyed(reader: Reader, whole: Expression | None, key: Node, value: Node | None) -> Expression | None:
    """`key: value` in a literal of the type of `whole`."""
    field: Member = reader.member(whole, key, WRITE)
    return reader.read(value, READ, field if whole else None)


def names_in_text(reader: Reader, node: Node, pattern: re.Pattern[bytes], role: Role) -> None:
    """For code that the grammar leaves as text. The pattern's groups are any member operator, and the name."""
    for found in pattern.finditer(reader.source, *node.byte_range):
        if found[2]:
            reader.note(*found.span(2), role, Member(None, found[2].decode(errors="replace")) if found[1] else None)


def labelled(label: Which, value: Which) -> Rule:
    """An argument that may have a name before it."""

    def rule(reader: Reader, node: Node, role: Role) -> Expression | None:
        return read_labelled(reader, node, child(node, label), child(node, value))

    return rule


def read_labelled(reader: Reader, argument: Node, label: Node | None, value: Node | None) -> Expression | None:
    expected = reader.expected_of(argument)
    if label is None or label == value:
        return reader.read(value, READ, expected)
    callee, text = expected.callee if isinstance(expected, Expected) else None, reader.text(label)
    reader.note(*label.byte_range, WRITE, Keyword(callee, text))
    return Labelled(text, reader.read(value, READ, Expected(callee, 0, text)))


def call(callee: Which, arguments: Which, type_arguments: str = "") -> Rule:
    def rule(reader: Reader, node: Node, role: Role) -> Expression:
        count, called = len(reader.noted), reader.read(child(node, callee), CALL)
        if type_arguments:
            called = with_type_arguments(reader, called, child(node, type_arguments))
        listed = child(node, arguments)
        return read_call(reader, count, called, parts_of(listed) if listed else ())

    return rule


def delegation(reader: Reader, node: Node, role: Role) -> Expression | None:
    """`this(...)` or `super(...)` after a constructor's header."""
    count, listed = len(reader.noted), node.children[-1]
    word = listed.prev_sibling
    return read_call(reader, count, word and reader.name(word, CALL), parts_of(listed))


def unnamed_call(reader: Reader, place: Node, callee: Expression, arguments: Sequence[Node] = ()) -> Call:
    """A call that the language makes without naming its callee. Its occurrence is the word at `place`."""
    count = len(reader.noted)
    reader.note(*place.byte_range, CALL, callee)
    return read_call(reader, count, callee, arguments)


def constructor(super_name: str, *parts_that_call: str) -> Rule:
    """One that calls no other runs its base's. `parts_that_call` stand in it, or first in its body."""

    def rule(reader: Reader, node: Node, role: Role) -> None:
        reader.visit_parts(node)
        name, body, type = child(node, "name"), child(node, "body"), node.parent and node.parent.parent
        has_base = type and any(part.type in ("superclass", "base_list") for part in type.named_children)
        parts = [*node.named_children, *(parts_of(body)[:1] if body else ())] if has_base else []
        if name and parts and not any(part.type in parts_that_call for part in parts):
            unnamed_call(reader, name, Name(super_name))

    return rule


def enum_constant(reader: Reader, node: Node, role: Role) -> None:
    """It runs a constructor of its enum."""
    name = next((part for part in node.named_children if part.type == "identifier"), None)
    listed = next((part for part in node.named_children if "argument" in part.type), None)
    reader.visit_parts(node, listed)
    if name and listed:
        unnamed_call(reader, name, Name("this"), parts_of(listed))


def read_call(reader: Reader, count: int, callee: Expression | None, arguments: Sequence[Node]) -> Call:
    """`count` is how many names had been noted before `callee` was read."""
    head = reader.callee_noted_since(count) if type(callee) is not Call and last_name(callee) else None
    read, contextual = reader.read, reader.contextual
    values: list[Expression | None] = []
    for argument in arguments:
        values.append(read(argument, READ, Expected(callee, len(values)) if argument.type in contextual else None))
    made = Call(callee, tuple(values))
    if head is not None and reader.noted[head][2] is CALL:
        reader.noted[head] = (*reader.noted[head][:3], made)
    return made
