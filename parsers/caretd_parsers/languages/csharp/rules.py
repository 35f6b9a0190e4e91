"""How C#'s nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, each
from caretd_parsers.model.expressions import (
    CLASS_OF,
    LIST,
    TUPLE,
    Call,
    Expression,
    Index,
    Labelled,
    Literal,
    Member,
    Name,
    Typed,
    built_in,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

ATTRIBUTE = "Attribute"


def _named(reader: Reader, holder: Expression | None, name: Node | None, role: Role) -> Expression | None:
    if name is None or name.type != "generic_name":
        return reader.member(holder, name, role) if name else None
    return rules.with_type_arguments(reader, _named(reader, holder, child(name, 0), role), child(name, 1))


def _access(reader: Reader, node: Node, role: Role) -> Expression | None:
    holder = child(node, "expression") or child(node, "qualifier")
    is_type = role is TYPE or node.type == "qualified_name"
    return _named(reader, reader.read(holder, TYPE if is_type else READ), child(node, "name"), role)


def _conditional_access(reader: Reader, node: Node, role: Role) -> Expression | None:
    """The grammar leaves the receiver of `a?.b` outside the part that uses it."""
    return _with_receiver(reader, child(node, -1), reader.read(child(node, 0)), role)


def _with_receiver(reader: Reader, node: Node | None, receiver: Expression | None, role: Role) -> Expression | None:
    steps: list[Node] = []
    while node and node.type in _CHAINED and len(steps) < _MAX_CHAIN_LENGTH:
        steps.append(node)
        node = child(node, 0)
    if node is None or node.type != "member_binding_expression":
        reader.visit(steps[0] if steps else node)
        return Index(receiver) if node and not steps else None
    steps.append(node)
    value, count = receiver, len(reader.noted)
    for at in reversed(range(len(steps))):
        step, is_called = steps[at], at and steps[at - 1].type == "invocation_expression"
        use = CALL if is_called else READ if at else role
        if step.type == "invocation_expression":
            value = rules.read_call(reader, count, value, parts_of(child(step, "arguments") or step))
        elif step.type == "conditional_access_expression":
            value = _with_receiver(reader, child(step, -1), value, use)
        elif step.type == "element_access_expression":
            reader.visit(child(step, "subscript"))
            value = Index(value)
        else:
            value = _named(reader, value, child(step, "name"), use)
    return value


def _creation(reader: Reader, node: Node, role: Role) -> Expression | None:
    type, count = child(node, "type"), len(reader.noted)
    parts = {part.type: part for part in parts_of(node)}
    arguments = parts_of(parts["argument_list"]) if "argument_list" in parts else []
    expected = reader.expected_of(node)
    callee = reader.read(type, CALL) if type else reader.member(expected, node.children[0], CALL)
    rules.read_call(reader, count, callee, arguments)
    whole = Typed(callee) if type else expected
    reader.read(parts.get("initializer_expression"), READ, whole)
    return whole


def _initializers(reader: Reader, node: Node, role: Role) -> None:
    whole = reader.expected_of(node)
    for part in parts_of(node):
        if part.type == "assignment_expression" and (key := child(part, "left")) and key.type == "identifier":
            rules.keyed(reader, whole, key, child(part, "right"))
        else:
            reader.read(part, READ, whole and Index(whole))


def _anonymous(reader: Reader, node: Node, role: Role) -> None:
    """The names before `=` are its own."""
    reader.visit_parts(node, *(part.prev_sibling for part in node.children if part.type == "="))


def _with(reader: Reader, node: Node, role: Role) -> Expression | None:
    original, *changes = parts_of(node)
    whole = reader.read(original)
    for change in changes:
        if key := child(change, 0):
            rules.keyed(reader, whole, key, child(change, 1))
    return whole


def _is_pattern(reader: Reader, node: Node, role: Role) -> Expression:
    reader.read(child(node, "pattern"), READ, reader.read(child(node, "expression")))
    return Literal("bool")


def _recursive_pattern(reader: Reader, node: Node, role: Role) -> None:
    type = child(node, "type")
    whole = Typed(reader.type(type)) if type else reader.expected_of(node)
    for clause in (part for part in parts_of(node) if part != type):
        for part in parts_of(clause):
            key = child(part, -2) if part.type == "subpattern" else None
            if key:
                reader.read(child(part, -1), READ, _key_path(reader, whole, key))
            else:
                reader.visit(part)


def _key_path(reader: Reader, whole: Expression | None, key: Node) -> Expression | None:
    """The `A.B` of `{ A.B: 1 }`."""
    names = [key]
    while outer := child(names[-1], "expression"):
        names.append(outer)
    for name in reversed(names):
        whole = reader.member(whole, child(name, "name") or name, READ)
    return whole


def _attribute(reader: Reader, node: Node, role: Role) -> Expression:
    """`[Fragile]` makes a `FragileAttribute`."""
    count, name, listed = len(reader.noted), child(node, "name"), child(node, 1)
    type = reader.read(name, CALL)
    if isinstance(type, Name | Member) and not type.name.endswith(ATTRIBUTE):
        type = replace(type, name=type.name + ATTRIBUTE)
    arguments = parts_of(listed) if listed else []
    settings = [argument for argument in arguments if any(part.type == "=" for part in argument.children)]
    call = rules.read_call(reader, count, type, [argument for argument in arguments if argument not in settings])
    values = list(call.arguments)
    for setting in settings:
        key = setting.children[0]
        values.append(Labelled(reader.text(key), rules.keyed(reader, Typed(type), key, child(setting, -1))))
    return Call(type, tuple(values))


def _variables(reader: Reader, node: Node, role: Role) -> None:
    declared = Typed(reader.type(child(node, "type")))
    for declarator in parts_of(node)[1:]:
        for part in parts_of(declarator)[1:]:
            reader.read(part, READ, declared)


def _with_types(reader: Reader, node: Node, role: Role) -> None:
    """The grammar has one kind of identifier, so only its field tells that it is a type."""
    types = [*node.children_by_field_name("type"), *node.children_by_field_name("returns")]
    reader.visit_parts(node, *types, child(node, "name"), value := child(node, "value"))
    declared = list(map(reader.type, types))
    reader.read(value, READ, Typed(declared[0]) if declared else None)


def _bases(reader: Reader, node: Node, role: Role) -> None:
    """A class with a primary constructor calls its base's here."""
    first, listed = child(node, 0), child(node, 1)
    is_called = listed is not None and listed.type == "argument_list"
    reader.visit_parts(node, *([first, listed] * is_called), role=TYPE)
    if listed and is_called:
        rules.read_call(reader, len(reader.noted), reader.read(first, CALL), parts_of(listed))


