"""What is simpler to read from a JavaScript or TypeScript declaration than to match in each of its forms."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.trees import field_text, parts_of
from caretd_parsers.lowering.rules import with_type_arguments
from caretd_parsers.model.expressions import (
    Either,
    Expression,
    Name,
    path_of,
)
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Node

_HERITAGE = frozenset({"class_heritage", "extends_clause", "implements_clause", "extends_type_clause"})


def refine(declaration: Declaration) -> None:
    declaration.name = declaration.name.strip("\"'")
    declaration.private |= declaration.name.startswith("#")
    kind, captures = declaration.kind, declaration.captures
    definition = (captures["body"][0].parent if "body" in captures else None) or declaration.node
    if kind in CALLABLE_KINDS:
        returns = definition.child_by_field_name("return_type")
        declaration.type = declaration.reader.type(returns)
        _read_parameters(declaration, definition)
        if declaration.modifiers[-1:] in (("get",), ("set",)):
            declaration.kind = Kind.PROPERTY
            if declaration.parameters:
                declaration.type = declaration.parameters[0].type
    elif kind in (Kind.CLASS, Kind.INTERFACE):
        declaration.bases = list(_heritage(declaration.reader, definition))
    elif (
        kind is Kind.ALIAS and captures["type"][0].type == "intersection_type" and isinstance(declaration.type, Either)
    ):
        declaration.bases = [part for part in declaration.type.options if path_of(part)]
    elif kind is Kind.VARIABLE and "const" in declaration.modifiers and declaration.name.isupper():
        declaration.kind = Kind.CONSTANT
    elif declaration.node.type == "shorthand_property_identifier":
        declaration.value = Name(declaration.name)


def _read_parameters(function: Declaration, definition: Node) -> None:
    """The queries do not tell a typed rest parameter, nor a pattern that may be left out."""
    listed = definition.child_by_field_name("parameters")
    parts = [part for part in parts_of(listed) if field_text(part, "pattern") != "this"] if listed else []
    for at, part in enumerate(parts if len(parts) == len(function.parameters) else ()):
        if field_text(part, "pattern").startswith("..."):
            function.parameters[at] = replace(function.parameters[at], variadic=True)
        elif part.type in ("optional_parameter", "assignment_pattern") or part.child_by_field_name("value"):
            function.parameters[at] = replace(function.parameters[at], optional=True)


def _heritage(reader: Reader, node: Node) -> Iterator[Expression | None]:
    for child in node.named_children:
        if child.type in _HERITAGE:
            yield from _heritage(reader, child)
        elif node.type in _HERITAGE and not child.is_extra and child.type != "type_arguments":
            arguments = child.next_named_sibling
            yield with_type_arguments(
                reader, reader.type(child), arguments if arguments and arguments.type == "type_arguments" else None
            )
