"""Makes a buffer's next document from an earlier one and the one declaration that is being edited."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from caretd_index.indexing.document import Document
from caretd_index.indexing.loading import jobs
from caretd_index.vfs.reading import MAX_FILE_SIZE, MAX_LINE_LENGTH
from caretd_index.vfs.secrets.masking import masked
from caretd_parsers import Language
from caretd_parsers.model.facts import FileFacts
from caretd_parsers.syntax.fragments import Fragment, fragment_at

CallWorker = Callable[..., Awaitable[Any]]

_FACTS = msgspec.msgpack.Decoder(FileFacts)


class Patcher:
    """One version of a buffer, and a declaration in it that can be parsed alone."""

    def __init__(
        self, lines: list[str], base: Document, language: Language, fragment: Fragment, shown: list[str]
    ) -> None:
        """`lines` are the buffer's, and `shown` the same with their secrets masked."""
        self._base, self._language, self._fragment = base, language, fragment
        self._above, self._below = lines[: fragment.editable.start], lines[fragment.editable.stop :]
        self._start, self._end = base.offset(fragment.start), base.offset(fragment.end) - 1
        self._unedited = fragment.text(shown)
        self._imports = msgspec.msgpack.encode(base.facts.imports if language.grammar.reads_by_imports else ())

    def covers(self, lines: list[str]) -> bool:
        """Whether the buffer still differs only inside the declaration."""
        editable = self._fragment.editable
        return (
            lines[editable.stop :] == self._below
            and lines[: editable.start] == self._above
            and len(lines) == self._base.line_count
        )

    async def patched(self, lines: list[str], call: CallWorker) -> Document | None:
        """None if only a parse of the file can tell."""
        fragment, base = self._fragment, self._base
        if not (fragment.is_checked or fragment.check(await self._parsed(self._unedited, call))):
            return None
        text = fragment.text(lines)
        if (
            len(base.text) + len(text) > MAX_FILE_SIZE
            or max(map(len, lines[fragment.start : fragment.end])) > MAX_LINE_LENGTH
        ):
            return None
        alone = await self._parsed(text, call)
        if (facts := fragment.patched(alone)) is None:
            return None
        start, end = (
            fragment.offset,
            fragment.offset + sum(len(line) + 1 for line in lines[fragment.start : fragment.end]) - 1,
        )
        growth, shift = (end - start) - (self._end - self._start), self._start - start
        masks = (
            *(mask for mask in base.facts.masks if mask[0] < self._start),
            *((first + shift, last + shift) for first, last in alone.masks if start <= first < end),
            *((first + growth, last + growth) for first, last in base.facts.masks if first > self._end),
        )
        own = masked(text, alone.masks)[start:end]
        return base.with_lines(fragment.start, fragment.end, own, replace(facts, masks=masks))

    async def _parsed(self, text: str, call: CallWorker) -> FileFacts:
        return _FACTS.decode(await call(jobs.parse_fragment, self._base.path, self._language.name, text, self._imports))


def patcher_at(lines: list[str], document: Document, line: int) -> Patcher | None:
    """`document` is what `lines` were parsed to."""
    language = document.language
    if language is None or language.name_after_path or line >= len(lines):
        return None
    shown = document.text.split("\n") if document.facts.masks else lines
    fragment = fragment_at(language, shown, document.facts, line)
    return Patcher(lines, document, language, fragment, shown) if fragment else None
