"""Condenses a request's query where it is a log, before anything searches, quotes or stores it."""

from __future__ import annotations

from typing import Any

from msgspec import structs

from caretd_index.search.logs import condensing
from caretd_index.workers.pacing import with_pauses

MAX_CONDENSED_LENGTH = 12_000
MAX_PROSE_LENGTH = 100_000  # a longer query is condensed whatever it holds

_METHODS = ("caretd/search", "caretd/context")
_NOTE = "the query was condensed from {:,} to {:,} characters: its opening, its failures and frames, and its end"


async def with_condensed_query(method: str, params: Any) -> tuple[Any, list[str]]:
    """The params to answer, and a warning if their query is not the one that was sent."""
    query = params.query or "" if method in _METHODS else ""
    if len(query) <= MAX_CONDENSED_LENGTH:
        return params, []
    condensed, is_log = await with_pauses(condensing(query, MAX_CONDENSED_LENGTH))
    if not is_log and len(query) <= MAX_PROSE_LENGTH:
        return params, []
    return structs.replace(params, query=condensed), [_NOTE.format(len(query), len(condensed))]
