"""How JavaScript's nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, WRITE, each
from caretd_parsers.model.expressions import (
    CLOSURE,
    Call,
    Element,
    Expected,
    Expression,
    Literal,
    Name,
    Passed,
    Required,
    Returned,
    Typed,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


_REQUIRE = Name("require")
_plain_call = rules.call("function", "arguments", "type_arguments")
_PATTERNS = ("object_pattern", "array_pattern")


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    """In a type, `import("a")` is the module, and elsewhere a promise of it."""
    call, loader = _plain_call(reader, node, role), node.children[0].type
    is_loader = isinstance(call, Call) and (loader == "import" or call.callee == _REQUIRE)
    if not (
        is_loader
        and isinstance(call, Call)
        and call.arguments
        and isinstance(path := call.arguments[0], Literal)
        and path.text
    ):
        return call
    module = Required(path.text, "" if loader == "import" else "default")
    return Literal("Promise", (module,)) if loader == "import" and role is not TYPE else module


def _object(reader: Reader, node: Node, role: Role) -> Expression | None:
    whole, values, is_whole = reader.expected_of(node), dict[str, Expression | None](), True
    for part in parts_of(node):
        key = child(part, "key") or child(part, "name") or part
        if key.type == "property_identifier":
            values[reader.text(key)] = rules.keyed(reader, whole, key, child(part, "value"))
            reader.visit_parts(part, key, child(part, "value"))
        elif key.type == "shorthand_property_identifier":
            reader.member(whole, key, WRITE)
            values[reader.text(key)] = reader.name(key, READ)
        elif part.type == "spread_element":
            reader.read(child(part, 0), READ, whole)
            is_whole = False
        else:
            reader.visit(part)
            is_whole = False
    return rules.record_of(values) if is_whole else None


def _object_pattern(reader: Reader, node: Node, role: Role) -> None:
    whole = reader.expected_of(node)
    for part in parts_of(node):
        key = child(part, "key") or child(part, "left") or part
        if key.type in ("property_identifier", "shorthand_property_identifier_pattern"):
            reader.read(child(part, "value") or child(part, "right"), READ, reader.member(whole, key, READ))
        else:
            reader.visit(part)


def _declarator(reader: Reader, node: Node, role: Role) -> None:
    name, type, value = child(node, "name") or child(node, "pattern"), child(node, "type"), child(node, "value")
    reader.visit_parts(node, name, type, value)
    declared = Typed(reader.type(type)) if type else None
    given = reader.read(value, READ, declared)
    if name and name.type in (*_PATTERNS, "computed_property_name"):
        reader.read(name, READ, declared or given or reader.expected_of(node))


def _function(reader: Reader, node: Node, role: Role) -> Expression:
    parameters, body = child(node, "parameters"), child(node, "body")
    reader.visit_parts(node, parameters, body, child(node, "name"))
    callback = reader.expected_of(node)
    for position, parameter in enumerate(parts_of(parameters) if parameters else ()):
        reader.read(parameter, READ, callback and Passed(callback, position))
    reader.read(body, READ, Call(callback) if callback else Returned())
    return CLOSURE


def _loop(reader: Reader, node: Node, role: Role) -> None:
    left, right = child(node, "left"), child(node, "right")
    reader.visit_parts(node, left, right)
    reader.read(left, READ, Element(reader.read(right)))


def _tag(reader: Reader, node: Node, role: Role) -> None:
    name = child(node, "name")
    is_component = name and (name.type != "identifier" or not reader.text(name)[:1].islower())
    role = READ if node.type == "jsx_closing_element" else CALL
    properties = Expected(reader.read(name, role), 0) if is_component else Literal("element")
    for attribute in node.children_by_field_name("attribute"):
        if attribute.type == "jsx_attribute" and (key := child(attribute, 0)):
            rules.keyed(reader, properties, key, child(attribute, 1))
        else:
            reader.visit(attribute)
    reader.visit(child(node, "type_arguments"))


def _export(reader: Reader, node: Node, role: Role) -> None:
    for part in parts_of(node):
        if part.type in ("export_clause", "namespace_export"):
            _import(reader, part, role)
        else:
            reader.visit(part)


_import = rules.imported("identifier")

CONTEXTUAL = words("""array arrow_function function_expression jsx_expression object object_pattern
    optional_parameter parenthesized_expression required_parameter ternary_expression""")
RULES: dict[str, Rule] = {
    "identifier": rules.name,
    **each("super this", rules.called_keyword),
    **each("property_identifier private_property_identifier", rules.stray_member),
    "member_expression": rules.member("object", "property"),
    "call_expression": _call,
    "new_expression": rules.call("constructor", "arguments", "type_arguments"),
    "spread_element": rules.spread,
    **each("arrow_function function_expression", _function),
    "subscript_expression": rules.index("object"),
    "object": _object,
    "object_pattern": _object_pattern,
    "array": rules.sequence,
    **each("parenthesized_expression jsx_expression", rules.inner()),
    "await_expression": rules.unwrapped,
    "ternary_expression": rules.branches("consequence", "alternative"),
    "binary_expression": rules.binary("boolean", {"||", "??", "&&"}),
    **each("assignment_expression augmented_assignment_expression", rules.assignment("left", "right")),
    "update_expression": rules.written,
    "variable_declarator": _declarator,
    "for_in_statement": _loop,
    "return_statement": rules.returned,
    "decorator": rules.inner(0, CALL),
    "class_heritage": rules.types_inside,
    **each("jsx_opening_element jsx_self_closing_element jsx_closing_element", _tag),
    "string": rules.string("string"),
    "template_string": rules.string("string", "template_substitution"),
    "number": rules.literal("number"),
    "regex": rules.literal("RegExp"),
    **each("true false", rules.literal("boolean")),
    **each("null undefined", rules.literal("")),
    "import_statement": _import,
    "export_statement": _export,
    **each("comment jsx_text string_fragment", rules.skip),
}
