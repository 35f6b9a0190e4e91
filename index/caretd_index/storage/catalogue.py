"""The `symbols` and `chunks` tables in LanceDB, which follow each save. One process writes and searches them."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.util import find_spec
from itertools import starmap
from pathlib import Path
from typing import Protocol, TypeVar

from caretd_index.storage import catalogue_jobs as jobs
from caretd_index.storage.catalogue_jobs import CHUNKS, TABLES, ChunkVector, RowFilter, SavedFile, VectorSpace
from caretd_index.storage.compaction import Compactor
from caretd_index.storage.holdings import EmbeddedFile, Holdings, Update
from caretd_index.storage.table_names import discard
from caretd_index.workers.tasks import Tasks
from caretd_index.workers.worker import BRIEF_IDLE_SECONDS, IDLE_SECONDS, Worker, WorkerError

Result = TypeVar("Result")

_NICENESS = 5
_TIMEOUT_SECONDS = 300
_SEARCH_SECONDS, _LOADING_SECONDS = 1.0, 4.0
_GATHERING_SECONDS = 0.25  # between two writes, so that steady saves share commits
_RETRY_SECONDS = 30
_MAX_VECTORS_IN_A_COMMIT = 20_000
_ERASURE_NOTE = "erase"  # a file, so that the order outlasts a kill
_PLACE_IN_RUST = re.compile(r", \S+\.rs:\d+:\d+")


class VectorSource(Protocol):
    """Where the vectors for `chunks` come from."""

    @property
    def space(self) -> VectorSpace: ...

    def embedded(self, path: str) -> EmbeddedFile | None:
        """None until the file's present version has been looked at."""

    async def read(self, keys: Collection[int]) -> Mapping[int, bytes]: ...


class CatalogueOwner(Protocol):
    """What the catalogue asks of the workspace that it follows."""

    def saved_files(self, paths: Iterable[str] | None) -> Mapping[str, SavedFile] | None:
        """Those of `paths` that exist, or else all. None while the index is catching up."""

    def refused_among(self, paths: Collection[str]) -> set[str]:
        """The paths that may no longer be read. Runs on a thread."""


