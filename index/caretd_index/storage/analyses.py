"""Analyses by content key, and the last checkpoint. They are in SQLite, as LanceDB takes seconds to load."""

from __future__ import annotations

import secrets
import shutil
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import msgspec

from caretd_index.storage.postings import Segment
from caretd_index.storage.records import Checkpoint, FileAnalysis, FileRecord, PackedFacts
from caretd_index.storage.sqlite_cache import DamageError, SqliteCache, read_only

Row = tuple[str, FileAnalysis]  # with a path that had this content
StoredKeys = dict[str, tuple[str, int]]  # each key's path and size, the oldest first

_TABLES = """
CREATE TABLE IF NOT EXISTS analyses (key TEXT PRIMARY KEY, path TEXT, size INTEGER, facts BLOB, postings BLOB);
CREATE TABLE IF NOT EXISTS segments (id INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS checkpoint (id INTEGER PRIMARY KEY, data BLOB);
"""
_FACTS = msgspec.msgpack.Decoder(PackedFacts)
_CHECKPOINT = msgspec.msgpack.Decoder(tuple[list[FileRecord], list[int]])  # with the ids of its segments
_CHECKSUM_BYTES = 4


class Restored(NamedTuple):
    """What a warm start reads back from the store."""

    checkpoint: Checkpoint
    facts: dict[str, PackedFacts]  # by key


class Analyses(SqliteCache):
    """The stored analyses and checkpoint of one workspace. Calls come one at a time."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "analyses", _TABLES)
        self._ids: WeakKeyDictionary[Segment, int] = WeakKeyDictionary()

    def start(self, siblings: Iterable[Path]) -> StoredKeys:
        """With no database of its own, it begins as a copy of the newest in these folders."""
        for other in self._folder.parent.glob("index-*"):  # written by another version
            if other != self._folder:
                shutil.rmtree(other, ignore_errors=True)
        if not self._folder.is_dir():
            with suppress(OSError, ValueError, sqlite3.Error):
                found = (file for folder in siblings for file in self.files_in(folder))
                self._copy(max(found, key=lambda file: file.stat().st_mtime))
            return self.run(_listing) if self._folder.is_dir() else {}
        listing = self.run(_listing)
        self.has_lost_rows |= not listing and any(self._folder.glob("*.lance"))
        return listing

    def restore(self) -> Restored | None:
        return self.run(self._restore)

    def read(self, keys: Iterable[str]) -> dict[str, FileAnalysis]:
        def read(database: sqlite3.Connection) -> dict[str, FileAnalysis]:
            found = {}
            for key in keys:
                if row := database.execute("SELECT facts, postings FROM analyses WHERE key = ?", [key]).fetchone():
                    found[key] = FileAnalysis(_FACTS.decode(_checked(row[0])), bytes(_checked(row[1])))
            return found

        return self.run(read)

    def write(self, rows: Mapping[str, Row], erased: Collection[str], checkpoint: Checkpoint | None) -> StoredKeys:
        """One commit, so that a kill loses all of it or none. Returns what the database holds afterwards."""

        def write(database: sqlite3.Connection) -> StoredKeys:
            database.executemany("DELETE FROM analyses WHERE key = ?", zip(erased))
            for key, (path, analysis) in rows.items():
                blobs = map(_sealed, (msgspec.msgpack.encode(analysis.facts), analysis.compressed_postings))
                database.execute("REPLACE INTO analyses VALUES (?, ?, ?, ?, ?)", [key, path, analysis.size, *blobs])
            if checkpoint:
                self._write_checkpoint(database, checkpoint)
            return _listing(database)

        return self.run(write)

    def _restore(self, database: sqlite3.Connection) -> Restored | None:
        if not (row := database.execute("SELECT data FROM checkpoint").fetchone()):
            return None
        files, ids = _CHECKPOINT.decode(_checked(row[0]))
        # These come first, since reading them leaves Python free for the scan that runs meanwhile.
        stored = {_read_segment(database, id): id for id in ids}
        keys, rows = {file.key for file in files}, database.execute("SELECT key, facts FROM analyses")
        facts = {key: _FACTS.decode(_checked(data)) for key, data in rows if key in keys}
        self._ids.update(stored)
        return Restored(Checkpoint(files, list(stored)), facts)

    def _write_checkpoint(self, database: sqlite3.Connection, checkpoint: Checkpoint) -> None:
        """Segments never change, so only the new ones are written."""
        wanted = {self._ids.setdefault(each, secrets.randbits(63)): each for each in checkpoint.segments}
        stored = {id for (id,) in database.execute("SELECT id FROM segments")}
        database.executemany("DELETE FROM segments WHERE id = ?", zip(stored - wanted.keys()))
        for id in wanted.keys() - stored:
            database.execute("INSERT INTO segments VALUES (?, ?)", [id, _sealed(wanted[id].encoded())])
        data = _sealed(msgspec.msgpack.encode((checkpoint.files, sorted(wanted))))
        if (data,) != database.execute("SELECT data FROM checkpoint").fetchone():
            database.execute("REPLACE INTO checkpoint VALUES (0, ?)", [data])

    def _copy(self, file: Path) -> None:
        with read_only(file) as theirs, closing(self.connect()) as own:
            theirs.backup(own)


def _listing(database: sqlite3.Connection) -> StoredKeys:
    rows = database.execute("SELECT key, path, size FROM analyses ORDER BY rowid").fetchall()
    try:
        return {key: (path, size) for key, path, size in msgspec.convert(rows, list[tuple[str, str, int]])}
    except msgspec.ValidationError:
        raise DamageError from None


def _read_segment(database: sqlite3.Connection, id: int) -> Segment:
    with database.blobopen("segments", "data", id, readonly=True) as blob:  # four times as quick as a query
        return Segment.decoded(_checked(blob.read()))


def _sealed(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


def _checked(sealed: object) -> memoryview:
    if not isinstance(sealed, bytes):
        raise DamageError
    data = memoryview(sealed)[:-_CHECKSUM_BYTES]
    if zlib.crc32(data).to_bytes(_CHECKSUM_BYTES) != sealed[-_CHECKSUM_BYTES:]:
        raise DamageError
    return data
