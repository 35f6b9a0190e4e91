"""Dart's imports, and the declarations whose parts the grammar spreads over several nodes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.grammar import ImportedName
from caretd_parsers.grammar.trees import child, parts_of, text_of
from caretd_parsers.languages.dart.rules import types_in
from caretd_parsers.model.expressions import Name
from caretd_parsers.model.facts import BaseKind, Kind

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_URI = re.compile(r"""["']([^"']+)["']""")
_PREFIX = re.compile(r"\bas\s+(\w+)")
_SHOWN = re.compile(r"\bshow\s+([\w\s,$]+)")
_BASE_KINDS = {
    **dict.fromkeys(["mixin_application", "mixin_application_class", "superclass"], BaseKind.EXTENDED),
    "interfaces": BaseKind.IMPLEMENTED,
    "mixins": BaseKind.MIXIN,
}
_AROUND_A_SIGNATURE = [
    "declaration",
    "function_declaration",
    "getter_declaration",
    "lambda_expression",
    "method_declaration",
    "method_signature",
    "setter_declaration",
]


def read_imports(captures: Captures) -> Iterator[ImportedName]:
    """A plain import binds no name, and is not passed on as an export or a part is."""
    node = captures["import"][0]
    uri, rest = _URI.search(text := text_of(node)), _URI.sub("", text)
    if uri and (prefix := _PREFIX.search(rest)):
        yield uri[1], "", prefix[1]
    elif uri and (shown := _SHOWN.search(rest)):
        yield from ((uri[1], name, name) for name in shown[1].replace(",", " ").split())
    elif uri:
        yield uri[1], "" if node.type == "library_import" else "*", ""


def rewrite(construct: str, captures: Captures) -> tuple[str, Node]:
    node, name = captures[construct][0], captures["name"][0]
    if node.type in ("initialized_identifier", "static_final_declaration") and (listed := node.parent):
        captures |= {"value": parts_of(node)[-1:]} if node.named_child_count > 1 else {}
        before = _type_before(listed)
        captures |= {"type": [before]} if before else {}
        is_alone = listed.named_child_count == 1 and listed.parent and listed.parent.type == "declaration"
        return construct, listed.parent if listed.parent and is_alone else node
    if construct not in ("alias", "class", "extension", "interface", "type_parameter", "constructor"):
        captures |= {"type": types[:1]} if (types := types_in(node)) else {}
        captures |= {"value": [value]} if (value := child(node, "value")) else {}
    if construct == "constructor":
        names = [part for part in parts_of(name if name.type == "qualified" else node) if part.type == "identifier"]
        captures["name"] = names[1:2] or names[:1] or [name]
        construct = (
            "function" if len(names) > 1 and "=" not in text_of(node).partition(text_of(names[1]))[0] else construct
        )
        captures |= {"made": names[:1], "static": names} if construct == "function" else {}
    if node.type.endswith("signature"):
        while node.parent and node.parent.type in _AROUND_A_SIGNATURE:
            node = node.parent
        captures |= {"body": [body]} if (body := child(node, "body")) else {}
        is_top_level = node.parent is None or node.parent.type == "program"
        construct = "function" if construct == "property" and is_top_level else construct
    return construct, node


def refine(declaration: Declaration) -> None:
    node, captures = declaration.node, declaration.captures
    declaration.private = declaration.name.startswith("_")
    if "made" in captures:  # a named constructor
        declaration.type = Name(text_of(captures["made"][0]))
    elif declaration.kind in (Kind.CLASS, Kind.INTERFACE, Kind.ENUM):
        clauses = [node]
        for clause in clauses:
            clauses += (part for part in parts_of(clause) if part.type in _BASE_KINDS)
        kinds = ((clause, _BASE_KINDS.get(clause.type, BaseKind.EXTENDED)) for clause in clauses)
        declaration.set_bases((base, kind) for clause, kind in kinds for base in types_in(clause))
    elif declaration.kind is Kind.PROPERTY and declaration.parameters:
        declaration.type = declaration.parameters[0].type


def _type_before(node: Node) -> Node | None:
    type, before = None, node.prev_sibling
    while before and before.type in ("type_identifier", "type_arguments", "nullable_type", "function_type", "."):
        type, before = before, before.prev_sibling
    return type
