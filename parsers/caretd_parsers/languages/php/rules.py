"""How PHP's nodes read as expressions and types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, each
from caretd_parsers.model.expressions import (
    CLASS_OF,
    LIST,
    ROOT,
    Expression,
    Member,
    Name,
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
    return name and reader.member(chain_of(namespace or [ROOT]), name, role)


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
    if type and type.type == "anonymous_class" and (listed := child(type, 0)) and listed.type == "arguments":
        reader.visit_parts(type, listed)
        rules.unnamed_call(reader, type.children[0], Name("self"), parts_of(listed))
        return None
    return rules.read_call(reader, len(reader.noted), reader.read(type, CALL), parts_of(arguments) if arguments else ())


def names_of_types(node: Node) -> list[Node]:
    """The grammar takes all but the last of `insteadof A, B` for an error."""
    parts = (each for part in node.named_children for each in (part.named_children if part.is_error else [part]))
    return [part for part in parts if part.type in ("name", "qualified_name")]


def trait_member(reader: Reader, clause: Node) -> Expression | None:
    """The method that an `as` or an `insteadof` begins with."""
    first, use = clause.named_children[0], clause.parent and clause.parent.parent
    traits = names_of_types(first)[:1] if first.named_child_count else names_of_types(use or clause)
    holder = reader.quietly(lambda: Typed(rules.either(map(reader.type, traits))))
    return reader.member(holder, child(first, -1) or first, READ)


def _trait_rule(reader: Reader, node: Node, role: Role) -> None:
    trait_member(reader, node)
    others = names_of_types(node) if node.type == "use_instead_of_clause" else []
    for trait in [*names_of_types(node.named_children[0])[:1], *others]:
        reader.type(trait)


def _array(reader: Reader, node: Node, role: Role) -> Expression:
    """`[$this, "save"]` and `[Cart::class, "make"]` name a method."""
    parts = parts_of(node)
    if any(part.named_child_count > 1 for part in parts):
        return rules.map_of(reader, LIST, node, "array_element_initializer")
    if len(parts) == 2 and (named := _CALLABLE.fullmatch(reader.source, parts[0].start_byte, parts[1].end_byte)):
        holder = reader.quietly(lambda: reader.read(parts[0]))
        reader.note(*named.span(1), READ, Member(holder, named[1].decode()))
    return rules.sequence(reader, node, role)


def _match(reader: Reader, node: Node, role: Role) -> Expression | None:
    body = child(node, "body")
    reader.visit_parts(node, body)
    return rules.either([reader.read(arm) for arm in parts_of(body)]) if body else None


_CALLABLE = re.compile(rb"""(?:\$this|[\w\\]+::class),\s*['"](\w+)['"]""")
_INTERPOLATED = words(
    "variable_name dynamic_variable_name member_access_expression member_call_expression subscript_expression"
    " nullsafe_member_access_expression nullsafe_member_call_expression function_call_expression"
    " scoped_call_expression scoped_property_access_expression"
)
CONTEXTUAL = words("anonymous_function argument arrow_function")
RULES: dict[str, Rule] = {
    **each("name variable_name", rules.name),
    **each("relative_scope primitive_type", lambda reader, node, role: Name(reader.text(node).lower())),
    **each("use_as_clause use_instead_of_clause", _trait_rule),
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
    "array_creation_expression": _array,
    **each("array_element_initializer match_conditional_expression match_default_expression", rules.inner(-1)),
    "match_expression": _match,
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
