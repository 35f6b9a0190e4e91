"""Compares a snapshot with a commit."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Sequence
from itertools import chain
from typing import TypeVar

import msgspec

from caretd_index.git import jobs
from caretd_index.git.changes import FileChange, NoChangesError, TextChange, TextChanges
from caretd_index.indexing.document import Document
from caretd_index.indexing.jobs import parse_texts, tokenise_texts
from caretd_index.indexing.loader import groups_of, run_job
from caretd_index.indexing.snapshot import UNTITLED, Snapshot
from caretd_index.indexing.workspace import Workspace
from caretd_index.workers.worker import WorkerError
from caretd_parsers.model.facts import FileFacts
from caretd_parsers.syntax.tokens import Token

Result = TypeVar("Result")
Version = tuple[str, str]  # a path and a text

MOST_FILES = 2000
_MAX_KEPT = 100  # versions, from one request to the next

_READ_TOGETHER = 200
_PARSED = msgspec.msgpack.Decoder(tuple[str, FileFacts])


class Baseline:
    """Keeps the old versions of the files that differed last time, since the next question is mostly about those."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._texts: dict[tuple[str, str], str] = {}  # by path and blob
        self._documents: dict[Version, Document] = {}
        self._tokens: dict[Version, list[Token]] = {}

    async def changes(self, snapshot: Snapshot, base: str = "HEAD") -> TextChanges:
        try:
            return await self._changes(snapshot, base)
        except WorkerError as error:
            raise NoChangesError(f"the repository cannot be read: {error}") from None

    async def parsed(self, snapshot: Snapshot, changes: Sequence[TextChange]) -> list[FileChange]:
        current = (snapshot.document(change.path) for change in changes)
        known = self._documents | {(document.path, document.text): document for document in current if document}
        wanted = [(path, text) for path, *texts in changes for text in texts if text is not None]
        missing = [entry for entry in wanted if entry not in known]
        parsed = await self._in_workers(parse_texts, missing)
        known |= {entry: Document(entry[0], *_PARSED.decode(parsed[entry])) for entry in missing}
        self._documents = {entry: known[entry] for entry in wanted}
        pairs = [[None if text is None else known[path, text] for text in texts] for path, *texts in changes]
        compared = [(each.path, each.text) for pair in pairs if all(pair) for each in pair if each]
        tokens = self._tokens | await self._in_workers(tokenise_texts, [e for e in compared if e not in self._tokens])
        self._tokens = {entry: tokens[entry] for entry in compared} if len(compared) <= _MAX_KEPT else {}
        self._documents = self._documents if len(wanted) <= _MAX_KEPT else {}
        return [
            FileChange(old, new, tokens[old.path, old.text], tokens[new.path, new.text])
            if old and new
            else FileChange(old, new)
            for old, new in pairs
        ]

    async def _in_workers(
        self, job: Callable[[Sequence[Version]], list[Result]], versions: Sequence[Version]
    ) -> dict[Version, Result]:
        groups = list(groups_of(versions, lambda version: len(version[1])))
        loader = self._workspace.loader
        try:  # the live parser is warm, and one group holds no keystroke up for long
            results = await asyncio.gather(
                *(run_job(loader.pool if groups[1:] else loader.live, job, g) for g in groups)
            )
        except WorkerError as error:
            raise NoChangesError(f"a version of a changed file cannot be parsed: {error}") from None
        return dict(zip(versions, chain.from_iterable(results), strict=True))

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
