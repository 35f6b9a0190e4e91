"""`caretd/references`, `caretd/hierarchy`, `caretd/outline` and `caretd/read`."""

from __future__ import annotations

from functools import partial

from caretd.config.settings import Budget
from caretd.features.navigation.hierarchy import HierarchyListing
from caretd.features.navigation.outline import outline_page, symbols_of
from caretd.features.navigation.reading import reading_of
from caretd.features.navigation.references import ReferenceListing, UseEntry
from caretd.features.wording import GAPS
from caretd.lsp.connection import Connection
from caretd.lsp.results import item_on_wire
from caretd.lsp.subjects import (
    Depth,
    Limit,
    TargetParams,
    by_prefix,
    file_on_wire,
    frame_for,
    in_folders,
    locate_readable,
    mention_on_wire,
    readable_document,
    symbol_on_wire,
)
from caretd.lsp.wire import Json, Natural, TextDocument, Wire
from caretd.reasons import in_words
from caretd.session.folder import Folder
from caretd_index.ide import Analysis, Direction, Namesake
from caretd_index.workers.pacing import finish, step_aside

_DEFAULT_LIMIT = 100


class PageParams(TargetParams):
    """A target, and the page of its list."""

    limit: Limit | None = None
    offset: Natural | None = None


class ReferenceParams(PageParams):
    """The parameters of `caretd/references`."""

    namesakes: bool | None = None


class HierarchyParams(PageParams, kw_only=True):
    """The parameters of `caretd/hierarchy`."""

    direction: Direction
    depth: Depth | None = None


class ReadParams(TargetParams):
    """The parameters of `caretd/read`."""

    from_line: Natural | None = None


class OutlineParams(Wire):
    """The parameters of `caretd/outline`."""

    text_document: TextDocument
    offset: Natural | None = None
    budget: Budget | None = None


async def references(connection: Connection, params: ReferenceParams) -> Json:
    found, frame = await in_folders(connection, params, Analysis.references)
    folders = {connection.prefix_of(folder): folder for folder in found}
    listing, offset, limit = (
        ReferenceListing(by_prefix(connection, found)),
        params.offset or 0,
        params.limit or _DEFAULT_LIMIT,
    )
    await step_aside()
    page = listing.whole_page(offset, limit, frame.budget, frame.count, frame.preface, bool(params.namesakes))
    mentions = sorted(((f, m) for f, each in found.items() for m in each.mentions.found), key=lambda e: e[1].relevance)
    namesakes = [(folder, namesake) for folder, each in found.items() for namesake in each.mentions.namesakes]
    unsearched = [
        {"path": connection.prefix_of(folder) + (path or "."), "reason": in_words(reason)}
        for folder, each in found.items()
        for path, reason in sorted(each.mentions.unsearched.items())
    ]
    is_cut_short = any(each.mentions.is_cut_short for each in found.values())
    answer = frame._replace(complete=frame.complete and not is_cut_short).around(page.text, page.tokens) | {
        "targets": [
            symbol_on_wire(connection, f, target) for f, each in found.items() for target in each.targets.found
        ],
        "total": page.total,
        "references": await finish(_use_on_wire(connection, folders[entry.prefix], entry) for entry in page.entries),
        "remarks": listing.remarks,
        "mentions": await finish(mention_on_wire(connection, *each) for each in mentions[offset : offset + limit]),
        "mentionTotal": len(mentions),
        "namesakeTotal": len(namesakes),
        "unsearched": unsearched[offset : offset + limit],
    }
    if params.namesakes:
        answer["namesakes"] = await finish(
            _namesake_on_wire(connection, *e) for e in namesakes[offset : offset + limit]
        )
    return answer


async def hierarchy(connection: Connection, params: HierarchyParams) -> Json:
    find = partial(Analysis.hierarchy, direction=params.direction, depth=params.depth or 1)
    found, frame = await in_folders(connection, params, find)
    folders = {connection.prefix_of(folder): folder for folder in found}
    listing = HierarchyListing(by_prefix(connection, found), params.direction)
    page = listing.page(params.offset or 0, params.limit or _DEFAULT_LIMIT, frame.budget, frame.count, frame.preface)
    symbols = [
        symbol_on_wire(connection, folders[prefix], reached.symbol)
        | {"depth": reached.depth, "certainty": str(reached.certainty)}
        for prefix, reached in page.entries
    ]
    targets = [
        symbol_on_wire(connection, folder, target) for folder, each in found.items() for target in each.targets.found
    ]
    return frame.around(page.text, page.tokens) | {
        "targets": targets,
        "total": page.total,
        "symbols": symbols,
        "remarks": listing.remarks,
    }


async def outline(connection: Connection, params: OutlineParams) -> Json:
    located = await locate_readable(connection, params.text_document.uri)
    folder = located.folder
    document = await readable_document(located, await connection.overlay(folder))
    frame = frame_for(connection, [folder], params.budget, is_complete=True, documents=[document])
    page = outline_page(
        document.path_under(connection.prefix_of(folder)), document, params.offset or 0, frame.budget, frame.count
    )
    symbols = [symbol_on_wire(connection, folder, definition) for definition in symbols_of(document)]
    return frame.around(page.text, page.tokens) | {"total": len(symbols), "symbols": symbols}


async def read(connection: Connection, params: ReadParams) -> Json:
    found, frame = await in_folders(connection, params, Analysis.readable)
    folders = {document: folder for folder, each in found.items() for document in each.documents()}
    reading = reading_of(by_prefix(connection, found), params.from_line, frame.budget, frame.count)
    items = [
        item_on_wire(connection, folders[item.document], item)
        | file_on_wire(connection, folders[item.document], item.document)
        for item in reading.items
        if item.document
    ]
    more = {} if reading.next_line is None else {"nextLine": reading.next_line}
    return frame.around(reading.text, reading.tokens) | {"items": items} | more


def _use_on_wire(connection: Connection, folder: Folder, entry: UseEntry) -> Json:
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
        | ({"why": GAPS[use.gap]} if use.gap else {})
    )


def _namesake_on_wire(connection: Connection, folder: Folder, namesake: Namesake) -> Json:
    return file_on_wire(connection, folder, namesake.document) | {"range": connection.positions.name_on_wire(*namesake)}


METHODS = {
    "caretd/references": references,
    "caretd/hierarchy": hierarchy,
    "caretd/outline": outline,
    "caretd/read": read,
}
