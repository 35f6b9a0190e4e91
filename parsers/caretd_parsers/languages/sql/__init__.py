from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.model.facts import Kind
from caretd_parsers.syntax.outlines import OutlineEntry, outlined, parts_below

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_KINDS = {
    **dict.fromkeys(("create_table", "create_view", "create_materialized_view", "create_type"), Kind.CLASS),
    **dict.fromkeys(("create_function", "create_procedure"), Kind.FUNCTION),
    **dict.fromkeys(("create_index", "create_trigger", "create_sequence", "create_schema", "alter_table"), Kind.KEY),
    "column_definition": Kind.KEY,
}
_GROUPS = ("statement", "transaction", "block", "column_definitions", "add_column")


def _objects(node: Node) -> Iterator[OutlineEntry]:
    for part in parts_below(node, tuple(_KINDS), _GROUPS):
        first = next((each for each in parts_of(part) if each.type in ("identifier", "object_reference")), None)
        if name := child(part, "name") or (first and (child(first, "name") or first)):
            yield OutlineEntry(part, name, part, _KINDS[part.type])


LANGUAGE = outlined("sql", _objects, "--", ".sql")
