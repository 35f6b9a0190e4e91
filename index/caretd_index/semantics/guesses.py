"""Likely types for a name that the source leaves untyped."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.usage import members_after, sample_places
from caretd_index.semantics.names.locals import Locals
from caretd_index.semantics.names.modules import Modules
from caretd_index.semantics.types.hierarchy import Hierarchy
from caretd_index.semantics.types.written_types import TypeScope
from caretd_index.semantics.values import Instance, Site, Values
from caretd_index.text.terms import Field
from caretd_parsers.model.expressions import Expression
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS

_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
_MAX_GUESSES = 3
_MAX_NAMESAKES = 12
_PLACES_READ = 40


class Guesser:
    """A guess at a name's type, for predictions only: references never rest on it."""

    def __init__(self, modules: Modules, hierarchy: Hierarchy, locals: Locals, typing: Document | None) -> None:
        """`typing` is the buffer being typed in."""
        self._hierarchy, self._snapshot, self._typing = hierarchy, modules.snapshot, typing.path if typing else None
        self._modules, self._locals = modules, locals
        self._guesses: dict[tuple[Document, str], Values] = {}

    def __call__(self, site: Site, name: str) -> Values:
        key = site.document, name
        if key not in self._guesses:
            self._guesses[key] = self._guess(site.document, name)
        return self._guesses[key]

    def _guess(self, document: Document, name: str) -> Values:
        if self._modules.meaning(document, name) or name[:1].isupper():
            return ()  # a module or a type from outside the workspace
        used = set(members_after(document, name))
        votes: Counter[Definition] = Counter()
        for type in self._typed_elsewhere(document, name):
            votes[type] += 1
        for type in self._spelt_like(name):
            votes[type] += 3
        for type in self._declaring(used):
            votes[type] += 1
        family = document.language.family if document.language else ""
        ranked = []
        for type, count in votes.most_common(_MAX_NAMESAKES):
            could_stand = len(used) > 1 or count > 1 or len(votes) == 1
            if could_stand and type.document.language and type.document.language.family == family:
                fits = sum(bool(self._hierarchy.member(Instance(type), member)) for member in used)
                if 3 * fits >= len(used) and (fits > 1 or count > 1 or len(votes) == 1):
                    ranked.append((fits, count, type))
        ranked.sort(key=lambda entry: (-entry[0], -entry[1]))
        return tuple(Instance(type) for _, _, type in ranked[:_MAX_GUESSES])

    def _typed_elsewhere(self, document: Document, name: str) -> Iterator[Definition]:
        """The types that other variables and fields of this name are declared with."""
        written: list[tuple[Document, Expression | None]] = [
            (definition.document, definition.symbol.type)
            for definition in self._snapshot.definitions(name, _MAX_NAMESAKES)
            if definition.symbol.kind not in CALLABLE_KINDS
        ]
        written += ((document, binding.type) for binding in self._locals.named(document, name))
        if len(name) > 2:
            for other, line in sample_places(self._snapshot, Field.MENTION, name, _PLACES_READ, skip=self._typing):
                written += ((other, b.type) for b in other.bodies.bindings.between(line, line + 1) if b.name == name)
        for other, type in list(dict.fromkeys(entry for entry in written if entry[1]))[:_MAX_NAMESAKES]:
            yield from (
                value.type
                for value in self._hierarchy.types.read(type, TypeScope(other))
                if isinstance(value, Instance)
            )

    def _spelt_like(self, name: str) -> list[Definition]:
        """`default_spider_loader` may be a DefaultSpiderLoader, a SpiderLoader or a Loader."""
        words = [word.capitalize() for word in _WORD.findall(name)]
        for first in range(len(words)):
            namesakes = self._snapshot.definitions("".join(words[first:]), _MAX_NAMESAKES)
            if found := [definition for definition in namesakes if definition.symbol.kind in TYPE_KINDS]:
                return found[:_MAX_GUESSES]
        return []

    def _declaring(self, members: set[str]) -> Iterator[Definition]:
        for member in sorted(members)[:_MAX_NAMESAKES]:
            if self._snapshot.namesakes(member) <= _MAX_NAMESAKES:
                for definition in self._snapshot.definitions(member):
                    if definition.symbol.kind not in TYPE_KINDS and (type := self._hierarchy.type_around(definition)):
                        yield type
