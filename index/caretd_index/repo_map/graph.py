"""The links of all saved files, kept from one request to the next and worked out again where they are stale."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from caretd_index.indexing.file_cache import FileCache
from caretd_index.indexing.purposes import purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_index.repo_map.links import Links, links_of
from caretd_index.semantics.facade import Semantics
from caretd_index.workers.pacing import finish

_LINES_FOR_A_MEMO = 4000  # neighbours ask much the same, and a memo of the whole workspace would be large
_MAX_LINES_UNASKED = 3_000_000
_GRAPHS: WeakKeyDictionary[Tables, _Graph] = WeakKeyDictionary()


class FileLinks(NamedTuple):
    """What each file refers to, and whether all files were reached in time."""

    by_path: Mapping[str, Links]
    is_whole: bool


async def links_by_file(tables: Tables, patience: float | None = None) -> FileLinks:
    """Up to date, unless that takes more than `patience` seconds. Yields often, and keeps most of its progress."""
    graph = _GRAPHS.setdefault(tables, _Graph())
    with suppress(TimeoutError):
        async with asyncio.timeout(patience), graph.lock:
            await asyncio.sleep(0)
            while graph.generation != tables.generation:
                await finish(graph.refresh(Snapshot(tables)))
    return FileLinks(graph.links, graph.generation == tables.generation)


async def warm_up(tables: Tables) -> bool:
    """Spares the next request the work. False if that is too much to do before any request has wanted it."""
    if tables.line_count > _MAX_LINES_UNASKED and tables not in _GRAPHS:
        return False
    await links_by_file(tables)
    return True


class _Graph:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.links: dict[str, Links] = {}
        self.generation = -1
        self._cache = FileCache[Links]()

    def refresh(self, snapshot: Snapshot) -> Iterator[None]:
        reader, semantics, lines = (yield from self._cache.reader(snapshot)), Semantics(snapshot), 0
        documents = snapshot.saved.documents
        self.links = {path: links for path, links in self.links.items() if path in documents}
        for path in sorted(documents):
            if (document := documents[path]).language is None:
                continue
            if (links := reader.get(document)) is None:
                if (lines := lines + document.line_count) > _LINES_FOR_A_MEMO:
                    semantics, lines = Semantics(snapshot), document.line_count
                with semantics.tracking() as reads:
                    links = yield from links_of(semantics, document)
                reader.put(document, None, links, reads.dependencies())
                purpose_of(document)  # remembered, and wanted by every request
            self.links[path] = links
            yield None
        self.generation = snapshot.saved.number
