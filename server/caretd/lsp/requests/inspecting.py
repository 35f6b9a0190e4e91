"""Private: the lists that only the inspector asks for."""

from __future__ import annotations

import asyncio
from typing import Annotated

from msgspec import Meta

from caretd.lsp.connection import Connection
from caretd.lsp.wire import Json, Natural, NoParams, Wire
from caretd.reasons import in_words
from caretd.session.whereabouts import whereabouts

_MAX_PLACES = 20


class SkippedParams(Wire):
    """A filter and a page of the list of skipped and doubtful files."""

    holding: str = ""  # in its path or its reason
    offset: Natural = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class PlacesParams(Wire):
    """A name, a path or a `path:line`, and the mode of the answer that lacks it."""

    sought: Annotated[str, Meta(min_length=1, max_length=1000)]
    mode: str = ""


def skipped(connection: Connection, params: SkippedParams) -> Json:
    sought = params.holding.casefold()
    found = [
        {"path": connection.prefix_of(folder) + path or ".", "state": state, "reason": in_words(reason)}
        for folder in connection.folders
        for state, reasons in (("doubtful", folder.workspace.doubtful), ("skipped", folder.workspace.skipped))
        for path, reason in sorted(reasons.items())
        if sought in f"{path}\n{state}\n{in_words(reason)}".casefold()
    ]
    return {"skipped": found[params.offset : params.offset + params.limit], "total": len(found)}


async def sessions(connection: Connection, params: NoParams) -> Json:
    return {"sessions": await asyncio.to_thread(connection.folder().sessions.ids)}


async def places(connection: Connection, params: PlacesParams) -> Json:
    """Where the sought thing is, whether those files are read, and which sources the mode asks."""
    folder = connection.folder()
    snapshot = (await connection.overlay(folder)).over(folder)
    found, nearest = await whereabouts(folder, snapshot, params.sought.strip())
    doubts, mode = folder.workspace.doubtful, folder.config.modes.get(params.mode)
    listed = [
        {
            "path": each.path,
            "name": each.name,
            "lines": each.lines,
            "around": each.around,
            "unread": each.unread and in_words(each.unread),
            "doubt": in_words(doubts[each.path]) if each.path in doubts else None,
        }
        for each in found[:_MAX_PLACES]
    ]
    return {"places": listed, "total": len(found), "nearest": nearest, "sources": list(mode.sources) if mode else []}


METHODS = {"caretd/_skipped": skipped, "caretd/_sessions": sessions, "caretd/_places": places}
