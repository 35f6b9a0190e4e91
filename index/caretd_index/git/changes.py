"""The files that differ between two states, each in both versions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Edit
from caretd_parsers.syntax.linediff import shared_runs
from caretd_parsers.syntax.tokens import Token


class NoChangesError(Exception):
    """Its message says why two states cannot be compared."""


class TextChange(NamedTuple):
    path: str
    old: str | None  # None when the file is new
    new: str | None  # None when it is gone


class TextChanges(NamedTuple):
    files: Sequence[TextChange] = ()
    unread: Sequence[str] = ()  # files that differ, and are binary or otherwise not indexed
    warnings: Sequence[str] = ()


class FileChange(NamedTuple):
    """Both versions of a file, with their tokens if it has both."""

    old: Document | None
    new: Document | None
    old_tokens: Sequence[Token] = ()
    new_tokens: Sequence[Token] = ()

    @property
    def path(self) -> str:
        return next(document.path for document in (self.old, self.new) if document)


def edits_between(path: str, old: str, new: str) -> Iterator[Edit]:
    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    old_at = new_at = 0
    for start, end, shift in [*shared_runs(before, after), (len(before), len(before), len(after) - len(before))]:
        if start > old_at or start + shift > new_at:
            yield Edit(path, new_at, start + shift, start - old_at)
        old_at, new_at = end, end + shift
