"""Every vector that one model has made, by content. From here they reach `chunks`, also on other branches."""

from __future__ import annotations

import asyncio
import json
import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from caretd_index.embeddings.content import Key
from caretd_index.storage.sqlite_cache import SqliteCache, read_only

Result = TypeVar("Result")

# Vectors of content that no file has now are kept for other branches: as many as are in use, or this many.
MIN_SPARE_VECTORS = 5000

_TABLES = "CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, written REAL, vector BLOB);"
_AMONG = "key IN (SELECT value FROM json_each(?))"


class VectorCache:
    """One model's vectors in SQLite. What cannot be written there stays in memory, and `error` says why."""

    def __init__(self, folder: Path, dimensions: int) -> None:
        """The folders beside `folder` are other models'."""
        self.error = ""
        self._folder, self._dimensions = folder, dimensions
        self._database = SqliteCache(folder, "vectors", _TABLES)
        self._unsaved: dict[Key, bytes] = {}
        self._turn = asyncio.Lock()

    async def read(self, keys: Collection[Key]) -> dict[Key, bytes]:
        found = await self._run(partial(self._select, keys)) or {}
        return found | {key: self._unsaved[key] for key in self._unsaved.keys() & keys}

    async def add(self, vectors: Mapping[Key, bytes]) -> None:
        self._unsaved |= vectors
        if self._unsaved and not self.error and await self._run(partial(_insert, dict(self._unsaved))):
            self._unsaved = {}

    async def gather(self, keys: Sequence[Key], others: Iterable[Path]) -> set[Key]:
        """Copies what it lacks from other workspaces' folders. Returns the keys that none of them has."""
        absent = await self._absent(keys)
        for folder in others:
            if absent and (found := await asyncio.to_thread(self._offered, absent, folder / self._folder.name)):
                await self.add(found)
                absent -= found.keys()
        return absent

    async def settle(self, in_use: Sequence[Key], must_purge: bool) -> bool:
        """Saves and prunes. False if vectors that were stored have been lost."""
        self.error = ""
        if self._unsaved:
            self._unsaved = {key: self._unsaved[key] for key in in_use if key in self._unsaved}
        await self.add({})
        await self._run(partial(self._prune, in_use, must_purge))
        return not await self._absent(in_use)

    async def _absent(self, keys: Sequence[Key]) -> set[Key]:
        def lacking(database: sqlite3.Connection) -> set[Key]:
            query = (
                "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT key FROM vectors WHERE length(vector) = ?)"
            )
            return {key for (key,) in database.execute(query, [_listed(keys), self._dimensions])}

        absent = await self._run(lacking)
        return (set(keys) if absent is None else absent) - self._unsaved.keys()

    def _select(self, keys: Collection[Key], database: sqlite3.Connection) -> dict[Key, bytes]:
        query = f"SELECT key, vector FROM vectors WHERE {_AMONG} AND typeof(vector) = 'blob' AND length(vector) = ?"
        return dict(database.execute(query, [_listed(keys), self._dimensions]))

    def _offered(self, keys: Collection[Key], folder: Path) -> dict[Key, bytes]:
        for file in self._database.files_in(folder):
            with suppress(sqlite3.Error), read_only(file) as theirs:
                return self._select(keys, theirs)
        return {}

    def _prune(self, in_use: Sequence[Key], must_purge: bool, database: sqlite3.Connection) -> None:
        """Once there are too many spare vectors, the oldest go until half of the allowance is free."""
        allowed = 0 if must_purge else max(MIN_SPARE_VECTORS, len(in_use))
        spare = database.execute(f"SELECT key FROM vectors WHERE NOT {_AMONG} ORDER BY written", [_listed(in_use)])
        if len(keys := spare.fetchall()) > allowed:
            database.executemany("DELETE FROM vectors WHERE key = ?", keys[: len(keys) - allowed // 2])
        # The latest other model's vectors stay, for whoever tries a model and goes back.
        os.utime(self._folder)
        others = [path for path in self._folder.parent.iterdir() if path.is_dir() and path != self._folder]
        for folder in sorted(others, key=lambda path: -path.stat().st_mtime)[0 if must_purge else 1 :]:
            shutil.rmtree(folder, ignore_errors=True)

    async def _run(self, operation: Callable[[sqlite3.Connection], Result]) -> Result | None:
        async with self._turn:
            try:
                return await asyncio.to_thread(self._database.run, operation)
            except (OSError, sqlite3.Error) as error:
                self.error = str(error)
                return None


def _insert(vectors: Mapping[Key, bytes], database: sqlite3.Connection) -> bool:
    now = time.time()
    database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", ((key, now, each) for key, each in vectors.items()))
    return True


def _listed(keys: Iterable[Key]) -> str:
    return json.dumps(list(keys))
