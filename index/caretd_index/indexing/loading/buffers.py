"""An editor's unsaved text of one file, and the document that is parsed from it when a request needs one."""

from __future__ import annotations

import asyncio
import re
import time
from functools import partial
from itertools import count
from weakref import WeakKeyDictionary

import msgspec

from caretd_index.indexing.document import Document
from caretd_index.indexing.loading import jobs
from caretd_index.indexing.loading.patching import CallWorker, Patcher, patcher_at
from caretd_index.indexing.loading.workspace import Workspace
from caretd_index.vfs.reading import UnreadableError, check_lines, check_size, normalised
from caretd_index.vfs.reasons import Reason
from caretd_index.vfs.secrets.masking import masked, parse_masked
from caretd_index.workers.worker import WorkerError
from caretd_parsers import language_named, language_of, parse
from caretd_parsers.model.facts import FileFacts

LineColumn = tuple[int, int]  # a line, and a column in code points

_PARSE_SECONDS = 5  # of processor time
_WAIT_SECONDS = 30
_SHUNNED_SECONDS = 60  # after a buffer has crashed or hung the parser
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # an editor may hold one, and UTF-8 cannot
_FACTS = msgspec.msgpack.Decoder(FileFacts)
_BASES: WeakKeyDictionary[Document, int] = WeakKeyDictionary()
_NUMBERS = count(1)


class Buffer:
    """One file's unsaved text, with the last document that was parsed from it."""

    def __init__(self, path: str, text: str, language_id: str = "") -> None:
        self.path, self._language_id = path, language_id
        self.lines = lines_of(text)
        self.refusal: Reason | None = None  # why its document is empty
        self._parsing: asyncio.Task[Document] | None = None
        self._shunned_until = 0.0
        self._sent_base = 0
        self._edited_line = 0
        self._last: tuple[list[str], Document] | None = None  # the lines that were parsed last, and the result
        self._patcher: Patcher | None = None

    def replace(self, start: LineColumn, end: LineColumn, text: str) -> int:
        """Both places are inside the text. Returns the number of lines that now stand from `start` to `end`."""
        new = lines_of(self.lines[start[0]][: start[1]] + text + self.lines[end[0]][end[1] :])
        differing = (at for at, line in enumerate(new[: end[0] + 1 - start[0]], start[0]) if line != self.lines[at])
        self._edited_line = next(differing, self._edited_line)
        self.lines[start[0] : end[0] + 1] = new
        self._parsing = None
        return len(new)

    def renamed(self, path: str) -> Buffer:
        return Buffer(path, "\n".join(self.lines), self._language_id)

    def parsed(self, workspace: Workspace) -> asyncio.Task[Document]:
        """Of the text as it stands at this call."""
        if self._parsing is None:
            workspace.loader.buffers.add(self)
            lines = self.lines.copy()
            lines[0] = lines[0].removeprefix("\ufeff")  # the editor's positions count the mark, so the buffer keeps it
            self._parsing = asyncio.create_task(self._parse(workspace, lines, self._edited_line))
        return self._parsing

    async def _parse(self, workspace: Workspace, lines: list[str], edited_line: int) -> Document:
        call = partial(workspace.loader.live.call, timeout=_WAIT_SECONDS, cpu_seconds=_PARSE_SECONDS)
        saved = workspace.tables.documents.get(self.path)
        try:
            document = await self._patched(lines, edited_line, call) or await self._whole(lines, saved, call)
        except UnreadableError as error:
            self.refusal = error.reason
            return Document(self.path, "", parse(None, ""))
        except WorkerError:
            self._shunned_until = time.monotonic() + _SHUNNED_SECONDS
            document = await self._whole(lines, saved, call)
        document = saved if saved and saved.text == document.text else document
        self.refusal, self._last = None, (lines, document)
        return document

    async def _patched(self, lines: list[str], edited_line: int, call: CallWorker) -> Document | None:
        patcher = self._patcher
        if not (patcher and patcher.covers(lines)):
            is_as_long = self._last and len(self._last[0]) == len(lines)
            patcher = patcher_at(*self._last, edited_line) if self._last and is_as_long else None
            patcher = patcher if patcher and patcher.covers(lines) else None
        is_welcome = time.monotonic() > self._shunned_until
        document = await patcher.patched(lines, call) if patcher and is_welcome else None
        self._patcher = patcher if document else None
        return document

    async def _whole(self, lines: list[str], saved: Document | None, call: CallWorker) -> Document:
        text = "\n".join(lines)
        check_size(len(text))
        check_lines(text, lines)
        if saved and saved.text == text:
            return saved
        if time.monotonic() <= self._shunned_until:
            return Document(self.path, *parse_masked(self.path, text, partial(parse, None)))
        language = language_of(self.path, text) or language_named(self._language_id)
        facts = _FACTS.decode(await self._in_worker(call, language.name if language else "", text, saved))
        return Document(self.path, masked(text, facts.masks), facts)

    async def _in_worker(self, call: CallWorker, language: str, text: str, saved: Document | None) -> bytes:
        """The worker keeps the saved file from one edit to the next."""
        base = _BASES.setdefault(saved, next(_NUMBERS)) if saved and saved.summary.language == language else 0
        parsed = (
            await call(jobs.parse_buffer, self.path, language, text, base) if base in (0, self._sent_base) else None
        )
        if parsed is None and saved:
            self._sent_base, encoded = base, msgspec.msgpack.encode((saved.text, saved.facts))
            parsed = await call(jobs.parse_buffer, self.path, language, text, base, encoded)
        assert isinstance(parsed, bytes)
        return parsed


def lines_of(text: str) -> list[str]:
    """Lines end as in LSP: at "\\n", "\\r\\n" or "\\r", and at nothing else."""
    return normalised(text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)).split("\n")
