"""A LanceDB table. Import this in the store's process only: it is slow to load, and may crash."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

from caretd_index.importing import defer_package
from caretd_index.storage.table_names import current_name, discard

defer_package("lance_namespace_urllib3_client")  # a REST client that takes half of LanceDB's time to load
import lancedb  # noqa: E402

Result = TypeVar("Result")

ROWS_IN_A_PARTITION = 2048
MIN_INDEXED_ROWS = 4000  # a query is compared with each row that no index covers, at some milliseconds for a thousand

_PROBES = 32  # up to 65,000 vectors this is every partition
_ROWS_IN_A_FRAGMENT = 8192  # larger fragments are left alone, so that compaction rewrites little
_INDEX_CACHE_BYTES, _METADATA_CACHE_BYTES = 128 << 20, 16 << 20
_NO_ROOM = re.compile("No space left|not enough space|quota exceeded|File too large", re.I)
# The numbers are Windows', where another process has a file open, locked or mapped.
_NOT_WRITABLE = re.compile(r"Read-only file|os error (32|33|1224)\b", re.I)


class Table:
    """Rows that are keyed by `path` and `number`. A damaged table is replaced by an empty one; a full disk raises."""

    def __init__(self, folder: Path, name: str, schema: pa.Schema) -> None:
        """`schema` is for a table that does not exist yet. There must be one writer."""
        self._folder, self._name, self._first_name, self._first_schema = folder, name, name, schema
        try:
            self.lance = self._open()
        except Exception as error:
            self._rebuild_after(error)

    @property
    def schema(self) -> pa.Schema:
        return self._mending(lambda: self.lance.schema)

    def count_rows(self) -> int:
        return self._mending(lambda: int(self.lance.count_rows()))

    def read(self, columns: Sequence[str]) -> pa.Table:
        return self._mending(lambda: self.lance.search().select(list(columns)).limit(None).to_arrow())

    def replace(self, paths: Collection[str], rows: pa.Table) -> None:
        """One commit, so that no reader finds a file missing or twice."""

        def merge() -> None:
            merging = self.lance.merge_insert(["path", "number"]).when_matched_update_all()
            merging = merging.when_not_matched_insert_all().when_not_matched_by_source_delete(one_of("path", paths))
            merging.execute(rows, on_bad_vectors="null")

        self._mending(merge)

    def overwrite(self, rows: pa.Table) -> None:
        self._mending(lambda: self.lance.add(rows, mode="overwrite", on_bad_vectors="null"))

    def erase_history(self) -> None:
        """Leaves no byte of a removed row, which LanceDB only marks. This breaks the readers that have it open."""
        self.overwrite(self.read(self.schema.names))
        self._optimize(timedelta(0))

    def count_versions(self) -> int:
        return self._mending(lambda: len(self.lance.list_versions()))

    def compact(self, grace: timedelta) -> None:
        """Joins small fragments, and removes the versions that have been out of date for longer than `grace`."""
        self._optimize(timedelta(weeks=1))  # apart, so that little time passes between our clock and the removal
        now = datetime.now()
        ages = [now - version["timestamp"] for version in self._mending(lambda: self.lance.list_versions())]
        # LanceDB goes by when a version was made, but a reader may have opened it just before the next one came.
        self._optimize(min((age for age in ages if age > grace), default=grace) + timedelta(seconds=1))

    def index_vectors(self, vectors: int) -> None:
        """Compaction files new vectors under the old partitions, which serve until their number has doubled."""

        def index() -> None:
            name = f"vectors_{vectors.bit_length()}"
            names = [each.name for each in self.lance.list_indices()]
            if vectors >= MIN_INDEXED_ROWS and not any(each >= name for each in names):
                config = lancedb.index.IvfSq(
                    "cosine", vectors // ROWS_IN_A_PARTITION, max_iterations=20, sample_rate=64
                )
                self.lance.create_index("vector", config=config, name=name)
                for old in names:
                    self.lance.drop_index(old)

        self._mending(index)

    def nearest(self, query: Sequence[float], most: int, condition: str, columns: Sequence[str]) -> pa.Table:
        def search() -> pa.Table:
            found = self.lance.search(list(query), vector_column_name="vector").distance_type("cosine").limit(most)
            found = found.minimum_nprobes(_PROBES).maximum_nprobes(0).select([*columns, "_distance"])
            return (found.where(condition, prefilter=True) if condition else found).to_arrow()

        return self._mending(search)

    def _optimize(self, age: timedelta) -> None:
        options = {"target_rows_per_fragment": _ROWS_IN_A_FRAGMENT}
        with warnings.catch_warnings(action="ignore"):
            self._mending(
                lambda: self.lance.optimize(cleanup_older_than=age, delete_unverified=True, compaction_options=options)
            )

    def _mending(self, operation: Callable[[], Result]) -> Result:
        try:
            return operation()
        except Exception as error:
            self._rebuild_after(error)
            return operation()

    def _open(self) -> Any:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._name = current_name(self._folder, self._first_name)
        database = lancedb.connect(self._folder, session=lancedb.Session(_INDEX_CACHE_BYTES, _METADATA_CACHE_BYTES))
        if (self._folder / f"{self._name}.lance").exists():
            return database.open_table(self._name)
        return database.create_table(self._name, schema=self._first_schema)

    def _rebuild_after(self, error: Exception) -> None:
        if _NO_ROOM.search(str(error)):
            raise OSError(f"the tables cannot be written, as the disk is full: {error}") from error
        if _NOT_WRITABLE.search(str(error)):
            raise error
        discard(self._folder / f"{self._name}.lance")
        self.lance = self._open()


def one_of(column: str, values: Collection[str]) -> str:
    """An SQL condition, in which each value stays text."""
    return str(lancedb.col(column).isin(list(values)).to_sql()) if values else "false"
