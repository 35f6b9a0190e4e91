"""The keys of each saved file's chunks, and which of them have no vector yet. It holds no text."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caretd_index.embeddings.content import Key
from caretd_index.indexing.document import Document
from caretd_index.indexing.purposes import Purpose, purpose_of


@dataclass(eq=False, slots=True)
class FileChunks:
    """A saved file's chunk keys, and those of them that have no vector."""

    document: Document
    label: str  # names this version among the saved keys, or is ""
    keys: array[Key]
    lacking: Sequence[int]  # the numbers of the chunks that are not known to have a vector


@dataclass(slots=True)
class EmbeddingProgress:
    """How many of the workspace's chunks have a vector."""

    total: int = 0
    with_vectors: int = 0

    @property
    def lacking(self) -> int:
        return self.total - self.with_vectors


class _Directory(NamedTuple):
    """All files' keys, end to end."""

    files: list[FileChunks]
    starts: NDArray[np.intp]
    keys: array[Key]


class Chunks:
    """The workspace's chunks by key, so that equal content is embedded once."""

    def __init__(self) -> None:
        self.files: dict[str, FileChunks] = {}
        self.all, self.source = EmbeddingProgress(), EmbeddingProgress()
        self._directory: _Directory | None = None

    @property
    def coverage(self) -> float:
        """Source is embedded first and ranked first, so vectors count in full once it has them."""
        progress = self.source if self.source.total else self.all
        return progress.with_vectors / max(1, progress.total)

    def track(self, document: Document, label: str, keys: array[Key]) -> FileChunks:
        self.forget(document.path)
        file = self.files[document.path] = FileChunks(document, label, keys, range(len(keys)))
        self._count(file, len(keys), 0)
        self._directory = None
        return file

    def forget(self, path: str) -> None:
        if file := self.files.pop(path, None):
            self._count(file, -len(file.keys), len(file.lacking) - len(file.keys))
            self._directory = None

    def set_lacking(self, file: FileChunks, numbers: Sequence[int]) -> None:
        self._count(file, 0, len(file.lacking) - len(numbers))
        file.lacking = numbers or ()

    def all_keys(self) -> array[Key]:
        return self._listed().keys

    def holders(self, keys: Collection[Key]) -> Iterator[tuple[FileChunks, int]]:
        """Each chunk that has one of these keys, as its file and its number there."""
        files, starts, listed = self._listed()
        every, wanted = np.asarray(listed), np.fromiter(keys, np.int64)
        # A table of 16 bits of each key rules out nearly all, many times faster than comparing them whole.
        is_likely = np.zeros(1 << 16, np.bool_)
        is_likely[wanted.view(np.uint16)[::4]] = True
        likely = np.flatnonzero(is_likely[every.view(np.uint16)[::4]])
        rows = likely[np.isin(every[likely], wanted)]
        for row, at in zip(rows.tolist(), (starts.searchsorted(rows, "right") - 1).tolist(), strict=True):
            yield files[at], row - int(starts[at])

    def _count(self, file: FileChunks, chunks: int, with_vectors: int) -> None:
        for progress in (self.all, self.source) if purpose_of(file.document) is Purpose.SOURCE else (self.all,):
            progress.total += chunks
            progress.with_vectors += with_vectors

    def _listed(self) -> _Directory:
        if self._directory is None:
            files = list(self.files.values())
            starts = np.cumsum([0, *[len(file.keys) for file in files]])
            self._directory = _Directory(files, starts, joined_keys(files))
        return self._directory


def joined_keys(files: Iterable[FileChunks]) -> array[Key]:
    return array("q", b"".join([file.keys for file in files]))
