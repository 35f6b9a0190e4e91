"""`map`: the signatures that the repository depends on most."""

from __future__ import annotations

from collections.abc import Sequence

from caretd.answers.candidate import Excerpt, sizes_of
from caretd_index.ide import Analysis, Central
from caretd_index.workers.pacing import step_aside
from caretd_parsers.model.facts import Kind

PATIENCE = 0.15  # seconds to wait for the reference graph while it is being built

_MAX_ENTRIES = 12
_BEST_CHANCE = 0.1
_MAX_SIGNATURE_LENGTH = 120  # in tokens
# The first line of one of these may say little, as `Mode = Literal[` does, so a short one is offered whole.
_VALUE_KINDS = frozenset({Kind.ALIAS, Kind.VARIABLE, Kind.CONSTANT})
_VALUE_WORTH = 0.3


async def offer_map(analysis: Analysis, focus: Sequence[str]) -> tuple[list[Excerpt], bool]:
    """The few that other files use most, and whether the graph was whole. A long tail would only be padding."""
    ranking = await analysis.central_definitions(focus, _MAX_ENTRIES, PATIENCE)
    return await excerpts_of([entry for entry in ranking.best if entry.users]), ranking.is_whole


async def excerpts_of(entries: Sequence[Central]) -> list[Excerpt]:
    excerpts: list[Excerpt] = []
    for entry in entries:
        await step_aside()
        excerpts += _excerpts(entry)
    return excerpts


def _excerpts(entry: Central) -> list[Excerpt]:
    definition, score, users = entry
    is_value = definition.symbol.kind in _VALUE_KINDS and not definition.children
    sizes = sizes_of(definition, doc_worth=0, body_worth=_VALUE_WORTH if is_value else 0)
    sizes = tuple(size for size in sizes if definition.document.tokens(*size.spans[-1]) <= _MAX_SIGNATURE_LENGTH)
    used = {0: "is declared here", 1: "is used by 1 other file"}.get(users, f"is used by {users} other files")
    reason = f"`{definition.symbol.qualified_name}` {used}"
    # Centrality falls off far more steeply than the chance of being needed does.
    return [Excerpt("map", reason, _BEST_CHANCE * score**0.5, definition.document, sizes)] if sizes else []
