"""The symbols that a query names, in any spelling, and how far a name is made of its words."""

from __future__ import annotations

import heapq
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.graph import CallGraph
from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.search.query import QueryName, SearchQuery, Zone
from caretd_index.text.terms import IDENTIFIER, parts_of
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind

MAJOR_KINDS = TYPE_KINDS | CALLABLE_KINDS | {Kind.PROPERTY}

_MAX_NAMES = 120
_MAX_NAMESAKES = 30
_MAX_PHRASE_WORDS = 14
_MIN_FRAGMENT = 4
_MAX_COMPLETIONS = 10
_MAX_TYPES = 6
_INHERITED = 0.95
_MIN_STRENGTH = 0.05
_OWNER_NAMED = 6  # how much likelier a member is when its type is named anywhere in the query
_OUTSIDE_SOURCE = 0.05
_KINDS = {Zone.TITLE: MatchKind.NAME_IN_TITLE, Zone.PROSE: MatchKind.NAME_IN_PROSE, Zone.ERROR: MatchKind.NAME_IN_PROSE}

_MIN_ABBREVIATION = 3
_ABBREVIATION_CREDIT = 0.6


def match_names(snapshot: Snapshot, graph: CallGraph, query: SearchQuery) -> Iterator[QueryMatch]:
    if query.is_name:
        fits = _spelled(snapshot, query.names[0].parts, may_be_unfinished=True)
        fits |= _members(snapshot, graph, query.names[0].parts)
        best = max(fits.values(), default=1)
        yield from (
            QueryMatch.of(MatchKind.THE_NAME, (fit / best) ** 2, definition) for definition, fit in fits.items()
        )
        return
    said = {part for name in query.names for part in name.parts} | set(IDENTIFIER.findall(query.title))
    known: dict[tuple[str, ...], dict[Definition, float]] = {}
    for parts, zone in _with_their_types(query.names)[:_MAX_NAMES]:
        if parts not in known:
            fits = _exactly(snapshot, parts) if query.is_report else _spelled(snapshot, parts)
            known[parts] = _shared_out(fits | _members(snapshot, graph, parts), said)
        yield from (
            QueryMatch.of(_KINDS.get(zone, MatchKind.NAME_IN_CODE), share, d) for d, share in known[parts].items()
        )
    words = IDENTIFIER.findall(query.title.lower())[:_MAX_PHRASE_WORDS]
    for size in (1, 2, 3) if query.is_report else (2, 3):
        for start in range(len(words) - size + 1):
            spellings = _spellings("_".join(words[start : start + size]))
            fits = {d: fit for spelling in spellings for d, fit in _exactly(snapshot, (spelling,)).items()}
            yield from (
                QueryMatch.of(MatchKind.WORDS_AS_NAME, share, d) for d, share in _shared_out(fits, said).items()
            )


def _shared_out(fits: dict[Definition, float], said: set[str]) -> dict[Definition, float]:
    """Namesakes share what their name is worth."""
    odds = {
        definition: fit**2
        * (_OWNER_NAMED if owner_of(definition) in said else 1)
        * (1 if purpose_of(definition.document) is Purpose.SOURCE else _OUTSIDE_SOURCE)
        for definition, fit in fits.items()
    }
    total = sum(odds.values())
    shares = {definition: fits[definition] * (own / total) ** 0.7 for definition, own in odds.items()}
    return {definition: share for definition, share in shares.items() if share >= _MIN_STRENGTH}


def owner_of(definition: Definition) -> str:
    return definition.parent.symbol.name if definition.parent else definition.symbol.owner


def _with_their_types(names: Sequence[QueryName]) -> list[QueryName]:
    """`Cart.total` names `Cart` too. The title's come first."""
    types = (QueryName(parts[:-1], zone) for parts, zone in names if len(parts) > 1 and parts[-2][0].isupper())
    return sorted(dict.fromkeys([*names, *types]), key=lambda name: list(Zone).index(name.zone))


def _exactly(snapshot: Snapshot, parts: Sequence[str]) -> dict[Definition, float]:
    """1 is for a prominent symbol under the right qualifiers."""
    *qualifiers, name = parts
    fits = {d: _qualifier_fit(d, qualifiers) * _prominence(d) for d in _namesakes(snapshot, name, qualifiers)}
    return dict(heapq.nlargest(_MAX_NAMESAKES, fits.items(), key=lambda entry: entry[1]))


def _members(snapshot: Snapshot, graph: CallGraph, parts: Sequence[str]) -> dict[Definition, float]:
    """What `Child.run` means, though a base class declares it."""
    if len(parts) < 2 or snapshot.namesakes(parts[-2]) > _MAX_TYPES:
        return {}
    types = (definition for definition in snapshot.definitions(parts[-2]) if definition.symbol.kind in TYPE_KINDS)
    return {
        member: _qualifier_fit(type, list(parts[:-2]))
        * _prominence(member)
        * (1 if member.parent == type else _INHERITED)
        for type in types
        for member in graph.members_called(parts[-1], type)
        if member.document.facts.chunks
    }


