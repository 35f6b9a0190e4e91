"""What one request reads: a revision of the saved files, under one client's buffers. It never changes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from caretd_index.indexing.analysis import postings_of
from caretd_index.indexing.document import Definition, Document, SymbolId
from caretd_index.indexing.layout import FileLayout
from caretd_index.indexing.tables import Tables
from caretd_index.storage.postings import Hits, find_in
from caretd_index.text.terms import Field, keys_of
from caretd_index.vfs.gate import NESTED
from caretd_index.vfs.reasons import Reason
from caretd_parsers.grammar.modules import InstalledFiles

UNTITLED = "untitled:"  # how the path of a buffer with no file begins


@dataclass(frozen=True, slots=True)
class Edit:
    """Lines that were typed lately, as they stand now. The text that they replaced is not kept: it is stale."""

    path: str
    start: int
    end: int  # equal to `start` when lines were only removed
    removed: int


class Coverage(NamedTuple):
    """What the index knows to be missing from it. Every answer that this could change must say so."""

    root: str = ""
    skipped: Collection[str] = ()  # files that may be read but are not indexed, so they are searched on the disk
    unlisted: Mapping[str, Reason] = {}  # files and folders that could not be looked into, and why
    has_broken_manifests: bool = False  # so that imports may have been led astray

    @property
    def is_whole(self) -> bool:
        """A checkout inside the workspace is one of its own, and so leaves no hole in this one."""
        return not self.has_broken_manifests and all(why == NESTED for why in self.unlisted.values())


Search = Callable[[InstalledFiles], tuple[Sequence[str], Sequence[str]]]  # files, and those that add to their types


class Installed(Protocol):
    """Libraries, which are found and parsed when an import leads to them."""

    generation: int  # grows whenever an answer of `documents` may have changed

    @property
    def is_loading(self) -> bool:
        """Whether something that was asked for has yet to come."""

    def documents(
        self, question: Hashable, search: Search, indexed: Callable[[str], Document | None], none_is_news: bool = False
    ) -> Sequence[Document] | None:
        """What the search finds, if all of it is parsed and unchanged. Otherwise None, and it is noted as wanted.

        With `none_is_news`, the asker has somewhere else to look, and so waits for an empty answer too.
        """

    async def load_wanted(self, deadline: float | None = None) -> bool:
        """Whether anything new has come by the deadline. The rest goes on loading."""


class Snapshot:
    """A buffer hides its saved file entirely."""

    def __init__(
        self,
        tables: Tables,
        buffers: Mapping[str, Document] | None = None,
        edits: Sequence[Edit] = (),
        complete: bool = True,
        installed: Installed | None = None,
        name: str = "",
        prefix: str = "",
        coverage: Callable[[], Coverage] = Coverage,
    ) -> None:
        self._coverage = coverage
        self.tables, self.saved = tables, tables.revision_for(self)
        self.buffers = buffers or {}  # the most recently used last
        self.edits = edits  # the newest last
        self.complete = complete  # false while the index is catching up
        self.installed = installed
        self.reads_outside = True  # the standard library, and the others that lie outside the workspace
        self.shows_standard_library = False  # and does not only infer types through it
        self.name = name  # of the workspace folder
        self.prefix = prefix  # makes a path unambiguous to a client that has several folders
        self.is_actual = True  # false for one that shows other versions of some files
        self._origin: Snapshot | None = None
        self._layout: FileLayout | None = None

    @cached_property
    def coverage(self) -> Coverage:
        """It is gathered when first wanted, since no keystroke wants it."""
        return self._coverage()

    @property
    def layout(self) -> FileLayout:
        if self._layout is None:
            files = (each for path, each in self.buffers.items() if not path.startswith(UNTITLED))
            self._layout = self.saved.layout.under([(self.saved.documents.get(each.path), each) for each in files])
        return self._layout

    def with_buffers(self, buffers: Mapping[str, Document]) -> Snapshot:
        """The same revision, under these buffers alone."""
        other = copy(self)
        other.buffers, other._layout = buffers, None
        other._origin = self  # which keeps the revision as it is
        return other

    def with_versions(self, versions: Mapping[str, Document | None]) -> Snapshot:
        """As it would be with these files in place of its own. None removes one."""
        differing = {path: document for path, document in versions.items() if self.document(path) is not document}
        buffers = {path: document for path, document in {**self.buffers, **differing}.items() if document}
        other = self.with_buffers(buffers)
        other.is_actual = self.is_actual and not differing
        if moved := [path for path, new in differing.items() if (new is None) == (path in self.saved.documents)]:
            other.saved = self.saved.successor()
            for path in moved:  # imports must find the files that come, and not those that go
                other.saved.replace(path, document := differing[path])
                if document:
                    other.saved.postings.put(self.tables.number_of(path), postings_of(document.text, document.facts))
                else:
                    other.saved.postings.remove(self.tables.number_of(path))
        return other

    def path_of(self, document: Document) -> str:
        """As the client should see it."""
        return document.path_under(self.prefix)

    def without_libraries(self) -> Snapshot:
        other = self.with_buffers(self.buffers)
        other.installed = None
        return other

    def inside_the_workspace(self) -> Snapshot:
        other = self.with_buffers(self.buffers)
        other.reads_outside = False
        return other

    def with_standard_library(self) -> Snapshot:
        other = self.with_buffers(self.buffers)
        other.shows_standard_library = True
        return other

    def is_saved(self, document: Document) -> bool:
        return self.saved.documents.get(document.path) is document

    def document(self, path: str) -> Document | None:
        return self.buffers.get(path) or self.saved.documents.get(path)

    def definition(self, id: SymbolId) -> Definition | None:
        document = self.document(id.path)
        return document.definition(id) if document else None

    def documents(self) -> Iterator[Document]:
        """In no particular order."""
        yield from self.buffers.values()
        yield from (document for path, document in self.saved.documents.items() if path not in self.buffers)

    def numbered(self, file: int) -> Document:
        """The document behind `Hits.files`."""
        path = self.tables.path_of(file)
        return self.buffers.get(path) or self.saved.documents[path]

    def names(self) -> set[str]:
        """Every symbol's name, and perhaps some that a buffer has since removed."""
        unsaved = (symbol.name for document in self.buffers.values() for symbol in document.facts.symbols)
        return {*self.saved.names(), *unsaved}

    def declaring(self, name: str) -> list[Document]:
        """The documents with a symbol of this name, or with this other one of their `filing_keys`, by path."""
        saved = [document for document in self.saved.filed_under(name) if document.path not in self.buffers]
        unsaved = [document for document in self.buffers.values() if document.is_filed_under(name)]
        return sorted(saved + unsaved, key=lambda document: document.path)

    def namesakes(self, name: str) -> int:
        """How many saved files declare this name."""
        return len(self.saved.filed_under(name))

    def definitions(self, name: str, most: int | None = None) -> list[Definition]:
        """Each file that it looks into is unpacked, so a common name is dear without `most`."""
        return list(islice((each for document in self.declaring(name) for each in document.named(name)), most))

    def counts(self, kind: Field, terms: Iterable[str]) -> NDArray[np.int64]:
        """How many postings each term has in the saved files: its commonness, and the cost of finding it."""
        return self.saved.postings.counts(keys_of(kind, terms))

    def find(self, kind: Field, terms: Iterable[str], *, skip: str | None = None) -> Hits:
        """Every posting of these terms. Skipping the file being typed in saves indexing it on each keystroke."""
        keys = keys_of(kind, terms)
        edited = {
            path: document
            for path, document in self.buffers.items()
            if document is not self.saved.documents.get(path) and path != skip
        }
        hits = self.saved.postings.find(keys)
        for path in [*edited, *([skip] if skip else [])]:
            hits = hits.where(hits.files != self.tables.number_of(path))
        parts = [hits]
        for path, document in edited.items():
            own = find_in([document.own_postings], keys)
            parts.append(own._replace(files=own.files + np.uint32(self.tables.number_of(path))))
        return Hits.joined(parts) if edited else hits
