"""How C's nodes read as expressions and types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import WRITE, each
from caretd_parsers.model.expressions import (
    Expression,
    Literal,
    Typed,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


_IN_A_MACRO = re.compile(rb"""(?s)"(?:\\.|[^"\\])*"|/\*.*?\*/|(\.|->)?\s*\b([A-Za-z_]\w*)""")


def _macro_body(reader: Reader, node: Node, role: Role) -> None:
    rules.names_in_text(reader, node, _IN_A_MACRO, READ)


def _tagged(reader: Reader, node: Node, role: Role) -> Expression | None:
    reader.visit_parts(node, tag := child(node, "name"))
    return reader.type(tag)


def _declaration(reader: Reader, node: Node, role: Role) -> None:
    type = child(node, "type")
    declared = Typed(reader.type(type))
    for part in parts_of(node):
        if part.type == "init_declarator":
            reader.visit(child(part, "declarator"))
            reader.read(child(part, "value"), READ, declared)
        elif part != type:
            reader.visit(part)


def _initializers(reader: Reader, node: Node, role: Role) -> Expression | None:
    whole = reader.expected_of(node)
    for part in parts_of(node):
        target = whole
        for designator in part.children_by_field_name("designator"):
            field = child(designator, 0) if designator.type == "field_designator" else None
            if field:
                target = reader.member(target, field, WRITE)
            else:
                reader.visit(designator)
        reader.read((child(part, "value") if part.type == "initializer_pair" else None) or part, READ, target)
    return whole


def _number(reader: Reader, node: Node, role: Role) -> Expression:
    text = reader.text(node).lower()
    is_whole = text.startswith("0x") or not ("." in text or "e" in text)
    return Literal("int" if is_whole else "float" if text.endswith("f") else "double")


CONTEXTUAL = words("initializer_list")
RULES: dict[str, Rule] = {
    "identifier": rules.name,
    "type_identifier": rules.type_name,
    **each("primitive_type sized_type_specifier", rules.keyword),
    "field_expression": rules.member("argument", "field"),
    "call_expression": rules.call("function", "arguments"),
    "subscript_expression": rules.index("argument"),
    **each("cast_expression compound_literal_expression", rules.cast("type")),
    "parenthesized_expression": rules.inner(),
    "pointer_expression": rules.inner("argument"),
    "conditional_expression": rules.branches("consequence", "alternative"),
    "binary_expression": rules.binary("bool"),
    "assignment_expression": rules.assignment("left", "right"),
    "update_expression": rules.written,
    "return_statement": rules.returned,
    "declaration": _declaration,
    "initializer_list": _initializers,
    "string_literal": rules.string("string"),
    "concatenated_string": rules.literal_around("string"),
    "char_literal": rules.literal("char"),
    "number_literal": _number,
    **each("true false", rules.literal("bool")),
    "null": rules.literal(""),
    **each("struct_specifier union_specifier enum_specifier", _tagged),
    "type_descriptor": rules.inner("type", TYPE),
    "field_identifier": rules.stray_member,
    "preproc_arg": _macro_body,
    **each("comment preproc_include", rules.skip),
}
