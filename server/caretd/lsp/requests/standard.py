"""LSP's own navigation requests, which `caretd lsp --navigation` advertises."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from caretd.features.navigation.references import entries_of
from caretd.lsp.cells import CellLines
from caretd.lsp.connection import Connection
from caretd.lsp.subjects import TargetParams, in_folders, lsp_kind, readable_document, symbol_on_wire
from caretd.lsp.wire import Json, Position, TextDocument, Uri, Wire, WireRange
from caretd.session.folder import Folder
from caretd_index.ide import Analysis, Certainty, Definition, Direction, LibraryName, Reached
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind

NAVIGATION = dict.fromkeys(
    (
        "definitionProvider", "referencesProvider", "implementationProvider", "documentSymbolProvider",
        "callHierarchyProvider", "typeHierarchyProvider", "renameProvider",
    ),
    True,
)  # fmt: skip

_ANY_DEPTH = 1000


class DocumentSymbolParams(Wire):
    """The parameters of `textDocument/documentSymbol`."""

    text_document: TextDocument
    cell: Uri | None = None  # the one that the client named


class PlaceParams(Wire):
    """LSP's `TextDocumentPositionParams`."""

    text_document: TextDocument
    position: Position


class ReferenceContext(Wire):
    """LSP's `ReferenceContext`."""

    include_declaration: bool = False


class UsesParams(PlaceParams):
    """The parameters of `textDocument/references`."""

    context: ReferenceContext | None = None


class HierarchyItem(Wire):
    """An item of a call or type hierarchy, as the client sends it back."""

    uri: Uri
    selection_range: WireRange
    kind: int
    cell: Uri | None = None


class ItemParams(Wire):
    """The parameters of a step in a call or type hierarchy."""

    item: HierarchyItem


async def definition(connection: Connection, params: PlaceParams) -> list[Json]:
    return [_location(symbol) for symbol in await _declarations(connection, params)]


async def references(connection: Connection, params: UsesParams) -> list[Json]:
    """LSP has no word for certainty, so the possible uses come after the exact ones."""
    ((folder, found),) = (await in_folders(connection, _target(params), Analysis.references))[0].items()
    uses = sorted((entry.use for entry in entries_of({"": found})), key=lambda use: use.certainty)
    targets = found.targets.found if params.context and params.context.include_declaration else []
    declarations = [symbol_on_wire(connection, folder, each) for each in targets if not isinstance(each, LibraryName)]
    return [*map(_location, declarations)] + [
        {
            "uri": connection.uri_of(folder, use.document.path),
            "range": connection.positions.name_on_wire(use.document, use.line, use.column, use.length),
        }
        for use in uses
    ]


async def implementation(connection: Connection, params: PlaceParams) -> list[Json]:
    folder, found = await _related(connection, _target(params), "subtypes", _ANY_DEPTH)
    return [_location(symbol_on_wire(connection, folder, reached.symbol)) for reached in found]


async def document_symbols(connection: Connection, params: DocumentSymbolParams) -> list[Json]:
    located = connection.locate(params.text_document.uri)
    if located is None or located.refusal():  # editors ask about every file that they show
        return []
    cell = connection.notebooks.cell_named(params.cell)
    document = await readable_document(located, await connection.overlay(located.folder))

    def trees(definitions: Iterable[Definition]) -> Iterator[Json]:
        for each in definitions:
            item = _item(symbol_on_wire(connection, located.folder, each), each.symbol.signature)
            del item["uri"]
            if cell is None or cell.holds(item):
                yield item | (cell.own_ranges(item) if cell else {}) | {"children": [*trees(each.children)]}
            else:  # its body may go on in the cell
                yield from trees(each.children)

    return [*trees(document.children())]


async def prepare_calls(connection: Connection, params: PlaceParams) -> list[Json] | None:
    return await _prepared(connection, params, CALLABLE_KINDS | TYPE_KINDS)


async def prepare_types(connection: Connection, params: PlaceParams) -> list[Json] | None:
    return await _prepared(connection, params, TYPE_KINDS)


