"""What a search can be about, and how sure each of its answers is."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from caretd_index.frameworks.application import Application
from caretd_index.frameworks.links import Implied
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_at
from caretd_index.semantics.facade import Local, Semantics
from caretd_index.semantics.values import Gap, Site
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import Referent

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
    resolved = [(each, semantics.resolve(document, each)) for each in occurrences_at(document, line, column)]
    if not any(found.definitions for _, found in resolved) and (
        linked := _linked_at(semantics, document, line, column)
    ):
        return linked
    for occurrence, found in resolved:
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


def _linked_at(semantics: Semantics, document: Document, line: int, column: int) -> Found | None:
    """What a framework declares or names there, or else in the same string."""
    application, text = Application(semantics), document.line(line)

    def distance(start: int, length: int) -> int:
        between = text[min(column, start + length) : max(column, start)]
        is_inside = start <= column <= start + length
        return 0 if is_inside else 1 if re.fullmatch(r"[\w.:/-]+", between) and _is_quoted(document, line, start) else 2

    found = [
        (distance(d.symbol.column, len(d.symbol.name)), Found([d])) for d in application.declared_on(document, line)
    ]
    for link in (each for each in application.links_on(document, line, line + 1) if each.targets):
        is_request = link.referent is Referent.REQUEST
        targets = [each for each in link.targets if not (is_request and isinstance(each, Implied))] or link.targets
        found.append((distance(link.column, link.length), Found([*targets], None if is_request else link.gap)))
    nearest = min(found, key=lambda each: each[0], default=None)
    return nearest[1] if nearest and nearest[0] < 2 else None


def _is_quoted(document: Document, line: int, column: int) -> bool:
    return re.search(r"""["'][\w.:/-]*$""", document.line(line)[:column]) is not None


def declared_on(document: Document, line: int) -> list[Definition]:
    """The symbols whose names stand on this line, from the left."""
    symbols = enumerate(document.facts.symbols)
    found = [Definition(document, at) for at, s in symbols if s.line == line and s.kind is not Kind.EXTENSION]
    return sorted(found, key=lambda definition: definition.symbol.column)


def is_stub(definition: Definition) -> bool:
    """A prototype, or one of an overloaded function's signatures."""
    symbol = definition.symbol
    return symbol.is_abstract or "overload" in map(last_name, symbol.decorators)
