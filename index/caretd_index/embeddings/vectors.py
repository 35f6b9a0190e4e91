"""The daemon's way to one model's vectors. One process writes them and another searches them, so neither waits."""

from __future__ import annotations

import asyncio
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from caretd_index.embeddings import jobs
from caretd_index.embeddings.content import Key
from caretd_index.embeddings.directions import cosines
from caretd_index.embeddings.responder import Responder, reason_of
from caretd_index.workers.worker import Worker, WorkerError

_Result = TypeVar("_Result")

JOB_SECONDS = 900  # at the writer's priority, a busy machine leaves it little time

_SEARCH_SECONDS = 2.0
_FEWEST_ROWS_FOR_A_WRITE = 500
_SHARE_FOR_A_WRITE = 0.01  # of those written so far, since a compaction costs more as the table grows


class Vectors:
    """The writer and the reader of one model's vectors, as one object."""

    def __init__(self, destination: jobs.Destination, writer: Worker) -> None:
        self.is_static = destination.model.is_static
        self.store_error = ""
        self._destination, self._writer = destination, writer
        trial = destination.folder, b"\1" * destination.dimensions, 1, ()
        self._reader = Responder("vector search", "", jobs.search_vectors, trial, _SEARCH_SECONDS)
        self._reader.files = destination.model
        self._unsaved: dict[Key, bytes] = {}  # until the next write, or for as long as the store fails
        self._written = 0
        self._has_table = False
        self._failures_looked_into = 0

    @property
    def search_error(self) -> str:
        return self._reader.error

    async def cosines(self, query: bytes, most: int = 0, keys: Sequence[Key] = ()) -> dict[Key, float] | None:
        """Of the `most` nearest vectors and of those under `keys`, at least. None when LanceDB does not answer."""
        if self.search_error:
            return None  # until a round has looked for damage
        unsaved = self._unsaved.copy() if most else {key: self._unsaved[key] for key in keys if key in self._unsaved}
        found = await self._reader.ask(self._destination.folder, query, most, keys) if self._has_table else {}
        if found is not None and unsaved:
            found.update(zip(unsaved, await asyncio.to_thread(cosines, query, b"".join(unsaved.values())), strict=True))
        return found

    async def begin_round(self) -> None:
        """A store that failed is tried again. One that could not be searched is checked for damage."""
        self.store_error = ""
        if self._failures_looked_into != self._reader.failures:
            self._failures_looked_into = self._reader.failures
            await self._writer.close()  # its handle may be of a table that has been deleted
            await self._use_store(jobs.mend_store)
            if self.store_error:
                await self._reader.close()
                self._has_table, self._reader.error = False, ""
        await self._start_reader()

    async def gather(self, keys: array[Key], others: Sequence[Path]) -> set[Key]:
        """Those that have no vector, neither here nor in the `others`' folders."""
        absent = await self._use_store(jobs.gather_vectors, keys, others)
        await self._start_reader()
        return {key for key in (keys if absent is None else absent) if key not in self._unsaved}

    async def add(self, vectors: dict[Key, bytes]) -> None:
        self._unsaved.update(vectors)
        if len(self._unsaved) >= max(_FEWEST_ROWS_FOR_A_WRITE, _SHARE_FOR_A_WRITE * self._written):
            await self._save()

    async def settle(self, in_use: array[Key], must_purge: bool) -> bool:
        """Saves and prunes. False if vectors that were stored have been lost."""
        await self._save()
        is_whole = await self._use_store(jobs.settle_store, in_use, must_purge)
        if self._unsaved:
            self._unsaved = {key: self._unsaved[key] for key in in_use if key in self._unsaved}
        return is_whole is not False

    async def close(self) -> None:
        await self._reader.close()

    async def _save(self) -> None:
        if self._unsaved:
            await self._use_store(jobs.write_vectors, self._unsaved)
            await self._start_reader()
            if not self.store_error:
                self._written += len(self._unsaved)
                self._unsaved = {}

    async def _start_reader(self) -> None:
        if self._has_table:
            self._reader.start()
            await self._reader.loaded()

    async def _use_store(self, job: Callable[..., _Result], *arguments: Any) -> _Result | None:
        """A store that fails, as on a full disk, is left alone for the rest of the round."""
        if self.store_error:
            return None
        try:
            result = await self._writer.call(job, self._destination, *arguments, timeout=JOB_SECONDS)
        except WorkerError as error:
            self.store_error = reason_of(error)
            await self._writer.close()
            return None
        self._has_table = True
        return result
