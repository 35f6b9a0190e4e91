"""Where code may have names that its facts do not show, so that a missing one proves nothing."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from posixpath import dirname, join, splitext
from weakref import WeakKeyDictionary

from caretd_index.check.versions import checks_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Foreign, Instance, Module
from caretd_index.vfs.gate import Gate
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.facts import CALLABLE_KINDS

_IS_OPEN: WeakKeyDictionary[Document, bool] = WeakKeyDictionary()

_GIVEN_BY_A_MODEL = re.compile(r"id|pk|save|delete|clean|objects|get_\w+_display|\w+_(?:id|set)")


class Unseen:
    """Judges the files and types of one snapshot."""

    def __init__(self, semantics: Semantics) -> None:
        self._semantics, self._snapshot = semantics, semantics.snapshot
        self._listings: dict[str, list[str]] = {}

    def in_files(self, documents: Iterable[Document]) -> bool:
        """Whether these files, or those that they pass on, may declare more."""
        files = [each for document in documents for each in (document, *self._semantics.starred(document))]
        shared = (each for each in files if each.facts.package)
        return any(map(is_open, files)) or any(map(self._has_unindexed_neighbours, shared))

    def through_stars(self, documents: Iterable[Document]) -> bool:
        """Whether they take all the names of a module that is not read."""
        semantics = self._semantics
        files = (each for document in documents for each in (document, *semantics.starred(document)))
        stars = (Module(file, each.module) for file in files for each in file.facts.imports if each.name == "*")
        return not all(map(semantics.documents_of, stars))

    def in_type(self, type: Definition) -> bool:
        """Whether its own code, or that of a base, may make members."""
        semantics = self._semantics
        for part in (part for base, _ in semantics.mro(Instance(type)) for part in semantics.parts_of(base.type)):
            document, symbol, checks = part.document, part.symbol, checks_of(part.document)
            text = "\n".join(document.lines(symbol.start, symbol.end))
            if self.in_files([document]) or has_decorators(part) or finds(checks.open_type, text):
                return True
        return False

    def in_bases(self, type: Definition) -> bool:
        """Whether it inherits from something that is not read."""
        plain, bases = checks_of(type.document).plain_bases, self._semantics.outer_bases(Instance(type))
        return not all(isinstance(base, Foreign) and base.name in plain for base in bases)

    def is_models_own(self, member: Definition) -> bool:
        """Whether it is a member of a model that no ORM would give it once it is gone."""
        type = member.parent and self._snapshot.definition(member.parent.id)
        return bool(type and self._semantics.models.orm_of(type)) and not _GIVEN_BY_A_MODEL.fullmatch(
            member.symbol.name
        )

    def on_disk(self, stem: str, suffixes: Iterable[str]) -> bool:
        """Whether a file or folder that is not indexed has this path, with any ending, or may have once it is built."""
        folder, _, name = stem.rpartition("/")
        if not self._snapshot.coverage.root:
            return False
        if any(self._gate.refusal(stem + suffix) for suffix in ("", *suffixes)) or self._gate.refusal(stem, True):
            return True
        return any(each == name or each.startswith(f"{name}.") for each in self._unindexed_in(folder))

    def _has_unindexed_neighbours(self, document: Document) -> bool:
        suffix = splitext(document.path)[1]
        return any(name.endswith(suffix) for name in self._unindexed_in(dirname(document.path)))

    def _unindexed_in(self, folder: str) -> list[str]:
        """Only for a folder that has passed the gate. One that is left empty, or with only caches, counts as gone."""
        if folder not in self._listings:
            root = self._snapshot.coverage.root
            names = (name for name in _names_in(Path(root, folder)) if not self._snapshot.document(join(folder, name)))
            self._listings[folder] = [
                name
                for name in (names if root else ())
                if not (path := Path(root, folder, name)).is_dir() or path.is_symlink() or _holds_files(path)
            ]
        return self._listings[folder]

    @cached_property
    def _gate(self) -> Gate:
        return Gate(Path(self._snapshot.coverage.root))


def is_open(document: Document) -> bool:
    """Whether it may declare more than its facts show."""
    if document not in _IS_OPEN:
        _IS_OPEN[document] = document.facts.has_errors or finds(checks_of(document).open_file, document.text)
    return _IS_OPEN[document]


def has_decorators(definition: Definition) -> bool:
    """Whether one of them may change what it takes or has."""
    plain = checks_of(definition.document).plain_decorators
    return plain is not None and not plain.issuperset(map(last_name, definition.symbol.decorators))


def is_expected_to_fail(document: Document, line: int) -> bool:
    """As an optional import is, or a call in a test of its error."""
    checks, around = checks_of(document), document.enclosing(line)
    if finds(checks.silencing, "\n".join(document.lines(line - 1, line + 1))):
        return True
    if around and around.symbol.kind in CALLABLE_KINDS:
        start, end = around.symbol.start, around.symbol.end
    else:
        start, end = _statement_around(document, line)
    return finds(checks.expecting, "\n".join(document.lines(start, end)))


def _statement_around(document: Document, line: int) -> tuple[int, int]:
    """At the top level, with the line after it, which may open its next clause."""

    def starts_one(at: int) -> bool:
        return bool(document.line(at)[:1].strip(" \t)#"))

    start = next(filter(starts_one, range(line, -1, -1)), 0)
    return start, next(filter(starts_one, range(line + 1, document.line_count)), document.line_count) + 1


def finds(pattern: str, text: str) -> bool:
    return bool(pattern and re.search(pattern, text, re.MULTILINE))


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _holds_files(folder: Path) -> bool:
    return any(name != "__pycache__" for name in _names_in(folder))
