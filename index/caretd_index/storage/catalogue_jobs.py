"""What the store's process runs, to keep and to search the `symbols` and `chunks` tables."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from caretd_index.storage.records import PackedFacts
from caretd_parsers.model.facts import NO_PARENT, FileFacts

if TYPE_CHECKING:
    from caretd_index.storage.database import Table

SYMBOLS, CHUNKS = TABLES = ("symbols", "chunks")

# `key` is the hash of the file's content, and `number` a row's place among the file's.
_COMMON = {"path": "string", "key": "string", "number": "int32", "language": "string"}
_COLUMNS = {
    SYMBOLS: {
        "name": "string", "qualified_name": "string", "kind": "string", "line": "int32", "start_line": "int32",
        "end_line": "int32", "signature": "string",
    },
    CHUNKS: {"start_line": "int32", "end_line": "int32", "symbol": "string"},
}  # fmt: skip
_ROWS_IN_A_BATCH = 20_000

_open_tables: dict[tuple[Path, str], Table] = {}


class SavedFile(NamedTuple):
    """A file as it is sent to the store's process."""

    key: str
    facts: PackedFacts


class Held(NamedTuple):
    """What one table has of one file."""

    key: str
    rows: int
    vectors: int = 0


class VectorSpace(NamedTuple):
    """The model whose vectors `chunks` holds."""

    model: str = ""
    dimensions: int = 384


class RowFilter(NamedTuple):
    """Which rows a search may find. `paths` are those to leave out, unless `is_only`."""

    languages: Collection[str] = ()
    paths: Collection[str] = ()
    is_only: bool = False


ChunkVector = tuple[int, bytes]  # the key of a chunk's content, and a signed byte for each dimension


def list_files(folder: Path, name: str, space: VectorSpace | None) -> dict[str, Held]:
    """With a `space`, the vectors of any other are removed first."""
    _open_tables.pop((folder, name), None)  # its folder may have been deleted
    table = _table(folder, name)
    if name == CHUNKS and space and _space_of(table) != space:
        rows = table.read([*_COMMON, *_COLUMNS[name]])
        table.overwrite(_with_vectors(rows, [None] * len(rows), space))
    counted = ["number", *["content_key"] * (name == CHUNKS)]
    files = table.read(["path", "key", *counted]).group_by(["path", "key"]).aggregate([(c, "count") for c in counted])
    return {
        row["path"]: Held(row["key"], row["number_count"], row.get("content_key_count", 0)) for row in files.to_pylist()
    }


def replace_files(
    folder: Path, name: str, files: Mapping[str, SavedFile | None], vectors: Mapping[str, Sequence[ChunkVector | None]]
) -> int:
    """Writes the rows of these files alone. Returns how many rows the table then has."""
    import pyarrow as pa

    table, schema = _table(folder, name), pa.schema(_COMMON | _COLUMNS[name])
    present = {path: file for path, file in files.items() if file}
    tuples = (row for path, (key, facts) in present.items() for row in _rows(name, path, key, facts.unpacked()))
    rows = pa.Table.from_batches(_batches(tuples, schema), schema)
    if name == CHUNKS:
        of_files = (vectors.get(path) or [None] * file.facts.summary.chunks for path, file in present.items())
        rows = _with_vectors(rows, [vector for each in of_files for vector in each], _space_of(table))
    table.replace(files.keys(), rows)
    return table.count_rows()


def compact(folder: Path, name: str, grace: timedelta) -> int:
    """Returns how many versions are left."""
    (table := _table(folder, name)).compact(grace)
    return table.count_versions()


def count_versions(folder: Path, name: str) -> int:
    return _table(folder, name).count_versions()


def erase_history(folder: Path, name: str) -> None:
    _table(folder, name).erase_history()


def index_vectors(folder: Path, vectors: int) -> None:
    _table(folder, CHUNKS).index_vectors(vectors)


def nearest(folder: Path, query: bytes, most: int, wanted: RowFilter) -> tuple[dict[int, bytes], int]:
    """The vectors by their content's key, and how many rows the table has."""
    from caretd_index.storage.database import one_of

    conditions = [one_of("language", wanted.languages)] if wanted.languages else []
    if wanted.paths or wanted.is_only:
        conditions.append(f"{'' if wanted.is_only else 'NOT '}({one_of('path', wanted.paths)})")
    table, values = _table(folder, CHUNKS), np.frombuffer(query, np.int8).astype(float).tolist()
    rows = table.nearest(values, most, " AND ".join(conditions), ["content_key", "vector"])
    vectors = rows["vector"].combine_chunks().flatten().to_numpy().astype(np.int8).reshape(-1, len(query))
    return dict(zip(rows["content_key"].to_pylist(), map(bytes, vectors), strict=True)), table.count_rows()


def _rows(name: str, path: str, key: str, facts: FileFacts) -> Iterator[tuple[object, ...]]:
    own: Iterator[tuple[object, ...]]
    if name == SYMBOLS:
        own = ((s.name, s.qualified_name, s.kind, s.line, s.start, s.end, s.signature) for s in facts.symbols)
    else:
        symbols = facts.symbols
        own = (
            (c.start, c.end, "" if c.symbol == NO_PARENT else symbols[c.symbol].qualified_name) for c in facts.chunks
        )
    return ((path, key, number, facts.language, *row) for number, row in enumerate(own))


def _batches(rows: Iterator[tuple[object, ...]], schema: Any) -> Iterator[Any]:
    import pyarrow as pa

    while batch := list(islice(rows, _ROWS_IN_A_BATCH)):
        yield pa.record_batch(list(map(list, zip(*batch, strict=True))), schema=schema)


def _with_vectors(rows: Any, vectors: Sequence[ChunkVector | None], space: VectorSpace) -> Any:
    """LanceDB searches no vectors of signed bytes, and 16-bit floats hold each of their values exactly."""
    import pyarrow as pa

    size = space.dimensions
    fitting = [each if each and len(each[1]) == size else None for each in vectors]
    values = np.frombuffer(b"".join(each[1] if each else bytes(size) for each in fitting), np.int8).astype(np.float16)
    keys = pa.array([each and each[0] for each in fitting], pa.int64())
    column = pa.FixedSizeListArray.from_arrays(values, size, mask=keys.is_null())
    rows = rows.append_column("content_key", keys).append_column("vector", column)
    return rows.replace_schema_metadata({"model": space.model})


def _space_of(table: Table) -> VectorSpace:
    schema = table.schema
    return VectorSpace((schema.metadata or {}).get(b"model", b"").decode(), schema.field("vector").type.list_size)


def _table(folder: Path, name: str) -> Table:
    import pyarrow as pa

    from caretd_index.storage.database import Table

    if (folder, name) not in _open_tables:
        empty = pa.schema(_COMMON | _COLUMNS[name]).empty_table()
        schema = (_with_vectors(empty, [], VectorSpace()) if name == CHUNKS else empty).schema
        _open_tables[folder, name] = Table(folder, name, schema)
    return _open_tables[folder, name]
