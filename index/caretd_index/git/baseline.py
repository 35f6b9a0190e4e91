"""Compares a snapshot with a commit."""

from __future__ import annotations

import os
from collections.abc import Sequence

import msgspec

from caretd_index.git import jobs
from caretd_index.git.changes import FileChange, NoChangesError, TextChange, TextChanges
from caretd_index.indexing.document import Document
from caretd_index.indexing.jobs import parse_texts
from caretd_index.indexing.loader import groups_of, run_job
from caretd_index.indexing.snapshot import UNTITLED, Snapshot
from caretd_index.indexing.workspace import Workspace
from caretd_index.workers.worker import WorkerError
from caretd_parsers.model.facts import FileFacts

MOST_FILES = 2000

_READ_TOGETHER = 200
_PARSED = msgspec.msgpack.Decoder(tuple[str, FileFacts])


class Baseline:
    """Keeps the old versions of the files that differed last time, since the next question is mostly about those."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._texts: dict[tuple[str, str], str] = {}  # by path and blob
        self._documents: dict[tuple[str, str], Document] = {}  # by path and text

    async def changes(self, snapshot: Snapshot, base: str = "HEAD") -> TextChanges:
        try:
            return await self._changes(snapshot, base)
        except WorkerError as error:
            raise NoChangesError(f"the repository cannot be read: {error}") from None

    async def parsed(self, snapshot: Snapshot, changes: Sequence[TextChange]) -> list[FileChange]:
        current = (snapshot.document(change.path) for change in changes)
        known = self._documents | {(document.path, document.text): document for document in current if document}
        wanted = [(path, text) for path, *texts in changes for text in texts if text is not None]
        for group in groups_of([entry for entry in wanted if entry not in known], lambda entry: len(entry[1])):
            try:
                encoded = await run_job(self._workspace.loader.pool, parse_texts, group)
            except WorkerError as error:
                raise NoChangesError(f"a version of {group[0][0]} cannot be parsed: {error}") from None
            known |= {
                entry: Document(entry[0], *_PARSED.decode(parsed)) for entry, parsed in zip(group, encoded, strict=True)
            }
        self._documents = {entry: known[entry] for entry in wanted}
        return [
            FileChange(*(None if text is None else known[path, text] for text in texts)) for path, *texts in changes
        ]

    async def _changes(self, snapshot: Snapshot, base: str) -> TextChanges:
        workspace, pool = self._workspace, self._workspace.loader.pool
        indexed = [document.path for document in snapshot.documents() if not document.path.startswith(UNTITLED)]
        unsaved = {path for path, document in snapshot.buffers.items() if not snapshot.is_saved(document)}
        found = await run_job(pool, jobs.compare, workspace.root, base, indexed, unsaved)
        if found.problem:
            raise NoChangesError(found.problem)
        blobs = {
            path: blob
            for path, blob in found.blobs.items()
            if snapshot.document(path) or not workspace.gate.refusal(path)
        }
        texts = {
            path: jobs.BaseText(self._texts[path, blob]) for path, blob in blobs.items() if (path, blob) in self._texts
        }
        missing = [entry for entry in blobs.items() if entry[0] not in texts]
        for at in range(0, len(missing), _READ_TOGETHER):
            texts |= await run_job(pool, jobs.read_blobs, workspace.root, dict(missing[at : at + _READ_TOGETHER]))
        files, unread = [], []
        for path, (old, is_on_disk) in sorted(texts.items()):
            document = snapshot.document(path)
            if document is None and os.path.lexists(workspace.root / path):
                unread += [path] * (not is_on_disk and path not in workspace.loader.pending)
            elif old is None:
                unread.append(path)
            elif document is None or document.text != old:
                files.append(TextChange(path, old, document.text if document else None))
        self._texts = {
            (path, blobs[path]): old for path, old, _ in files if old is not None and snapshot.document(path)
        }
        files += (
            TextChange(path, None, document.text) for path in found.added if (document := snapshot.document(path))
        )
        return TextChanges(files, unread, list(_warnings(found)))


def _warnings(found: jobs.Comparison) -> list[str]:
    warnings = []
    if found.is_unborn:
        warnings.append("the repository has no commit yet, so every file counts as added")
    if found.conflicts:
        named = ", ".join(found.conflicts[:5]) + (
            f" and {len(found.conflicts) - 5} more" if found.conflicts[5:] else ""
        )
        warnings.append(f"a merge conflict is not resolved in {named}, so both of its sides count as changes")
    if found.submodules:
        warnings.append(
            f"changes inside submodules are not compared ({len(found.submodules)}, such as {found.submodules[0]})"
        )
    return warnings
