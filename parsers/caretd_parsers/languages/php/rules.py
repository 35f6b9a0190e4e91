"""How PHP's nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, each
from caretd_parsers.model.expressions import (
    CLASS_OF,
    LIST,
    Expression,
    Qualifier,
    Typed,
    built_in,
    chain_of,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


def _qualified(reader: Reader, node: Node, role: Role) -> Expression | None:
    namespace = [part for prefix in parts_of(node)[:-1] for part in reader.text(prefix).split("\\") if part]
    name = child(node, -1)
    return name and (reader.member(chain_of(namespace), name, role) if namespace else reader.name(name, role))


def _holder(reader: Reader, scope: Node | None) -> Expression | None:
    return Qualifier(reader.type(scope)) if scope and scope.type in ("name", "qualified_name") else reader.read(scope)


def _access(reader: Reader, node: Node, role: Role) -> Expression | None:
    is_static = child(node, "object") is None
    holder = _holder(reader, child(node, 0)) if is_static else reader.read(child(node, "object"))
    name, arguments, count = child(node, "name") or child(node, 1), child(node, "arguments"), len(reader.noted)
    value: Expression | None = None
    if name and reader.text(name) == "class" and is_static:
        return Typed(built_in(CLASS_OF, holder.path)) if isinstance(holder, Qualifier) else holder
    if name and (name.type == "name" or (is_static and not arguments)):
        value = reader.member(holder, name, CALL if arguments else role)
    else:
        reader.visit(name)
    return rules.read_call(reader, count, value, parts_of(arguments)) if arguments else value


def _creation(reader: Reader, node: Node, role: Role) -> Expression | None:
    type, arguments = child(node, 0), child(node, 1)
    return rules.read_call(reader, len(reader.noted), reader.read(type, CALL), parts_of(arguments) if arguments else ())


_INTERPOLATED = words(
    "variable_name dynamic_variable_name member_access_expression member_call_expression subscript_expression"
    " nullsafe_member_access_expression nullsafe_member_call_expression function_call_expression"
    " scoped_call_expression scoped_property_access_expression"
)
CONTEXTUAL = words("anonymous_function argument arrow_function")
RULES: dict[str, Rule] = {
    **each("name variable_name", rules.name),
    **each("relative_scope primitive_type", rules.keyword),
    "qualified_name": _qualified,
    **each(
        """class_constant_access_expression member_access_expression member_call_expression
            nullsafe_member_access_expression nullsafe_member_call_expression scoped_call_expression
            scoped_property_access_expression""",
        _access,
    ),
    "function_call_expression": rules.call("function", "arguments"),
    **each("object_creation_expression attribute", _creation),
    "argument": rules.labelled("name", -1),
    "variadic_unpacking": rules.spread,
    **each("anonymous_function arrow_function", rules.closure),
    "subscript_expression": rules.index(0),
    **each("parenthesized_expression clone_expression", rules.inner()),
    "conditional_expression": rules.branches("body", "alternative"),
    "binary_expression": rules.binary("bool", {"??"}),
    **each("assignment_expression augmented_assignment_expression", rules.assignment("left", "right")),
    "update_expression": rules.written,
    "array_creation_expression": rules.literal_around(LIST),
    "string": rules.string("string"),
    "encapsed_string": rules.string("string", *_INTERPOLATED),
    "heredoc": rules.literal_around("string"),
    "integer": rules.literal("int"),
    "boolean": rules.literal("bool"),
    "null": rules.literal(""),
    **each("named_type optional_type", rules.inner(0, TYPE)),
    **each("union_type intersection_type type_list", rules.union),
    **each("base_clause class_interface_clause use_declaration", rules.types_inside),
    "namespace_use_declaration": rules.imported("name"),
    "namespace_definition": rules.without("name"),
    "comment": rules.skip,
}
