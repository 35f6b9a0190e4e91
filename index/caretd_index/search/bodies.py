"""Features of what each passage's code does, as against what its comments say. A report's fix is made in code."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from caretd_index.indexing.passage import Passage
from caretd_index.search.bm25 import Column
from caretd_index.search.matches import MatchKind
from caretd_index.search.query import SearchQuery, Zone
from caretd_index.search.retrieval import CandidatePool
from caretd_index.text.terms import words_of
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind
from caretd_parsers.model.occurrences import Role

FUNCTION_KINDS = CALLABLE_KINDS | {Kind.PROPERTY}

_BRANCH = re.compile(r"^[\s}]*(?:else )?(?:if|elif|elsif|unless|for|while|case|match|when|catch|except|rescue)\b", re.M)
_NAMED_IN = {Zone.TITLE: 1.0, Zone.PROSE: 0.7, Zone.ERROR: 0.5, Zone.CODE: 0.3}
# How surely each kind of match means the code that it points at.
_POINTING = {
    MatchKind.NAME_IN_TITLE: 1.0,
    MatchKind.MESSAGE: 1.0,
    MatchKind.NAME_IN_PROSE: 0.7,
    MatchKind.FRAME: 0.7,
    MatchKind.WORDS_AS_NAME: 0.5,
    MatchKind.NAME_IN_CODE: 0.4,
}
_SECOND_CALL = 0.4  # what is left of the evidence after one more call
_CALL = int(Role.CALL)


class Body(NamedTuple):
    """The code in one passage."""

    names: set[str]
    called: set[str]
    lines: int  # those that name anything
    branches: int


def body_of(passage: Passage) -> Body:
    document, chunk = passage.document, passage.chunk
    rows = document.facts.occurrences.between(chunk.start, chunk.end)
    if not len(rows):
        return Body(set(), set(), 0, 0)
    names = document.names_of(rows)
    called = {name for name, role in zip(names, rows["role"].tolist(), strict=True) if role == _CALL}
    return Body(set(names), called, len(set(rows["line"].tolist())), len(_BRANCH.findall(passage.text)))


def code_features(pool: CandidatePool, bodies: Sequence[Body], known: Mapping[str, Column]) -> dict[str, Column]:
    """`known` has the passages' other features, whose evidence is passed on to what they call."""
    zeros, calls = np.zeros(len(bodies)), _Calls(pool.passages, bodies)
    named = np.max([known.get(f"via_{kind}", zeros) * weight for kind, weight in _POINTING.items()], axis=0)
    called = calls.passed_on(named)
    sizes = [passage.chunk.end - passage.chunk.start for passage in pool.passages]
    return {
        "branches": np.log1p([body.branches for body in bodies]) / 2,
        "calls": np.log1p([len(body.called) for body in bodies]) / 2,
        "code_share": np.array([body.lines for body in bodies]) / sizes,
        "code_words": _words_in_code(pool.words.weights, bodies),
        "uses_named": _uses_of_names(pool.query, bodies),
        "called_by_named": np.maximum(called, _SECOND_CALL * calls.passed_on(called)),
        "called_by_match": calls.passed_on(((known["words"] + known["title_words"]) / 2) ** 2),
    }


def _words_in_code(weights: Mapping[str, float], bodies: Sequence[Body]) -> Column:
    names = set[str]().union(*(body.names for body in bodies))
    asked = {name: words for name in names if (words := weights.keys() & words_of(name))}
    found = (sorted({word for name in body.names & asked.keys() for word in asked[name]}) for body in bodies)
    totals = np.array([sum(map(weights.__getitem__, words)) for words in found], np.float64)
    return totals / float(totals.max() or 1)


def _uses_of_names(query: SearchQuery, bodies: Sequence[Body]) -> Column:
    """A name that the report spells out counts for less, the more passages use it."""
    said: dict[str, float] = {}
    for parts, zone in query.names:
        said |= {part: max(said.get(part, 0), _NAMED_IN[zone]) for part in parts}
    users = _places_of(body.names & said.keys() for body in bodies)
    totals = np.zeros(len(bodies))
    for name in sorted(users):
        totals[users[name]] += said[name] / len(users[name]) ** 0.5
    return np.log1p(2 * totals)


def _places_of(groups: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = defaultdict(list)
    for at, names in enumerate(groups):
        for name in names:
            places[name].append(at)
    return places


class _Calls:
    """The calls among a pool's passages. They go by name, which needs no types and so serves every language.

    A call means the functions of that name in its own file, or else all of them, which then share it.
    """

    def __init__(self, passages: Sequence[Passage], bodies: Sequence[Body]) -> None:
        declaring = _places_of(map(_functions_in, passages))
        edges: list[tuple[int, int, float]] = []
        for caller, (passage, body) in enumerate(zip(passages, bodies, strict=True)):
            for name in body.called & declaring.keys():
                if caller not in (found := declaring[name]):
                    found = [at for at in found if passages[at].document is passage.document] or found
                    share = 1 / len({passages[at].holder for at in found})
                    edges += ((caller, callee, share) for callee in found)
        callers, callees, self._shares = np.array(edges, np.float64).reshape(-1, 3).T
        self._callers, self._callees = callers.astype(np.intp), callees.astype(np.intp)

    def passed_on(self, strengths: Column) -> Column:
        """For each passage, the strength of its strongest caller."""
        received = np.zeros(len(strengths))
        np.maximum.at(received, self._callees, strengths[self._callers] * self._shares)
        return received


def _functions_in(passage: Passage) -> set[str]:
    symbols = (each.symbol for each in (*passage.declared, passage.holder) if each)
    return {symbol.name for symbol in symbols if symbol.kind in FUNCTION_KINDS}
