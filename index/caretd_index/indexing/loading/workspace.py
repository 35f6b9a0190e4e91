"""One folder's live index: how far it is in step with the disk, and the snapshots that requests read."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from caretd_index.indexing.document import Document
from caretd_index.indexing.layout import UnindexedManifests
from caretd_index.indexing.loading.installed import InstalledModules
from caretd_index.indexing.loading.likely_imports import likely_imports
from caretd_index.indexing.loading.loader import Loader
from caretd_index.indexing.loading.saved_document import SavedDocument
from caretd_index.indexing.loading.scanner import ScanListener, Scanner
from caretd_index.indexing.loading.volatile import is_code
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Coverage, Edit, Snapshot
from caretd_index.indexing.tables import Tables
from caretd_index.libraries.environment import Environment
from caretd_index.storage import worktrees
from caretd_index.storage.catalogue_jobs import SavedFile
from caretd_index.storage.mapping import map_segments
from caretd_index.storage.records import Checkpoint
from caretd_index.storage.store import Store
from caretd_index.vfs.gate import Gate
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.work_tree.checkout import Checkout
from caretd_index.workers.tasks import Tasks
from caretd_parsers import language_of

MAX_WAIT_SECONDS = 5.0  # of a request, for the writes before it

_REVIEW_SECONDS = 1.0  # between two looks at the files that have no events
_ANSWERING_SECONDS = 0.05  # the request that comes with a newly opened file goes first
_MAX_PREFERRED = 40
_FEW_CHANGES = 8
_MANY_FILES = 500
_NOT_MISSING = (Cause.DENIED, Cause.LINK, Cause.NOT_A_FILE)
_BUILT = (Cause.GENERATED, Cause.MINIFIED)
_MATTERING = (Purpose.SOURCE, Purpose.PROSE, Purpose.UNPARSED)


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
        self.root, self.tables = root, Tables()
        self.listeners: list[Callable[[], None]] = []  # called as indexing moves on
        self.on_refused: Callable[[], None] = lambda: None  # whoever copied from a file that is now refused must forget
        self._cache = cache
        if cache and (repository := Checkout(root).common_folder):
            worktrees.note_repository(cache, repository)
        self.loader = Loader(root, self.tables, Store(cache, self), self._report_progress, self.look_at)
        self.installed = InstalledModules(
            lambda: self.gate, lambda: Snapshot(self.tables).layout, self.loader, environment or Environment()
        )
        self._moved, self._tasks = asyncio.Event(), Tasks()
        listener = ScanListener(
            self._report_progress, lambda: self._tasks.start(self._read_missing_texts()), self.installed.forget_layout
        )
        self.scanner = scanner = Scanner(Gate(root, deny), refusal, self.tables, self.loader, listener)
        self.watcher, self.volatile, self.scanned = scanner.watcher, scanner.volatile, scanner.scanned
        self._follow_unindexed()

    @property
    def gate(self) -> Gate:
        return self.scanner.gate

    @property
    def is_ready(self) -> bool:
        """Whether every known change on disk is visible to requests, but for those to files that never settle."""
        return not (self.scanner.is_busy or self.loader.is_busy)

    @property
    def has_every_save(self) -> bool:
        """Also those of source files that keep changing, which are loaded about once a second."""
        return self.is_ready and not any(is_code(path) and self.scanner.is_stale(path) for path in self.volatile.paths)

    @property
    def skipped(self) -> dict[str, Reason]:
        reasons = self.scanner.unlisted | self.loader.refusals
        return {path.encode("utf-8", "replace").decode(): reason for path, reason in reasons.items()}

    @property
    def doubtful(self) -> dict[str, Reason]:
        """Files that are indexed, though perhaps not as they are meant, and why."""
        return self.loader.doubts | self.lagging()

    def lagging(self) -> dict[str, Reason]:
        indexed = (self.volatile.paths & self.tables.documents.keys()) - set(self.scanner.volatile_and_quick())
        return {path: Reason(Cause.LAGGING) for path in indexed if self.scanner.is_stale(path)}

    async def catch_up(self) -> bool:
        """Waits until every write that has finished is in the tables. False if that would take too long."""
        must_sweep = not self.scanner.notice_writes()
        self._review_unindexed()
        for path in self.volatile.paths:
            self.look_at(path)
        with suppress(TimeoutError):
            async with asyncio.timeout(MAX_WAIT_SECONDS):
                await self.scanned.wait()
                if must_sweep and self.loader.backlog <= _MANY_FILES:
                    await self.scanner.sweep()
                    must_sweep = False
                while not self.is_ready and self.loader.backlog <= _MANY_FILES:
                    await self._next_move()
                return self.is_ready and not must_sweep
        return False

    async def catch_up_briefly(self, seconds: float) -> None:
        """For a keystroke: loads the small files that never settle, and lets a few known changes land."""
        if time.monotonic() > self._unindexed_seen_at + _REVIEW_SECONDS:
            self.scanner.notice_writes()
        if self.volatile.paths:
            await self.freshen(self.scanner.volatile_and_quick())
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
        if time.monotonic() > self._unindexed_seen_at + _REVIEW_SECONDS:
            self._review_unindexed()
        is_complete = self.is_ready and not is_behind
        return Snapshot(self.tables, buffers, edits, is_complete, self.installed, self.root.name, prefix, self.coverage)

    def coverage(self) -> Coverage:
        """What a search of the text would leave out too is not missing: links, pipes, and what the user has denied."""
        unlisted = {path: why for path, why in self.scanner.unlisted.items() if why.cause not in _NOT_MISSING}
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
        self.scanner.look_at(path)

    def set_deny(self, deny: Sequence[str]) -> None:
        self.scanner.set_deny(deny)

    async def freshen(self, paths: Iterable[str]) -> bool:
        return await self.scanner.freshen(paths)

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

    def forget_derived(self) -> None:
        """Gives up all that a request can soon work out again."""
        self.loader.unpacked.pack_all()
        self.tables.forget_answers()
        self.installed.forget_documents()

    def checkpoint(self) -> Checkpoint | None:
        return self.loader.checkpoint() if self.is_ready else None

    def saved_files(self, paths: Iterable[str] | None) -> Mapping[str, SavedFile] | None:
        if not self.is_ready:
            return None
        documents, known = self.tables.documents, self.loader.known
        wanted = documents.values() if paths is None else map(documents.get, paths)
        return {d.path: SavedFile(known[d.path].key, d.packed) for d in wanted if isinstance(d, SavedDocument)}

    def sibling_caches(self) -> list[Path]:
        """The cache folders of the repository's other worktrees."""
        return worktrees.sibling_caches(self._cache) if self._cache else []

    def refused_among(self, paths: Collection[str]) -> set[str]:
        gate = Gate(self.root, self.gate.deny)  # of its own, as this runs on a thread
        return {path for path in paths if gate.refusal(path)}

    def note_refused(self) -> None:
        self.on_refused()

    async def close(self) -> None:
        await self.scanner.close()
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

    async def _next_move(self) -> None:
        self._moved.clear()
        await self._moved.wait()

    async def _read_missing_texts(self) -> None:
        await self.wait_until_ready()
        await asyncio.sleep(_ANSWERING_SECONDS)
        await self.loader.read_missing_texts()

    def _report_progress(self) -> None:
        self._moved.set()
        if self.is_ready:
            if self.scanner.total > _MANY_FILES:  # the store's process comes next, and needs their memory
                self.loader.pool.dismiss_idle()
            self.scanner.total = 0
            self.loader.store.write_soon()
        if self.scanner.has_dropped_refused:
            self.scanner.has_dropped_refused = False
            self.on_refused()
        for listener in list(self.listeners):
            listener()
