"""Compares a snapshot with a commit."""

from __future__ import annotations

import asyncio
import stat
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TypeVar

import msgspec

from caretd_index.git import jobs
from caretd_index.git.changes import FileChange, NoChangesError, TextChange, TextChanges, real_text
from caretd_index.git.history import PastCommit, read_history
from caretd_index.indexing.document import Document
from caretd_index.indexing.loading.jobs import parse_texts, tokenise_texts
from caretd_index.indexing.loading.loader import groups_of, run_job
from caretd_index.indexing.loading.workspace import Workspace
from caretd_index.indexing.snapshot import UNTITLED, Snapshot
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.workers.worker import Worker, WorkerError
from caretd_parsers.model.facts import FileFacts
from caretd_parsers.syntax.tokens import Token

Result = TypeVar("Result")
Version = tuple[str, str]  # a path and a text

MAX_FILES = 2000
_MAX_KEPT = 100  # versions, from one request to the next

_READER_IDLE_SECONDS = 180
_READ_TOGETHER = 200
_MAX_NAMED = 5
_PARSED = msgspec.msgpack.Decoder(tuple[str, FileFacts])


class Baseline:
    """Keeps the old versions of the files that differed last time, since the next question is mostly about those."""

    def __init__(self, workspace: Workspace, *, is_waited_for: bool = False) -> None:
        """If requests wait for it, it reads git in a process of its own, which stays between an agent's edits."""
        self._workspace = workspace
        self._reader = Worker("git", idle_seconds=_READER_IDLE_SECONDS) if is_waited_for else workspace.loader.pool
        self._history: dict[str, PastCommit] = {}
        self._documents: dict[Version, Document] = {}
        self._tokens: dict[Version, list[Token]] = {}

    async def changes(self, snapshot: Snapshot, base: str = "HEAD") -> TextChanges:
        try:
            return await self._changes(snapshot, base)
        except WorkerError as error:
            raise NoChangesError(f"the repository cannot be read: {error}") from None

    async def history(self) -> list[PastCommit]:
        """The latest commits, or as many of them as can be read."""
        known = self._history
        with suppress(WorkerError):
            parents = {id: each.parent for id, each in known.items()}
            found = await run_job(self._reader, read_history, self._workspace.root, parents)
            self._history = {id: each or known[id] for id, each in found.items()}
        return list(self._history.values())

    async def close(self) -> None:
        if isinstance(self._reader, Worker):
            await self._reader.retire()

    async def parsed(self, snapshot: Snapshot, changes: Sequence[TextChange]) -> list[FileChange]:
        """Without their tokens."""
        known = await self._documents_of(snapshot, changes)
        return [FileChange(_version(known, path, old), _version(known, path, new)) for path, old, new in changes]

    async def _documents_of(self, snapshot: Snapshot, changes: Sequence[TextChange]) -> dict[Version, Document]:
        current = (snapshot.document(change.path) for change in changes)
        known = self._documents | {(document.path, document.text): document for document in current if document}
        wanted = [(path, text) for path, *texts in changes for text in texts if text is not None]
        missing = [entry for entry in wanted if entry not in known]
        # One edit changes little, so most of the old version's facts are those of the saved file.
        saved = {path: self._workspace.loader.earlier_version(path) for path, _ in missing if len(changes) == 1}
        parsed = await self._in_workers(partial(parse_texts, saved), missing)
        fresh = {entry: Document(entry[0], *_PARSED.decode(parsed[entry])) for entry in missing}
        known |= {entry: known.get((each.path, each.text), each) for entry, each in fresh.items()}
        self._documents = {entry: known[entry] for entry in wanted} if len(wanted) <= _MAX_KEPT else {}
        return known

    async def tokenised(self, snapshot: Snapshot, changes: Sequence[TextChange]) -> list[FileChange]:
        known = await self._documents_of(snapshot, changes)
        pairs = {path: ((path, old), (path, new)) for path, old, new in changes if old is not None and new is not None}
        for path, pair in pairs.items():  # the real texts show a changed secret, unless one of them is a mask's
            if any(known[each].summary.masks and known[each].text == each[1] for each in pair):
                pairs[path] = (path, known[pair[0]].text), (path, known[pair[1]].text)
        compared = list(chain.from_iterable(pairs.values()))
        tokens = self._tokens | await self._in_workers(tokenise_texts, [e for e in compared if e not in self._tokens])
        self._tokens = {entry: tokens[entry] for entry in compared} if len(compared) <= _MAX_KEPT else {}
        return [
            FileChange(
                _version(known, path, old),
                _version(known, path, new),
                *(tokens[each] for each in pairs.get(path, ())),
            )
            for path, old, new in changes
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
        workspace, pool = self._workspace, self._reader
        root, gate, skipped = workspace.root, workspace.gate, workspace.skipped
        unsaved = {path for path, each in snapshot.buffers.items() if not snapshot.is_saved(each)}
        unsaved = {path for path in unsaved if not path.startswith(UNTITLED)}
        present = [*snapshot.saved.documents, *workspace.loader.pending, *skipped]
        found = await run_job(pool, jobs.compare, root, base, present, unsaved)
        if found.problem:
            raise NoChangesError(found.problem)
        differences = [d for d in found.differences if snapshot.document(d.path) or not gate.is_secret(d.path)]
        files, unread, warnings = [], {}, list(found.warnings)
        for at in range(0, len(differences), _READ_TOGETHER):
            batch = differences[at : at + _READ_TOGETHER]
            refusals = {each.path: why for each in batch if (why := self._refusal_of(snapshot, each, skipped))}
            read = await run_job(pool, jobs.read_versions, root, batch, set(refusals))
            for (path, before, after), (old, new, is_same, filter) in zip(batch, read, strict=True):
                if before and after and before.mode != after.mode:
                    unread[path] = Reason(Cause.MODE, f"{after.mode:o}")
                if after and after.is_on_disk and new is None and (document := snapshot.document(path)):
                    new = real_text(snapshot, document)
                if old == new and isinstance(new, str) if path in unsaved else is_same:
                    continue
                if reasons := [each for each in (refusals.get(path), new, old) if isinstance(each, Reason)]:
                    unread[path] = reasons[0]
                texts = [each if isinstance(each, str) else None for each in (old, new)]
                if texts != [None, None] and all(each.cause in (Cause.LINK, Cause.SUBMODULE) for each in reasons):
                    files.append(TextChange(path, *texts))
                    warnings += [f"git's filter {filter} is not run, so its work counts as changes"] * bool(filter)
        if conflicts := [path for path in found.conflicts if not gate.is_secret(path)]:
            more = f" and {len(conflicts) - _MAX_NAMED} more" if conflicts[_MAX_NAMED:] else ""
            named = ", ".join(conflicts[:_MAX_NAMED]) + more
            warnings.insert(0, f"a merge conflict is not resolved in {named}, so both of its sides count as changes")
        return TextChanges(files, unread, list(dict.fromkeys(warnings)))

    def _refusal_of(self, snapshot: Snapshot, file: jobs.Difference, skipped: Mapping[str, Reason]) -> Reason | None:
        """Why its texts are not compared. Those of a file that has become a link are."""
        if snapshot.document(file.path) or (file.new and not stat.S_ISREG(file.new.mode)):
            return None
        if file.new and file.new.is_on_disk:
            return skipped.get(file.path) or self._workspace.gate.refusal(file.path) or Reason(Cause.NOT_INDEXED)
        return self._workspace.gate.refusal(file.path)


def _version(known: Mapping[Version, Document], path: str, text: str | None) -> Document | None:
    return None if text is None else known[path, text]
