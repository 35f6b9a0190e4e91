"""Brings files from the disk into the tables: read, look up by content, parse what is new."""

from __future__ import annotations

import asyncio
import logging
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar
from weakref import WeakSet

from caretd_index.indexing.loading import jobs
from caretd_index.indexing.loading.jobs import EarlierVersion, ReadFile
from caretd_index.indexing.loading.saved_document import SavedDocument, UnpackedCache
from caretd_index.indexing.loading.volatile import is_code
from caretd_index.indexing.tables import Tables
from caretd_index.storage.analyses import Restored
from caretd_index.storage.records import Checkpoint, FileAnalysis, FileRecord
from caretd_index.storage.store import Store
from caretd_index.vfs.reading import FileMetadata
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.saved_text import SavedText
from caretd_index.workers.pacing import finish
from caretd_index.workers.pool import Pool
from caretd_index.workers.tasks import Tasks
from caretd_index.workers.worker import IDLE_SECONDS, Worker, WorkerError

File = TypeVar("File")
Result = TypeVar("Result")

_log = logging.getLogger(__name__)

_PARSE_SECONDS = 10  # of processor time
_WAIT_SECONDS = 120
_FEW_FILES = 24  # these go to the live worker, which is always warm
_READ_TOGETHER = 160
_PARSED_TOGETHER = 300_000  # characters
_LONG_FILE = 150  # lines, from which it is quicker to parse only what has changed
_NO_METADATA = FileMetadata(0, 0, 0, 0)  # no file has it, so the next scan tries again
_NO_KEY = "unknown"
_METADATA_TELLS = sys.platform != "win32"  # where the change time is the time of creation


class Known(NamedTuple):
    """What the loader last saw of a file."""

    metadata: FileMetadata
    key: str  # "" for a file that is skipped
    is_settled: bool  # false when a later write could have left the metadata the same


@dataclass(eq=False)
class _Job:
    is_urgent: bool
    is_awaited: bool = True  # false for a version that is out of date as soon as it is read
    is_recheck: bool = False  # nothing says that the files have changed, but their metadata was too new to be trusted


