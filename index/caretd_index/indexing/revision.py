"""The saved files of a workspace at one moment, with all that is filed about them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from copy import copy

from caretd_index.indexing.document import Document, is_plain_name
from caretd_index.indexing.layout import FileLayout
from caretd_index.storage.postings import Postings


class Revision:
    """An immutable view of the saved files and their postings."""

    def __init__(self) -> None:
        self.number = 0
        self.documents: dict[str, Document] = {}
        self.layout = FileLayout()
        self.postings = Postings()
        self._filed: dict[str, list[Document]] = {}
        self._unshared: set[str] | None = None  # the keys whose lists no earlier revision holds; None for all
        self._shares_layout = False

    def filed_under(self, key: str) -> Sequence[Document]:
        """The documents with this among their `filing_keys`, in no particular order."""
        return self._filed.get(key, ())

    def names(self) -> Iterator[str]:
        return filter(is_plain_name, self._filed)

    def successor(self) -> Revision:
        """One that may be changed while this is still being read. It shares whatever it has not changed."""
        following = copy(self)
        following.documents, following._filed = self.documents.copy(), self._filed.copy()
        following.postings, following._unshared, following._shares_layout = self.postings.copy(), set(), True
        return following

    def replace(self, path: str, new: Document | None) -> None:
        self.number += 1
        old = self.documents.get(path)
        if new:
            self.documents[path] = new
        else:
            del self.documents[path]
        if self.layout.is_changed_by(old, new):
            if self._shares_layout:
                self.layout, self._shares_layout = self.layout.copy(), False
            self.layout.replace(old, new)
        if old:
            for key in self._own_lists(old):
                self._filed[key].remove(old)
                if not self._filed[key]:
                    del self._filed[key]
        if new:
            filed = self._filed
            for key in self._own_lists(new):
                if (documents := filed.get(key)) is None:
                    filed[key] = [new]
                else:
                    documents.append(new)

    def _own_lists(self, document: Document) -> Collection[str]:
        """Its keys, whose lists this revision may then change."""
        keys = document.filing_keys()
        if self._unshared is not None:
            for key in set(keys) - self._unshared:
                self._unshared.add(key)
                if key in self._filed:
                    self._filed[key] = self._filed[key].copy()
        return keys