async def incoming_calls(connection: Connection, params: ItemParams) -> list[Json]:
    """The calls' ranges are in the caller's document, so a notebook's top level is a caller for each of its cells."""
    folder, found = await _next_to(connection, params.item, "callers")
    calls = []
    for reached in found:
        caller = _reached_item(connection, folder, reached)
        by_cell: dict[CellLines | None, list[Json]] = {}
        for call in _call_ranges(connection, reached):
            cell = connection.notebooks.cell_holding({"uri": caller["uri"], "range": call})
            cell = cell if cell and cell.uri else None
            by_cell.setdefault(cell, []).append(cell.own_range(call) if cell else call)
        calls += [
            {"from": cell.place_of(caller) if cell else caller, "fromRanges": ranges}
            for cell, ranges in (by_cell or {None: []}).items()
        ]
    return calls


async def outgoing_calls(connection: Connection, params: ItemParams) -> list[Json]:
    cell = connection.notebooks.cell_named(params.item.cell)
    folder, found = await _next_to(connection, params.item, "callees")
    return [
        {
            "to": _reached_item(connection, folder, reached),
            "fromRanges": [cell.own_range(call) if cell else call for call in _call_ranges(connection, reached)],
        }
        for reached in found
    ]


async def supertypes(connection: Connection, params: ItemParams) -> list[Json]:
    folder, found = await _next_to(connection, params.item, "supertypes")
    return [_reached_item(connection, folder, reached) for reached in found]


async def subtypes(connection: Connection, params: ItemParams) -> list[Json]:
    folder, found = await _next_to(connection, params.item, "subtypes")
    return [_reached_item(connection, folder, reached) for reached in found]


async def _declarations(connection: Connection, params: PlaceParams) -> list[Json]:
    ((folder, declarations),) = (await in_folders(connection, _target(params), Analysis.declarations))[0].items()
    return [symbol_on_wire(connection, folder, each) for each in declarations.found]


async def _prepared(connection: Connection, params: PlaceParams, kinds: frozenset[Kind]) -> list[Json] | None:
    symbols = await _declarations(connection, params)
    return [_item(symbol, symbol["qualifiedName"]) for symbol in symbols if symbol["kind"] in kinds] or None


def _call_ranges(connection: Connection, reached: Reached) -> list[Json]:
    return [connection.positions.name_on_wire(*place) for place in reached.places]


async def _next_to(connection: Connection, item: HierarchyItem, direction: Direction) -> tuple[Folder, list[Reached]]:
    if item.kind == lsp_kind("file"):  # it stands for the code at a file's top level
        return connection.folder(), []
    target = TargetParams(text_document=TextDocument(item.uri), position=item.selection_range.start)
    return await _related(connection, target, direction, 1)


async def _related(
    connection: Connection, target: TargetParams, direction: Direction, depth: int
) -> tuple[Folder, list[Reached]]:
    find = partial(Analysis.hierarchy, direction=direction, depth=depth)
    ((folder, found),) = (await in_folders(connection, target, find))[0].items()
    return folder, sorted(found.reached, key=lambda reached: reached.certainty)


def _target(params: PlaceParams) -> TargetParams:
    return TargetParams(text_document=params.text_document, position=params.position)


def _location(symbol: Json) -> Json:
    return {"uri": symbol["uri"], "range": symbol["selectionRange"]}


def _item(symbol: Json, detail: str) -> Json:
    kept = {key: symbol[key] for key in ("name", "uri", "range", "selectionRange")}
    return kept | {"kind": lsp_kind(symbol["kind"]), "detail": detail}


def _reached_item(connection: Connection, folder: Folder, reached: Reached) -> Json:
    symbol = symbol_on_wire(connection, folder, reached.symbol)
    doubt = "" if reached.certainty is Certainty.EXACT else f" ({reached.certainty})"
    return _item(symbol, symbol["qualifiedName"] + doubt)


METHODS = {
    "textDocument/definition": definition,
    "textDocument/references": references,
    "textDocument/implementation": implementation,
    "textDocument/documentSymbol": document_symbols,
    "textDocument/prepareCallHierarchy": prepare_calls,
    "callHierarchy/incomingCalls": incoming_calls,
    "callHierarchy/outgoingCalls": outgoing_calls,
    "textDocument/prepareTypeHierarchy": prepare_types,
    "typeHierarchy/supertypes": supertypes,
    "typeHierarchy/subtypes": subtypes,
}
