from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import child
from caretd_parsers.grammar.trees import parts_of as parts_of
from caretd_parsers.model.facts import Kind as Kind
from caretd_parsers.syntax.outlines import OutlineEntry, outlined, parts_below

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_AROUND_PAIRS = ("document", "block_node", "flow_node", "block_mapping", "flow_mapping")


def _keys(node: Node) -> Iterator[OutlineEntry]:
    """What a list holds is data."""
    for pair in parts_below(node, ("block_mapping_pair", "flow_pair"), _AROUND_PAIRS):
        if key := child(pair, "key"):
            yield OutlineEntry(pair, key, child(pair, "value"))


LANGUAGE = outlined("yaml", _keys, "#", ".yaml", ".yml", ids=("dockercompose",))
