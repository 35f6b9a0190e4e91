"""A SQLite file whose rows can all be made again, so that a damaged one is simply replaced."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from caretd_index.storage.table_names import current_name, discard

Result = TypeVar("Result")

_SUFFIX, _FILE = ".sqlite", "database"
_BUSY_SECONDS = 20  # another worktree may be copying it
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
# An erased row is overwritten, and its pages leave the file.
_PRAGMAS = "PRAGMA page_size = 8192; PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON;"


class DamageError(sqlite3.Error):
    """A value is not as it was written. SQLite checks only its own structure."""


class SqliteCache:
    """One database in a folder. Calls block, and raise `OSError` or `sqlite3.Error`."""

    def __init__(self, folder: Path, name: str, tables: str) -> None:
        """`tables` is the SQL that creates them, unless they exist."""
        self._folder, self._name, self._set_up = folder, name, _PRAGMAS + tables
        self.has_lost_rows = False

    def run(self, operation: Callable[[sqlite3.Connection], Result], tries: int = 2) -> Result:
        """In one commit. Each call connects anew, so that it notices a database that was deleted."""
        try:
            with closing(self.connect()) as database, database:
                database.executescript(self._set_up)
                return operation(database)
        except (sqlite3.DatabaseError, UnicodeError, DamageError) as error:
            if tries == 1 or getattr(error, "sqlite_errorcode", _DAMAGED[0]) & 0xFF not in _DAMAGED:
                raise
        self.discard()
        return self.run(operation, tries - 1)

    def connect(self) -> sqlite3.Connection:
        for folder in (self._folder.parent, self._folder, home := self._home()):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return sqlite3.connect(home / _FILE, _BUSY_SECONDS)

    def discard(self) -> None:
        self.has_lost_rows = True
        discard(self._home())

    def files_in(self, folder: Path) -> Iterator[Path]:
        """The databases of this name in another workspace's folder."""
        return folder.glob(f"{self._name}*{_SUFFIX}/{_FILE}")

    def _home(self) -> Path:
        return self._folder / (current_name(self._folder, self._name, _SUFFIX) + _SUFFIX)


def read_only(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", _BUSY_SECONDS, uri=True))
