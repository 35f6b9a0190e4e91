"""How Kotlin's nodes read as expressions and types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, each
from caretd_parsers.model.expressions import (
    NULL,
    RECEIVER,
    Either,
    Expression,
    Generic,
    Literal,
    Name,
    Typed,
    built_in,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


_INTERPOLATED = re.compile(rb"\\.|\$()([A-Za-z_]\w*)")
_STRING = Literal("String")


def _identifier(reader: Reader, node: Node, role: Role) -> Expression:
    text = reader.text(node)
    return NULL if text == "null" else Literal("Boolean") if text in ("true", "false") else reader.name(node, role)


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    """The grammar reads `f(a) { b }` as a call of a call."""
    parts, trailing = parts_of(node), []
    if parts[-1].type == "annotated_lambda":
        trailing = parts_of(parts.pop())[-1:]
        if len(parts) == 1 and parts[0].type == "call_expression" and parts_of(parts[0])[-1].type != "annotated_lambda":
            parts = parts_of(parts[0])
    if not parts:
        return None
    count, lists = len(reader.noted), {part.type: part for part in parts[1:]}
    callee = rules.with_type_arguments(reader, reader.read(parts[0], CALL), lists.get("type_arguments"))
    arguments = parts_of(lists["value_arguments"]) if "value_arguments" in lists else []
    return rules.read_call(reader, count, callee, [*arguments, *trailing])


def _argument(reader: Reader, node: Node, role: Role) -> Expression | None:
    is_named = any(part.type == "=" for part in node.children)
    return rules.read_labelled(reader, node, child(node, 0) if is_named else None, child(node, -1))


def _infix(reader: Reader, node: Node, role: Role) -> Expression | None:
    receiver, name = reader.read(child(node, 0)), child(node, 1)
    count = len(reader.noted)
    return rules.read_call(reader, count, name and reader.member(receiver, name, CALL), parts_of(node)[2:])


def _this(reader: Reader, node: Node, role: Role) -> Expression:
    label = field_text(node, 0)
    return Typed(Name(label)) if label else Name("this")


def _function_type(reader: Reader, node: Node, role: Role) -> Expression:
    listed, result = (
        next((part for part in parts_of(node) if part.type == "function_type_parameters"), node),
        child(node, -1),
    )
    receiver = next((part for part in parts_of(node)[:-1] if part.type == "user_type"), None)
    reader.visit_parts(node, listed, result, receiver)
    types = (child(part, -1) if part.type == "parameter" else part for part in parts_of(listed))
    function = rules.function_type(reader, types, reader.type(result))
    return Either((function, built_in(RECEIVER, reader.type(receiver)))) if receiver else function


def _super(reader: Reader, node: Node, role: Role) -> Expression:
    base = child(node, 0)
    return Generic(Name("super"), (reader.type(base),)) if base and base.type == "user_type" else Name("super")


def _reference(reader: Reader, node: Node, role: Role) -> None:
    """`::Pot` names a constructor."""
    parts = parts_of(node)
    is_constructor = len(parts) == 1 and reader.text(node)[2:3].isupper() and reader.text(node).startswith("::")
    reader.visit_parts(node, role=CALL if is_constructor else READ)


def _string(reader: Reader, node: Node, role: Role) -> Expression:
    reader.visit_parts(node)
    rules.names_in_text(reader, node, _INTERPOLATED, READ)
    return (
        _STRING if b"$" in reader.source[node.start_byte : node.end_byte] else rules.string_in(reader, node, "String")
    )


CONTEXTUAL = words("lambda_literal value_argument")
RULES: dict[str, Rule] = {
    "identifier": _identifier,
    "this_expression": _this,
    "super_expression": _super,
    "callable_reference": _reference,
    "enum_entry": rules.enum_constant,
    "navigation_expression": rules.member(0, -1),
    **each("call_expression constructor_invocation", _call),
    "constructor_delegation_call": rules.delegation,
    "infix_expression": _infix,
    "value_argument": _argument,
    "collection_literal": rules.sequence,
    "spread_expression": rules.spread,
    **each("lambda_literal anonymous_function", rules.closure),
    "index_expression": rules.index(0),
    "as_expression": rules.cast("right"),
    "parenthesized_expression": rules.inner(),
    "unary_expression": rules.inner("argument"),
    "binary_expression": rules.binary("Boolean", {"?:"}),
    "if_expression": rules.branches(1, 2),
    **each("is_expression in_expression", rules.literal_around("Boolean")),
    "assignment": rules.accessor_assignment,
    **each("string_literal multiline_string_literal", _string),
    "number_literal": lambda reader, node, role: Literal("Long" if reader.text(node).endswith("L") else "Int"),
    "float_literal": lambda reader, node, role: Literal("Float" if reader.text(node)[-1] in "fF" else "Double"),
    "character_literal": rules.literal("Char"),
    "user_type": rules.dotted_type("identifier"),
    **each("nullable_type parenthesized_type type_projection", rules.inner(-1, TYPE)),
    "function_type": _function_type,
    "return_expression": rules.without("label"),
    "import": rules.imported("identifier"),
    **each("line_comment block_comment package_header", rules.skip),
}
