"""What matching code leads to: what named code calls, a test exercises, or a page of the docs describes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.outgoing import references_from
from caretd_index.references.targets import Certainty
from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Instance
from caretd_parsers.model.occurrences import Role

_MAX_LINES = 80
_MAX_REFERENCES = 40
_ROLES = (Role.CALL, Role.TYPE, Role.INHERIT)
_POSSIBLE = 0.5

_MAX_NAMED = 12
_MAX_NAMES_ON_A_PAGE = 30
_MAX_NAMESAKES = 4
_NAMING = {
    MatchKind.NAME_IN_TITLE: 2,
    MatchKind.NAME_IN_PROSE: 1,
    MatchKind.NAME_IN_CODE: 1,
    MatchKind.INNERMOST_FRAME: 1,
    MatchKind.MESSAGE: 1,
}
_CODE_IN_PROSE = re.compile(r"\b(?:[a-z]\w*_\w+|[A-Z]?[a-z]+[A-Z]\w*|\w+(?=[(`]))")


class CallGraph:
    """The calls and uses that lead on from a search's matches."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._semantics = Semantics(snapshot.without_libraries())

    def used_in(self, document: Document, start: int, end: int) -> dict[Definition, float]:
        """With 1 for what is certain."""
        references = references_from(self._semantics, document, start, min(end, start + _MAX_LINES), _ROLES)
        used: dict[Definition, float] = {}
        for _, definition, certainty in islice(references, _MAX_REFERENCES):
            if definition:
                used[definition] = 1 if certainty is Certainty.EXACT else used.get(definition, _POSSIBLE)
        return used

    def members_called(self, name: str, type: Definition) -> list[Definition]:
        """Its own, or inherited."""
        return [member.definition for member in self._semantics.member(Instance(type), name)]


def steps_from_named(graph: CallGraph, matches: Iterable[QueryMatch]) -> Iterator[QueryMatch]:
    named = [match for match in matches if match.kind in _NAMING and purpose_of(match.document) is Purpose.SOURCE]
    named.sort(key=lambda match: -match.strength * _NAMING[match.kind])
    starts = {d: m.strength for m in reversed(named[:_MAX_NAMED]) if (d := m.document.enclosing(m.line))}
    for start, strength in starts.items():
        symbol = start.symbol
        used = graph.used_in(start.document, symbol.start, symbol.signature_end if start.children else symbol.end)
        for definition, certainty in used.items():
            yield QueryMatch.of(MatchKind.USED_BY_NAMED, strength * certainty, definition, symbol.qualified_name)


def steps_from_passage(snapshot: Snapshot, graph: CallGraph, passage: Passage, strength: float) -> Iterator[QueryMatch]:
    document, purpose = passage.document, purpose_of(passage.document)
    if purpose is Purpose.PROSE:
        names = list(dict.fromkeys(_CODE_IN_PROSE.findall(passage.text)))[:_MAX_NAMES_ON_A_PAGE]
        groups = (snapshot.definitions(name) for name in names if snapshot.namesakes(name) <= _MAX_NAMESAKES)
        kind, found = MatchKind.DOCUMENTED, {definition: 1 / len(group) for group in groups for definition in group}
    else:
        kind = MatchKind.TESTED if purpose is Purpose.TEST else MatchKind.USED_BY_MATCH
        found = graph.used_in(document, passage.chunk.start, passage.chunk.end)
    return (
        QueryMatch.of(kind, strength * certainty, definition, document.path) for definition, certainty in found.items()
    )
