"""The `symbols` and `chunks` tables in LanceDB, which follow each save. One process writes and searches them."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from caretd_index.storage import catalogue_jobs as jobs
from caretd_index.storage.catalogue_jobs import CHUNKS, TABLES, ChunkVector, Held, RowFilter, SavedFile, VectorSpace
from caretd_index.storage.table_names import discard
from caretd_index.workers.tasks import Tasks
from caretd_index.workers.worker import BRIEF_IDLE_SECONDS, IDLE_SECONDS, Worker, WorkerError

Result = TypeVar("Result")

GRACE = timedelta(minutes=5)  # for which a version stays readable once it is out of date
MAX_COMMITS = 40  # to one table, between compactions

_NICENESS = 5
_TIMEOUT_SECONDS = 300
_SEARCH_SECONDS, _LOADING_SECONDS = 1.0, 4.0
_GATHERING_SECONDS = 0.25  # between two writes, so that steady saves share commits
_RETRY_SECONDS = 30
_MAX_COMPACTIONS = 6  # before its process is replaced, since LanceDB's memory grows with each commit
_MAX_VECTORS_IN_A_COMMIT = 20_000
_NOTHING = Held("", 0)
_ERASURE_NOTE = "erase"  # a file, so that the order outlasts a kill
_PLACE_IN_RUST = re.compile(r", \S+\.rs:\d+:\d+")


class EmbeddedFile(NamedTuple):
    """The content key of each of a saved file's chunks, and how many of them have a vector."""

    keys: Sequence[int]
    vectors: int


class VectorSource(Protocol):
    """Where the vectors for `chunks` come from."""

    @property
    def space(self) -> VectorSpace: ...

    def embedded(self, path: str) -> EmbeddedFile | None:
        """None until the file's present version has been looked at."""

    async def read(self, keys: Collection[int]) -> Mapping[int, bytes]: ...


class CatalogueOwner(Protocol):
    """What the catalogue asks of the workspace that it follows."""

    def saved_files(self) -> Mapping[str, SavedFile] | None:
        """None while the index is catching up."""

    def refused_among(self, paths: Collection[str]) -> set[str]:
        """The paths that may no longer be read. Runs on a thread."""


class _Update(NamedTuple):
    file: SavedFile | None
    embedded: EmbeddedFile | None
    held: Held  # afterwards


