"""Which files exist, as import rules ask about them, and a cache of what those rules answered."""

from __future__ import annotations

import re
import sys
from bisect import insort
from collections.abc import Callable, Hashable, Sequence
from posixpath import basename, dirname
from typing import Any

from caretd_index.indexing.document import Document
from caretd_parsers import manifest_endings
from caretd_parsers.grammar.modules import Answer

_MAX_ANSWERS = 100_000


class UnindexedManifests:
    """Those that import rules have asked for. No event tells of a change to one."""

    def __init__(self, read: Callable[[str], str]) -> None:
        self._read = read
        self._texts: dict[str, str] = {}

    def read(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self._read(path)
        return self._texts[path]

    def has_changed(self, read: Callable[[str], str]) -> bool:
        return any(read(path) != text for path, text in self._texts.items())


class FileLayout:
    """Implements `caretd_parsers.grammar.modules.Layout` over the saved files."""

    def __init__(self) -> None:
        self.unindexed = UnindexedManifests(lambda path: "")
        self._packages: dict[str, str] = {}  # of every file
        self._texts: dict[str, str] = {}  # of the files that may be manifests
        self._by_folder: dict[str, list[str]] = {}
        self._by_name: dict[str, list[str]] = {}
        self._by_package: dict[str, list[str]] = {}
        self._folders_by_name: dict[str, list[str]] = {}
        # Each answer has the last parts of the paths that it asked about, and outlives changes to all other files.
        self._answers: dict[Hashable, tuple[Any, tuple[str, ...]]] = {}
        self._asked, self._changed = set[str](), set[str]()
        self._matching: dict[str, list[str]] = {}
        self._overlaid: tuple[object, FileLayout] | None = None  # the last that `under` made, and of what

    def is_changed_by(self, old: Document | None, new: Document | None) -> bool:
        return not (old and new) or old.summary.package != new.summary.package or _may_be_manifest(new)

    def copy(self) -> FileLayout:
        other = FileLayout()
        other.unindexed, other._packages, other._texts = self.unindexed, self._packages.copy(), self._texts.copy()
        other._by_folder, other._by_name = _copied(self._by_folder), _copied(self._by_name)
        other._by_package, other._folders_by_name = _copied(self._by_package), _copied(self._folders_by_name)
        other._answers, other._changed = self._answers.copy(), self._changed.copy()
        return other

    def with_unindexed(self, manifests: UnindexedManifests) -> FileLayout:
        other = self.copy()
        other.unindexed, other._answers = manifests, {}
        return other

    def under(self, unsaved: Sequence[tuple[Document | None, Document]]) -> FileLayout:
        """With these versions in place of the saved ones. Few buffers are new files or change their package."""
        changes = [(old, new) for old, new in unsaved if old is not new and self.is_changed_by(old, new)]
        if not changes:
            return self
        key = {(new.path, new.summary.package, _may_be_manifest(new) and new.text) for _, new in changes}
        if self._overlaid is None or self._overlaid[0] != key:
            self._overlaid = key, self.copy()
            for old, new in changes:
                self._overlaid[1].replace(old, new)
        return self._overlaid[1]

    def replace(self, old: Document | None, new: Document | None) -> None:
        self._overlaid, self._matching = None, {}
        for each in filter(None, (old, new)):
            self._changed.update((basename(each.path), basename(dirname(each.path)) + "/", each.summary.package + "."))
        if old:
            self._update(_discard, old)
            del self._packages[old.path]
            self._texts.pop(old.path, None)
        if new:
            self._update(_add, new)
            self._packages[new.path] = new.summary.package
            if _may_be_manifest(new):
                self._texts[new.path] = new.text

    def cached(self, question: Hashable, answer: Callable[[], Answer]) -> Answer:
        if self._changed or len(self._answers) >= _MAX_ANSWERS:
            kept = (entry for entry in self._answers.items() if self._changed.isdisjoint(entry[1][1]))
            self._answers, self._changed = dict(kept) if self._changed else {}, set()
        outer = self._asked
        if (entry := self._answers.get(question)) is None:
            self._asked = set()
            try:
                entry = self._answers[question] = answer(), tuple(map(sys.intern, self._asked))
            finally:
                self._asked = outer
        outer.update(entry[1])
        given: Answer = entry[0]
        return given

    def forget_answers(self) -> None:
        self._answers, self._changed, self._matching, self._overlaid = {}, set(), {}, None

    def matching(self, pattern: str) -> Sequence[str]:
        """The paths in which a regular expression is found, in order. No answer of `cached` may depend on this."""
        if pattern not in self._matching:
            self._matching[pattern] = sorted(filter(re.compile(pattern).search, self._packages))
        return self._matching[pattern]

    def has(self, path: str) -> bool:
        self._asked.add(path.rpartition("/")[2])
        return path in self._packages

    def files_in(self, folder: str) -> Sequence[str]:
        self._asked.add(basename(folder) + "/")
        return self._by_folder.get(folder, ())

    def ending_with(self, tail: str) -> Sequence[str]:
        self._asked.add(basename(tail))
        return _ending_with(self._by_name, tail)

    def folders_ending_with(self, tail: str) -> Sequence[str]:
        self._asked.add(basename(tail) + "/")
        return _ending_with(self._folders_by_name, tail)

    def in_package(self, package: str) -> Sequence[str]:
        self._asked.add(package + ".")
        return self._by_package.get(package, ())

    def package_of(self, path: str) -> str:
        self._asked.add(basename(path))
        return self._packages.get(path, "")

    def read(self, path: str) -> str:
        self._asked.add(basename(path))
        return self._texts.get(path, "")

    def read_unindexed(self, path: str) -> str:
        self._asked.add(basename(path))
        return self._texts[path] if path in self._texts else self.unindexed.read(path)

    def _update(self, change: Callable[[dict[str, list[str]], str, str], bool], document: Document) -> None:
        path, folder = document.path, dirname(document.path)
        change(self._by_name, basename(path), path)
        if document.summary.package:
            change(self._by_package, document.summary.package, path)
        if change(self._by_folder, folder, path):
            change(self._folders_by_name, basename(folder), folder)


def _may_be_manifest(document: Document) -> bool:
    return document.path.endswith(manifest_endings())


def _copied(groups: dict[str, list[str]]) -> dict[str, list[str]]:
    return {key: paths.copy() for key, paths in groups.items()}


def _add(groups: dict[str, list[str]], key: str, path: str) -> bool:
    """Whether the group is new."""
    insort(groups.setdefault(key, []), path)
    return len(groups[key]) == 1


def _discard(groups: dict[str, list[str]], key: str, path: str) -> bool:
    """Whether the group is gone."""
    groups[key].remove(path)
    if not groups[key]:
        del groups[key]
    return key not in groups


def _ending_with(by_name: dict[str, list[str]], tail: str) -> list[str]:
    return [path for path in by_name.get(basename(tail), ()) if path == tail or path.endswith("/" + tail)]
