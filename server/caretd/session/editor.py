"""What one client has open, and where its cursor is."""

from __future__ import annotations

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from posixpath import basename
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from caretd.answers.ranges import Point, Range
from caretd.features.context.request import Diagnostic, Pin
from caretd.session.folder import Folder
from caretd_index.indexing.document import Document
from caretd_index.indexing.edits import EditHistory
from caretd_index.indexing.loading.buffers import Buffer, lines_of
from caretd_index.indexing.snapshot import UNTITLED, Edit, Snapshot
from caretd_index.vfs.reasons import Cause, Reason
from caretd_parsers.syntax.linediff import shared_runs
from caretd_parsers.syntax.notebooks import is_notebook

InAFile = TypeVar("InAFile", Diagnostic, Pin)


class Located(NamedTuple):
    """The folder and path that a URI stands for."""

    folder: Folder
    path: str

    @property
    def is_untitled(self) -> bool:
        return self.path.startswith(UNTITLED)

    def seen_from(self, other: Folder) -> Located | None:
        """The same file as one of a folder around or inside its own, unless that folder does not read it."""
        if other is self.folder or self.is_untitled:
            return self if other is self.folder else None
        file = self.folder.root / self.path
        located = Located(other, file.relative_to(other.root).as_posix()) if file.is_relative_to(other.root) else None
        return located if located and not located.refusal() and not self.refusal() else None

    def refusal(self) -> Reason | None:
        gate = self.folder.workspace.gate
        if self.is_untitled:  # a new file that is not saved yet may already have its name
            return gate.secrecy(basename(unquote(self.path.removeprefix(UNTITLED))), False)
        return gate.refusal(self.path)


@dataclass(frozen=True)
class Cursor:
    """The place where a client is, with its selection, diagnostics and pins."""

    where: Located
    position: Point
    selection: Range | None = None
    diagnostics: tuple[Diagnostic, ...] = ()
    pins: tuple[Pin, ...] = ()

    def seen_from(self, folder: Folder) -> Cursor | None:
        def moved(each: InAFile) -> InAFile | None:
            located = Located(self.where.folder, each.path).seen_from(folder)
            return replace(each, path=located.path) if located else None

        diagnostics, pins = (
            tuple(filter(None, map(moved, self.diagnostics))),
            tuple(filter(None, map(moved, self.pins))),
        )
        where = self.where.seen_from(folder)
        return replace(self, where=where, diagnostics=diagnostics, pins=pins) if where else None


@dataclass
class OpenFile:
    """A file that a client has open, with its buffer."""

    uri: str
    folder: Folder | None  # None outside every folder: it is kept, since one may be added, but never read
    buffer: Buffer
    preferring: asyncio.Task[None] | None = None  # while its imports are indexed ahead of other files

    def path_in(self, folder: Folder) -> str | None:
        located = Located(self.folder, self.buffer.path).seen_from(folder) if self.folder else None
        return located.path if located else None


class Overlay(NamedTuple):
    """One client's unsaved buffers and recent edits in one folder."""

    buffers: Mapping[str, Document]
    edits: tuple[Edit, ...]
    refused: Mapping[str, Reason]  # open files with no document, and why
    prefix: str = ""  # see `Snapshot.prefix`
    is_behind: bool = False  # the index may lack a write that was made before the request

    def over(self, folder: Folder) -> Snapshot:
        edits = folder.uncommitted.edits(self.buffers, self.edits)
        return folder.workspace.snapshot(self.buffers, edits, self.prefix, self.is_behind)


class Editor:
    """The open files of one client."""

    def __init__(self) -> None:
        self.files: dict[str, OpenFile] = {}  # by real path, the most recently used last
        self.cursor: Cursor | None = None
        self.out_of_step: dict[Located, str] = {}  # files of which a change was lost, and why
        self.last_active = 0.0
        self._histories: defaultdict[Folder | None, EditHistory] = defaultdict(EditHistory)

    def use(self, key: str) -> OpenFile | None:
        self.last_active = time.monotonic()
        if file := self.files.pop(key, None):
            self.files[key] = file
        return file

    def change(self, file: OpenFile, range: Range | None, text: str) -> Point:
        """Returns where the new text ends."""
        buffer, history = file.buffer, self._histories[file.folder]
        old, typed = buffer.lines, lines_of(text)
        start, end = range or Range(Point(0, 0), Point(len(old) - 1, len(old[-1])))
        before = old[start.line : end.line + 1]
        added = buffer.replace(start, end, text)
        after = buffer.lines[start.line : start.line + added]
        # Editors send whole lines or whole texts, of which most is as it was.
        runs, old_at, new_at = shared_runs(before, after), 0, 0
        last = Point(start.line + added - 1, len(typed[-1]) + (start.column if added == 1 else 0))
        for run_start, run_end, shift in [*runs, (len(before), len(before), len(after) - len(before))]:
            removed, inserted = run_start - old_at, run_start + shift - new_at
            if removed or inserted:
                history.record(buffer.path, start.line + new_at, before[old_at:run_start], inserted)
                if range is None:
                    line = min(new_at + max(inserted - 1, 0), len(after) - 1)
                    last = Point(line, len(after[line]))
            old_at, new_at = run_end, run_end + shift
        history.forget_undone(buffer.path, buffer.lines)
        return last

    def close(self, key: str) -> OpenFile | None:
        if file := self.files.pop(key, None):
            if file.preferring:
                file.preferring.cancel()
            self._histories[file.folder].forget(file.buffer.path)
            if self.cursor and self.cursor.where == (file.folder, file.buffer.path):
                self.cursor = None
        return file

    def refusals(self, folder: Folder) -> dict[str, Reason]:
        """Of the open files, as far as they are known without parsing."""
        files = ((path, file) for file in self.files.values() if (path := file.path_in(folder)))
        return {path: why for path, file in files if (why := Located(folder, path).refusal() or _as_json(file))}

    async def overlay(self, folder: Folder) -> Overlay:
        """The buffers as they stand at this call, whatever is typed while they are parsed."""
        files = {path: file for file in self.files.values() if (path := file.path_in(folder))}
        paths = {(file.folder, file.buffer.path): path for path, file in files.items()}
        edits = [
            replace(edit, path=paths[own, edit.path])
            for own, history in self._histories.items()
            for edit in history.edits
            if (own, edit.path) in paths
        ]
        refused = self.refusals(folder)
        parsing = {
            path: (file.buffer, file.buffer.parsed((file.folder or folder).workspace))
            for path, file in files.items()
            if path not in refused
        }
        documents = {}
        for path, (buffer, task) in parsing.items():
            # A buffer that is past a limit still hides its saved file, which is out of date.
            documents[path] = _under(path, await asyncio.shield(task), folder.workspace.tables.documents.get(path))
            if buffer.refusal:
                refused[path] = buffer.refusal
        return Overlay(documents, tuple(edit for edit in edits if edit.path not in refused), refused)


def _as_json(file: OpenFile) -> Reason | None:
    """Such a buffer holds a notebook's outputs, and its positions are not those of the cells. The saved file serves."""
    is_json = is_notebook(file.buffer.path) and file.buffer.lines[0].lstrip("\ufeff \t").startswith("{")
    return Reason(Cause.OPEN_AS_JSON) if is_json else None


def _under(path: str, document: Document, saved: Document | None) -> Document:
    """An editor that is open on a subfolder knows the file by a shorter path."""
    if document.path == path:
        return document
    return saved if saved and saved.text == document.text else Document(path, document.text, document.facts)
