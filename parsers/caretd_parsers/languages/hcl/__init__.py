from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import child as child
from caretd_parsers.grammar.trees import parts_of
from caretd_parsers.model.facts import Kind as Kind
from caretd_parsers.syntax.outlines import OutlineEntry, outlined, parts_below

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


def _blocks(node: Node) -> Iterator[OutlineEntry]:
    """A block goes by its last label, as `receipts` in `resource "bucket" "receipts"`."""
    for part in parts_below(node, ("block", "attribute"), ("body",)):
        if names := [each for each in parts_of(part) if each.type in ("identifier", "string_lit")]:
            yield OutlineEntry(part, names[-1], part if part.type == "block" else None)


LANGUAGE = outlined("hcl", _blocks, "#", ".tf", ".tfvars", ".hcl", ids=("terraform",))
