"""How Swift's nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, each
from caretd_parsers.model.expressions import (
    LIST,
    MAP,
    TUPLE,
    Expected,
    Expression,
    Index,
    Literal,
    Returned,
    Typed,
    built_in,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


def _navigation(reader: Reader, node: Node, role: Role) -> Expression | None:
    target, suffix = child(node, 0), child(node, "suffix")
    is_key_path = target is not None and target.type == "key_path_expression"
    holder, name = (
        Typed(reader.type(child(target, 0))) if target and is_key_path else reader.read(target),
        suffix and child(suffix, "suffix"),
    )
    return holder if name is None or reader.text(name) == "self" else reader.member(holder, name, role)


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    target, suffix = child(node, 0), child(node, -1)
    parts = parts_of(suffix) if suffix and suffix != target else []
    arguments = [each for part in parts for each in (parts_of(part) if part.type == "value_arguments" else [part])]
    if suffix and reader.text(suffix).startswith("["):
        reader.visit(suffix)
        return Index(reader.read(target))
    if target and target.type in ("array_literal", "dictionary_literal"):  # `[Item]()`
        return Typed(built_in(LIST if target.type == "array_literal" else MAP, *map(reader.type, parts_of(target))))
    count = len(reader.noted)
    return rules.read_call(
        reader, count, reader.read(target, CALL), [each for each in arguments if each.type != "simple_identifier"]
    )


def _prefix(reader: Reader, node: Node, role: Role) -> Expression | None:
    """A leading dot names a member of whatever type the place calls for."""
    target = child(node, "target")
    if target and target.type == "simple_identifier" and field_text(node, "operation") == ".":
        return reader.member(reader.expected_of(node), target, role)
    return reader.read(target)


def _expect(reader: Reader, value: Node | None, expected: Expression | None) -> None:
    """Tells the leading dot of `.a` or `.a(1)` its type."""
    head = child(value, 0) if value and value.type == "call_expression" else value
    if expected and head and head.type == "prefix_expression":
        reader.expect(head, expected)


def _returned(reader: Reader, node: Node, role: Role) -> None:
    _expect(reader, child(node, -1), Returned())
    rules.returned(reader, node, role)


def _argument(reader: Reader, node: Node, role: Role) -> Expression | None:
    label, value, expected = child(node, "name"), child(node, "value"), reader.expected_of(node)
    is_labelled = label and isinstance(expected, Expected)
    _expect(reader, value, replace(expected, label=field_text(node, "name")) if expected and is_labelled else expected)
    return rules.read_labelled(reader, node, label, value)


def _property(reader: Reader, node: Node, role: Role) -> None:
    for part in parts_of(node):
        if part.type == "type_annotation":
            _expect(reader, part.next_named_sibling, Typed(reader.type(part)))
        else:
            reader.visit(part)


def _equality(reader: Reader, node: Node, role: Role) -> Expression:
    reader.read(child(node, "rhs"), READ, reader.read(child(node, "lhs")))
    return Literal("Bool")


def _switch(reader: Reader, node: Node, role: Role) -> None:
    reader.visit_parts(node, subject := child(node, "expr"))
    value = reader.read(subject)
    for case in (case for entry in parts_of(node) for case in parts_of(entry) if case.type == "switch_pattern"):
        if value and (pattern := child(case, 0)):
            reader.expect(pattern, value)


def _pattern(reader: Reader, node: Node, role: Role) -> None:
    for part in node.named_children:
        if part.type == "simple_identifier" and part.prev_sibling and part.prev_sibling.type == ".":
            reader.member(reader.expected_of(node), part, READ)
        else:
            reader.visit(part)


def _function_type(reader: Reader, node: Node, role: Role) -> Expression:
    listed = child(node, "params")
    parameters = parts_of(listed) if listed and listed.type == "tuple_type" else [listed]
    return rules.function_type(reader, parameters, reader.type(child(node, -1)))


def _tuple_type(reader: Reader, node: Node, role: Role) -> Expression | None:
    types = [reader.type(part) for part in parts_of(node)]
    return types[0] if len(types) == 1 else built_in(TUPLE, *types)


CONTEXTUAL = words("lambda_literal prefix_expression value_argument")
RULES: dict[str, Rule] = {
    "simple_identifier": rules.name,
    "type_identifier": rules.type_name,
    **each("self_expression super_expression", rules.keyword),
    "navigation_expression": _navigation,
    **each("call_expression constructor_expression", _call),
    "value_argument": _argument,
    "property_declaration": _property,
    "equality_expression": _equality,
    "switch_statement": _switch,
    "control_transfer_statement": _returned,
    "lambda_literal": rules.closure,
    "prefix_expression": _prefix,
    "pattern": _pattern,
    "as_expression": rules.cast(-1),
    **each("try_expression await_expression", rules.inner("expr")),
    **each("postfix_expression directly_assignable_expression", rules.inner()),
    "tuple_expression": rules.several,
    "array_literal": rules.sequence,
    "nil_coalescing_expression": rules.branches("value", "if_nil"),
    "ternary_expression": rules.branches("if_true", "if_false"),
    "assignment": rules.assignment("target", "result"),
    **each("line_string_literal multi_line_string_literal", rules.string("String", "interpolated_expression")),
    "integer_literal": rules.literal("Int"),
    "real_literal": rules.literal("Double"),
    "boolean_literal": rules.literal("Bool"),
    "user_type": rules.dotted_type("type_identifier"),
    **each("type_annotation opaque_type existential_type inheritance_specifier", rules.inner(-1, TYPE)),
    "optional_type": rules.inner(0, TYPE),
    "tuple_type_item": lambda reader, node, role: reader.type(child(node, -1)),
    "protocol_composition_type": rules.union,
    "array_type": rules.type_of(LIST),
    "dictionary_type": rules.type_of(MAP),
    "tuple_type": _tuple_type,
    "function_type": _function_type,
    "parameter": rules.without("external_name"),
    "import_declaration": rules.imported("simple_identifier"),
    **each("comment multiline_comment", rules.skip),
}
