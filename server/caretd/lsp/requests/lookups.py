"""`caretd/symbol`, `caretd/repoMap` and `workspace/symbol`."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from caretd.answers.result import Packed
from caretd.features.navigation.lookup import symbol_context
from caretd.features.repo_map.signatures import map_context
from caretd.lsp.connection import Connection
from caretd.lsp.folders import LookupParams, across_folders
from caretd.lsp.subjects import lsp_kind
from caretd.lsp.wire import Json, SymbolName, Uri, Wire
from caretd.session.folder import Folder
from caretd_index.ide import Analysis

_MAX_SYMBOLS = 200


class SymbolParams(LookupParams):
    """The parameters of `caretd/symbol`."""

    name: SymbolName


class MapParams(LookupParams):
    """The parameters of `caretd/repoMap`."""

    focus: Annotated[list[Uri], Meta(max_length=1000)] | None = None


class WorkspaceSymbolParams(Wire):
    """The parameters of `workspace/symbol`."""

    query: SymbolName


async def symbol(connection: Connection, params: SymbolParams) -> Json:
    async def lookup(folder: Folder, budget: int, analysis: Analysis) -> Packed:
        return await symbol_context(analysis, params.name, budget, folder.config, params.format or "markdown")

    return await across_folders(connection, params, lookup)


async def repo_map(connection: Connection, params: MapParams) -> Json:
    focus = [connection.locate_inside(uri, "focus") for uri in params.focus or ()]

    async def lookup(folder: Folder, budget: int, analysis: Analysis) -> Packed:
        paths = [located.path for located in focus if located.folder is folder]
        return await map_context(analysis, paths, budget, folder.config, params.format or "markdown")

    return await across_folders(connection, params, lookup)


async def workspace_symbol(connection: Connection, params: WorkspaceSymbolParams) -> list[Json]:
    found = []
    for folder in list(connection.folders):
        for definition in Analysis(await connection.snapshot(folder)).matching_symbols(params.query, _MAX_SYMBOLS):
            document, symbol = definition.document, definition.symbol
            start, end = (
                connection.positions.on_wire(document, symbol.line, symbol.column + length)
                for length in (0, len(symbol.name))
            )
            location = {"uri": connection.uri_of(folder, document.path), "range": {"start": start, "end": end}}
            container = symbol.qualified_name.removesuffix(symbol.name).rstrip(".")
            found.append(
                {"name": symbol.name, "kind": lsp_kind(symbol.kind), "location": location, "containerName": container}
            )
    return found


METHODS = {
    "caretd/symbol": symbol,
    "caretd/repoMap": repo_map,
    "workspace/symbol": workspace_symbol,
}
