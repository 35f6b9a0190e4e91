from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.model.facts import Kind as Kind
from caretd_parsers.syntax.outlines import OutlineEntry, outlined, parts_below

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_GROUPS = ("block", "media_statement", "supports_statement", "at_rule")


def _rules(node: Node) -> Iterator[OutlineEntry]:
    """Rules, animations and custom properties."""
    for part in parts_below(node, ("rule_set", "keyframes_statement", "declaration"), _GROUPS):
        first = child(part, 0)
        if first and part.type == "rule_set":
            yield OutlineEntry(part, _first_name(first) or first, child(part, -1))
        elif name := next((each for each in parts_of(part) if each.type == "keyframes_name"), None):
            yield OutlineEntry(part, name)
        elif first and (first.text or b"").startswith(b"--"):
            yield OutlineEntry(part, first)


def _first_name(selectors: Node) -> Node | None:
    """Of a class or an id."""
    pending = [selectors]
    while pending:
        node = pending.pop()
        if node.type == "id_name" or (node.type == "class_name" and (node.prev_sibling or node).type == "."):
            return node
        pending += reversed(node.named_children)
    return None


LANGUAGE = outlined("css", _rules, "", ".css")
