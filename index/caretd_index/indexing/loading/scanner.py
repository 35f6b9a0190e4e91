"""Follows the disk. Events name paths to look at again; a scan of them says what to load and remove."""

from __future__ import annotations

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import basename, dirname
from typing import NamedTuple

from caretd_index.indexing.loading.loader import Loader
from caretd_index.indexing.loading.volatile import VolatileFiles
from caretd_index.indexing.tables import Tables
from caretd_index.vfs.gate import RULE_FILES, Gate
from caretd_index.vfs.reading import FileMetadata, metadata_of
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.scan import ScanResult, scan
from caretd_index.vfs.unwatched import GITS_INDEX
from caretd_index.vfs.watching.watcher import Watcher
from caretd_index.workers.tasks import Tasks

_log = logging.getLogger(__name__)

_POLL_SECONDS = 1.0
_POLLS_IN_A_SWEEP = 60  # some changes have no event: on network disks, through hard links, or when macOS drops one
_GATHERING_SECONDS = 0.2  # so that a flood of changes is loaded in large batches
_VOLATILE_SECONDS = 1.0  # at least, between two loads of files that never settle
_SETTLING_SECONDS = 0.1  # between two looks for such a file that has settled after all
_QUICK_TO_LOAD = 32 << 10  # bytes of such files that a keystroke waits for
_SHAPE_THEIR_FOLDER = (*RULE_FILES, ".git", ".gitmodules", "pyvenv.cfg")


class ScanListener(NamedTuple):
    """What a scanner tells its workspace."""

    on_scanned: Callable[[], None]
    on_restored: Callable[[], object]  # a checkpoint's files are in the tables, without their text
    on_rules_changed: Callable[[], None]  # those that say which files may be read


