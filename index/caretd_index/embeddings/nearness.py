"""How near passages are to one query. A passage gets a cosine only through the hash of the content that it has."""

from __future__ import annotations

import asyncio
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from heapq import nlargest
from typing import Protocol

from caretd_index.embeddings.chunks import joined_keys
from caretd_index.embeddings.content import Key, key_of, keys_of
from caretd_index.embeddings.directions import cosines
from caretd_index.embeddings.embedder import Embedder
from caretd_index.indexing.document import Document
from caretd_index.indexing.passage import Passage, best_first
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.storage.catalogue_jobs import RowFilter

# Below this cosine, being the nearest is no reason to be found.
_UNRELATED = 0.2
# More are fetched than wanted, since the index's order is rough and a buffer may have changed some.
FETCHED_FOR_EACH = 2


class FileScope(Protocol):
    """The files that a search may answer from."""

    def __contains__(self, document: Document) -> bool: ...

    def row_filter(self, documents: Collection[Document]) -> RowFilter:
        """The same choice among these documents, for LanceDB."""


class Nearness:
    """The cosines between one query and the passages near it."""

    def __init__(self, embedder: Embedder, query: bytes) -> None:
        self.is_static, self.coverage = embedder.is_static, embedder.chunks.coverage
        self.nearest: list[Passage] = []
        self._embedder, self._chunks, self._query = embedder, embedder.chunks, query
        self._cosines: dict[Key, float] = {}

    async def find(self, snapshot: Snapshot, most: int, scope: FileScope) -> None:
        """LanceDB filters and searches `chunks`. Where it cannot, every cached vector in the scope is compared."""
        fetched, catalogue = FETCHED_FOR_EACH * most, self._embedder.catalogue
        wanted = scope.row_filter(snapshot.saved.documents.values())
        vectors = await catalogue.nearest(self._query, fetched, wanted) if catalogue else None
        if vectors is None:
            keys = joined_keys(file for file in self._chunks.files.values() if file.document in scope)
            vectors = await self._embedder.vectors.read(keys)
        await self._compare(vectors)
        best = nlargest(fetched, self._cosines, self._cosines.__getitem__)
        found = self._passages(snapshot, [key for key in best if self._cosines[key] >= _UNRELATED])
        self.nearest = [passage for passage in best_first(found) if passage.document in scope][:most]

    async def of(self, passages: Iterable[Passage]) -> dict[Passage, float]:
        """The cosines of those that have a vector."""
        keys = {passage: self._key_of(passage) for passage in passages}
        if unknown := set(keys.values()) - self._cosines.keys():
            await self._compare(await self._embedder.vectors.read(unknown))
        return {passage: self._cosines[key] for passage, key in keys.items() if key in self._cosines}

    async def _compare(self, vectors: Mapping[Key, bytes]) -> None:
        found = await asyncio.to_thread(cosines, self._query, b"".join(vectors.values()))
        self._cosines.update(zip(vectors, found, strict=True))

    def _key_of(self, passage: Passage) -> Key:
        file = self._chunks.files.get(passage.document.path)
        return file.keys[passage.number] if file and file.document is passage.document else key_of(passage)

    def _passages(self, snapshot: Snapshot, keys: list[Key]) -> dict[Passage, float]:
        found: dict[Passage, float] = {}
        keys_now = cache(keys_of)
        for file, number in self._chunks.holders(keys):
            key, document = file.keys[number], snapshot.document(file.document.path)
            if document is file.document:
                found[Passage(document, number)] = self._cosines[key]
            elif document:  # a buffer or a later save, in which the chunk may have moved or gone
                numbers = (at for at, other in enumerate(keys_now(document)) if other == key)
                found.update((Passage(document, at), self._cosines[key]) for at in numbers)
        return found
