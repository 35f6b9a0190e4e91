"""What the store's process runs, to keep the `symbols` and `chunks` tables."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from caretd_index.storage.records import PackedFacts
from caretd_parsers.model.facts import NO_PARENT, FileFacts

if TYPE_CHECKING:
    from caretd_index.storage.database import Table

# After `path` and `key`, which is the hash of the file's content.
_COLUMNS = {
    "symbols": {
        "name": "string", "qualified_name": "string", "kind": "string", "line": "int32", "start_line": "int32",
        "end_line": "int32", "signature": "string", "language": "string",
    },
    "chunks": {"start_line": "int32", "end_line": "int32", "symbol": "string"},
}  # fmt: skip
_ROWS_IN_A_BATCH = 20_000


class SavedFile(NamedTuple):
    """A file as it is sent to the store's process."""

    key: str
    facts: PackedFacts


class Listed(NamedTuple):
    """Each table's files, with their keys. A kill between two commits leaves the tables different."""

    symbols: dict[str, str]
    chunks: dict[str, str]

    def out_of_date(self, files: Mapping[str, SavedFile]) -> set[str]:
        def holds(path: str) -> bool:
            key, facts = files[path]
            wanted = (key if rows else None for rows in (facts.summary.symbols, facts.summary.chunks))
            return (self.symbols.get(path), self.chunks.get(path)) == tuple(wanted)

        return {path for path in {*files, *self.symbols, *self.chunks} if path not in files or not holds(path)}


def list_files(folder: Path) -> Listed:
    distinct = (_table(folder, name).read(columns=["path", "key"]).group_by(["path", "key"]) for name in Listed._fields)
    return Listed(*({row["path"]: row["key"] for row in each.aggregate([]).to_pylist()} for each in distinct))


def replace_files(folder: Path, paths: Collection[str], files: Mapping[str, SavedFile]) -> None:
    """Each table is written anew, so that no byte stays of a file that is now refused."""
    import pyarrow as pa
    import pyarrow.compute as pc

    for name, rows_of in (("symbols", _symbol_rows), ("chunks", _chunk_rows)):
        table = _table(folder, name)
        kept = table.read().filter(~pc.field("path").isin(pa.array(paths, pa.string())))
        rows = ((path, key, *row) for path, (key, facts) in files.items() for row in rows_of(facts.unpacked()))
        table.overwrite(pa.Table.from_batches(chain(kept.to_batches(), _batches(rows, table.schema)), table.schema))


def _symbol_rows(facts: FileFacts) -> Iterator[tuple[object, ...]]:
    return (
        (s.name, s.qualified_name, s.kind, s.line, s.start, s.end, s.signature, facts.language) for s in facts.symbols
    )


def _chunk_rows(facts: FileFacts) -> Iterator[tuple[object, ...]]:
    return (
        (c.start, c.end, "" if c.symbol == NO_PARENT else facts.symbols[c.symbol].qualified_name) for c in facts.chunks
    )


def _batches(rows: Iterator[tuple[object, ...]], schema: Any) -> Iterator[Any]:
    import pyarrow as pa

    while batch := list(islice(rows, _ROWS_IN_A_BATCH)):
        yield pa.record_batch(list(map(list, zip(*batch, strict=True))), schema=schema)


def _table(folder: Path, name: str) -> Table:
    import pyarrow as pa

    from caretd_index.storage.database import Table

    return Table(folder, name, pa.schema({"path": "string", "key": "string"} | _COLUMNS[name]))
