"""One folder's live index. Events name paths to look at again; a scan of them says what to load and remove."""

from __future__ import annotations

import asyncio
import logging
import os
import time
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import basename, dirname

from caretd_index.indexing.document import Document
from caretd_index.indexing.layout import UnindexedManifests
from caretd_index.indexing.loading.installed import InstalledModules
from caretd_index.indexing.loading.likely_imports import likely_imports
from caretd_index.indexing.loading.loader import Loader
from caretd_index.indexing.loading.saved_document import SavedDocument
from caretd_index.indexing.loading.volatile import VolatileFiles, is_code
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Coverage, Edit, Snapshot
from caretd_index.indexing.tables import Tables
from caretd_index.libraries.environment import Environment
from caretd_index.storage import worktrees
from caretd_index.storage.catalogue_jobs import SavedFile
from caretd_index.storage.mapping import map_segments
from caretd_index.storage.records import Checkpoint
from caretd_index.storage.store import Store
from caretd_index.vfs.gate import RULE_FILES, Gate
from caretd_index.vfs.reading import FileMetadata, metadata_of
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.scan import ScanResult, scan
from caretd_index.vfs.unwatched import GITS_INDEX
from caretd_index.vfs.watching.watcher import Watcher
from caretd_index.vfs.work_tree.checkout import Checkout
from caretd_index.workers.tasks import Tasks
from caretd_parsers import language_of

_log = logging.getLogger(__name__)

MAX_WAIT_SECONDS = 5.0  # of a request, for the writes before it

_POLL_SECONDS = 1.0
_POLLS_IN_A_SWEEP = 60  # some changes have no event: on network disks, through hard links, or when macOS drops one
_GATHERING_SECONDS = 0.2  # so that a flood of changes is loaded in large batches
_ANSWERING_SECONDS = 0.05  # the request that comes with a newly opened file goes first
_MAX_PREFERRED = 40
_FEW_CHANGES = 8
_MANY_FILES = 500
_VOLATILE_SECONDS = 1.0  # at least, between two loads of files that never settle
_QUICK_TO_LOAD = 32 << 10  # bytes of such files that a keystroke waits for
_NOT_MISSING = (Cause.DENIED, Cause.LINK, Cause.NOT_A_FILE)
_BUILT = (Cause.GENERATED, Cause.MINIFIED)
_MATTERING = (Purpose.SOURCE, Purpose.PROSE, Purpose.UNPARSED)
_SHAPE_THEIR_FOLDER = (*RULE_FILES, ".git", ".gitmodules", "pyvenv.cfg")


