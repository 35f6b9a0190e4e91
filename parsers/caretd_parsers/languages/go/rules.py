"""How Go's nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, WRITE, each
from caretd_parsers.model.expressions import (
    LIST,
    MAP,
    TUPLE,
    Expression,
    Index,
    Keyword,
    Typed,
    built_in,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


_cast = rules.cast("type")
_plain_call = rules.call("function", "arguments", "type_arguments")


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    arguments = child(node, "arguments")
    if field_text(node, "function") in ("make", "new") and arguments and (type := child(arguments, 0)):
        reader.visit_parts(arguments, type)
        reader.read(child(node, "function"), CALL)  # a package may have its own
        return Typed(reader.type(type))
    return _plain_call(reader, node, role)


def _conversion(reader: Reader, node: Node, role: Role) -> Expression | None:
    """The grammar reads `First[Job](jobs)` as a conversion. As a call, it may still be one."""
    type, operand = child(node, "type"), child(node, "operand")
    if not (type and operand and type.type == "generic_type"):
        return _cast(reader, node, role)
    return rules.read_call(reader, len(reader.noted), reader.read(type, CALL), [operand])


def _composite(reader: Reader, node: Node, role: Role) -> Expression:
    whole = Typed(reader.type(child(node, "type")))
    reader.read(child(node, "body"), READ, whole)
    return whole


def _literal_value(reader: Reader, node: Node, role: Role) -> None:
    whole = reader.expected_of(node)
    for element in parts_of(node):
        key = child(keyed, 0) if (keyed := child(element, "key")) else None
        if key and key.type == "identifier":
            reader.note(*key.byte_range, WRITE, Keyword(whole, reader.text(key)))
        else:
            reader.visit(key)
        reader.read(child(element, "value") or element, READ, whole and Index(whole))


def _unary(reader: Reader, node: Node, role: Role) -> Expression | None:
    operand = reader.read(child(node, "operand"))
    return Index(operand) if field_text(node, "operator") == "<-" else operand


def _function_type(reader: Reader, node: Node, role: Role) -> Expression:
    parameters = child(node, "parameters")
    types = (child(parameter, "type") for parameter in (parts_of(parameters) if parameters else ()))
    return rules.function_type(reader, types, reader.type(child(node, "result")))


def _parameters(reader: Reader, node: Node, role: Role) -> Expression | None:
    """As a type, it lists a function's results."""
    types = [
        type
        for declared in parts_of(node)
        for type in [reader.type(child(declared, "type"))] * (len(declared.children_by_field_name("name")) or 1)
    ]
    return types[0] if len(types) == 1 else built_in(TUPLE, *types)


def _struct(reader: Reader, node: Node, role: Role) -> Expression | None:
    fields: dict[str, Expression | None] = {}
    for declared in (field for listed in parts_of(node) for field in parts_of(listed)):
        type = reader.type(child(declared, "type"))
        fields |= dict.fromkeys(map(reader.text, declared.children_by_field_name("name")), Typed(type))
        if not child(declared, "name"):
            fields[""] = None  # an embedded type, whose members are not listed here
    return None if "" in fields else rules.record_of(fields)


CONTEXTUAL = words("func_literal literal_element literal_value")
RULES: dict[str, Rule] = {
    **each("identifier package_identifier", rules.name),
    "type_identifier": rules.type_name,
    "selector_expression": rules.member("operand", "field"),
    "call_expression": _call,
    "variadic_argument": rules.spread,
    "func_literal": rules.closure,
    "index_expression": rules.index("operand"),
    "slice_expression": rules.inner("operand", READ),
    "type_assertion_expression": _cast,
    "type_conversion_expression": _conversion,
    "composite_literal": _composite,
    "literal_value": _literal_value,
    **each("literal_element parenthesized_expression", rules.inner()),
    "unary_expression": _unary,
    "binary_expression": rules.binary("bool"),
    "expression_list": rules.several,
    "assignment_statement": rules.assignment("left", "right"),
    **each("inc_statement dec_statement", rules.written),
    **each("interpreted_string_literal raw_string_literal", rules.string("string")),
    **each("int_literal rune_literal iota", rules.literal("int")),
    "float_literal": rules.literal("float64"),
    **each("true false", rules.literal("bool")),
    "nil": rules.literal(""),
    "qualified_type": rules.qualified_type("package", "name"),
    "generic_type": rules.generic("type", "type_arguments"),
    **each("pointer_type parenthesized_type negated_type", rules.inner(0, TYPE)),
    **each("type_elem type_constraint", rules.union),
    **each("slice_type array_type implicit_length_array_type", rules.type_of(LIST, "element")),
    "channel_type": rules.type_of("chan", "value"),
    "map_type": rules.type_of(MAP, "key", "value"),
    "function_type": _function_type,
    "parameter_list": _parameters,
    "struct_type": _struct,
    **each("comment package_clause import_declaration field_identifier label_name", rules.skip),
}
