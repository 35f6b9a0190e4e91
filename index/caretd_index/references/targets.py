"""What a search can be about, and how sure each of its answers is."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.references.occurrences import occurrences_at
from caretd_index.semantics.facade import Local, Semantics
from caretd_index.semantics.values import Gap, Site
from caretd_parsers.model.facts import Kind

_WORD = re.compile(r"[$@#]?[\w$]+")


class Certainty(IntEnum):
    """How sure it is that a use means the target, the surest first."""

    EXACT = 0
    DISPATCH = 1
    POSSIBLE = 2

    def __str__(self) -> str:
        return self.name.lower()


class LibraryName(NamedTuple):
    """Something outside the workspace, such as `httpx.Client.get`."""

    path: tuple[str, ...]

    def matches(self, dotted: str) -> bool:
        """A package may pass on what its inner modules declare, so those may be left out of the path."""
        words = dotted.split(".")
        remaining = iter(words)
        return words[-1] == self.path[-1] and all(word in remaining for word in self.path)


Target = Definition | Local | LibraryName


class Found(NamedTuple):
    """The targets that a name or a place means, or why there are none."""

    targets: list[Target]
    gap: Gap | None = None  # why the name could not be resolved, so that the targets are its namesakes


def name_of(target: Target) -> str:
    if isinstance(target, Definition):
        return target.symbol.name
    return target.binding.name if isinstance(target, Local) else target.path[-1]


def documents_of(targets: Iterable[Target]) -> set[Document]:
    return {target.document for target in targets if not isinstance(target, LibraryName)}


def targets_at(semantics: Semantics, document: Document, line: int, column: int) -> Found:
    """What is declared or named there. A position just after a name counts as on it."""
    for definition in declared_on(document, line):
        symbol = definition.symbol
        if symbol.column <= column <= symbol.column + len(symbol.name):
            return Found([semantics.canonical(definition)])
    for occurrence in occurrences_at(document, line, column):
        found = semantics.resolve(document, occurrence)
        if found.definitions or found.locals:
            return Found(list(dict.fromkeys([*map(semantics.canonical, found.definitions), *found.locals])))
        if found.external and not found.guesses:
            return Found([LibraryName(tuple(found.external[0].split(".")))])
        namesakes = found.guesses or (semantics.definitions(document.name_of(occurrence)) if found.gap else ())
        if namesakes:
            return Found(list(dict.fromkeys(map(semantics.canonical, namesakes))), found.gap or Gap.AMBIGUOUS)
    word = next((word for word in _WORD.finditer(document.line(line)) if word.start() <= column <= word.end()), None)
    local = word and semantics.local_at(Site(document, line, word.start()), word[0])
    return Found([local] if local and local.binding.line == line else [])


def declared_on(document: Document, line: int) -> list[Definition]:
    """The symbols whose names stand on this line, from the left."""
    symbols = enumerate(document.facts.symbols)
    found = [Definition(document, at) for at, s in symbols if s.line == line and s.kind is not Kind.EXTENSION]
    return sorted(found, key=lambda definition: definition.symbol.column)
