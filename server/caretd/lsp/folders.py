"""One answer from all the folders of a connection."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from caretd.answers.counting import counter_for
from caretd.answers.result import Packed
from caretd.config.settings import Budget
from caretd.lsp.connection import Connection
from caretd.lsp.results import packed_on_wire
from caretd.lsp.wire import Json, Wire
from caretd.session.folder import Folder
from caretd.session.freshness import fresh_answer
from caretd.session.warnings import is_whole, mask_warnings
from caretd_index.ide import Analysis
from caretd_index.indexing.snapshot import Snapshot

Lookup = Callable[[Folder, int, Analysis], Awaitable[Packed]]

_JOINABLE = (None, "markdown", "located", "numbered", "xml", "comments")  # formats whose texts may follow one another


class LookupParams(Wire, kw_only=True):
    """The parameters that every lookup takes."""

    budget: Budget | None = None
    format: str | None = None


async def across_folders(connection: Connection, params: LookupParams, lookup: Lookup) -> Json:
    """Each folder that has something to show gets, in turn, an even share of the budget that is left."""
    config, folders = connection.folder().config, list(connection.folders)
    budget, count = config.budget if params.budget is None else params.budget, counter_for(None, config)[1]

    overlays, completeness = {folder: await connection.overlay(folder) for folder in folders}, []

    async def ask(folder: Folder, share: int) -> Packed:
        async def compute(snapshot: Snapshot) -> Packed:
            completeness.append(snapshot.complete and is_whole(folder))
            return await lookup(folder, share, Analysis(snapshot))

        return await fresh_answer(folder, overlays[folder], compute)

    alone = {folder: await ask(folder, budget) for folder in folders}
    showing = [folder for folder in folders if alone[folder].items or alone[folder].total] or folders[:1]
    showing = showing if params.format in _JOINABLE else showing[:1]
    answer: Json = {"text": "", "tokens": 0, "items": []}
    warnings = [warning for folder in folders for warning in connection.warnings(folder)]
    totals = [packed.total for packed in alone.values() if packed.total is not None]
    for at, folder in enumerate(showing):
        share = (budget - answer["tokens"]) // (len(showing) - at)
        packed = alone[folder] if alone[folder].tokens <= share else await ask(folder, share)
        text = answer["text"] + packed.text
        if (tokens := count(text)) <= budget:
            items = answer["items"] + packed_on_wire(connection, folder, packed)["items"]
            answer = {"text": text, "tokens": tokens, "items": items}
            warnings += mask_warnings(packed.text, packed.documents())
        warnings += packed.warnings
    return (
        answer
        | {"complete": all(completeness) and all(packed.is_whole for packed in alone.values()), "warnings": warnings}
        | ({"total": sum(totals)} if totals else {})
    )
