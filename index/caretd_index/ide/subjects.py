"""From what a request is about, a name or a place, to the symbols that it means."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from caretd_index.frameworks.application import Application
from caretd_index.ide.naming import last_word, suggestions, targets_named
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.references.targets import Found, Target, declared_on, name_of, targets_at
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Gap

_PLACE = re.compile(r"(.+?):(\d{1,9})(?::(\d{1,9}))?")
_WORD = re.compile(r"\w+(?:-\w+)*")
_MAX_NAMES = 8


class Subject(NamedTuple):
    """A name, a position, or a line. With a line, a name chooses among those on it."""

    name: str = ""
    document: Document | None = None
    line: int = 0
    column: int | None = None


class Miss(Enum):
    """Why a subject has no symbol."""

    UNKNOWN_NAME = auto()
    NO_SYMBOL_THERE = auto()
    NOT_INSTALLED = auto()  # it is a library's


class Targets(NamedTuple):
    """The symbols that a subject means, or why there are none."""

    found: list[Target]
    name: str = ""  # as it was asked for, or the word at the place
    place: tuple[Document, int] | None = None
    gap: Gap | None = None  # why the name at the place could not be resolved, so that these are its namesakes
    miss: Miss | None = None
    alternatives: Sequence[str] = ()  # the nearest names, or those on the line
    routes: Sequence[str] = ()  # that lead to them

    @property
    def words(self) -> list[str]:
        """What a search of the text would look for. Of a dotted name that nothing declares, also its end."""
        if self.found:
            return list(dict.fromkeys(map(name_of, self.found)))
        name = self.name.strip().removesuffix("()")
        return list(dict.fromkeys(filter(None, [name, last_word(name)])))


def targets_of(semantics: Semantics, subject: Subject) -> Targets:
    name, document, line, column = subject = located(semantics, subject)
    if document is None:
        if found := targets_named(semantics, name):
            return Targets(found, name)
        return Targets([], name, miss=Miss.UNKNOWN_NAME, alternatives=suggestions(semantics, name))
    at = _on_line(semantics, document, line, name) if column is None else targets_at(semantics, document, line, column)
    if at.targets:
        return Targets(at.targets, name, (document, line), at.gap)
    words = (each[0] for each in _WORD.finditer(document.line(line)) if each.start() <= (column or 0) <= each.end())
    names = [*dict.fromkeys(map(document.name_of, occurrences_in(document, line, line + 1)))][:_MAX_NAMES]
    word = name if column is None else next(words, "")
    return Targets([], word, (document, line), None, Miss.NO_SYMBOL_THERE, names if column is None else ())


def located(semantics: Semantics, subject: Subject) -> Subject:
    """A name may be a place, as answers write it: `src/bill.py:40`."""
    place = _PLACE.fullmatch(subject.name.strip()) if subject.document is None else None
    document = place and semantics.snapshot.document(place[1].removeprefix(semantics.snapshot.prefix))
    if not (place and document and 0 < int(place[2]) <= document.line_count):
        return subject
    return Subject("", document, int(place[2]) - 1, max(int(place[3]) - 1, 0) if place[3] else None)


def _on_line(semantics: Semantics, document: Document, line: int, name: str) -> Found:
    """What is declared there, or else the one symbol that is used there."""
    name = name.rpartition(".")[2]
    for definition in declared_on(document, line):
        if name in ("", definition.symbol.name):
            return Found([semantics.canonical(definition)])
    columns = [each.column for each in occurrences_in(document, line, line + 1) if name in ("", document.name_of(each))]
    if name:
        at = document.line(line).find(name)
        return targets_at(semantics, document, line, columns[0] if columns else at) if at >= 0 else Found([])
    if declared := Application(semantics).declared_on(document, line):
        return Found([declared[0]])
    every = [targets_at(semantics, document, line, column) for column in columns]
    ours = {tuple(found.targets): found for found in every if any(isinstance(t, Definition) for t in found.targets)}
    return next(iter(ours.values())) if len(ours) == 1 else Found([])
