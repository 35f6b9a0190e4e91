"""How Python's nodes read as expressions and types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.languages.python.known import typing_name
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, IMPORT, WRITE, each
from caretd_parsers.lowering.type_text import read_type_text
from caretd_parsers.model.expressions import (
    FUNCTION,
    GUARD,
    LIST,
    MAP,
    TUPLE,
    Call,
    Either,
    Expression,
    Generic,
    Index,
    Member,
    Name,
    Operation,
    Typed,
    built_in,
    chain_of,
    last_name,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


_QUOTED_PATH = re.compile(rb"[^\W\d]\w*(?:\.\w+)*")
_GENERIC_BUILTINS = words("dict frozenset list set tuple type")
_prefixed_string = rules.string("str", "interpolation")
_arithmetic = rules.binary("bool")


def _attribute(reader: Reader, node: Node, role: Role) -> Expression | None:
    holder = reader.read(node.child_by_field_name("object"), TYPE if role is TYPE else READ)
    name = node.child_by_field_name("attribute")
    return reader.member(holder, name, role) if name else None


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    count, callee = len(reader.noted), reader.read(function, CALL)
    arguments = [] if listed is None else [listed] if listed.type == "generator_expression" else parts_of(listed)
    if len(arguments) > 1 and reader.imports.get(name := last_name(callee), name).endswith(("cast", "TypeVar")):
        known = typing_name(reader, callee)
        if known == "cast" and len(arguments) == 2:
            reader.visit(arguments[1])
            return Typed(reader.type(arguments[0]))
        if known == "TypeVar":
            bounds = [child(argument, "value") or argument for argument in arguments[1:]]
            return Call(Name(known), (rules.either(map(reader.type, bounds)),))
    return rules.read_call(reader, count, callee, arguments)


def _string(reader: Reader, node: Node, role: Role) -> Expression | None:
    if role is TYPE:
        return _quoted_type(reader, node)
    if reader.source[node.start_byte] in b"'\"":
        return rules.string_in(reader, node, "str")
    return _prefixed_string(reader, node, role)


def _quoted_type(reader: Reader, node: Node) -> Expression | None:
    for path in _QUOTED_PATH.finditer(reader.source, *node.byte_range):
        start, names = path.start(), path[0].decode().split(".")
        for depth, name in enumerate(names, 1):
            reader.note(start, start + len(name), TYPE, chain_of(names[:depth]) if depth > 1 else None)
            start += len(name) + 1
    return read_type_text(reader.text(node))


def _subscript(reader: Reader, node: Node, role: Role) -> Expression | None:
    value, *keys = parts_of(node)
    base = reader.read(value, TYPE if role is TYPE else READ)
    name = base.name if isinstance(base, Name | Member) else ""
    if role is TYPE:
        return _applied(reader, base, parts_of(keys[0]) if node.type == "generic_type" else keys)
    values = tuple(map(reader.read, keys))
    may_be_alias = name in _GENERIC_BUILTINS or (name[:1].isupper() and not name.isupper())
    return Generic(base, values) if may_be_alias else Index(base)


def _applied(reader: Reader, base: Expression | None, arguments: list[Node]) -> Expression | None:
    name = typing_name(reader, base)
    if name in ("Literal", "Annotated"):
        for argument in arguments[name == "Annotated" :]:
            reader.visit(child(argument, 0) if argument.type == "type" else argument)
        return reader.type(arguments[0]) if name == "Annotated" and arguments else Name("str")
    types = tuple(map(reader.type, arguments))
    if name == "Callable" and len(types) == 2:
        return built_in(FUNCTION, *(types[0].arguments if isinstance(types[0], Generic) else ()), types[1])
    return built_in(GUARD, *types) if name in ("TypeGuard", "TypeIs") else Generic(base, types)


def _sequence(reader: Reader, node: Node, role: Role) -> Expression | None:
    if role is TYPE:  # the parameters of a `Callable`, or the classes of an `isinstance`
        types = [reader.type(part) for part in parts_of(node)]
        return built_in(TUPLE, *types) if node.type == "list" else rules.either(types)
    return rules.several(reader, node, role) if node.type == "tuple" else rules.sequence(reader, node, role)


def _binary(reader: Reader, node: Node, role: Role) -> Expression | None:
    if role is TYPE:
        return rules.union(reader, node, role)
    value = _arithmetic(reader, node, role)
    return Either(value.operands) if isinstance(value, Operation) and field_text(node, "operator") == "|" else value


def _assignment(reader: Reader, node: Node, role: Role) -> Expression | None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    target = reader.read(left, WRITE)
    reader.visit(node.child_by_field_name("type"))
    if right and isinstance(target, Name) and target.name == "__all__":
        for exported in right.named_children:
            if exported.type == "string" and exported.named_child_count == 3:
                reader.note(*exported.named_children[1].byte_range, IMPORT)
    return reader.read(right)


def _class(reader: Reader, node: Node, role: Role) -> None:
    reader.visit_parts(node, bases := child(node, "superclasses"))
    reader.visit(bases, TYPE)


def _dotted(reader: Reader, node: Node, role: Role) -> Expression | None:
    chain: Expression | None = None
    for part in parts_of(node):
        chain = reader.member(chain, part, role) if chain else reader.name(part, role)
    return chain


def _class_pattern(reader: Reader, node: Node, role: Role) -> None:
    written, *patterns = parts_of(node)
    whole = Typed(reader.type(written))
    for pattern in patterns:
        if (inner := child(pattern, 0)) and inner.type == "keyword_pattern" and (key := child(inner, 0)):
            reader.member(whole, key, READ)
            reader.visit_parts(inner, key)
        else:
            reader.visit(pattern)


CONTEXTUAL = words("keyword_argument lambda")
RULES: dict[str, Rule] = {
    "identifier": rules.name,
    "attribute": _attribute,
    "call": _call,
    "keyword_argument": rules.labelled("name", "value"),
    **each("list_splat dictionary_splat", rules.spread),
    "lambda": rules.closure,
    **each("subscript generic_type", _subscript),
    "string": _string,
    "concatenated_string": rules.literal_around("str"),
    "integer": rules.literal("int"),
    "float": rules.literal("float"),
    **each("true false", rules.literal("bool")),
    **each("none ellipsis", rules.literal("")),
    **each("comparison_operator not_operator", rules.literal_around("bool")),
    **each("list set tuple", _sequence),
    **each("expression_list pattern_list tuple_pattern list_pattern", rules.several),
    **each("list_comprehension set_comprehension generator_expression", rules.literal_around(LIST)),
    "dictionary": lambda reader, node, role: rules.map_of(reader, MAP, node, "pair"),
    "dictionary_comprehension": rules.literal_around(MAP),
    "binary_operator": _binary,
    "boolean_operator": rules.binary("bool", {"or", "and"}),
    "conditional_expression": rules.branches(0, 2),
    "parenthesized_expression": rules.inner(),
    "await": rules.unwrapped,
    **each("assignment augmented_assignment", _assignment),
    "named_expression": rules.assignment("name", "value"),
    "decorator": rules.inner(0, CALL),
    "class_definition": _class,
    "dotted_name": _dotted,
    "class_pattern": _class_pattern,
    "type": rules.inner(0, TYPE),
    "union_type": rules.union,
    "member_type": rules.qualified_type(0, 1),
    **each("import_statement import_from_statement", rules.imported("identifier")),
    **each("comment future_import_statement string_start string_content string_end", rules.skip),
}
