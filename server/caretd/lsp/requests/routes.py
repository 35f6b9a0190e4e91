"""`caretd/routes`."""

from __future__ import annotations

from caretd.config.settings import Budget
from caretd.features.navigation.routes import RouteListing
from caretd.lsp.connection import Connection
from caretd.lsp.subjects import Limit, by_prefix, file_on_wire, frame_for, symbol_on_wire
from caretd.lsp.wire import Json, Natural, SymbolName, Wire
from caretd.session.folder import Folder
from caretd.session.freshness import fresh_answer
from caretd_index.ide import Analysis, Routes, ServedRoute
from caretd_index.indexing.snapshot import Snapshot

_DEFAULT_LIMIT = 100


class RouteParams(Wire):
    """The parameters of `caretd/routes`."""

    query: SymbolName | None = None
    limit: Limit | None = None
    offset: Natural | None = None
    budget: Budget | None = None


async def routes(connection: Connection, params: RouteParams) -> Json:
    completeness = []

    async def compute(snapshot: Snapshot) -> Routes:
        completeness.append(snapshot.complete)
        return await Analysis(snapshot).routes(params.query or "")

    folders = [connection.folder(), *list(connection.folders)[1:]]
    found = {folder: await fresh_answer(folder, await connection.overlay(folder), compute) for folder in folders}
    documents = [document for each in found.values() for document in each.documents()]
    frame, listing = (
        frame_for(connection, folders, params.budget, all(completeness), documents),
        RouteListing(by_prefix(connection, found)),
    )
    page = listing.page(params.offset or 0, params.limit or _DEFAULT_LIMIT, frame.budget, frame.count, frame.preface)
    by_its_prefix = {connection.prefix_of(folder): folder for folder in folders}
    return frame._replace(complete=frame.complete and not listing.unfollowed).around(page.text, page.tokens) | {
        "total": page.total,
        "routes": [_on_wire(connection, by_its_prefix[prefix], each) for prefix, each in page.entries],
        "unfollowed": [{"path": prefix + spot.path, "line": spot.line} for prefix, spot in listing.unfollowed],
    }


def _on_wire(connection: Connection, folder: Folder, served: ServedRoute) -> Json:
    route, document, handler = served
    _, line, column, text = route.spot
    return (
        {"method": route.method, "pattern": route.pattern}
        | ({"name": route.names[0]} if route.names else {})
        | ({"handler": symbol_on_wire(connection, folder, handler)} if handler else {})
        | file_on_wire(connection, folder, document)
        | {"range": connection.positions.name_on_wire(document, line, column, len(text))}
    )


METHODS = {"caretd/routes": routes}