class Loader:
    """The queue of files to bring into the tables, and the work on it."""

    def __init__(
        self, root: Path, tables: Tables, store: Store, on_progress: Callable[[], None], on_stale: Callable[[str], None]
    ) -> None:
        self._on_stale = on_stale
        self._root, self._tables, self.store, self._on_progress = str(root), tables, store, on_progress
        self.live, self.pool = Worker("live parsing", idle_seconds=IDLE_SECONDS), Pool()
        self.buffers: WeakSet[object] = WeakSet()  # while one is open, a keystroke may come at any time
        self.live.is_needed = lambda: bool(self.buffers)
        self.known: dict[str, Known] = {}
        self.refusals: dict[str, Reason] = {}
        self.doubts: dict[str, Reason] = {}
        self.pending: dict[str, _Job] = {}  # each with its latest job: an older one's result is dropped
        self.parsed = 0  # files that were not found in the store
        self.unpacked = UnpackedCache(self._read_text)
        self._changed_again: set[str] = set()
        self._urgent_files = 0
        self._warm_languages: set[str] = set()
        self._tasks = Tasks()
        self.warm_up("")

    @property
    def is_flooded(self) -> bool:
        return len(self.pending) > _FEW_FILES

    @property
    def is_busy(self) -> bool:
        return any(job.is_awaited for job in self.pending.values())

    @property
    def backlog(self) -> int:
        """The pending files that may need parsing. Reading one again only to compare it is quick."""
        return sum(not job.is_recheck for job in self.pending.values())

    def load(self, paths: Sequence[str], *, is_recheck: bool = False) -> None:
        """A file that is being loaded waits for that to end, so that rapid writes cannot pile up work."""
        # A checkout comes as a stream of small changes, which must not all queue in front of the keystrokes.
        is_urgent = len(paths) + self._urgent_files <= _FEW_FILES
        jobs_of = {path: job for path in paths if (job := self.pending.get(path)) and job.is_awaited}
        busy = {path for path, job in jobs_of.items() if job.is_urgent >= is_urgent}
        self._changed_again |= busy
        self._start([path for path in paths if path not in busy], _Job(is_urgent, is_recheck=is_recheck))

    async def load_now(self, paths: Sequence[str]) -> None:
        if paths:
            await asyncio.wait(self._start(paths, _Job(is_urgent=True)))

    async def load_in_passing(self, paths: Sequence[str]) -> None:
        """For files that never settle: the index counts as ready meanwhile, and these versions are not stored."""
        if paths := [path for path in paths if path not in self.pending]:
            await asyncio.wait(self._start(paths, _Job(is_urgent=False, is_awaited=False)))

    async def restore(self, restored: Restored, all_metadata: Mapping[str, FileMetadata]) -> None:
        """Takes from a checkpoint those of the listed files that have not changed. The caller loads the others."""
        job, (files, segments) = _Job(is_urgent=False), restored.checkpoint
        records = [
            file
            for file in files
            if file.path in all_metadata and file.path not in self.known and file.path not in self.pending
            if file.number == self._tables.number_of(file.path) and (file.refusal or file.key in restored.facts)
        ]
        self.pending.update({file.path: job for file in records})
        try:
            taken = await finish(self._take(await self._unchanged(records, all_metadata), restored, job))
            self._tables.restore_postings(segments, [d.path for d in taken if self._tables.documents.get(d.path) is d])
        finally:
            for path in [path for path, latest in self.pending.items() if latest is job]:
                del self.pending[path]

    def checkpoint(self) -> Checkpoint:
        number_of = self._tables.number_of
        files = [
            FileRecord(path, number_of(path), metadata if is_settled else None, key, refusal, self.doubts.get(path))
            for path, (metadata, key, is_settled) in self.known.items()
            if not ((refusal := self.refusals.get(path)) and refusal.cause.is_transient)
        ]
        return Checkpoint(files, self._tables.segments())

    async def read_missing_texts(self) -> None:
        """After a warm start. This also finds a change that has left the metadata the same."""
        for paths in _batches_of(list(self._tables.documents)):
            documents = map(self._tables.documents.get, paths)
            unread = {d.path: d for d in documents if isinstance(d, SavedDocument) and not d.packed_text}
            for file in await self._read(self.pool, list(unread)) if unread else ():
                document = unread[file.saved.path]
                document.take_text(self._text_for(document, file))

    def warm_up(self, language: str) -> None:
        """Compiling a language's query takes up to a second, which the first keystroke should not wait for."""
        if not (self.live.is_running or self.live.is_busy):  # it has left, for lack of work
            self._warm_languages.clear()
        if language not in self._warm_languages:
            self._warm_languages.add(language)
            self._tasks.start(self._warm_up(language))

    def remove(self, path: str) -> None:
        if path in self._tables.documents:
            self.store.note_change(path)
        self._tables.remove(path)
        for record in (self.known, self.refusals, self.doubts, self.pending):
            record.pop(path, None)

    async def close(self) -> None:
        await self._tasks.cancel()
        await asyncio.gather(self.live.retire(), self.pool.close(), self.store.close())

    async def _warm_up(self, language: str) -> None:
        with suppress(WorkerError):
            await run_job(self.live, jobs.warm_up, language)

    def _start(self, paths: Sequence[str], job: _Job) -> list[asyncio.Task[None]]:
        self.pending.update(dict.fromkeys(paths, job))
        self._changed_again.difference_update(paths)
        self._urgent_files += job.is_urgent * len(paths)
        return [self._tasks.start(self._load_batch(batch, job)) for batch in _batches_of(paths)]

    async def _load_batch(self, paths: Sequence[str], job: _Job) -> None:
        try:
            await self._load_once(paths, job)
        except Exception as error:  # or these files would be pending for ever
            _log.exception("loading failed")
            refusal = Reason(Cause.INDEXER_FAILED, repr(error))
            for path in paths:
                self._accept(ReadFile(SavedText(path, _NO_METADATA, refusal=refusal)), job, None)
        self._urgent_files -= job.is_urgent * len(paths)
        self._start([path for path in paths if self.pending.get(path) is job], replace(job))

    async def _load_once(self, paths: Sequence[str], job: _Job) -> None:
        workers = self.live if job.is_urgent else self.pool
        changed = []
        for file in await self._read(workers, paths):
            if file.saved.key and file.saved.key != self._key_of(file.saved.path):
                changed.append(file)
            else:
                self._accept(file, job, None)
        stored = await self.store.load([file.saved.key for file in changed], may_wait=not job.is_urgent)
        for file in changed:
            if file.saved.key in stored:
                self._accept(file, job, stored[file.saved.key])
                await asyncio.sleep(0)
        new = [file for file in changed if file.saved.key not in stored and self.pending.get(file.saved.path) is job]
        await asyncio.gather(*(self._parse(workers, group, job) for group in groups_of(new, lambda file: file.length)))

    async def _read(self, workers: Worker | Pool, paths: Sequence[str], tries: int = 2) -> list[ReadFile]:
        try:
            return await run_job(workers, jobs.read_files, self._root, paths)
        except WorkerError as error:
            if tries == 1:
                return [ReadFile(SavedText(paths[0], _NO_METADATA, refusal=Reason(Cause.UNREADABLE, str(error))))]
        return [file for path in paths for file in await self._read(self.pool, [path], tries - 1)]

    async def _parse(self, workers: Worker | Pool, files: list[ReadFile], job: _Job, tries: int = 2) -> None:
        is_edit = job.is_urgent and tries > 1  # a checkout changes too much of each file for its old facts to help
        texts = [(saved.path, text, self.earlier_version(saved.path) if is_edit else None) for saved, text, _ in files]
        try:
            analyses = await run_job(workers, jobs.analyse_texts, texts)
        except WorkerError as error:
            if tries == 1:
                refusal = Reason(Cause.PARSER_FAILED, str(error))
                self._accept(ReadFile(files[0].saved._replace(key="", refusal=refusal)), job, None)
            else:  # each alone, and where a second hang keeps no keystroke waiting
                await asyncio.gather(*(self._parse(self.pool, [file], job, tries - 1) for file in files))
            return
        self.parsed += len(files)
        for file, analysis in zip(files, analyses, strict=True):
            self._accept(file, job, analysis)
            await asyncio.sleep(0)

    async def _unchanged(
        self, records: Sequence[FileRecord], all_metadata: Mapping[str, FileMetadata]
    ) -> list[ReadFile]:
        """Many files with other metadata are read and compared, as in a new worktree most are the same."""
        same = [
            ReadFile(SavedText(file.path, all_metadata[file.path], "", file.key, file.refusal, True, file.doubt))
            for file in records
            if _METADATA_TELLS and file.metadata == all_metadata[file.path]
        ]
        keys = {file.path: file.key for file in records if file.key}
        doubted = sorted(keys.keys() - {file.saved.path for file in same})
        if len(doubted) > _FEW_FILES:
            read = await asyncio.gather(*(self._read(self.pool, paths) for paths in _batches_of(doubted)))
            same += [file for files in read for file in files if file.saved.key == keys[file.saved.path]]
        return same

    def _take(self, files: Sequence[ReadFile], restored: Restored, job: _Job) -> Iterator[SavedDocument]:
        for saved, text, _ in files:
            if self.pending.get(saved.path) is job:
                self._note(saved)
                if saved.key:
                    document = SavedDocument(saved.path, restored.facts[saved.key], text or None, self.unpacked)
                    self._tables.put_restored(document)
                    yield document

    def _read_text(self, document: SavedDocument) -> bytes | None:
        if self._tables.documents.get(document.path) is not document:
            return None
        (file,) = jobs.read_files(self._root, [document.path])
        return self._text_for(document, file)

    def _text_for(self, document: SavedDocument, file: ReadFile) -> bytes | None:
        """If the file is not what the checkpoint said, it is loaded again."""
        if self._tables.documents.get(document.path) is not document:
            return None
        if file.saved.key == self._key_of(document.path):
            return file.packed_text
        self.known[document.path] = Known(_NO_METADATA, _NO_KEY, is_settled=False)
        self._on_stale(document.path)
        return None

    def earlier_version(self, path: str) -> EarlierVersion | None:
        old = self._tables.documents.get(path)
        if isinstance(old, SavedDocument) and old.packed_text and old.language and old.line_count >= _LONG_FILE:
            return EarlierVersion(old.packed_text, old.packed)
        return None

    def _key_of(self, path: str) -> str:
        return self.known[path].key if path in self.known else ""

    def _accept(self, file: ReadFile, job: _Job, analysis: FileAnalysis | None) -> None:
        """No `analysis` means that the file is unchanged, skipped or gone."""
        saved, path = file.saved, file.saved.path
        if self.pending.get(path) is not job:
            return
        # A log that never settles would keep LanceDB busy for ever, so it is written when it does, though unchanged.
        if job.is_awaited or is_code(path) or not saved.key:
            self.store.note_change(path)
        if analysis:
            self._tables.put(SavedDocument(path, analysis.facts, file.packed_text, self.unpacked), analysis.postings)
            if job.is_awaited:
                self.store.save(saved.key, path, analysis)
        elif not saved.key:
            self._tables.remove(path)
        self._note(saved)
        if path not in self._changed_again:
            del self.pending[path]
        self._on_progress()

    def _note(self, saved: SavedText) -> None:
        for record in (self.known, self.refusals, self.doubts):
            record.pop(saved.path, None)
        if saved.metadata:
            self.known[saved.path] = Known(saved.metadata, saved.key, saved.is_settled)
            if saved.refusal:
                self.refusals[saved.path] = saved.refusal
            elif saved.doubt:
                self.doubts[saved.path] = saved.doubt


def _batches_of(paths: Sequence[str]) -> Iterator[Sequence[str]]:
    return (paths[at : at + _READ_TOGETHER] for at in range(0, len(paths), _READ_TOGETHER))


async def run_job(
    workers: Worker | Pool, function: Callable[..., Result], *args: object, is_urgent: bool = False
) -> Result:
    """An urgent one, which a request waits for, passes the pool's other jobs."""
    if isinstance(workers, Pool) and is_urgent:
        return await workers.call(function, *args, timeout=_WAIT_SECONDS, cpu_seconds=_PARSE_SECONDS, is_urgent=True)
    return await workers.call(function, *args, timeout=_WAIT_SECONDS, cpu_seconds=_PARSE_SECONDS)


def groups_of(files: Sequence[File], size_of: Callable[[File], int]) -> Iterator[list[File]]:
    """Each small enough for one job."""
    group: list[File] = []
    size = 0
    for file in files:
        if group and size + size_of(file) > _PARSED_TOGETHER:
            yield group
            group, size = [], 0
        group.append(file)
        size += size_of(file)
    if group:
        yield group
