"""A LanceDB table. Import this in a worker only: it takes seconds, and may crash."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import lancedb
import pyarrow as pa

from caretd_index.storage.table_names import current_name, discard, existing_name

Result = TypeVar("Result")

_CACHE_BYTES = 16 << 20
_NO_FAULT_OF_THE_TABLE = re.compile(
    r"No space left|not enough space|quota exceeded|File too large|Read-only file"
    r"|os error (32|33|1224)\b",  # on Windows, another process has a file open, locked or mapped
    re.I,
)


class Table:
    """There must be one writer. A damaged table is replaced by an empty one; a full disk raises."""

    def __init__(self, folder: Path, name: str, schema: pa.Schema) -> None:
        self._folder, self._name, self.schema = folder, name, schema
        self._first_name = name
        try:
            self.lance = self._open()
        except Exception as error:
            self._rebuild_after(error)

    def read(self, columns: Sequence[str] | None = None) -> pa.Table:
        wanted = list(columns or self.schema.names)
        return self._mending(lambda: self.lance.search().select(wanted).limit(None).to_arrow())

    def overwrite(self, rows: pa.Table) -> None:
        """LanceDB's delete only marks a row, so this is the way to leave no byte of one."""
        self._mending(lambda: self.lance.add(rows, mode="overwrite"))
        self.compact()

    def count_versions(self) -> int:
        return self._mending(lambda: len(self.lance.list_versions()))

    def compact(self) -> None:
        """Also removes old versions, which LanceDB would keep for a week."""
        with warnings.catch_warnings(action="ignore"):
            self._mending(lambda: self.lance.optimize(cleanup_older_than=timedelta(0), delete_unverified=True))

    def _mending(self, operation: Callable[[], Result]) -> Result:
        try:
            return operation()
        except Exception as error:
            self._rebuild_after(error)
            return operation()

    def _open(self) -> Any:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._name = current_name(self._folder, self._first_name)
        database = lancedb.connect(self._folder, session=lancedb.Session(_CACHE_BYTES, _CACHE_BYTES))
        return database.create_table(self._name, schema=self.schema, exist_ok=True)

    def _rebuild_after(self, error: Exception) -> None:
        if _NO_FAULT_OF_THE_TABLE.search(str(error)):
            raise error
        discard(self._folder / f"{self._name}.lance")
        self.lance = self._open()


def open_to_read(folder: Path, name: str, index_cache_bytes: int = _CACHE_BYTES) -> Any | None:
    """A table that another process writes, or None if there is none. Nothing is created or mended."""
    if found := existing_name(folder, name):
        return lancedb.connect(folder, session=lancedb.Session(index_cache_bytes, _CACHE_BYTES)).open_table(found)
    return None


def ivf_sq(partitions: int) -> Any:
    """The settings of an index for cosines that keeps a byte for each dimension."""
    return lancedb.index.IvfSq("cosine", partitions, max_iterations=20, sample_rate=64)
