"""The files that differ between two states, each in both versions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Edit, Snapshot
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.saved_text import read_saved_text
from caretd_index.vfs.secrets.masking import masked
from caretd_parsers import language_of
from caretd_parsers.syntax.linediff import shared_runs
from caretd_parsers.syntax.tokens import Token

_HARMLESS = (Cause.MODE, Cause.LINK, Cause.GENERATED, Cause.MINIFIED, Cause.IGNORED, Cause.OUTSIDE)


class NoChangesError(Exception):
    """Its message says why two states cannot be compared."""


class TextChange(NamedTuple):
    """Both texts of a file. Their secrets may not be masked yet."""

    path: str
    old: str | None  # None when the file is new
    new: str | None  # None when it is gone


class TextChanges(NamedTuple):
    """All that differs between two states."""

    files: Sequence[TextChange] = ()
    unread: Mapping[str, Reason] = {}  # the files whose change no two texts show
    warnings: Sequence[str] = ()

    @property
    def unread_sources(self) -> list[str]:
        paths = (path for path, why in self.unread.items() if why.cause not in _HARMLESS)
        return [path for path in paths if (language := language_of(path)) and language.is_program]

    @property
    def is_whole(self) -> bool:
        """Whether all changed source code is compared."""
        return not self.unread_sources


class FileChange(NamedTuple):
    """Both versions of a file, with their tokens if it has both."""

    old: Document | None
    new: Document | None
    old_tokens: Sequence[Token] = ()
    new_tokens: Sequence[Token] = ()

    @property
    def path(self) -> str:
        return next(document.path for document in (self.old, self.new) if document)


def real_text(snapshot: Snapshot, document: Document) -> str:
    """With its secrets, if the disk has them."""
    if (masks := document.summary.masks) and snapshot.is_saved(document):
        text = read_saved_text(snapshot.coverage.root, document.path).text
        return text if masked(text, masks) == document.text else document.text
    return document.text


def edits_between(path: str, old: str, new: str) -> Iterator[Edit]:
    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    old_at = new_at = 0
    for start, end, shift in [*shared_runs(before, after), (len(before), len(before), len(after) - len(before))]:
        if start > old_at or start + shift > new_at:
            yield Edit(path, new_at, start + shift, start - old_at)
        old_at, new_at = end, end + shift
