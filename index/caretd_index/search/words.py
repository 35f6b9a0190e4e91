"""BM25 for chunks and for whole files, from the postings that hold each word's saturated frequency in each chunk."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from caretd_index.indexing.analysis import FULL_WEIGHT, WEIGHT_BITS
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.query import Query, Zone
from caretd_index.search.scope import Scope
from caretd_index.text.terms import IDENTIFIER, Field, parts_of, words_of

Column = NDArray[np.float64]

# These bound a query's cost in a large repository. The words that tell least are the ones left out.
_MOST_WORDS = {False: 32, True: 128}  # for a question, and for a report
_MOST_POSTINGS = {False: 60_000, True: 300_000}

_ZONES = {Zone.TITLE: 3.0, Zone.PROSE: 1.0, Zone.ERROR: 0.7, Zone.CODE: 0.5, Zone.LOG: 0.1}
_FILE_SATURATION = 2.0
_FILE_LENGTH_EFFECT = 0.6
_TYPICAL_FILE_CHUNKS = 15
_FILLER_WEIGHT = 0.15
_PAIR_WEIGHT = 0.3


def _stems(words: str) -> frozenset[str]:
    return frozenset(part for word in re.findall(r"\w+", words) for part in parts_of(word))


_FILLER = _stems(
    "about also an and any are as at be been being but by can code could did do does for from given has have how "
    "if in implemented into is it its may me must of on one or our should show so some such than that the their "
    "them then there these they this those to used using was we were what when where whether which who why will "
    "with would you your function method returns"
)
_REPORT_FILLER = _FILLER | _stems(
    "actual actually after all am because before behavior behaviour believe below bug case cause correct currently "
    "describe description doesn don example expected fail fine fix following get happen happy hello here hi however "
    "instead isn issue just know like ll look make maybe more my need no not now only other output please possible pr "
    "probably problem propose really reproduce result same see seem since something step still suggest sure thanks "
    "think too try ve version very want way while work wrong"
)


def words_in(text: str) -> list[str]:
    return [word for identifier in IDENTIFIER.findall(text) for word in words_of(identifier)]


class WordScores:
    """The chunks and files in the scope that have any of the query's words. A row is a chunk; a file's are together."""

    def __init__(self, snapshot: Snapshot, query: Query, scope: Scope) -> None:
        self._words, self._stress, self._rarity = _telling_words(snapshot, query)
        self.weights = dict(zip(self._words, (self._stress * self._rarity).tolist(), strict=True))
        self._filler = _filler_of(query)
        hits = snapshot.find(Field.WORD, self._words)
        if not scope.is_everything:
            files = [file for file in np.unique(hits.files).tolist() if snapshot.numbered(file) in scope]
            hits = hits.where(np.isin(hits.files, files))
        keys, self._rows = np.unique(
            hits.files.astype(np.int64) << 32 | hits.places >> WEIGHT_BITS, return_inverse=True
        )
        numbers, firsts, self.file_of_row = np.unique(keys >> 32, return_index=True, return_inverse=True)
        self._which, self._frequency = hits.which, (hits.places & FULL_WEIGHT) / (FULL_WEIGHT + 1)
        self.chunk_of_row = keys & 0xFFFFFFFF
        self.first_rows = np.append(firsts, len(keys))
        self.documents = [snapshot.numbered(number) for number in numbers.tolist()]
        self._in_files = self._saturated_in_files()
        having = np.count_nonzero(self._in_files, axis=0)
        self._file_rarity = _rarity(max(len(snapshot.saved.documents), len(numbers)), having)

    def stress_in(self, text: str | None = None) -> Column:
        """How much each word counts: in the whole query, or in one part of it."""
        if text is None:
            return self._stress
        said = {*words_in(text)}
        return np.array([(word in said) * (_FILLER_WEIGHT if word in self._filler else 1.0) for word in self._words])

    def weights_in(self, text: str) -> dict[str, float]:
        weights = zip(self._words, (self.stress_in(text) * self._rarity).tolist(), strict=True)
        return {word: weight for word, weight in weights if weight}

    def of_chunks(self, stress: Column) -> Column:
        gains = (stress * self._rarity)[self._which] * self._frequency
        return np.bincount(self._rows, gains, len(self.chunk_of_row)).astype(np.float64)

    def of_files(self, stress: Column) -> Column:
        return self._in_files @ (stress * self._file_rarity)

    def passages(self, rows: Iterable[int]) -> list[Passage]:
        return [Passage(self.documents[self.file_of_row[row]], int(self.chunk_of_row[row])) for row in rows]

    def rows_of(self, passages: Sequence[Passage], files: Sequence[int]) -> NDArray[np.intp]:
        """`files` are their places among `documents`. -1 is for what has none of the words."""
        keys = np.append(self.file_of_row << 32 | self.chunk_of_row, -1)
        wanted = np.array(files, np.int64) << 32 | np.array([passage.number for passage in passages], np.int64)
        rows = keys[:-1].searchsorted(wanted)
        return np.where(keys[rows] == wanted, rows, -1)

    def _saturated_in_files(self) -> Column:
        shape = len(self.documents), len(self._words)
        cells = self.file_of_row[self._rows] * shape[1] + self._which
        frequency = np.bincount(cells, self._frequency / (1 - self._frequency), math.prod(shape)).reshape(shape)
        length = np.array([document.summary.chunks for document in self.documents]) / _TYPICAL_FILE_CHUNKS
        damping = _FILE_SATURATION * (1 - _FILE_LENGTH_EFFECT + _FILE_LENGTH_EFFECT * length)
        saturated: Column = frequency / (frequency + damping[:, None])
        return saturated


def _telling_words(snapshot: Snapshot, query: Query) -> tuple[list[str], Column, Column]:
    """With how much the query stresses each, and how rare it is."""
    said: dict[str, float] = {}
    for zone, weight in _ZONES.items():
        for word, count in Counter(words_in(query.written_in(zone))).items():
            said[word] = said.get(word, 0) + weight * (math.sqrt(count) if query.is_report else 1)
    filler = _filler_of(query)
    for zone in (Zone.TITLE, Zone.PROSE):
        for pair in _joined_pairs(query.written_in(zone), filler):
            said.setdefault(pair, _ZONES[zone] * _PAIR_WEIGHT)
    words = list(said)
    stress = np.array([said[word] * (_FILLER_WEIGHT if word in filler else 1) for word in words])
    counts = snapshot.counts(Field.WORD, words)
    rarity = _rarity(snapshot.tables.chunk_count, counts)
    # Words that no saved file has must not crowd out those that can match.
    order = np.lexsort((-stress * rarity, counts == 0))[: _MOST_WORDS[query.is_report]]
    is_affordable = counts[order].cumsum() <= max(_MOST_POSTINGS[query.is_report], counts[order[:1]].sum())
    kept = order[is_affordable | (counts[order] == 0)]
    return [words[at] for at in kept], stress[kept], rarity[kept]


def _filler_of(query: Query) -> frozenset[str]:
    return _REPORT_FILLER if query.is_report else frozenset() if query.is_name else _FILLER


def _joined_pairs(text: str, filler: frozenset[str]) -> list[str]:
    """Neighbouring words as one identifier: "related name" may be `related_name` or `relatedName`."""
    parts = (part for identifier in IDENTIFIER.findall(text) for part in parts_of(identifier))
    return ["_".join(pair) for pair in pairwise(parts) if filler.isdisjoint(pair)]


def _rarity(total: int, counts: NDArray[np.integer]) -> Column:
    """BM25's inverse document frequency."""
    rarity: Column = np.log1p((total - counts + 0.5) / (counts + 0.5)).clip(min=0.01)
    return rarity