class Workspace:
    """One folder's index, kept in step with the disk."""

    def __init__(
        self,
        root: Path,
        cache: Path | None,
        deny: Sequence[str] = (),
        refusal: Reason | None = None,
        environment: Environment | None = None,
    ) -> None:
        """`root` is a real path. With a `refusal`, no file is indexed, and status gives it as the reason."""
        self.root, self.tables, self.gate = root, Tables(), Gate(root, deny)
        self.listeners: list[Callable[[], None]] = []  # called as indexing moves on
        self.on_refused: Callable[[], None] = lambda: None  # whoever copied from a file that is now refused must forget
        self._cache = cache
        if cache and (repository := Checkout(root).common_folder):
            worktrees.note_repository(cache, repository)
        self.loader = Loader(root, self.tables, Store(cache, self), self._report_progress, self.look_at)
        self.total = 0  # files to load since the index was last ready
        self.installed = InstalledModules(
            lambda: self.gate, lambda: Snapshot(self.tables).layout, self.loader, environment or Environment()
        )
        self._follow_unindexed()
        self._refusal, self._has_dropped_refused = refusal, False
        self._unlisted: dict[str, Reason] = {}  # what the scan skipped, and why
        self._folders = {""}  # every folder that has held a listed path
        self._dirty, self._is_dirty, self._moved = set[str](), asyncio.Event(), asyncio.Event()
        self._is_scanning, self.scanned = False, asyncio.Event()
        self._next_sweep: asyncio.Event | None = None  # if a request waits for one
        self._scanned_inode = _inode_of(root)
        self._freshening = asyncio.Lock()  # two requests must not each cancel the other's load
        self._tasks = Tasks()
        self.volatile = VolatileFiles()
        self._pacing: asyncio.Task[None] | None = None
        self.watcher = Watcher(root, self._note_change)
        self.look_at("")
        self._tasks.start(self._follow_changes())

    @property
    def is_ready(self) -> bool:
        """Whether every known change on disk is visible to requests, but for those to files that never settle."""
        return not (self._dirty or self._is_scanning or self.loader.is_busy)

    @property
    def has_every_save(self) -> bool:
        """Also those of source files that keep changing, which are loaded about once a second."""
        return self.is_ready and not any(is_code(path) and self._is_stale(path) for path in self.volatile.paths)

    @property
    def skipped(self) -> dict[str, Reason]:
        reasons = self._unlisted | self.loader.refusals
        return {path.encode("utf-8", "replace").decode(): reason for path, reason in reasons.items()}

    @property
    def doubtful(self) -> dict[str, Reason]:
        """Files that are indexed, though perhaps not as they are meant, and why."""
        return self.loader.doubts | self.lagging()

    def lagging(self) -> dict[str, Reason]:
        indexed = (self.volatile.paths & self.tables.documents.keys()) - set(self._volatile_and_quick())
        return {path: Reason(Cause.LAGGING) for path in indexed if self._is_stale(path)}

    def notice_writes(self) -> bool:
        """Makes the finished writes known. False where the system has not told of them all, so a sweep must."""
        for path in self.gate.unwatched.take_changes():
            self.look_at(path)
        if _inode_of(self.root) != self._scanned_inode:  # a folder that some process stands in ends without an event
            self.look_at("")
        return self.watcher.drain()

    async def catch_up(self) -> bool:
        """Waits until every write that has finished is in the tables. False if that would take too long."""
        must_sweep = not self.notice_writes()
        self._review_unindexed()
        for path in self.volatile.paths:
            self.look_at(path)
        with suppress(TimeoutError):
            async with asyncio.timeout(MAX_WAIT_SECONDS):
                await self.scanned.wait()
                if must_sweep and len(self.loader.pending) <= _MANY_FILES:
                    swept = self._next_sweep = self._next_sweep or asyncio.Event()
                    self._is_dirty.set()
                    await swept.wait()
                    must_sweep = False
                while not self.is_ready and len(self.loader.pending) <= _MANY_FILES:
                    await self._next_move()
                return self.is_ready and not must_sweep
        return False

    async def catch_up_briefly(self, seconds: float) -> None:
        """For a keystroke: loads the small files that never settle, and lets a few known changes land."""
        if time.monotonic() > self._unindexed_seen_at + _POLL_SECONDS:
            self.notice_writes()
        if self.volatile.paths:
            await self.freshen(self._volatile_and_quick())
        if not self.is_ready and self.scanned.is_set() and len(self.loader.pending) <= _FEW_CHANGES:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self.wait_until_ready()

    async def wait_until_ready(self) -> None:
        while not self.is_ready:
            await self._next_move()

    def snapshot(
        self, buffers: Mapping[str, Document], edits: Sequence[Edit] = (), prefix: str = "", is_behind: bool = False
    ) -> Snapshot:
        """`is_behind` says that `catch_up` has given up."""
        if time.monotonic() > self._unindexed_seen_at + _POLL_SECONDS:
            self._review_unindexed()
        is_complete = self.is_ready and not is_behind
        return Snapshot(self.tables, buffers, edits, is_complete, self.installed, self.root.name, prefix, self.coverage)

    def coverage(self) -> Coverage:
        """What a search of the text would leave out too is not missing: links, pipes, and what the user has denied."""
        unlisted = {path: why for path, why in self._unlisted.items() if why.cause not in _NOT_MISSING}
        printable = {path.encode("utf-8", "replace").decode(): why for path, why in unlisted.items()}
        return Coverage(str(self.root), list(self.loader.refusals), printable, bool(self.broken_manifests))

    @property
    def skipped_source(self) -> dict[str, Reason]:
        """The skipped files that people write code in."""
        return {
            path: why
            for path, why in self.loader.refusals.items()
            if why.cause not in _BUILT and (language := language_of(path)) and language.is_program
        }

    @property
    def broken_manifests(self) -> dict[str, Reason]:
        """With the cause. Those of tests and examples may be broken on purpose."""
        documents = self.tables.documents
        broken = {path: why for path, why in self.loader.doubts.items() if why.cause is Cause.BROKEN_MANIFEST}
        return {
            path: broken[path] for path in broken.keys() & documents.keys() if purpose_of(documents[path]) in _MATTERING
        }

    def look_at(self, path: str) -> None:
        self._dirty.add(path)
        self._is_dirty.set()

    def set_deny(self, deny: Sequence[str]) -> None:
        if deny != self.gate.deny:
            self.gate = Gate(self.root, deny)
            self.installed.forget_layout()
            self._drop_refused([*self.loader.known, *self.loader.pending])
            self.loader.store.review()
            self.look_at("")

    async def freshen(self, paths: Iterable[str]) -> bool:
        """Load those of these files that the disk has another version of, ahead of all else. False if none has."""
        stale = [path for path in paths if self._is_stale(path)]
        if stale:
            async with self._freshening:
                allowed = self._drop_refused([path for path in stale if self._is_stale(path)])
                self._note_folders(allowed)
                await self.loader.load_now(allowed)
        return bool(stale)

    async def prefer_imports_of(self, opened: Awaitable[Document]) -> None:
        """While indexing, parse first what it seems to import, and its saved file, which makes keystrokes cheap."""
        document = await asyncio.shield(opened)
        self.loader.warm_up(document.facts.language)
        await self.scanned.wait()
        await asyncio.sleep(_ANSWERING_SECONDS)
        if len(self.loader.pending) <= _MAX_PREFERRED:
            return
        for path in [document.path, *likely_imports(document, self.loader.pending)[:_MAX_PREFERRED]]:
            if path in self.loader.pending:  # one at a time, so that a keystroke waits for one at most
                await self.freshen([path])

    async def rest(self) -> None:
        """No request has come for a while, so memory counts for more than speed."""
        self.loader.unpacked.rest()
        if self._cache:
            await map_segments(self.tables.segments(), self._cache)

    def checkpoint(self) -> Checkpoint | None:
        return self.loader.checkpoint() if self.is_ready else None

    def saved_files(self) -> Mapping[str, SavedFile] | None:
        saved = (each for each in self.tables.documents.values() if isinstance(each, SavedDocument))
        return (
            {each.path: SavedFile(self.loader.known[each.path].key, each.packed) for each in saved}
            if self.is_ready
            else None
        )

    def sibling_caches(self) -> list[Path]:
        """The cache folders of the repository's other worktrees."""
        return worktrees.sibling_caches(self._cache) if self._cache else []

    def refused_among(self, paths: Collection[str]) -> set[str]:
        gate = Gate(self.root, self.gate.deny)  # of its own, as this runs on a thread
        return {path for path in paths if gate.refusal(path)}

    def note_refused(self) -> None:
        self.on_refused()

    async def close(self) -> None:
        self.watcher.stop()
        await self._tasks.cancel()
        await self.installed.close()
        await self.loader.close()

    def _follow_unindexed(self) -> None:
        self._unindexed = UnindexedManifests(lambda path: self.installed.files().read_unindexed(path))
        self._unindexed_seen_at = time.monotonic()
        self.tables.set_unindexed(self._unindexed)

    def _review_unindexed(self) -> None:
        self._unindexed_seen_at = time.monotonic()
        if self._unindexed.has_changed(self.installed.files().read_unindexed):
            self._follow_unindexed()

    def _is_stale(self, path: str) -> bool:
        known = self.loader.known.get(path)
        return metadata_of(os.path.join(self.root, path)) != (known and known.metadata)

    def _drop_refused(self, paths: list[str]) -> list[str]:
        refused = {path for path in paths if self._refusal or self.gate.refusal(path)}
        if refused & self.tables.documents.keys():
            self.loader.store.review()
            self._has_dropped_refused = True
        for path in refused:
            self.loader.remove(path)
        return [path for path in paths if path not in refused]

    async def _next_move(self) -> None:
        self._moved.clear()
        await self._moved.wait()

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
        load_at = 0.0
        while self.volatile:
            await asyncio.sleep(_VOLATILE_SECONDS)
            for path in self.volatile.take_settled():
                self.look_at(path)
            if self.volatile.paths and (started := time.monotonic()) >= load_at:
                for path in self.volatile.paths - self.loader.known.keys():
                    self.look_at(path)
                known = self.volatile.paths & self.loader.known.keys()
                await self.loader.load_in_passing(self._drop_refused(sorted(known)))
                load_at = started + 20 * (time.monotonic() - started)

    def _volatile_and_quick(self) -> list[str]:
        all_metadata = {path: metadata_of(os.path.join(self.root, path)) for path in self.volatile.paths}
        sizes = sorted((metadata.size if metadata else 0, path) for path, metadata in all_metadata.items())
        room = _QUICK_TO_LOAD
        return [path for size, path in sizes if (room := room - size) >= 0]

    async def _follow_changes(self) -> None:
        pause, swept = _POLL_SECONDS, time.monotonic()
        while True:
            must_poll = self.watcher.failure or "" in self._unlisted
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
                self._unlisted[""] = Reason(Cause.INDEXER_FAILED, repr(error))
            self._is_scanning = False
            for event in filter(None, (self.scanned, awaited)):
                event.set()
            if "" in paths:
                swept = time.monotonic()
                pause = max(_POLL_SECONDS, 20 * (swept - started))
            self._report_progress()
            if self.loader.is_flooded:
                await asyncio.sleep(_GATHERING_SECONDS)

    async def _scan(self, paths: set[str], named: set[str], is_prompted: bool) -> None:
        """`named` is what events spoke of. A sweep that only the clock has started is not prompted."""
        if "" in paths:
            self._scanned_inode = _inode_of(self.root)
        if self._refusal:
            self._unlisted = {".": self._refusal}
            return
        gate = self.gate
        if GITS_INDEX in named and "" not in paths:
            paths = _scopes_of(paths | await asyncio.to_thread(gate.retracked))
        for path in paths:
            gate.forget_rules(path)
        if any(basename(path) in RULE_FILES for path in named):
            self.installed.forget_layout()
            self.loader.store.review()
        listing = await asyncio.to_thread(scan, gate, self.watcher, paths)
        restored = await self.loader.store.take_restored() if "" in paths else None
        if restored and gate is self.gate:
            self._note_folders(listing.files)
            await self.loader.restore(restored, listing.files)
            self._tasks.start(self._read_missing_texts())
        if gate is not self.gate:  # it may list what is now denied, and a new scan is waiting
            self._dirty |= named
            return
        self._forget_missing(paths, listing)
        self._unlisted |= listing.skipped
        self._note_folders([*listing.files, *listing.skipped])
        known, pending = self.loader.known, self.loader.pending

        def may_differ(path: str, metadata: FileMetadata) -> bool:
            if path in pending:
                return is_prompted
            if path in named or path not in known or known[path].metadata != metadata:
                return True
            if (refusal := self.loader.refusals.get(path)) and refusal.cause is Cause.UNREADABLE:
                return True  # on Windows, while its writer holds it
            return not known[path].is_settled and (is_prompted or bool(self.watcher.failure))

        if changed := sorted(path for path, metadata in listing.files.items() if may_differ(path, metadata)):
            self.total += len(set(changed) - pending.keys())
            self.loader.load(changed)

    async def _read_missing_texts(self) -> None:
        await self.wait_until_ready()
        await asyncio.sleep(_ANSWERING_SECONDS)
        await self.loader.read_missing_texts()

    def _forget_missing(self, paths: set[str], listing: ScanResult) -> None:
        covered: Iterable[str] = paths
        if folders := paths & self._folders:
            held = [*self.loader.known, *self.loader.pending, *self._unlisted]
            covered = [*paths, *(path for path in held if _is_under(path, folders))]
        for path in covered:
            self._unlisted.pop(path, None)
            if path not in listing.files:
                if path in self.tables.documents and os.path.isfile(self.root / path):
                    self._drop_refused([path])
                self.loader.remove(path)

    def _note_folders(self, paths: Iterable[str]) -> None:
        for path in paths:
            while (path := dirname(path)) not in self._folders:
                self._folders.add(path)

    def _report_progress(self) -> None:
        self._moved.set()
        if self.is_ready:
            if self.total > _MANY_FILES:  # the store's process comes next, and needs their memory
                self.loader.pool.dismiss_idle()
            self.total = 0
            self.loader.store.write_soon()
        if self._has_dropped_refused:
            self._has_dropped_refused = False
            self.on_refused()
        for listener in list(self.listeners):
            listener()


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