class Scanner:
    """Hands the loader each file that may differ from what the tables have."""

    def __init__(
        self, gate: Gate, refusal: Reason | None, tables: Tables, loader: Loader, listener: ScanListener
    ) -> None:
        self.gate, self._root, self._refusal = gate, gate.root, refusal
        self._tables, self._loader, self._listener = tables, loader, listener
        self.total = 0  # files to load since the index was last ready
        self.has_dropped_refused = False
        self.unlisted: dict[str, Reason] = {}  # what the scan skipped, and why
        self._folders = {""}  # every folder that has held a listed path
        self._dirty, self._is_dirty = set[str](), asyncio.Event()
        self._is_scanning, self.scanned = False, asyncio.Event()
        self._next_sweep: asyncio.Event | None = None  # if a request waits for one
        self._scanned_inode = _inode_of(self._root)
        self._freshening = asyncio.Lock()  # two requests must not each cancel the other's load
        self._tasks = Tasks()
        self.volatile = VolatileFiles()
        self._pacing: asyncio.Task[None] | None = None
        self.watcher = Watcher(self._root, self._note_change)
        self.look_at("")
        self._tasks.start(self._follow_changes())

    @property
    def is_busy(self) -> bool:
        return bool(self._dirty) or self._is_scanning

    def look_at(self, path: str) -> None:
        self._dirty.add(path)
        self._is_dirty.set()

    def notice_writes(self) -> bool:
        """Makes the finished writes known. False where the system has not told of them all, so a sweep must."""
        for path in self.gate.unwatched.take_changes():
            self.look_at(path)
        if _inode_of(self._root) != self._scanned_inode:  # a folder that some process stands in ends without an event
            self.look_at("")
        return self.watcher.drain()

    async def sweep(self) -> None:
        """Returns after a scan of the whole folder that began after this call."""
        swept = self._next_sweep = self._next_sweep or asyncio.Event()
        self._is_dirty.set()
        await swept.wait()

    def set_deny(self, deny: Sequence[str]) -> None:
        if deny != self.gate.deny:
            self.gate = Gate(self._root, deny)
            self._listener.on_rules_changed()
            self._drop_refused([*self._loader.known, *self._loader.pending])
            self._loader.store.review()
            self.look_at("")

    async def freshen(self, paths: Iterable[str]) -> bool:
        """Load those of these files that the disk has another version of, ahead of all else. False if none has."""
        stale = [path for path in paths if self.is_stale(path)]
        if stale:
            async with self._freshening:
                allowed = self._drop_refused([path for path in stale if self.is_stale(path)])
                self._note_folders(allowed)
                await self._loader.load_now(allowed)
        return bool(stale)

    async def close(self) -> None:
        self.watcher.stop()
        await self._tasks.cancel()

    def is_stale(self, path: str) -> bool:
        known = self._loader.known.get(path)
        return metadata_of(os.path.join(self._root, path)) != (known and known.metadata)

    def _drop_refused(self, paths: list[str]) -> list[str]:
        refused = {path for path in paths if self._refusal or self.gate.refusal(path)}
        if refused & self._tables.documents.keys():
            self._loader.store.review()
            self.has_dropped_refused = True
        for path in refused:
            self._loader.remove(path)
        return [path for path in paths if path not in refused]

    def _note_change(self, path: str) -> None:
        if path.startswith(".git/"):  # what matters there is among the gate's unwatched files
            return
        may_wait = path not in self._folders and _scope_of(path) == path  # a change of rules never does
        if not (may_wait and self.volatile.note_change(path)):
            self.look_at(path)
        if self._pacing is None or self._pacing.done():
            self._pacing = self._tasks.start(self._pace_volatile_files())

    async def _pace_volatile_files(self) -> None:
        """They get a twentieth of the time, and a last look once they have settled."""
        load_at = time.monotonic() + _VOLATILE_SECONDS
        while self.volatile:
            await asyncio.sleep(_SETTLING_SECONDS if self.volatile.paths else _VOLATILE_SECONDS)
            for path in self.volatile.take_settled():
                self.look_at(path)
            if self.volatile.paths and (started := time.monotonic()) >= load_at:
                for path in self.volatile.paths - self._loader.known.keys():
                    self.look_at(path)
                known = self.volatile.paths & self._loader.known.keys()
                await self._loader.load_in_passing(self._drop_refused(sorted(known)))
                load_at = started + max(_VOLATILE_SECONDS, 20 * (time.monotonic() - started))

    def volatile_and_quick(self) -> list[str]:
        all_metadata = {path: metadata_of(os.path.join(self._root, path)) for path in self.volatile.paths}
        sizes = sorted((metadata.size if metadata else 0, path) for path, metadata in all_metadata.items())
        room = _QUICK_TO_LOAD
        return [path for size, path in sizes if (room := room - size) >= 0]

    async def _follow_changes(self) -> None:
        pause, swept = _POLL_SECONDS, time.monotonic()
        while True:
            must_poll = self.watcher.failure or "" in self.unlisted
            sweep_at = swept + pause * (1 if must_poll else _POLLS_IN_A_SWEEP)
            with suppress(TimeoutError):
                async with asyncio.timeout(sweep_at - time.monotonic()):
                    await self._is_dirty.wait()
            self._is_dirty.clear()
            named, self._dirty, started = self._dirty, set(), time.monotonic()
            awaited, self._next_sweep, self._is_scanning = self._next_sweep, None, bool(named)
            paths = _scopes_of(named) if named and started < sweep_at and not awaited else {""}
            try:
                await self._scan(paths, named, is_prompted=bool(named or awaited))
            except Exception as error:
                _log.exception("a scan failed")
                self.unlisted[""] = Reason(Cause.INDEXER_FAILED, repr(error))
            self._is_scanning = False
            for event in filter(None, (self.scanned, awaited)):
                event.set()
            if "" in paths:
                swept = time.monotonic()
                pause = max(_POLL_SECONDS, 20 * (swept - started))
            self._listener.on_scanned()
            if self._loader.is_flooded:
                await asyncio.sleep(_GATHERING_SECONDS)

    async def _scan(self, paths: set[str], named: set[str], is_prompted: bool) -> None:
        """`named` is what events spoke of. A sweep that only the clock has started is not prompted."""
        if "" in paths:
            self._scanned_inode = _inode_of(self._root)
        if self._refusal:
            self.unlisted = {".": self._refusal}
            return
        gate = self.gate
        if GITS_INDEX in named and "" not in paths:
            paths = _scopes_of(paths | await asyncio.to_thread(gate.retracked))
        for path in paths:
            gate.forget_rules(path)
        if any(basename(path) in RULE_FILES for path in named):
            self._listener.on_rules_changed()
            self._loader.store.review()
        listing = await asyncio.to_thread(scan, gate, self.watcher, paths)
        restored = await self._loader.store.take_restored() if "" in paths else None
        if restored and gate is self.gate:
            self._note_folders(listing.files)
            await self._loader.restore(restored, listing.files)
            self._listener.on_restored()
        if gate is not self.gate:  # it may list what is now denied, and a new scan is waiting
            self._dirty |= named
            return
        self._forget_missing(paths, listing)
        self.unlisted |= listing.skipped
        self._note_folders([*listing.files, *listing.skipped])
        known, pending = self._loader.known, self._loader.pending

        def may_differ(path: str, metadata: FileMetadata) -> bool:
            if path in pending:
                return is_prompted
            if path in named or path not in known or known[path].metadata != metadata:
                return True
            if (refusal := self._loader.refusals.get(path)) and refusal.cause is Cause.UNREADABLE:
                return True  # on Windows, while its writer holds it
            return not known[path].is_settled and (is_prompted or bool(self.watcher.failure))

        if changed := sorted(path for path, metadata in listing.files.items() if may_differ(path, metadata)):
            self.total += len(set(changed) - pending.keys())
            saved = {path for path in changed if path not in known or known[path].metadata != listing.files[path]}
            self._loader.load([path for path in changed if path in saved])
            self._loader.load([path for path in changed if path not in saved], is_recheck=True)
            if self.scanned.is_set() and not self._loader.is_flooded and saved & named:
                self._loader.store.expect_save()

    def _forget_missing(self, paths: set[str], listing: ScanResult) -> None:
        covered: Iterable[str] = paths
        if folders := paths & self._folders:
            held = [*self._loader.known, *self._loader.pending, *self.unlisted]
            covered = [*paths, *(path for path in held if _is_under(path, folders))]
        for path in covered:
            self.unlisted.pop(path, None)
            if path not in listing.files:
                if path in self._tables.documents and os.path.isfile(self._root / path):
                    self._drop_refused([path])
                self._loader.remove(path)

    def _note_folders(self, paths: Iterable[str]) -> None:
        for path in paths:
            while (path := dirname(path)) not in self._folders:
                self._folders.add(path)


def _inode_of(folder: Path) -> int | None:
    return metadata.inode if (metadata := metadata_of(folder)) else None


def _scopes_of(named: set[str]) -> set[str]:
    paths = {_scope_of(path) for path in named if path != GITS_INDEX}
    return {path for path in paths if not _is_under(path, paths)}


def _scope_of(path: str) -> str:
    return dirname(path) if basename(path) in _SHAPE_THEIR_FOLDER else path


def _is_under(path: str, folders: set[str]) -> bool:
    while path:
        if (path := dirname(path)) in folders:
            return True
    return False
