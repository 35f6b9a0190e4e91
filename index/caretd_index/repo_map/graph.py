"""The links of all saved files, kept from one request to the next and worked out again where they are stale."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

from caretd_index.indexing.document import Document
from caretd_index.indexing.file_cache import FileCache
from caretd_index.indexing.purposes import purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_index.repo_map.links import Links, links_of
from caretd_index.semantics.facade import Semantics
from caretd_index.workers.pacing import finish, with_pauses

_LINES_FOR_A_MEMO = 4000  # neighbours ask much the same, and a memo of the whole workspace would be large
_MAX_LINES_UNASKED = 3_000_000
_MAX_EDITED = 20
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


async def links_of_present_texts(tables: Tables, patience: float) -> FileLinks:
    """Each file's links are from its present text, but may be older than a change to what they lead to.

    That is enough to tell which files depend on which. A new parameter of a constructor makes most links stale, and
    working them all out again takes seconds.
    """
    graph, snapshot = _GRAPHS.get(tables), Snapshot(tables)
    documents = {path: each for path, each in snapshot.saved.documents.items() if each.language}
    if graph is None or graph.links.keys() != documents.keys():  # a new file may take over an import
        return await links_by_file(tables, patience)
    edited = [each for path, each in documents.items() if graph.sources[path]() is not each]
    if len(edited) > _MAX_EDITED:
        return await links_by_file(tables, patience)
    links, semantics = dict(graph.links), Semantics(snapshot)
    for document in edited:
        links[document.path] = await with_pauses(links_of(semantics, document))
    return FileLinks(links, True)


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
        self.sources: dict[str, ref[Document]] = {}  # from which those were made
        self.generation = -1
        self._cache = FileCache[Links]()

    def refresh(self, snapshot: Snapshot) -> Iterator[None]:
        reader, semantics, lines = (yield from self._cache.reader(snapshot)), Semantics(snapshot), 0
        documents = snapshot.saved.documents
        self.links = {path: links for path, links in self.links.items() if path in documents}
        self.sources = {path: self.sources[path] for path in self.links}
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
            self.links[path], self.sources[path] = links, ref(document)
            yield None
        self.generation = snapshot.saved.number
