"""The saved files of a workspace, in memory. Only the event loop touches this, one whole file at a time."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from caretd_index.indexing.analysis import postings_of
from caretd_index.indexing.document import Document
from caretd_index.indexing.layout import UnindexedManifests
from caretd_index.indexing.revision import Revision
from caretd_index.storage.postings import Segment

Derived = TypeVar("Derived")


class Tables:
    """The mutable index, from which each revision is taken."""

    def __init__(self) -> None:
        self.symbol_count = 0
        self.chunk_count = 0
        self.line_count = 0
        self._current = Revision()
        self._readers: WeakSet[object] = WeakSet()
        self._numbers: dict[str, int] = {}
        self._paths: dict[int, str] = {}
        self._latest: dict[type, tuple[object, Any]] = {}

    @property
    def documents(self) -> Mapping[str, Document]:
        return self._current.documents

    @property
    def generation(self) -> int:
        """Grows with every change."""
        return self._current.number

    def revision_for(self, reader: object) -> Revision:
        """The present one. It stays as it is for as long as `reader` lives."""
        self._readers.add(reader)
        return self._current

    def put(self, document: Document, postings: NDArray[np.uint64] | None = None) -> None:
        """Without `postings`, they are worked out here."""
        self._replace(document.path, document)
        postings = postings_of(document.text, document.facts) if postings is None else postings
        self._current.postings.put(self.number_of(document.path), postings)

    def put_restored(self, document: Document) -> None:
        """Its postings come with `restore_postings`."""
        self._replace(document.path, document)

    def restore_postings(self, segments: Iterable[Segment], paths: Iterable[str]) -> None:
        self._begin_change()
        self._current.number += 1
        self._current.postings.restore(segments, set(map(self.number_of, paths)))

    def segments(self) -> list[Segment]:
        return self._current.postings.segments()

    def remove(self, path: str) -> None:
        if path in self.documents:
            self._replace(path, None)
            self._current.postings.remove(self.number_of(path))

    def set_unindexed(self, manifests: UnindexedManifests) -> None:
        """Imports may lead elsewhere now."""
        self._begin_change()
        self._current.number += 1
        self._current.layout = self._current.layout.with_unindexed(manifests)

    def remember(self, question: object, answer: object) -> None:
        """For a value that depends on every file, one of each type. It is dropped as soon as any changes."""
        self._latest[type(answer)] = question, answer

    def recalled(self, kind: type[Derived], question: object) -> Derived | None:
        asked, answer = self._latest.get(kind, (None, None))
        return answer if asked == question else None

    def forget_answers(self) -> None:
        self._latest.clear()
        self._current.layout.forget_answers()

    def number_of(self, path: str) -> int:
        """A file's number in the postings: a hash, so that ties rank alike whatever the order of indexing."""
        if path not in self._numbers:
            number = zlib.crc32(path.encode("utf-8", "replace")) >> 1
            while number in self._paths:
                number += 1
            self._numbers[path], self._paths[number] = number, path
        return self._numbers[path]

    def path_of(self, number: int) -> str:
        return self._paths[number]

    def _begin_change(self) -> None:
        self._latest.clear()
        if self._readers:
            self._current, self._readers = self._current.successor(), WeakSet()

    def _replace(self, path: str, new: Document | None) -> None:
        self._begin_change()
        for document, sign in ((self.documents.get(path), -1), (new, 1)):
            if document:
                self.symbol_count += sign * document.summary.symbols
                self.chunk_count += sign * document.summary.chunks
                self.line_count += sign * document.summary.lines
        self._current.replace(path, new)