def _spelled(snapshot: Snapshot, parts: Sequence[str], *, may_be_unfinished: bool = False) -> dict[Definition, float]:
    *qualifiers, name = parts
    spellings = dict.fromkeys(_spellings(name), 0.6) | {name: 1.0}
    if may_be_unfinished and not any(map(snapshot.declaring, spellings)):
        spellings = dict.fromkeys(_completions(snapshot, name), 0.4)
    return {
        definition: exactness * fit
        for spelling, exactness in spellings.items()
        for definition, fit in _exactly(snapshot, (*qualifiers, spelling)).items()
    }


def _spellings(name: str) -> list[str]:
    snake = "".join(
        "_" + letter if letter.isupper() and before.islower() else letter
        for before, letter in zip(" " + name, name, strict=False)
    ).lower()
    pascal = snake.title().replace("_", "")
    return list(dict.fromkeys([snake, "_" + snake, snake.upper(), pascal, pascal[:1].lower() + pascal[1:]]))


def _completions(snapshot: Snapshot, fragment: str) -> list[str]:
    if len(fragment) < _MIN_FRAGMENT:
        return []
    wanted = fragment.lower()
    names = [name for name in snapshot.names() if wanted in name.lower()]
    return heapq.nsmallest(_MAX_COMPLETIONS, names, key=lambda name: (len(name), name))


def _namesakes(snapshot: Snapshot, name: str, qualifiers: list[str]) -> list[Definition]:
    """Of very many, those in the files most likely to be meant."""

    def doubt(document: Document) -> tuple[int, bool]:
        is_near = (word in document.path or document in holders[word] for word in qualifiers)
        return -sum(is_near), purpose_of(document) is not Purpose.SOURCE

    documents = snapshot.declaring(name)
    if len(documents) > _MAX_NAMESAKES:
        holders = {word: set(snapshot.declaring(word)) for word in qualifiers}
        documents = sorted(documents, key=doubt)[:_MAX_NAMESAKES]
    return [definition for document in documents if document.facts.chunks for definition in document.named(name)]


def _qualifier_fit(definition: Definition, qualifiers: list[str]) -> float:
    if not qualifiers:
        return 1.0
    document, symbol = definition.document, definition.symbol
    known = IDENTIFIER.findall(f"{document.path} {document.facts.package} {symbol.owner} {symbol.qualified_name}")
    return 0.4 + 0.6 * sum(word in known for word in qualifiers) / len(qualifiers)


def _prominence(definition: Definition) -> float:
    symbol = definition.symbol
    if symbol.kind is Kind.HEADING:
        return 0.3
    if symbol.kind not in MAJOR_KINDS or symbol.kind is Kind.CONSTRUCTOR:
        return 0.7
    return 0.9 if definition.parent or symbol.owner else 1.0


class Overlap(NamedTuple):
    """The words that a name and a query share."""

    found: dict[str, float]  # the query's words, each with its credit
    of_name: float  # the share of the name that they make up
    of_query: float  # and of the query, by weight


_NONE = Overlap({}, 0, 0)


class Overlaps:
    """The overlap of each name with one query."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        parts = {word: weight for word, weight in weights.items() if "_" not in word}
        total = sum(parts.values())
        self._shares = {word: weight / total for word, weight in parts.items()}
        self._by_start: dict[str, list[str]] = {}
        for word in parts:
            if len(word) >= _MIN_ABBREVIATION:
                self._by_start.setdefault(word[:_MIN_ABBREVIATION], []).append(word)
        self._known: dict[str, Overlap] = {}

    def of(self, name: str) -> Overlap:
        if name not in self._known:
            self._known[name] = self._of_parts(parts_in(name))
        return self._known[name]

    def _of_parts(self, parts: tuple[str, ...]) -> Overlap:
        found: dict[str, float] = {}
        for part in parts:
            if part in self._shares:
                found[part] = 1.0
                continue
            for word in self._by_start.get(part[:_MIN_ABBREVIATION], ()):
                if word.startswith(part) or part.startswith(word):  # as `auth` is "authentication"
                    found.setdefault(word, _ABBREVIATION_CREDIT)
                    break
        return Overlap(found, sum(found.values()) / len(parts), self.share(found)) if found else _NONE

    def among(self, parts: Container[str]) -> list[str]:
        return [word for word in self._shares if word in parts]

    def share(self, found: Mapping[str, float], without: Mapping[str, float] = {}) -> float:
        return sum([self._shares[word] * credit for word, credit in found.items() if word not in without])


@lru_cache(maxsize=20_000)
def parts_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part for identifier in IDENTIFIER.findall(text) for part in parts_of(identifier)))
