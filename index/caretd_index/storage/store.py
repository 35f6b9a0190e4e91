"""The index on disk: analyses and a checkpoint for the next start, written behind in batches, and the catalogue."""

from __future__ import annotations

import asyncio
import hashlib
import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from caretd_index.storage.analyses import Analyses, Restored, Row, StoredKeys
from caretd_index.storage.catalogue import Catalogue, CatalogueOwner
from caretd_index.storage.records import Checkpoint, FileAnalysis
from caretd_index.workers.tasks import Tasks
from caretd_parsers import fingerprint

Result = TypeVar("Result")

_PROMPT_SECONDS = 1.0  # before a large batch is written
_PATIENT_SECONDS = 30  # before a few saves are, since each write has the whole checkpoint
_LARGE_BATCH = 1 << 19
_MAX_BATCH_SIZE = 32 << 20
_SPARE = 1.5  # old versions are kept up to this multiple of the current ones' size, for switching back
_REBUILT = "rebuilt, since it was damaged or deleted; it is whole again after the next start"


class StoreOwner(CatalogueOwner, Protocol):
    """What the store asks of the workspace that it saves."""

    def checkpoint(self) -> Checkpoint | None:
        """None while the index is catching up."""

    @property
    def has_every_save(self) -> bool:
        """Whether every known save has been loaded."""

    def sibling_caches(self) -> Iterable[Path]:
        """Those of the repository's other worktrees. Runs on a thread."""

    def note_refused(self) -> None:
        """Some file that may no longer be read was once indexed."""


