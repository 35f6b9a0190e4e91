"""How Lua's nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import each
from caretd_parsers.model.expressions import (
    LIST,
    Call,
    Expression,
    Literal,
    Name,
    Record,
    Required,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


_plain_call = rules.call("name", "arguments")


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    """A table with a metatable has the members of that, or of its `__index`."""
    call, listed = _plain_call(reader, node, role), child(node, "arguments")
    if field_text(node, "name") == "require" and listed and [part.type for part in parts_of(listed)] == ["string"]:
        return Required(field_text(parts_of(listed)[0], "content"))
    if not (isinstance(call, Call) and call.callee == Name("setmetatable") and len(call.arguments) == 2):
        return call
    return index_of(call.arguments[1]) or call.arguments[1]


def index_of(table: Expression | None) -> Expression | None:
    return dict(zip(table.keys, table.values, strict=True)).get("__index") if isinstance(table, Record) else None


def _table(reader: Reader, node: Node, role: Role) -> Expression | None:
    whole, values, elements = reader.expected_of(node), {}, []
    for field in parts_of(node):
        key, value = child(field, "name"), child(field, "value")
        if key and field.children[0] == key:
            values[reader.text(key)] = rules.keyed(reader, whole, key, value)
        else:
            reader.visit(key)
            elements.append(reader.read(value))
    return Literal(LIST, (elements[0],)) if elements else rules.record_of(values) if values else None


CONTEXTUAL = words("function_definition table_constructor")
RULES: dict[str, Rule] = {
    "identifier": rules.name,
    "dot_index_expression": rules.member("table", "field"),
    "method_index_expression": rules.member("table", "method"),
    "function_call": _call,
    "function_definition": rules.closure,
    "bracket_index_expression": rules.index("table"),
    "table_constructor": _table,
    "parenthesized_expression": rules.inner(),
    "binary_expression": rules.binary("boolean", {"or", "and"}),
    **each("expression_list variable_list", rules.several),
    "assignment_statement": rules.assignment(0, 1),
    "string": rules.string("string"),
    "number": rules.literal("number"),
    **each("true false", rules.literal("boolean")),
    "nil": rules.literal(""),
    **each("comment goto_statement label_statement attribute", rules.skip),
}
