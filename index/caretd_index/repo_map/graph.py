"""The links of all saved files, kept from one request to the next and worked out again where they are stale."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from caretd_index.indexing.dependencies import Dependencies, changed_keys
from caretd_index.indexing.document import Document
from caretd_index.indexing.purposes import purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_index.repo_map.links import Links, links_of
from caretd_index.semantics.facade import Semantics
from caretd_index.workers.pacing import finish

# Neighbours ask much the same, so they share their answers, and go stale together.
_LINES_IN_A_BATCH = 4000
_MOST_LINES_UNASKED = 3_000_000
_GRAPHS: WeakKeyDictionary[Tables, _Graph] = WeakKeyDictionary()


class FileLinks(NamedTuple):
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


async def warm_up(tables: Tables, delay: float = 0) -> bool:
    """Spares the next request the work. False if that is too much to do before any request has wanted it."""
    await asyncio.sleep(delay)
    if tables.line_count > _MOST_LINES_UNASKED and tables not in _GRAPHS:
        return False
    await links_by_file(tables)
    return True


class _Batch(NamedTuple):
    documents: list[Document]
    dependencies: Dependencies


class _Graph:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.links: dict[str, Links] = {}
        self.generation = -1
        self._batches: list[_Batch] = []
        self._seen: Mapping[str, Document] = {}

    def refresh(self, snapshot: Snapshot) -> Iterator[None]:
        documents = snapshot.saved.documents
        changed, kept = changed_keys(self._seen, documents) if self._batches else set(), []
        for batch in self._batches:
            if all(map(snapshot.is_saved, batch.documents)) and batch.dependencies.hold(snapshot, changed):
                kept.append(batch)
            yield None
        self._batches, self._seen = kept, dict(documents)
        self.links = {document.path: self.links[document.path] for batch in kept for document in batch.documents}
        stale = [documents[path] for path in sorted(documents.keys() - self.links.keys()) if documents[path].language]
        for group in _groups_of(stale):
            semantics, found = Semantics(snapshot), {}
            for document in group:
                found[document.path] = yield from links_of(semantics, document)
                purpose_of(document)  # remembered, and wanted by every request
            self.links.update(found)
            self._batches.append(_Batch(group, semantics.dependencies.compacted()))
        self.generation = snapshot.saved.number


def _groups_of(documents: list[Document]) -> Iterator[list[Document]]:
    group, lines = [], 0
    for document in documents:
        group.append(document)
        lines += document.line_count
        if lines >= _LINES_IN_A_BATCH:
            yield group
            group, lines = [], 0
    if group:
        yield group
