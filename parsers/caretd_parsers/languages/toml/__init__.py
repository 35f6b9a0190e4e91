from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import child
from caretd_parsers.grammar.trees import parts_of as parts_of
from caretd_parsers.model.facts import Kind as Kind
from caretd_parsers.syntax.outlines import OutlineEntry, outlined, parts_below

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


def _keys(node: Node) -> Iterator[OutlineEntry]:
    for part in parts_below(node, ("pair", "table", "table_array_element"), ("inline_table",)):
        if key := child(part, 0):
            yield OutlineEntry(part, key, part)


LANGUAGE = outlined("toml", _keys, "#", ".toml")
