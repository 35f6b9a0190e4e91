"""How Scala's nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, each
from caretd_parsers.model.expressions import (
    TUPLE,
    Expected,
    Expression,
    Generic,
    Name,
    Operation,
    Passed,
    Typed,
    last_name,
    named_by,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_assignment = rules.assignment("left", "right")


def _identifier(reader: Reader, node: Node, role: Role) -> Expression:
    is_keyword = (text := reader.text(node)) in ("this", "super") and role is not CALL
    return Name(text) if is_keyword else reader.name(node, role)


def _call(reader: Reader, node: Node, role: Role) -> Expression:
    count, callee, listed = len(reader.noted), reader.read(child(node, "function"), CALL), child(node, "arguments")
    arguments = parts_of(listed) if listed and listed.type == "arguments" else [listed] if listed else []
    for position, argument in enumerate(arguments):
        head: Node | None = argument
        while head and head.type in ("field_expression", "call_expression", "infix_expression"):
            head = child(head, 0)
        if head and head != argument and head.type == "wildcard":  # `_.name` is a closure
            reader.expect(head, Passed(Expected(callee, position), 0))
    return rules.read_call(reader, count, callee, arguments)


def _generic_function(reader: Reader, node: Node, role: Role) -> Expression | None:
    base = reader.read(child(node, "function"), role)
    applied = rules.with_type_arguments(reader, base, listed := child(node, "type_arguments"))
    if listed and last_name(base) == "asInstanceOf":
        return Typed(reader.quietly(lambda: reader.type(child(listed, 0))))
    return applied


def _new(reader: Reader, node: Node, role: Role) -> Expression | None:
    type, listed = child(node, 0), child(node, "arguments")
    reader.visit_parts(node, type, listed)
    count, made = len(reader.noted), reader.read(type, CALL)
    # An empty list of type arguments tells it from a call of `apply`.
    rules.read_call(reader, count, Generic(named_by(made), ()), parts_of(listed) if listed else ())
    return Typed(made)


def _infix(reader: Reader, node: Node, role: Role) -> Expression | None:
    left, operator, right = reader.read(child(node, "left")), child(node, "operator"), child(node, "right")
    if operator and right and operator.type == "identifier":
        count = len(reader.noted)
        return rules.read_call(reader, count, reader.member(left, operator, CALL), [right])
    return Operation((left, reader.read(right)))


def _assignment_or_label(reader: Reader, node: Node, role: Role) -> Expression | None:
    label = child(node, "left")
    if label and label.type == "identifier" and node.parent and node.parent.type == "arguments":
        return rules.read_labelled(reader, node, label, child(node, "right"))
    return _assignment(reader, node, role)


def _function_type(reader: Reader, node: Node, role: Role) -> Expression:
    listed = child(node, "parameter_types")
    return rules.function_type(reader, parts_of(listed) if listed else (), reader.type(child(node, "return_type")))


CONTEXTUAL = words("assignment_expression block case_block lambda_expression")
RULES: dict[str, Rule] = {
    "identifier": _identifier,
    "wildcard": lambda reader, node, role: reader.expected_of(node),
    "field_expression": rules.member("value", "field"),
    "stable_identifier": rules.member(0, -1),
    "call_expression": _call,
    "generic_function": _generic_function,
    "instance_expression": _new,
    "infix_expression": _infix,
    "postfix_expression": rules.member(0, -1),
    "assignment_expression": _assignment_or_label,
    **each("lambda_expression case_block", rules.closure),
    **each("block indented_block parenthesized_expression", rules.inner(-1)),
    "if_expression": rules.branches("consequence", "alternative"),
    "ascription_expression": rules.cast(-1),
    "tuple_expression": rules.several,
    "string": rules.string("String"),
    "interpolated_string_expression": rules.literal_around("String"),
    "integer_literal": rules.literal("Int"),
    "boolean_literal": rules.literal("Boolean"),
    "null_literal": rules.literal(""),
    "type_identifier": rules.type_name,
    "stable_type_identifier": rules.qualified_type(0, -1),
    "generic_type": rules.generic("type", "type_arguments"),
    "function_type": _function_type,
    "tuple_type": rules.type_of(TUPLE),
    "compound_type": rules.union,
    **each("repeated_parameter_type lazy_parameter_type", rules.inner(0, TYPE)),
    "return_expression": rules.inner(0, READ),
    "import_declaration": rules.imported("identifier", "type_identifier"),
    **each("comment block_comment package_identifier", rules.skip),
}
