"""How Java's nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, each
from caretd_parsers.model.expressions import (
    CLASS_OF,
    CLOSURE,
    LIST,
    Call,
    Expression,
    Generic,
    Keyword,
    Labelled,
    Literal,
    Name,
    Typed,
    built_in,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


def _access(reader: Reader, node: Node, role: Role) -> Expression | None:
    holder, field = child(node, "object"), child(node, "field")
    if field and field.type == "this":
        return Typed(reader.type(holder))
    return reader.member(reader.read(holder), field, role) if field else None


def _invocation(reader: Reader, node: Node, role: Role) -> Expression | None:
    holder, name, arguments = child(node, "object"), child(node, "name"), child(node, "arguments")
    if name is None:
        return None
    count = len(reader.noted)
    if holder and node.named_children[1].type == "super":  # `Base.super.name()`
        callee: Expression = reader.member(Generic(Name("super"), (reader.type(holder),)), name, CALL)
    else:
        callee = reader.member(reader.read(holder), name, CALL) if holder else reader.name(name, CALL)
    typed = rules.with_type_arguments(reader, callee, child(node, "type_arguments"))
    return rules.read_call(reader, count, typed, parts_of(arguments) if arguments else ())


def _creation(reader: Reader, node: Node, role: Role) -> Expression:
    type, arguments = child(node, "type"), child(node, "arguments")
    reader.visit_parts(node, type, arguments)
    count = len(reader.noted)
    return rules.read_call(reader, count, reader.read(type, CALL), parts_of(arguments) if arguments else ())


def _delegation(reader: Reader, node: Node, role: Role) -> None:
    """`this(...)` and `super(...)` call a constructor."""
    constructor, arguments = child(node, "constructor"), child(node, "arguments")
    reader.visit_parts(node, constructor, arguments)
    if constructor and arguments:
        count = len(reader.noted)
        rules.read_call(reader, count, reader.name(constructor, CALL), parts_of(arguments))


def _method_reference(reader: Reader, node: Node, role: Role) -> Expression:
    holder, *rest = parts_of(node)
    if rest and rest[-1].type == "identifier":
        reader.member(reader.read(holder), rest[-1], READ)
    else:
        reader.read(holder, CALL)  # `Type::new`
    return CLOSURE


def _array_creation(reader: Reader, node: Node, role: Role) -> Expression:
    reader.visit_parts(node, element := child(node, "type"))
    return Typed(built_in(LIST, reader.type(element)))


def _class_literal(reader: Reader, node: Node, role: Role) -> Expression:
    return Typed(built_in(CLASS_OF, reader.type(child(node, 0))))


def _number(reader: Reader, node: Node, role: Role) -> Expression:
    last = reader.text(node)[-1:].lower()
    if "integer" in node.type:
        return Literal("long" if last == "l" else "int")
    return Literal("float" if last == "f" else "double")


def _switch(reader: Reader, node: Node, role: Role) -> None:
    """A label names a constant of the subject's enum without that enum."""
    subject, body = reader.read(child(node, "condition")), child(node, "body")
    for part in (part for group in (parts_of(body) if body else ()) for part in parts_of(group)):
        for label in parts_of(part) if part.type == "switch_label" else [part]:
            if label.type == "identifier" and part.type == "switch_label":
                reader.note(*label.byte_range, READ, Keyword(subject, reader.text(label)))
            else:
                reader.visit(label)


def _annotation(reader: Reader, node: Node, role: Role) -> Expression | None:
    type, arguments, values = reader.type(child(node, "name")), child(node, "arguments"), list[Expression | None]()
    for argument in parts_of(arguments) if arguments else ():
        if key := child(argument, "key"):
            values.append(Labelled(reader.text(key), rules.keyed(reader, Typed(type), key, child(argument, "value"))))
        else:
            values.append(reader.read(argument))
    return Call(type, tuple(values)) if arguments else type


def _local(reader: Reader, node: Node, role: Role) -> None:
    declared = Typed(reader.type(child(node, "type")))
    for part in parts_of(node):
        if part.type == "variable_declarator":
            reader.read(child(part, "value"), READ, declared)
        elif part.type == "modifiers":
            reader.visit(part)


CONTEXTUAL = words("lambda_expression parenthesized_expression ternary_expression")
RULES: dict[str, Rule] = {
    "identifier": rules.name,
    "type_identifier": rules.type_name,
    **each("this super integral_type floating_point_type boolean_type void_type", rules.keyword),
    "field_access": _access,
    "scoped_identifier": rules.member("scope", "name"),
    "method_invocation": _invocation,
    "object_creation_expression": _creation,
    "explicit_constructor_invocation": _delegation,
    "constructor_declaration": rules.constructor("super", "explicit_constructor_invocation"),
    "enum_constant": rules.enum_constant,
    "record_pattern": rules.inner(0, TYPE),
    "method_reference": _method_reference,
    "lambda_expression": rules.closure,
    "array_access": rules.index("array"),
    "array_creation_expression": _array_creation,
    "cast_expression": rules.cast("type"),
    "class_literal": _class_literal,
    "parenthesized_expression": rules.inner(),
    "unary_expression": rules.inner("operand", READ),
    "ternary_expression": rules.branches("consequence", "alternative"),
    "binary_expression": rules.binary("boolean"),
    "instanceof_expression": rules.literal_around("boolean"),
    "assignment_expression": rules.assignment("left", "right"),
    "update_expression": rules.written,
    "return_statement": rules.returned,
    **each("local_variable_declaration field_declaration constant_declaration", _local),
    "switch_expression": _switch,
    "element_value_array_initializer": rules.sequence,
    **each("annotation marker_annotation", _annotation),
    "string_literal": rules.string("String"),
    "character_literal": rules.literal("char"),
    **each("decimal_integer_literal hex_integer_literal binary_integer_literal octal_integer_literal", _number),
    "decimal_floating_point_literal": _number,
    **each("true false", rules.literal("boolean")),
    "null_literal": rules.literal(""),
    "scoped_type_identifier": rules.qualified_type(0, -1),
    "generic_type": rules.generic(0, 1),
    "array_type": rules.type_of(LIST, "element"),
    **each("wildcard annotated_type", rules.inner(-1, TYPE)),
    "catch_type": rules.union,
    "labeled_statement": rules.without(0),
    "import_declaration": rules.imported("identifier"),
    **each("line_comment block_comment package_declaration break_statement continue_statement", rules.skip),
}
