"""Searches a table of vectors that another process writes. Only worker processes import this."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from caretd_index.embeddings.content import Key
from caretd_index.embeddings.directions import cosines
from caretd_index.storage.database import open_to_read

TABLE = "vectors"
ROWS_IN_A_PARTITION = 2048
# Up to 65,000 vectors this is every partition. Past that, a search takes no longer as the table grows.
PROBES = 32

_INDEX_CACHE_BYTES = 128 << 20
_ATTEMPTS = 3


class VectorReader:
    """A read-only handle on a table of vectors."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lance: Any = None

    def cosines(self, query: bytes, most: int, keys: Sequence[Key]) -> dict[Key, float]:
        """Of the `most` nearest vectors and of those under `keys`. An index only chooses them: each cosine is exact."""
        for _ in range(_ATTEMPTS - 1):
            try:
                return self._cosines(query, most, keys)
            except Exception:  # the writer removes old versions at once, also in the middle of a read
                self._lance = None
        return self._cosines(query, most, keys)

    def _cosines(self, query: bytes, most: int, keys: Sequence[Key]) -> dict[Key, float]:
        if self._lance is None:
            self._lance = open_to_read(self._folder, TABLE, _INDEX_CACHE_BYTES)
            if self._lance is None:
                raise FileNotFoundError("the stored vectors are gone")
        self._lance.checkout_latest()
        found: dict[Key, float] = {}
        for rows in self._rows(query, most, keys):
            vectors = rows["vector"].combine_chunks().flatten().to_numpy().astype(np.int8).tobytes()
            found.update(zip(rows["key"].to_pylist(), cosines(query, vectors), strict=True))
        return found

    def _rows(self, query: bytes, most: int, keys: Sequence[Key]) -> Iterator[pa.Table]:
        if most:
            yield nearest(self._lance, query, most).to_arrow()
        if keys:
            wanted = self._lance.search().where(f"key IN ({', '.join(map(str, keys))})")
            yield wanted.select(["key", "vector"]).limit(None).to_arrow()


def nearest(lance: Any, query: bytes, most: int) -> Any:
    """A LanceDB query, not yet run."""
    search = lance.search(np.frombuffer(query, np.int8).astype(np.float32), vector_column_name="vector")
    return search.distance_type("cosine").nprobes(PROBES).select(["key", "vector", "_distance"]).limit(most)
