"""The SQLite file: opened on first use, checked before it is touched, and written in whole transactions."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from caretd.memory.errors import StoreError
from caretd.memory.storage.ownership import Ownership

_APPLICATION_ID = int.from_bytes(b"CRTD")
_LOCK_WAIT_SECONDS = 10
_OWNED = "session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE"
_SCHEMA_1 = (
    """CREATE TABLE sessions (id TEXT PRIMARY KEY, written_at REAL, version INTEGER, turn_count INTEGER, topic INTEGER,
        pinned_mode TEXT, client_summary TEXT, summarised_turns INTEGER)""",
    "CREATE INDEX sessions_by_age ON sessions (written_at)",
    f"""CREATE TABLE turns ({_OWNED}, number INTEGER, role TEXT, text TEXT, created_at REAL, topic INTEGER, words TEXT,
        PRIMARY KEY (session, number))""",
    f"""CREATE TABLE points ({_OWNED}, text TEXT, kind TEXT, turn INTEGER, role TEXT, topic INTEGER,
        PRIMARY KEY (session, text))""",
    f"""CREATE TABLE entities ({_OWNED}, text TEXT, kind TEXT, first_turn INTEGER, last_turn INTEGER, mentions INTEGER,
        role TEXT, topic INTEGER, PRIMARY KEY (session, text))""",
    f"""CREATE TABLE facts ({_OWNED}, key TEXT, json TEXT, source TEXT, priority NUMERIC, created_at REAL,
        expires_at REAL, sightings INTEGER, uses INTEGER, topic INTEGER, fingerprints TEXT,
        PRIMARY KEY (session, key))""",
    "CREATE INDEX facts_by_expiry ON facts (expires_at)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
)
_SCHEMA_2 = (f"CREATE TABLE folds ({_OWNED}, last_turn INTEGER, text TEXT, PRIMARY KEY (session))",)
_UPGRADES = (_SCHEMA_1, _SCHEMA_2)  # each from the version before it
SCHEMA_VERSION = len(_UPGRADES)
# The default rollback journal is kept: a write-ahead log would hold deleted text, and cannot be read on a full disk.
_SETTINGS = ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA", "temp_store = MEMORY")
_LEFT_ALONE = "It was left as it is; move it away to start with an empty memory"


class Database:
    """A connection to a workspace's session memory."""

    def __init__(self, file: Path, ownership: Ownership | None = None) -> None:
        self.file, self._ownership = file, ownership
        self._failure: tuple[int | None, str] = None, ""  # the file's inode at the last failed call, and the cause
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._connected_inode: int | None = None

    @property
    def problem(self) -> str:
        """Why a call failed, until a write succeeds or the file is moved away."""
        inode, cause = self._failure
        return cause if inode == self._inode() else ""

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection | None]:
        """None while nothing was ever written: reading creates no file."""
        with self._guarded():
            if self._ownership:
                self._ownership.before_reading()
            if not self.file.exists():
                yield None
                return
            with self._transaction("BEGIN") as connection:
                yield connection if self._version(connection) else None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on the disk when the block ends."""
        with self._guarded():
            if self._ownership:
                self._ownership.before_writing()
            if not self.file.exists():
                self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                os.close(os.open(self.file, os.O_CREAT | os.O_WRONLY, 0o600))
            with self._transaction("BEGIN IMMEDIATE") as connection:
                if upgrades := _UPGRADES[self._version(connection) :]:
                    for statement in chain(*upgrades, [f"PRAGMA user_version = {SCHEMA_VERSION}"]):
                        connection.execute(statement)
                yield connection
            self._failure = None, ""

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError, StoreError) as error:
                self.close()
                cause = f"session memory: {self.file} {_diagnosis(error)}"
                self._failure = self._inode(), cause
                raise StoreError(cause) from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        connection = self._connect()
        with connection:
            connection.execute(begin)
            yield connection

    def _connect(self) -> sqlite3.Connection:
        inode = self._inode()
        if self._connection is None or inode != self._connected_inode:
            self.close()
            self._connected_inode = inode
            self._connection = sqlite3.connect(
                self.file, timeout=_LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            for setting in _SETTINGS:
                self._connection.execute(f"PRAGMA {setting}")
        return self._connection

    def _inode(self) -> int | None:
        try:
            return self.file.stat().st_ino
        except OSError:
            return None

    def _version(self, connection: sqlite3.Connection) -> int:
        """0 for a new file. Asked in every transaction, since a newer release may upgrade it while this one runs."""
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if application == _APPLICATION_ID and 0 < version <= SCHEMA_VERSION:
            return int(version)
        if application == _APPLICATION_ID and version > SCHEMA_VERSION:
            raise StoreError(
                f"has schema version {version}, and this release reads version {SCHEMA_VERSION}. "
                "It was left as it is; upgrade caretd"
            )
        # SQLite takes a file of one byte for an empty database.
        is_new = self.file.stat().st_size != 1 and not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        if application or version or not is_new:
            raise StoreError(f"is damaged, or is not caretd's. {_LEFT_ALONE}")
        return 0


def _diagnosis(error: Exception) -> str:
    if isinstance(error, StoreError):
        return str(error)
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_ERROR:
            return f"is damaged ({error}). {_LEFT_ALONE}"
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"is on a full or failing disk ({error}). Earlier writes are safe; free some space and try again"
        case sqlite3.SQLITE_BUSY:
            return f"was locked by another process for {_LOCK_WAIT_SECONDS} s. Nothing was changed; try again"
        case _:
            return f"cannot be used ({error}). Nothing was changed; check its permissions and the disk's free space"
