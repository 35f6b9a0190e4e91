"""Private: the lists that only the inspector asks for."""

from __future__ import annotations

import asyncio
from typing import Annotated

from msgspec import Meta

from caretd.lsp.connection import Connection
from caretd.lsp.wire import Json, Natural, NoParams, Wire
from caretd.reasons import in_words


class SkippedParams(Wire):
    """A filter and a page of the list of skipped files."""

    holding: str = ""  # in its path or its reason
    offset: Natural = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


def skipped(connection: Connection, params: SkippedParams) -> Json:
    sought = params.holding.casefold()
    found = [
        (connection.prefix_of(folder) + path or ".", in_words(reason))
        for folder in connection.folders
        for path, reason in sorted(folder.workspace.skipped.items())
        if sought in f"{path}\n{in_words(reason)}".casefold()
    ]
    page = found[params.offset : params.offset + params.limit]
    return {"skipped": [{"path": path, "reason": reason} for path, reason in page], "total": len(found)}


async def sessions(connection: Connection, params: NoParams) -> Json:
    return {"sessions": await asyncio.to_thread(connection.folder().sessions.ids)}


METHODS = {"caretd/_skipped": skipped, "caretd/_sessions": sessions}
