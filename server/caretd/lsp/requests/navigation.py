"""`caretd/references`, `caretd/hierarchy`, `caretd/outline` and `caretd/read`."""

from __future__ import annotations

from functools import partial

from caretd.config.settings import Budget
from caretd.features.navigation.hierarchy import HierarchyListing, find_hierarchy
from caretd.features.navigation.outline import outline_page, symbols_of
from caretd.features.navigation.reading import find_readable, reading_of
from caretd.features.navigation.references import Entry, ReferenceListing, find_references
from caretd.lsp.connection import Connection
from caretd.lsp.results import item_on_wire
from caretd.lsp.subjects import (
    Depth,
    Limit,
    TargetParams,
    file_on_wire,
    frame_for,
    in_folders,
    locate_readable,
    readable_document,
    symbol_on_wire,
)
from caretd.lsp.wire import Json, Natural, TextDocument, Wire
from caretd.session.folder import Folder
from caretd_index.references.walks import Direction
from caretd_index.workers.pacing import step_aside

_DEFAULT_LIMIT = 100


class ReferenceParams(TargetParams):
    limit: Limit | None = None
    offset: Natural | None = None


class HierarchyParams(ReferenceParams, kw_only=True):
    direction: Direction
    depth: Depth | None = None


class ReadParams(TargetParams):
    from_line: Natural | None = None


class OutlineParams(Wire):
    text_document: TextDocument
    offset: Natural | None = None
    budget: Budget | None = None


async def references(connection: Connection, params: ReferenceParams) -> Json:
    found, frame = await in_folders(connection, params, find_references)
    folders = {each.semantics: folder for folder, each in found.items()}
    listing = ReferenceListing(list(found.values()))
    await step_aside()
    page = listing.page(params.offset or 0, params.limit or _DEFAULT_LIMIT, frame.budget, frame.count, frame.preface)
    uses = []
    for entry in page.entries:
        uses.append(_use_on_wire(connection, folders[entry.semantics], entry))
        await step_aside()
    targets = [symbol_on_wire(connection, folder, target) for folder, each in found.items() for target in each.targets]
    return frame.around(page.text, page.tokens) | {
        "targets": targets,
        "total": page.total,
        "references": uses,
        "remarks": listing.remarks,
    }


async def hierarchy(connection: Connection, params: HierarchyParams) -> Json:
    find = partial(find_hierarchy, direction=params.direction, depth=params.depth or 1)
    found, frame = await in_folders(connection, params, find)
    folders = {each.semantics: folder for folder, each in found.items()}
    listing = HierarchyListing(list(found.values()), params.direction)
    page = listing.page(params.offset or 0, params.limit or _DEFAULT_LIMIT, frame.budget, frame.count, frame.preface)
    symbols = [
        symbol_on_wire(connection, folders[semantics], reached.symbol)
        | {"depth": reached.depth, "certainty": str(reached.certainty)}
        for semantics, reached in page.entries
    ]
    targets = [symbol_on_wire(connection, folder, target) for folder, each in found.items() for target in each.targets]
    return frame.around(page.text, page.tokens) | {
        "targets": targets,
        "total": page.total,
        "symbols": symbols,
        "remarks": listing.remarks,
    }


async def outline(connection: Connection, params: OutlineParams) -> Json:
    located = await locate_readable(connection, params.text_document.uri)
    folder = located.folder
    folder.reload_config()
    document = await readable_document(located, await connection.overlay(folder))
    frame = frame_for(connection, [folder], params.budget, is_complete=True, documents=[document])
    page = outline_page(
        document.path_under(connection.prefix_of(folder)), document, params.offset or 0, frame.budget, frame.count
    )
    symbols = [symbol_on_wire(connection, folder, definition) for definition in symbols_of(document)]
    return frame.around(page.text, page.tokens) | {"total": len(symbols), "symbols": symbols}


async def read(connection: Connection, params: ReadParams) -> Json:
    found, frame = await in_folders(connection, params, find_readable)
    folders = {document: folder for folder, each in found.items() for document in each.documents()}
    reading = reading_of(list(found.values()), params.from_line, frame.budget, frame.count)
    items = [
        item_on_wire(connection, folders[item.document], item)
        | file_on_wire(connection, folders[item.document], item.document)
        for item in reading.items
        if item.document
    ]
    more = {} if reading.next_line is None else {"nextLine": reading.next_line}
    return frame.around(reading.text, reading.tokens) | {"items": items} | more


def _use_on_wire(connection: Connection, folder: Folder, entry: Entry) -> Json:
    use = entry.use
    return (
        file_on_wire(connection, folder, use.document)
        | {
            "range": connection.positions.name_on_wire(use.document, use.line, use.column, use.length),
            "certainty": str(use.certainty),
            "role": use.role.name.lower(),
            "target": entry.targets[0],
        }
        | ({"container": container.symbol.qualified_name} if (container := use.container) else {})
        | ({"why": str(use.gap)} if use.gap else {})
    )


METHODS = {
    "caretd/references": references,
    "caretd/hierarchy": hierarchy,
    "caretd/outline": outline,
    "caretd/read": read,
}