def _number(reader: Reader, node: Node, role: Role) -> Expression:
    suffix = reader.text(node)[-1:].lower()
    if node.type == "integer_literal":
        return Literal("long" if suffix == "l" else "int")
    return Literal({"f": "float", "m": "decimal"}.get(suffix, "double"))


_CHAINED = words(
    "conditional_access_expression element_access_expression invocation_expression member_access_expression"
)
_MAX_CHAIN_LENGTH = 40
_DECLARE_WITH_TYPES = """catch_declaration declaration_expression declaration_pattern delegate_declaration
    event_declaration foreach_statement indexer_declaration local_function_statement method_declaration
    operator_declaration parameter parameter_list property_declaration receiver_parameter type_parameter_constraint
    type_pattern"""

CONTEXTUAL = words("""argument attribute_argument implicit_object_creation_expression initializer_expression
    collection_element collection_expression expression_element lambda_expression recursive_pattern""")
RULES: dict[str, Rule] = {
    "identifier": rules.name,
    **each("this base predefined_type implicit_type", rules.keyword),
    **each("member_access_expression qualified_name", _access),
    "conditional_access_expression": _conditional_access,
    "member_binding_expression": lambda reader, node, role: _named(reader, None, child(node, "name"), role),
    "alias_qualified_name": lambda reader, node, role: reader.read(child(node, "name"), role),
    "generic_name": rules.generic(0, 1),
    "invocation_expression": rules.call("function", "arguments"),
    **each("object_creation_expression implicit_object_creation_expression", _creation),
    **each(
        "argument attribute_argument",
        lambda reader, node, role: rules.read_labelled(
            reader, node, child(node, "name"), child(node, -1) or node.children[-1]
        ),
    ),
    **each("lambda_expression anonymous_method_expression", rules.closure),
    "element_access_expression": rules.index("expression"),
    **each("cast_expression array_creation_expression default_expression", rules.cast("type")),
    "as_expression": rules.cast("right"),
    "typeof_expression": lambda reader, node, role: Typed(built_in(CLASS_OF, reader.type(child(node, "type")))),
    "initializer_expression": _initializers,
    "anonymous_object_creation_expression": _anonymous,
    "with_expression": _with,
    "recursive_pattern": _recursive_pattern,
    "constructor_initializer": rules.delegation,
    "primary_constructor_base_type": rules.call("type", -1),
    **each("parenthesized_expression postfix_unary_expression prefix_unary_expression", rules.inner()),
    "await_expression": rules.unwrapped,
    "conditional_expression": rules.branches("consequence", "alternative"),
    "binary_expression": rules.binary("bool", {"??"}),
    "is_pattern_expression": _is_pattern,
    "tuple_expression": rules.several,
    "assignment_expression": rules.assignment("left", "right"),
    **each("return_statement arrow_expression_clause", rules.returned),
    "variable_declaration": _variables,
    "attribute": _attribute,
    **each("string_literal verbatim_string_literal raw_string_literal", rules.string("string")),
    "interpolated_string_expression": rules.literal_around("string"),
    "character_literal": rules.literal("char"),
    **each("integer_literal real_literal", _number),
    "boolean_literal": rules.literal("bool"),
    "null_literal": rules.literal(""),
    **each(_DECLARE_WITH_TYPES, _with_types),
    "base_list": _bases,
    "explicit_interface_specifier": rules.types_inside,
    "constructor_declaration": rules.constructor("base", "constructor_initializer"),
    "collection_expression": rules.sequence,
    **each("collection_element expression_element", rules.inner()),
    "spread_element": rules.spread,
    **each("nullable_type pointer_type ref_type", rules.inner("type", TYPE)),
    "tuple_element": lambda reader, node, role: reader.type(child(node, "type")),
    "array_type": rules.type_of(LIST, "type"),
    "tuple_type": rules.type_of(TUPLE),
    "using_directive": rules.imported("identifier"),
    **each("namespace_declaration file_scoped_namespace_declaration", rules.without("name")),
    "comment": rules.skip,
}
