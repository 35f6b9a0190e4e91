"""The edits on disk: all since the last commit or, with no repository, since each file was first seen."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from caretd_index.git.baseline import Baseline
from caretd_index.git.changes import NoChangesError, TextChange, edits_between
from caretd_index.indexing.document import Document
from caretd_index.indexing.loading.saved_document import SavedDocument
from caretd_index.indexing.loading.workspace import Workspace
from caretd_index.indexing.snapshot import Edit, Snapshot
from caretd_index.vfs.reading import metadata_of
from caretd_index.vfs.work_tree.checkout import Checkout
from caretd_index.workers.tasks import Tasks

MAX_FILES = 8  # the latest to be written
MAX_EDITS = 16
_PATIENCE_SECONDS = 3.0
_MOVED_BY_A_COMMIT = ("HEAD", "index", "logs/HEAD", "reftable/tables.list")


class Uncommitted:
    """The edits on disk, which are worked out again when a file or the last commit changes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._baseline, self._tasks = workspace, Baseline(workspace), Tasks()
        self._first_seen: Mapping[str, Document] | None = None
        self._edits: Sequence[tuple[Document, Edit]] = ()
        self._state: object = None
        self._refreshing: asyncio.Task[None] | None = None

    def note_ready(self) -> None:
        if self._first_seen is None:
            self._first_seen = {} if self._git_folder() else dict(self._workspace.tables.documents)

    async def catch_up(self) -> bool:
        """False if that would take too long."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while self._workspace.is_ready and self._state != (state := self._present_state()):
                    if self._refreshing is None or self._refreshing.done():
                        self._refreshing = self._tasks.start(self._refresh(state))
                    await asyncio.shield(self._refreshing)
                return True
        return False

    def catch_up_later(self) -> None:
        is_idle = self._refreshing is None or self._refreshing.done()
        if is_idle and self._workspace.is_ready and self._state != (state := self._present_state()):
            self._refreshing = self._tasks.start(self._refresh(state))

    def edits(self, buffers: Mapping[str, Document], typed: Sequence[Edit]) -> list[Edit]:
        """Before those that were typed, which count where the two meet. The newest last."""
        documents = self._workspace.tables.documents
        return [
            edit
            for document, edit in self._edits
            if buffers.get(edit.path, documents.get(edit.path)) is document
            if not any(t.path == edit.path and t.start <= edit.end and edit.start <= t.end for t in typed)
        ] + list(typed)

    async def close(self) -> None:
        await self._tasks.cancel()

    def _git_folder(self) -> Path | None:
        return Checkout.around(self._workspace.root).git_folder

    def _present_state(self) -> object:
        all_metadata = (
            [metadata_of(folder / name) for name in _MOVED_BY_A_COMMIT] if (folder := self._git_folder()) else []
        )
        return self._workspace.tables.generation, all_metadata

    async def _refresh(self, state: object) -> None:
        snapshot, known = Snapshot(self._workspace.tables), self._workspace.loader.known
        changes = [each for each in await self._changes(snapshot) if each.new and each.new != each.old]
        changes = [change for change in changes if change.path in known]
        latest = sorted(changes, key=lambda change: (known[change.path].metadata.modified_ns, change.path))[-MAX_FILES:]
        self._edits = [
            (snapshot.saved.documents[path], edit)
            for path, old, new in latest
            for edit in edits_between(path, old or "", new or "")
        ][-MAX_EDITS:]
        self._state = state

    async def _changes(self, snapshot: Snapshot) -> Sequence[TextChange]:
        if self._git_folder():
            with suppress(NoChangesError):
                return (await self._baseline.changes(snapshot)).files
            return ()
        first_seen = self._first_seen or {}
        return [
            TextChange(path, old.text if old else None, document.text)
            for path, document in snapshot.saved.documents.items()
            if (old := first_seen.get(path)) is not document
            if not (isinstance(old, SavedDocument) and old.packed_text is None)  # it changed before it was read
        ]
