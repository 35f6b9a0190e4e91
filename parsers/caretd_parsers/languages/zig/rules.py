"""How Zig's nodes read as expressions and types. Its types are expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, WRITE, each
from caretd_parsers.model.expressions import LIST, Expression, Index, Name, Required, Typed, built_in
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_STRUCT_OF_THE_PLACE = Name("Self")


def imported_module(node: Node | None) -> str:
    """The `a` of `@import("a")`."""
    is_import = node is not None and node.type == "builtin_function" and field_text(node, 0) == "@import"
    return field_text(node, 1).strip('()"') if node and is_import else ""


def initialiser_of(declaration: Node) -> Node | None:
    last = child(declaration, -1)
    return last if last and last.prev_sibling and last.prev_sibling.type.endswith("=") else None


def _field(reader: Reader, node: Node, role: Role) -> Expression | None:
    """`.small` is a member of whatever type its place calls for."""
    holder, name = child(node, "object"), child(node, "member")
    base = reader.read(holder, TYPE if role is TYPE else READ) if holder else reader.expected_of(node)
    return name and reader.member(base, name, READ if isinstance(base, Required) and role is TYPE else role)


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    function, *arguments = parts_of(node)
    if role is TYPE:  # `Stack(u8)`
        reader.visit_parts(node, function)
        return reader.type(function)
    count = len(reader.noted)
    return rules.read_call(reader, count, reader.read(function, CALL, reader.expected_of(node)), arguments)


def _built_in(reader: Reader, node: Node, role: Role) -> Expression | None:
    name, listed = field_text(node, 0), child(node, 1)
    if name == "@as" and listed and (type := child(listed, 0)):
        value = Typed(reader.type(type))
        reader.read(child(listed, 1), READ, value)
        return value
    reader.visit(listed)
    return _STRUCT_OF_THE_PLACE if name == "@This" else Required(module) if (module := imported_module(node)) else None


def _initialiser(reader: Reader, node: Node, role: Role) -> Expression | None:
    *type, listed = parts_of(node)
    whole = Typed(reader.type(type[0])) if type else reader.expected_of(node)
    for part in parts_of(listed):
        target = child(part, "left") if part.type == "assignment_expression" else None
        if target and (key := child(target, "member")):
            rules.keyed(reader, whole, key, child(part, "right"))
        else:
            reader.read(part, READ, whole and Index(whole))
    return whole if type else None


def _declaration(reader: Reader, node: Node, role: Role) -> None:
    """The grammar takes an assignment for one too."""
    name, type, value = child(node, 0), child(node, "type"), initialiser_of(node)
    reader.visit_parts(node, name, type, value)
    is_assignment = name == node.child(0) and node.type == "variable_declaration"
    target = reader.read(name, WRITE if is_assignment else READ) if node.type == "variable_declaration" else None
    reader.read(value, READ, Typed(reader.type(type)) if type else target if is_assignment else None)


def _parameter(reader: Reader, node: Node, role: Role) -> None:
    reader.type(child(node, "type"))


def _binary(reader: Reader, node: Node, role: Role) -> Expression | None:
    left = reader.read(child(node, "left"))
    reader.read(child(node, "right"), READ, left)
    return left if field_text(node, "operator") == "orelse" else None


def _index(reader: Reader, node: Node, role: Role) -> Expression | None:
    holder, at = reader.read(child(node, "object")), child(node, "index")
    reader.visit_parts(node, child(node, "object"))
    return holder if at and at.type == "range_expression" else Index(holder)


def _switch(reader: Reader, node: Node, role: Role) -> None:
    subject, *cases = parts_of(node)
    value = reader.read(subject)
    for case in cases:
        parts = parts_of(case)
        for part in parts:
            reader.read(part, READ, reader.expected_of(node) if part == parts[-1] else value)


def _sequence_type(reader: Reader, node: Node, role: Role) -> Expression:
    reader.visit_parts(node, element := child(node, -1))
    return built_in(LIST, reader.type(element))


CONTEXTUAL = words("anonymous_struct_initializer field_expression switch_expression")
RULES: dict[str, Rule] = {
    "identifier": rules.name,
    "builtin_type": rules.keyword,
    "field_expression": _field,
    "call_expression": _call,
    "builtin_function": _built_in,
    **each("struct_initializer anonymous_struct_initializer", _initialiser),
    **each("variable_declaration container_field", _declaration),
    "parameter": _parameter,
    "assignment_expression": rules.assignment("left", "right"),
    "binary_expression": _binary,
    "index_expression": _index,
    "switch_expression": _switch,
    "return_expression": rules.returned,
    **each("try_expression catch_expression dereference_expression null_coercion_expression", rules.inner()),
    **each("parenthesized_expression unary_expression", rules.inner(-1)),
    **each("pointer_type nullable_type error_union_type", rules.inner(-1)),
    **each("slice_type array_type", _sequence_type),
    **each("string multiline_string", rules.string(LIST)),
    **each("comment error_set_declaration", rules.skip),
}
