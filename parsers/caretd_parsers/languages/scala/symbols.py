"""Scala's imports, patterns, companions and extensions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.grammar import ImportedName, PatternName
from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.trees import child, field_text, parts_of, text_of
from caretd_parsers.lowering.patterns import part_of
from caretd_parsers.model.expressions import Element, Expression, Typed, last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, BaseKind, Kind

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

PATTERNS = frozenset(
    [
        "alternative_pattern",
        "capture_pattern",
        "case_class_pattern",
        "identifiers",
        "infix_pattern",
        "tuple_pattern",
        "typed_pattern",
    ]
)
_TYPES = ("class_definition", "trait_definition", "enum_definition")


def read_imports(captures: Captures) -> Iterator[ImportedName]:
    path: list[str] = []
    for part in [*captures["import"][0].children, None]:
        if part is None or part.type == ",":
            if len(path) > 1:
                yield ".".join(path[:-1]), path[-1], path[-1]
            path = []
        elif part.type == "identifier":
            path += [text_of(part)] if text_of(part) != "_root_" else []
        elif part.is_named and not part.is_extra:
            for each in parts_of(part) if part.type == "namespace_selectors" else [part]:
                name = field_text(each, "name") or text_of(each)
                is_all = each.type == "namespace_wildcard"
                yield ".".join(path), "*" if is_all else name, "" if is_all else field_text(each, "alias") or name
            path = []


def rewrite(construct: str, captures: Captures) -> tuple[str, Node] | None:
    """An object adds to the class of its name. A pattern without a variable binds nothing."""
    node, name = captures[construct][0], captures["name"][0]
    if node.type == "object_definition" and node.parent:
        beside = (each for each in node.parent.named_children if each.type in _TYPES)
        if any(field_text(each, "name") == text_of(name) for each in beside):
            return "extension", node
    is_variable = name.type == "identifier" and not text_of(name)[:1].isupper()
    if construct in ("local", "element") and not (is_variable or name.type in PATTERNS):
        return None
    return construct, node


def read_pattern(reader: Reader, pattern: Node, value: Expression | None) -> Iterator[PatternName]:
    pending = [PatternName(pattern, value)]
    while pending:
        node, value = pending.pop()
        parts = node.children_by_field_name("pattern") if node.type == "case_class_pattern" else parts_of(node)
        if node.type == "identifier" and not reader.text(node)[:1].isupper():
            yield PatternName(node, value)
        elif node.type == "typed_pattern":
            pending.append(PatternName(parts[0], Typed(reader.type(child(node, "type")))))
        elif node.type == "case_class_pattern" and field_text(node, "type") == "Some":
            pending += [PatternName(part, value and Element(value)) for part in parts]
        elif node.type in ("case_class_pattern", "tuple_pattern"):
            whole = value if node.type == "tuple_pattern" else Typed(reader.type(child(node, "type")))
            named = (part for part in parts if part.is_named)
            pending += [PatternName(part, part_of(whole, at)) for at, part in enumerate(named)]
        elif node.type in PATTERNS:
            pending += [PatternName(part, None) for part in parts]


def refine(declaration: Declaration) -> None:
    node, reader, parent = declaration.node, declaration.reader, declaration.parent
    clause = child(node, "extend")
    bases = [each for each in clause.children_by_field_name("type") if each.is_named] if clause else []
    if node.type == "instance_expression":
        declaration.local, bases = True, parts_of(node)[:1]
    own = (each for each in parts_of(body) if each.type == "self_type") if (body := child(node, "body")) else ()
    required = [(type, BaseKind.IMPLEMENTED) for each in own for type in parts_of(each)[1:]]
    declaration.set_bases(
        [*((base, BaseKind.MIXIN if at else BaseKind.EXTENDED) for at, base in enumerate(bases)), *required]
    )
    declaration.static |= (
        bool(parent and parent.node.type == "object_definition") and not parent.bases if parent else False
    )
    if declaration.kind in CALLABLE_KINDS:
        declaration.value = reader.read(body) if declaration.type is None else None
        lists = [each for each in node.children_by_field_name("parameters") if each.type == "parameters"]
        first = len(parts_of(lists[0])) if lists and not text_of(lists[0]).startswith(("(implicit", "(using")) else 0
        declaration.parameters[first:] = [replace(each, optional=True) for each in declaration.parameters[first:]]
        if declaration.name == "this":
            declaration.kind = Kind.CONSTRUCTOR
        elif extended := _extended(declaration):
            declaration.owner, declaration.static = last_name(reader.type(extended)), parent is not None


def _extended(function: Declaration) -> Node | None:
    """The type that an `extension` or an `implicit class` adds it to."""
    holder, parent = function.node.parent, function.parent
    if holder and holder.type == "extension_definition":
        listed = child(holder, "parameters")
    else:
        listed = child(parent.node, "class_parameters") if parent and "implicit" in parent.modifiers else None
    first = listed and child(listed, 0)
    return first and child(first, "type")
