"""How TypeScript's nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.languages.javascript import rules as javascript
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import each
from caretd_parsers.model.expressions import (
    CLASS_OF,
    GUARD,
    LIST,
    MAP,
    TUPLE,
    Call,
    Expression,
    Index,
    Literal,
    Member,
    Name,
    Required,
    Typed,
    TypeOf,
    built_in,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


MASKED_IMPORT = "IMPORT"  # `typeof IMPORT["a"]` stands for `typeof import("a")`
_cast = rules.cast(1)
_itself = rules.inner()


def _as(reader: Reader, node: Node, role: Role) -> Expression | None:
    return (_cast if node.named_child_count > 1 else _itself)(reader, node, role)  # `as const` has no type node


def _satisfies(reader: Reader, node: Node, role: Role) -> Expression | None:
    """It tells a literal's type, and leaves any other value its own."""
    stated = Typed(reader.type(child(node, 1)))
    value = reader.read(child(node, 0), READ, stated)
    return value if isinstance(value, Call | Name | Member) else stated


def _type_query(reader: Reader, node: Node, role: Role) -> Expression:
    return TypeOf(reader.read(child(node, 0), TYPE if reader.source.find(b"import(", *node.byte_range) > 0 else READ))


def _function_type(reader: Reader, node: Node, role: Role) -> Expression:
    parameters = child(node, "parameters")
    reader.visit(child(node, "type_parameters"))
    types = (child(parameter, "type") for parameter in (parts_of(parameters) if parameters else ()))
    return rules.function_type(reader, types, reader.type(child(node, "return_type")))


def _constructor_type(reader: Reader, node: Node, role: Role) -> Expression:
    reader.visit_parts(node, made := child(node, "type"))
    return built_in(CLASS_OF, reader.type(made))


def _object_type(reader: Reader, node: Node, role: Role) -> Expression | None:
    members, index = dict[str, Expression | None](), None
    for part in parts_of(node):
        name = child(part, "name")
        if name and part.type == "property_signature":
            members[reader.text(name)] = Typed(reader.type(child(part, "type")))
        elif name and part.type == "method_signature":
            members[reader.text(name)] = Typed(_function_type(reader, part, role))
        elif part.type == "index_signature":
            reader.visit_parts(part, name, value := child(part, "type"))
            held = reader.type(value)
            index = built_in(MAP, Name("string"), held) if name else None  # a mapped type has no name
        else:
            reader.visit(part)
    return rules.record_of(members) if members else index


def _lookup(reader: Reader, node: Node, role: Role) -> Expression:
    whole, key = Typed(reader.type(child(node, 0))), child(node, 1)
    quoted = child(string, 0) if key and (string := child(key, 0)) and string.type == "string" else None
    if quoted and whole.type == TypeOf(Name(MASKED_IMPORT)):
        return TypeOf(Required(reader.text(quoted), ""))
    if quoted:
        return TypeOf(reader.member(whole, quoted, READ))
    reader.visit(key)
    return TypeOf(Index(whole))


def _literal_type(reader: Reader, node: Node, role: Role) -> Expression | None:
    value = reader.read(child(node, 0))
    return Name(value.type) if isinstance(value, Literal) and value.type else value


RULES: dict[str, Rule] = {
    **javascript.RULES,
    **each("required_parameter optional_parameter public_field_definition", javascript.RULES["variable_declarator"]),
    "as_expression": _as,
    "satisfies_expression": _satisfies,
    "type_assertion": rules.cast(0),
    "type_arguments": rules.inner(0, TYPE),
    **each("non_null_expression instantiation_expression", _itself),
    "type_identifier": rules.type_name,
    **each("predefined_type this_type", rules.keyword),
    "nested_type_identifier": rules.qualified_type("module", "name"),
    "nested_identifier": rules.member("object", "property"),
    "generic_type": rules.generic("name", "type_arguments"),
    **each(
        "type_annotation type_predicate_annotation parenthesized_type readonly_type optional_type", rules.inner(0, TYPE)
    ),
    **each("union_type intersection_type", rules.union),
    "array_type": rules.type_of(LIST),
    "tuple_type": rules.type_of(TUPLE),
    "type_predicate": rules.type_of(GUARD, "type"),
    "function_type": _function_type,
    "constructor_type": _constructor_type,
    "object_type": _object_type,
    "lookup_type": _lookup,
    "literal_type": _literal_type,
    "type_query": _type_query,
    "index_signature": rules.without("name"),
}