class Catalogue:
    """The daemon's handle on the tables: it knows what they hold, and sends their process what differs."""

    def __init__(self, folder: Path, owner: CatalogueOwner) -> None:
        self._folder, self._owner = folder, owner
        self._worker = Worker("store", _NICENESS, BRIEF_IDLE_SECONDS)
        self.is_available = find_spec("lancedb") is not None
        self.failure = ""
        self._source: VectorSource | None = None
        self._held: dict[str, dict[str, Held]] = {}  # by table and path; a table is absent until it has been listed
        self._commits = dict.fromkeys(TABLES, 0)
        self._indexed_vectors = self._compactions = 0
        self._changes, self._written_changes = 1, 0
        self._must_erase = (folder / _ERASURE_NOTE).exists()
        self._tasks, self._writing, self._is_due = Tasks(), asyncio.Lock(), asyncio.Event()
        self._cleaning: asyncio.TimerHandle | None = None
        if self.is_available:
            self._tasks.start(self._follow())

    @property
    def is_behind(self) -> bool:
        return self.is_available and (self._written_changes != self._changes or self._must_erase)

    def note_change(self) -> None:
        self._changes += 1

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
        """A search is about to come."""
        self._worker.idle_seconds = IDLE_SECONDS
        if self.is_available and not (self.failure or self._worker.is_running):
            self._tasks.start(self._load())

    async def nearest(self, query: bytes, most: int, wanted: RowFilter) -> dict[int, bytes] | None:
        """The nearest chunks' vectors, by content key. None if the table cannot tell, or not soon."""
        if self.failure or not any(held.vectors for held in self._held.get(CHUNKS, {}).values()):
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
        if self._cleaning:
            self._cleaning.cancel()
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
        if (files := self._owner.saved_files()) is None:
            return False
        embedded = {path: each for path in files if (each := source.embedded(path))} if source else {}
        try:
            for name in TABLES:
                await self._update(name, files, embedded if name == CHUNKS else {}, source)
            if self._must_erase:
                await self._erase()
        except WorkerError as error:
            self.failure = _PLACE_IN_RUST.sub("", str(error))
            self._held.clear()
            if self._must_erase:  # what cannot be purged must not stay
                self._discard()
            return False
        self.failure, self._written_changes = "", changes
        return True

    async def _update(
        self,
        name: str,
        files: Mapping[str, SavedFile],
        embedded: Mapping[str, EmbeddedFile],
        source: VectorSource | None,
    ) -> None:
        is_first = name not in self._held
        if (held := self._held.get(name)) is None:
            held = await self._call(jobs.list_files, name, source and source.space)
            self._commits[name] = await self._call(jobs.count_versions, name)
            if source is self._source:
                self._held[name] = held
        updates = dict(_updates(name, held, files, embedded))
        gone = [path for path in updates if path not in files]
        refused = await asyncio.to_thread(self._owner.refused_among, gone) if gone else set()
        if refused:
            self.order_erasure()
        if not is_first and any(update.held.key != held.get(path, _NOTHING).key for path, update in updates.items()):
            self._worker.idle_seconds = IDLE_SECONDS  # somebody is at work, and will save again
        for batch in _batches(updates):
            sent = {path: update.file for path, update in batch.items()}
            rows = await self._call(jobs.replace_files, name, sent, await _vectors_of(batch, source))
            self._commits[name] += 1
            for path, update in batch.items():
                held.pop(path, None)
                held.update({path: update.held} if update.held.rows else {})
            if rows != sum(each.rows for each in held.values()):  # it was damaged or deleted
                self._list_again(name)
                break

    async def _erase(self) -> None:
        for name in TABLES:
            await self._call(jobs.erase_history, name)
        self._must_erase, self._indexed_vectors = False, 0
        with suppress(OSError):
            (self._folder / _ERASURE_NOTE).unlink()

    async def _maintain(self) -> None:
        """Compaction and the index of vectors. Each takes a moment, between two writes."""
        if self.failure or self._held.keys() != set(TABLES):
            return
        with suppress(WorkerError):  # the next write reports what is wrong
            vectors = sum(held.vectors for held in self._held[CHUNKS].values())
            if vectors.bit_length() > self._indexed_vectors.bit_length():
                self._indexed_vectors = vectors
                await self._call(jobs.index_vectors, vectors)
            for name in TABLES:
                if self._commits[name] >= MAX_COMMITS:
                    self._commits[name] = 0
                    if await self._call(jobs.compact, name, GRACE) >= MAX_COMMITS:
                        self._clean_later()
                    self._compactions += 1
        if self._compactions >= _MAX_COMPACTIONS and not self._worker.is_busy:
            self._compactions = 0
            self._worker.stop()
            self.wake()

    def _clean_later(self) -> None:
        """The versions that were kept for readers go once their time is over, even if no save comes."""

        def clean() -> None:
            self._commits = dict.fromkeys(TABLES, MAX_COMMITS)
            self._is_due.set()

        if self._cleaning:
            self._cleaning.cancel()
        self._cleaning = asyncio.get_running_loop().call_later(1.1 * GRACE.total_seconds(), clean)

    def _list_again(self, *names: str) -> None:
        for name in names:
            self._held.pop(name, None)
        self._indexed_vectors = 0
        self.note_change()
        self.write_soon()

    def _discard(self) -> None:
        self._worker.stop()
        for table in self._folder.glob("*.lance"):
            discard(table)

    async def _call(self, job: Callable[..., Result], *arguments: object) -> Result:
        return await self._worker.call(job, self._folder, *arguments, timeout=_TIMEOUT_SECONDS)


def _updates(
    name: str, held: Mapping[str, Held], files: Mapping[str, SavedFile], embedded: Mapping[str, EmbeddedFile]
) -> Iterator[tuple[str, _Update]]:
    for path in held.keys() - files.keys():
        yield path, _Update(None, None, _NOTHING)
    for path, file in files.items():
        old, vectors = held.get(path), embedded[path].vectors if path in embedded else 0
        rows = file.facts.summary.chunks if name == CHUNKS else file.facts.summary.symbols
        if (old.key != file.key or old.vectors < vectors) if old else rows:
            yield path, _Update(file, embedded.get(path), Held(file.key, rows, vectors))


def _batches(updates: Mapping[str, _Update]) -> Iterator[dict[str, _Update]]:
    batch: dict[str, _Update] = {}
    vectors = 0
    for path, update in updates.items():
        batch[path], vectors = update, vectors + update.held.vectors
        if vectors >= _MAX_VECTORS_IN_A_COMMIT:
            yield batch
            batch, vectors = {}, 0
    yield from [batch] if batch else []


async def _vectors_of(batch: Mapping[str, _Update], source: VectorSource | None) -> dict[str, list[ChunkVector | None]]:
    files = {path: update.embedded.keys for path, update in batch.items() if update.embedded and update.held.vectors}
    found = await source.read({key for keys in files.values() for key in keys}) if source and files else {}
    return {path: [(key, found[key]) if key in found else None for key in keys] for path, keys in files.items()}
