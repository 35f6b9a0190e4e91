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
    """What a list holds is data."""
    for pair in parts_below(node, ("pair",), ("object",)):
        if key := child(pair, "key"):
            value = child(pair, "value")
            yield OutlineEntry(pair, key, value if value and value.type == "object" else None)


LANGUAGE = outlined("json", _keys, "//", ".json", ".jsonc", ids=("jsonc",))