class Store:
    """One workspace's index on disk."""

    def __init__(self, cache: Path | None, owner: StoreOwner) -> None:
        """With no cache folder, nothing is kept."""
        self.folder, self._owner = cache and cache / f"index-{_format()}", owner
        self._analyses = Analyses(self.folder) if self.folder else None
        self.catalogue = Catalogue(self.folder, owner) if self.folder else None
        self.on_written: Callable[[], None] = lambda: None
        self._stored: StoredKeys = {}
        self._unwritten: dict[str, Row] = {}
        self._unwritten_bytes = 0
        self._tasks, self._writing, self._calling = Tasks(), asyncio.Lock(), asyncio.Lock()
        self._next_write: asyncio.TimerHandle | None = None
        self._failure = ""
        self._is_behind = False
        self._must_review = self.folder is not None  # the rules may have changed while no server ran
        self._restored: Restored | None = None
        self._starting = self._tasks.start(self._start())

    def status(self) -> dict[str, str]:
        if not (self._analyses and self.catalogue):
            return {"state": "off", "detail": "the cache is not writable, or another process holds it"}
        if failures := [failure for failure in (self._failure, self.catalogue.failure) if failure]:
            return {"state": "failed", "detail": "; ".join([*failures, "answers come from memory"])}
        is_behind = (
            self._is_write_due or self._writing.locked() or self.catalogue.is_behind or not self._owner.has_every_save
        )
        status = {"state": "writing" if is_behind else "ready"}
        if self._analyses.has_lost_rows:
            status["detail"] = _REBUILT
        elif not self.catalogue.is_available:
            status["detail"] = "LanceDB is not installed, so there are no `symbols` and `chunks` tables"
        return status

    async def take_restored(self) -> Restored | None:
        """The last server's checkpoint, once."""
        await asyncio.shield(self._starting)
        restored, self._restored = self._restored, None
        return restored

    async def load(self, keys: Sequence[str], *, may_wait: bool) -> dict[str, FileAnalysis]:
        """Without `may_wait`, it reads nothing that a write would hold up."""
        found = {key: self._unwritten[key][1] for key in keys if key in self._unwritten}
        wanted = [key for key in keys if key in self._stored and key not in found]
        if wanted and self._analyses and (may_wait or not self._calling.locked()):
            if (read := await self._call(self._analyses.read, wanted)) is None:  # which loses no row
                return found
            found |= read
            for key in wanted:
                if key not in found and key in self._stored:
                    del self._stored[key]
                    self._analyses.has_lost_rows = True
        return found

    def save(self, key: str, path: str, analysis: FileAnalysis) -> None:
        if self.folder and key not in self._stored and key not in self._unwritten:
            self._unwritten[key] = path, analysis
            self._unwritten_bytes += analysis.size
            if self._unwritten_bytes > _MAX_BATCH_SIZE:
                self._write_within(0)

    def note_change(self, path: str) -> None:
        """A saved file has come, changed or gone."""
        if self.catalogue:
            self._is_behind = True
            self.catalogue.note_change([path])

    def expect_save(self) -> None:
        """The catalogue's process takes longer to start than the file takes to parse, so they go side by side."""
        if self.catalogue:
            self.catalogue.wake()

    def review(self) -> None:
        """The rules have changed, so the next write erases every version of the files that are now refused."""
        self._must_review = self.folder is not None

    def write_soon(self) -> None:
        if self.catalogue:
            self.catalogue.write_soon()
        if self._unwritten or self._must_review or self._is_behind:
            is_prompt = self._is_write_due and not self._failure
            self._write_within(_PROMPT_SECONDS if is_prompt else _PATIENT_SECONDS)

    async def flush(self) -> None:
        """Writes all that is waiting, and compares the catalogue's tables with the index."""
        await self._write()
        if self.catalogue:
            await self.catalogue.flush(must_check=True)

    async def close(self) -> None:
        async with self._writing:
            if self._unwritten or self._must_review or self._is_behind:
                await self._write_analyses()
        if self._next_write:
            self._next_write.cancel()
        await self._tasks.cancel()
        if self.catalogue:
            await self.catalogue.close()

    @property
    def _is_write_due(self) -> bool:
        return self._must_review or self._unwritten_bytes > (_LARGE_BATCH if self._stored else 0)

    async def _start(self) -> None:
        if self.folder and self._analyses:
            name = self.folder.name
            self._stored = await self._call(self._analyses.start, _siblings(self._owner, name)) or {}
            if self._stored:
                self._restored = await self._call(self._analyses.restore)
            if self._analyses.has_lost_rows:
                self._stored = {}

    async def _write(self) -> None:
        async with self._writing:
            await self._write_analyses()
        self.on_written()

    async def _write_analyses(self) -> None:
        await asyncio.shield(self._starting)
        if self._analyses is None:
            return
        checkpoint = self._owner.checkpoint()
        live = {file.key for file in checkpoint.files} if checkpoint else None
        self._stored = dict(sorted(self._stored.items(), key=lambda row: row[0] in (live or ())))  # last used last
        rows = {key: row for key, row in self._unwritten.items() if key not in self._stored}
        self._unwritten, self._unwritten_bytes, self._is_behind = {}, 0, checkpoint is None
        held = self._stored | {key: (path, analysis.size) for key, (path, analysis) in rows.items()}
        refused = set() if live is None else await self._refused(held, live)
        unwanted = refused | (set() if live is None else _surplus(held, live))
        rows, erased = {key: rows[key] for key in rows if key not in unwanted}, unwanted & self._stored.keys()
        listing = await self._call(self._analyses.write, rows, erased, checkpoint)
        if listing is not None:
            self._analyses.has_lost_rows |= bool(self._stored.keys() - erased - listing.keys())
            self._stored = {key: listing[key] for key in [*self._stored, *listing] if key in listing}
        else:
            self._unwritten = rows | self._unwritten  # for the next write, when there may be room
            if refused:  # what cannot be purged must not stay
                self._analyses.discard()
                self._stored = {}

    async def _refused(self, held: StoredKeys, live: Collection[str]) -> set[str]:
        if not self._must_review:
            return set()
        self._must_review = False
        spare = {key: path for key, (path, _) in held.items() if key not in live}
        if paths := await asyncio.to_thread(self._owner.refused_among, set(spare.values())):
            self._owner.note_refused()
            if self.catalogue:
                self.catalogue.order_erasure()
        return {key for key, path in spare.items() if path in paths}

    async def _call(self, operation: Callable[..., Result], *args: object) -> Result | None:
        """None if it fails."""
        async with self._calling:
            try:
                result = await asyncio.to_thread(operation, *args)
            except (OSError, sqlite3.Error) as error:
                self._failure = f"the cache cannot be used, perhaps as the disk is full: {error}"
                return None
        self._failure = ""
        return result

    def _write_within(self, seconds: float) -> None:
        """Never puts a write off, or steady saving would prevent it."""

        def write() -> None:
            self._next_write = None
            self._tasks.start(self._write())

        loop = asyncio.get_running_loop()
        if self._next_write is None or loop.time() + seconds < self._next_write.when():
            if self._next_write:
                self._next_write.cancel()
            self._next_write = loop.call_later(seconds, write)


def _siblings(owner: StoreOwner, name: str) -> Iterable[Path]:
    """Looked for only if they are needed."""
    for cache in owner.sibling_caches():
        yield cache / name


def _surplus(held: StoredKeys, live: Collection[str]) -> set[str]:
    """The old versions that were used longest ago, past their allowance."""
    room = _SPARE * sum(size for key, (_, size) in held.items() if key in live)
    return {key for key, (_, size) in reversed(held.items()) if key not in live and (room := room - size) < 0}


def _format() -> str:
    """Changes with all code that shapes a row, or decides what a file's text is."""
    package = Path(__file__).parent.parent
    names = ("indexing/analysis.py", "indexing/document.py", "text/terms.py")
    files = [*(package / name for name in names), *package.glob("storage/*.py"), *package.glob("vfs/**/*.py")]
    return hashlib.sha256(fingerprint().encode() + b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()[:12]
