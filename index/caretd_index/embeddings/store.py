"""One model's vectors in LanceDB, by content, with their index. Only the embedding worker imports this."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from caretd_index.embeddings.content import Key
from caretd_index.embeddings.reader import ROWS_IN_A_PARTITION, TABLE, nearest
from caretd_index.storage.database import Table, ivf_sq, open_to_read

# Vectors of content that no file has now are kept for other branches: as many as are in use, or this many.
FEWEST_SPARE_ROWS = 5000
# LanceDB compares a query with each row that no index covers, at some milliseconds for a thousand.
FEWEST_INDEXED_ROWS = 4000

_MAX_NEW_ROWS = 1000
_NEW_SHARE_WHILE_FILLING = 0.1  # so that the work of compacting stays in proportion to the table
_MAX_VERSIONS = 20
_ROWS_AT_ONCE = 8192


class VectorStore(Table):
    """The writable table of one model's vectors."""

    def __init__(self, folder: Path, dimensions: int) -> None:
        """The folders beside `folder` are other models'."""
        # LanceDB searches no vectors of signed bytes, and 16-bit floats hold each of their values exactly.
        columns = {"key": pa.int64(), "written": pa.float64(), "vector": pa.list_(pa.float16(), dimensions)}
        super().__init__(folder, TABLE, pa.schema(columns))
        self._dimensions = dimensions
        os.utime(folder)
        self._remove_other_models(keep=1)

    def absent(self, keys: Sequence[Key]) -> set[Key]:
        return set(self._absent(keys).tolist())

    def add(self, vectors: dict[Key, bytes]) -> None:
        if keys := self._absent(list(vectors)).tolist():
            values = np.frombuffer(b"".join(vectors[key] for key in keys), np.int8).astype(np.float16)
            column = pa.FixedSizeListArray.from_arrays(values, self._dimensions)
            self._append(pa.table([keys, [time.time()] * len(keys), column], schema=self.schema))
            self._mending(lambda: self._tidy(_NEW_SHARE_WHILE_FILLING))

    def copy(self, keys: Sequence[Key], folder: Path) -> bool:
        """Takes those that it lacks from another store. Returns whether it still lacks any."""
        if not len(wanted := self._absent(keys)):
            return False
        copied = 0
        for rows in _offered(folder, wanted, self.schema):
            self._append(rows)
            copied += len(rows)
        if copied:
            self._mending(lambda: self._tidy(_NEW_SHARE_WHILE_FILLING))
        return copied < len(wanted)

    def settle(self, in_use: Sequence[Key], must_purge: bool = False) -> None:
        """Once there are too many spare vectors, the oldest go until half of the allowance is free."""
        stored = self.read(columns=["key", "written"]).sort_by("written")["key"].to_numpy()
        spare = stored[~np.isin(stored, np.asarray(in_use, np.int64))]
        allowed = 0 if must_purge else max(FEWEST_SPARE_ROWS, len(in_use))
        if len(spare) > allowed:
            self._mending(lambda: self._keep_only(np.setdiff1d(stored, spare[: len(spare) - allowed // 2])))
        if must_purge:
            self.compact()  # also where a kill came between an earlier erasure and the removal of its old version
            self._remove_other_models(keep=0)
        self._mending(lambda: self._tidy(0))

    def mend(self) -> None:
        """Reads all that a search may read, so that a damaged table is replaced."""

        def read_all() -> None:
            for _ in self.lance.search().limit(None).to_batches(_ROWS_AT_ONCE):
                pass
            partitions = self.lance.count_rows() // ROWS_IN_A_PARTITION + 1
            nearest(self.lance, b"\1" * self._dimensions, 1).nprobes(partitions).to_arrow()

        self._mending(read_all)

    def _absent(self, keys: Sequence[Key]) -> NDArray[np.int64]:
        wanted = np.asarray(keys, np.int64)
        return np.unique(wanted[~np.isin(wanted, self.read(columns=["key"])["key"].to_numpy())])

    def _append(self, rows: pa.Table) -> None:
        self._mending(lambda: self.lance.add(rows))

    def _keep_only(self, keys: NDArray[np.int64]) -> None:
        """Writes them anew: LanceDB's delete only marks a row, and leaves it in the index too."""
        kept = (batch for rows in _rows_under(self.lance, keys) for batch in rows.to_batches())
        self.lance.add(pa.RecordBatchReader.from_batches(self.schema, kept), mode="overwrite")
        self.compact()

    def _tidy(self, new_share: float) -> None:
        """Leaves few files, and few rows outside the index."""
        rows, indexes = self.lance.count_rows(), self.lance.list_indices()
        indexed = self.lance.index_stats(indexes[0].name).num_indexed_rows if indexes else 0
        is_behind = rows >= FEWEST_INDEXED_ROWS and rows - indexed > max(_MAX_NEW_ROWS, new_share * rows)
        if is_behind or self.count_versions() > _MAX_VERSIONS:
            # Compaction files new rows under the old partitions, which serve until the table has doubled.
            if rows >= FEWEST_INDEXED_ROWS and rows.bit_length() > indexed.bit_length():
                self.lance.create_index("vector", config=ivf_sq(rows // ROWS_IN_A_PARTITION), replace=True)
            self.compact()

    def _remove_other_models(self, keep: int) -> None:
        """The vectors of the `keep` latest other models stay, for whoever tries a model and goes back."""
        others = [path for path in self._folder.parent.iterdir() if path.is_dir() and path != self._folder]
        for folder in sorted(others, key=lambda path: -path.stat().st_mtime)[keep:]:
            shutil.rmtree(folder, ignore_errors=True)


def _offered(folder: Path, keys: NDArray[np.int64], schema: pa.Schema) -> Iterator[pa.Table]:
    """Another workspace's table may be damaged, or rewritten while it is read. Then it is read once more at most."""
    for _ in range(2):
        with suppress(Exception):
            if (lance := open_to_read(folder, TABLE)) is not None:
                for rows in _rows_under(lance, keys):
                    keys = np.setdiff1d(keys, rows["key"].to_numpy())
                    yield rows.cast(schema)
            return


def _rows_under(lance: Any, keys: NDArray[np.int64]) -> Iterator[pa.Table]:
    stored = lance.search().select(["key"]).limit(None).to_arrow()["key"].to_numpy()
    offsets = np.flatnonzero(np.isin(stored, keys))
    for at in range(0, len(offsets), _ROWS_AT_ONCE):
        yield lance.take_offsets(offsets[at : at + _ROWS_AT_ONCE].tolist()).to_arrow()
