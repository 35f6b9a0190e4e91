"""How near passages are to one query. A passage gets a cosine only through the hash of the content that it has."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from heapq import nlargest

from caretd_index.embeddings.chunks import Chunks
from caretd_index.embeddings.content import Key, key_of, keys_of
from caretd_index.embeddings.vectors import Vectors
from caretd_index.indexing.passage import Passage, best_first
from caretd_index.indexing.snapshot import Snapshot

# Below this cosine, being the nearest is no reason to be found.
_UNRELATED = 0.2
# More are fetched than wanted, since the index's order is rough and some are of content that no file has now.
FETCHED_FOR_EACH = 2
_WIDENING = 4


class Nearness:
    """The cosines between one query and the passages near it."""

    def __init__(self, chunks: Chunks, vectors: Vectors, query: bytes) -> None:
        self.is_static = vectors.is_static
        self.coverage = chunks.coverage
        self.nearest: list[Passage] = []
        self._chunks, self._vectors, self._query = chunks, vectors, query
        self._cosines: dict[Key, float] = {}

    @staticmethod
    async def find(snapshot: Snapshot, chunks: Chunks, vectors: Vectors, query: bytes, most: int) -> Nearness | None:
        nearness, fetched = Nearness(chunks, vectors, query), FETCHED_FOR_EACH * most
        while (cosines := await vectors.cosines(query, fetched)) is not None:
            nearness._cosines = cosines
            related = [key for key in nlargest(fetched, cosines, cosines.__getitem__) if cosines[key] >= _UNRELATED]
            nearness.nearest = nearness._best_passages(snapshot, related, most)
            if len(nearness.nearest) == most or len(related) < fetched:
                return nearness
            fetched *= _WIDENING
        return None

    async def of(self, passages: Iterable[Passage]) -> dict[Passage, float]:
        """The cosines of those that have a vector."""
        keys = {passage: self._key_of(passage) for passage in passages}
        if unknown := list(set(keys.values()) - self._cosines.keys()):
            self._cosines |= await self._vectors.cosines(self._query, keys=unknown) or {}
        return {passage: self._cosines[key] for passage, key in keys.items() if key in self._cosines}

    def _key_of(self, passage: Passage) -> Key:
        file = self._chunks.files.get(passage.document.path)
        return file.keys[passage.number] if file and file.document is passage.document else key_of(passage)

    def _best_passages(self, snapshot: Snapshot, keys: list[Key], most: int) -> list[Passage]:
        found: dict[Passage, float] = {}
        keys_now = cache(keys_of)
        for file, number in self._chunks.holders(keys):
            key, document = file.keys[number], snapshot.document(file.document.path)
            if document is file.document:
                found[Passage(document, number)] = self._cosines[key]
            elif document:  # a buffer or a later save, in which the chunk may have moved or gone
                numbers = (at for at, other in enumerate(keys_now(document)) if other == key)
                found.update((Passage(document, at), self._cosines[key]) for at in numbers)
        return best_first(found)[:most]