class Catalogue:
    """The daemon's handle on the tables: it knows what they hold, and sends their process what differs."""

    def __init__(self, folder: Path, owner: CatalogueOwner) -> None:
        self._folder, self._owner = folder, owner
        self._worker = Worker("store", _NICENESS, BRIEF_IDLE_SECONDS)
        self.is_available = find_spec("lancedb") is not None
        self.failure = ""
        self._source: VectorSource | None = None
        self._held: dict[str, Holdings] = {}  # a table is absent until it has been listed
        self._changes, self._written_changes = 1, 0
        self._changed: dict[str, int] = {}  # the files to look at, each with the number of its last change
        self._must_erase = (folder / _ERASURE_NOTE).exists()
        self._tasks, self._writing, self._is_due = Tasks(), asyncio.Lock(), asyncio.Event()
        self._compactor = Compactor(self._call, self._is_due.set)
        if self.is_available:
            self._tasks.start(self._follow())

    @property
    def is_behind(self) -> bool:
        return self.is_available and (self._written_changes != self._changes or self._must_erase)

    def note_change(self, paths: Iterable[str]) -> None:
        """These files have come, changed, gone, or got more vectors."""
        self._changes += 1
        self._changed |= dict.fromkeys(paths if self.is_available else (), self._changes)

    def write_soon(self) -> None:
        if self.is_behind:
            self._is_due.set()

    def take_vectors_from(self, source: VectorSource | None) -> None:
        self._source = source
        if source:
            self._list_again(CHUNKS)

    def order_erasure(self) -> None:
        """The tables have held a file that is now refused."""
        if not self.is_available:
            self._discard()
            return
        self._must_erase = True
        with suppress(OSError):
            (self._folder / _ERASURE_NOTE).touch(0o600)
        self.write_soon()

    async def flush(self, *, must_check: bool = False) -> None:
        """`must_check` trusts nothing that is known of the tables."""
        async with self._writing:
            if must_check:
                self._list_again(*TABLES)
            for _ in range(2):  # the first may find that a table was lost
                if self.is_behind and not await self._write():
                    break

    def wake(self) -> None:
        """A search or a save is about to come."""
        self._worker.idle_seconds = IDLE_SECONDS
        if self.is_available and not (self.failure or self._worker.is_running or self._worker.is_busy):
            self._tasks.start(self._load())

    async def nearest(self, query: bytes, most: int, wanted: RowFilter) -> dict[int, bytes] | None:
        """The nearest chunks' vectors, by content key. None if the table cannot tell, or not soon."""
        if self.failure or CHUNKS not in self._held or not self._held[CHUNKS].vectors:
            return None
        try:
            async with asyncio.timeout(_SEARCH_SECONDS + _LOADING_SECONDS * (not self._worker.has_answered)):
                found, rows = await self._call(jobs.nearest, query, most, wanted)
        except TimeoutError:
            return None
        except WorkerError:
            rows = 0
        if not rows:  # it was damaged, and has been replaced
            self._list_again(CHUNKS)
        return found if rows else None

    async def close(self) -> None:
        """The next start brings the tables up to date, unless they hold a file that is now refused."""
        if self._must_erase:
            await self.flush()
        self._compactor.cancel()
        await self._tasks.cancel()
        await self._worker.retire()
        if self._must_erase:
            self._discard()

    async def _load(self) -> None:
        with suppress(WorkerError):
            await self._call(jobs.count_versions, CHUNKS)

    async def _follow(self) -> None:
        while True:
            await self._is_due.wait()
            self._is_due.clear()
            await self.flush()
            async with self._writing:
                await self._maintain()
            await asyncio.sleep(_RETRY_SECONDS if self.failure else _GATHERING_SECONDS)

    async def _write(self) -> bool:
        """False if it has to wait for the index, or has failed."""
        changes, source = self._changes, self._source
        is_whole = not all(name in self._held and self._held[name].is_compared for name in TABLES)
        changed = list(self._changed)
        if (files := self._owner.saved_files(None if is_whole else changed)) is None:
            return False
        embedded = {path: each for path in files if (each := source.embedded(path))} if source else {}
        try:
            for name in TABLES:
                if held := self._held.get(name) or (await self._list(name, source) if is_whole else None):
                    paths = [*files, *held.files.keys() - files.keys()] if is_whole else changed
                    updates = dict(held.updates(paths, files, embedded if name == CHUNKS else {}))
                    await self._update(name, held, updates, source)
            if self._must_erase:
                await self._erase()
        except WorkerError as error:
            self.failure = _PLACE_IN_RUST.sub("", str(error))
            self._held.clear()
            if self._must_erase:  # what cannot be purged must not stay
                self._discard()
            return False
        self.failure, self._written_changes = "", changes
        self._changed = {path: change for path, change in self._changed.items() if change > changes}
        return True

    async def _list(self, name: str, source: VectorSource | None) -> Holdings:
        held = Holdings(name, await self._call(jobs.list_files, name, source and source.space))
        self._compactor.commits[name] = await self._call(jobs.count_versions, name)
        if source is self._source:
            self._held[name] = held
        return held

    async def _update(
        self, name: str, held: Holdings, updates: Mapping[str, Update], source: VectorSource | None
    ) -> None:
        gone = [path for path, update in updates.items() if update.file is None]
        refused = await asyncio.to_thread(self._owner.refused_among, gone) if gone else set()
        if refused:
            self.order_erasure()
        if held.is_compared and any(starmap(held.has_other_content, updates.items())):
            self._worker.idle_seconds = IDLE_SECONDS  # somebody is at work, and will save again
        for batch in _batches(updates):
            sent = {path: update.file for path, update in batch.items()}
            rows = await self._call(jobs.replace_files, name, sent, await _vectors_of(batch, source))
            self._compactor.commits[name] += 1
            held.note_written(batch)
            if rows != held.rows:  # it was damaged or deleted
                self._list_again(name)
                return
        held.is_compared = True

    async def _erase(self) -> None:
        for name in TABLES:
            await self._call(jobs.erase_history, name)
        self._must_erase = False
        self._compactor.forget_index()
        with suppress(OSError):
            (self._folder / _ERASURE_NOTE).unlink()

    async def _maintain(self) -> None:
        if self.failure or self._held.keys() != set(TABLES):
            return
        with suppress(WorkerError):  # the next write reports what is wrong
            await self._compactor.run(self._held[CHUNKS].vectors)
        if self._compactor.needs_new_process and not self._worker.is_busy:
            self._compactor.compactions = 0
            self._worker.stop()
            self.wake()

    def _list_again(self, *names: str) -> None:
        for name in names:
            self._held.pop(name, None)
        self._compactor.forget_index()
        self.note_change(())
        self.write_soon()

    def _discard(self) -> None:
        self._worker.stop()
        for table in self._folder.glob("*.lance"):
            discard(table)

    async def _call(self, job: Callable[..., Result], *arguments: object) -> Result:
        return await self._worker.call(job, self._folder, *arguments, timeout=_TIMEOUT_SECONDS)


def _batches(updates: Mapping[str, Update]) -> Iterator[dict[str, Update]]:
    batch: dict[str, Update] = {}
    vectors = 0
    for path, update in updates.items():
        batch[path], vectors = update, vectors + update.held.vectors
        if vectors >= _MAX_VECTORS_IN_A_COMMIT:
            yield batch
            batch, vectors = {}, 0
    yield from [batch] if batch else []


async def _vectors_of(batch: Mapping[str, Update], source: VectorSource | None) -> dict[str, list[ChunkVector | None]]:
    files = {path: update.embedded.keys for path, update in batch.items() if update.embedded and update.held.vectors}
    found = await source.read({key for keys in files.values() for key in keys}) if source and files else {}
    return {path: [(key, found[key]) if key in found else None for key in keys] for path, keys in files.items()}
