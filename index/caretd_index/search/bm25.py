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
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.query import SearchQuery, Zone
from caretd_index.search.scope import SearchScope
from caretd_index.text.terms import IDENTIFIER, Field, parts_of, words_of

Column = NDArray[np.float64]

# These bound a query's cost in a large repository. The words that tell least are the ones left out.
_MAX_WORDS = {False: 32, True: 128}  # for a question, and for a report
_MAX_POSTINGS = {False: 60_000, True: 300_000}

_ZONES = {Zone.TITLE: 3.0, Zone.PROSE: 1.0, Zone.ERROR: 0.7, Zone.CODE: 0.5, Zone.LOG: 0.1}
_FILE_K1 = 2.0
_FILE_B = 0.6
_TYPICAL_FILE_CHUNKS = 15
_SMOOTHING_CHUNKS = 5  # so that a word counts for something in a file of one chunk
_STOP_WORD_WEIGHT = 0.15
_PAIR_WEIGHT = 0.3

_PURPOSES = {purpose: number for number, purpose in enumerate(Purpose)}
MAX_SCORE = 1.5  # for what is not source


def _stems(words: str) -> frozenset[str]:
    return frozenset(part for word in re.findall(r"\w+", words) for part in parts_of(word))


_STOP_WORDS = _stems(
    "about also an and any are as at be been being but by can code could did do does for from given has have how "
    "if in implemented into is it its may me must of on one or our should show so some such than that the their "
    "them then there these they this those to used using was we were what when where whether which who why will "
    "with would you your function method returns"
)
_REPORT_STOP_WORDS = _STOP_WORDS | _stems(
    "actual actually after all am because before behavior behaviour believe below bug case cause correct currently "
    "describe description doesn don example expected fail fine fix following get happen happy hello here hi however "
    "instead isn issue just know like ll look make maybe more my need no not now only other output please possible pr "
    "probably problem propose really reproduce result same see seem since something step still suggest sure thanks "
    "think too try ve version very want way while work wrong"
)
_LOG_STOP_WORDS = _REPORT_STOP_WORDS | _stems(
    "assert assertion build elapsed error exit failure panicked passed received run skipped stderr stdout suite test "
    "thread time"
)


def words_in(text: str) -> list[str]:
    return [word for identifier in IDENTIFIER.findall(text) for word in words_of(identifier)]


class Bm25:
    """The chunks and files in the scope that have any of the query's words. A row is a chunk; a file's are together."""

    def __init__(self, snapshot: Snapshot, query: SearchQuery, scope: SearchScope) -> None:
        self._words, self._query_weights, self._idf = _best_words(snapshot, query)
        self.weights = dict(zip(self._words, (self._query_weights * self._idf).tolist(), strict=True))
        self._stop_words = _stop_words_of(query)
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
        self._file_idf = _idf_of(max(len(snapshot.saved.documents), len(numbers)), having)

    def query_weights_in(self, text: str | None = None) -> Column:
        """How much each word counts: in the whole query, or in one part of it."""
        if text is None:
            return self._query_weights
        said = {*words_in(text)}
        return np.array(
            [(word in said) * (_STOP_WORD_WEIGHT if word in self._stop_words else 1.0) for word in self._words]
        )

    def weights_in(self, text: str) -> dict[str, float]:
        weights = zip(self._words, (self.query_weights_in(text) * self._idf).tolist(), strict=True)
        return {word: weight for word, weight in weights if weight}

    def of_chunks(self, query_weights: Column) -> Column:
        gains = (query_weights * self._idf)[self._which] * self._frequency
        return np.bincount(self._rows, gains, len(self.chunk_of_row)).astype(np.float64)

    def of_chunks_within_files(self) -> Column:
        """Stresses the words that few of a file's chunks have, and few of the workspace's: they tell a place."""
        files = self.file_of_row[self._rows]
        cells = files * len(self._words) + self._which
        chunks = np.array([document.summary.chunks for document in self.documents]) + _SMOOTHING_CHUNKS
        rarity_in_file = np.log(chunks[files] / np.bincount(cells)[cells])
        gains = (self._query_weights * self._idf**2)[self._which] * self._frequency * rarity_in_file
        return np.bincount(self._rows, gains, len(self.chunk_of_row)).astype(np.float64)

    def of_files(self, query_weights: Column) -> Column:
        return self._in_files @ (query_weights * self._file_idf)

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
        damping = _FILE_K1 * (1 - _FILE_B + _FILE_B * length)
        saturated: Column = frequency / (frequency + damping[:, None])
        return saturated


def _best_words(snapshot: Snapshot, query: SearchQuery) -> tuple[list[str], Column, Column]:
    """With how much the query stresses each, and how rare it is."""
    said: dict[str, float] = {}
    for zone, weight in _ZONES.items():
        for word, count in Counter(words_in(query.written_in(zone))).items():
            said[word] = said.get(word, 0) + weight * (math.sqrt(count) if query.is_report else 1)
    stop_words = _stop_words_of(query)
    for zone in (Zone.TITLE, Zone.PROSE):
        for pair in _joined_pairs(query.written_in(zone), stop_words):
            said.setdefault(pair, _ZONES[zone] * _PAIR_WEIGHT)
    words = list(said)
    query_weights = np.array([said[word] * (_STOP_WORD_WEIGHT if word in stop_words else 1) for word in words])
    counts = snapshot.counts(Field.WORD, words)
    idf = _idf_of(snapshot.tables.chunk_count, counts)
    # Words that no saved file has must not crowd out those that can match.
    order = np.lexsort((-query_weights * idf, counts == 0))[: _MAX_WORDS[query.is_report]]
    is_affordable = counts[order].cumsum() <= max(_MAX_POSTINGS[query.is_report], counts[order[:1]].sum())
    kept = order[is_affordable | (counts[order] == 0)]
    return [words[at] for at in kept], query_weights[kept], idf[kept]


def _stop_words_of(query: SearchQuery) -> frozenset[str]:
    if query.is_log:
        return _LOG_STOP_WORDS
    return _REPORT_STOP_WORDS if query.is_report else frozenset() if query.is_name else _STOP_WORDS


def _joined_pairs(text: str, stop_words: frozenset[str]) -> list[str]:
    """Neighbouring words as one identifier: "related name" may be `related_name` or `relatedName`."""
    parts = (part for identifier in IDENTIFIER.findall(text) for part in parts_of(identifier))
    return ["_".join(pair) for pair in pairwise(parts) if stop_words.isdisjoint(pair)]


def _idf_of(total: int, counts: NDArray[np.integer]) -> Column:
    """BM25's inverse document frequency."""
    idf: Column = np.log1p((total - counts + 0.5) / (counts + 0.5)).clip(min=0.01)
    return idf


class NormalizedScores:
    """Scores as shares of the best one."""

    def __init__(self, query: SearchQuery, words: Bm25) -> None:
        self.words = words
        self._purposes = np.array([_PURPOSES[purpose_of(document)] for document in words.documents], np.int8)
        self.is_source = self._purposes == _PURPOSES[Purpose.SOURCE]
        self.of_chunks, self.of_files = self._scaled(words.query_weights_in())
        in_title = (
            self._scaled(words.query_weights_in(query.title)) if query.is_report else (self.of_chunks, self.of_files)
        )
        self.of_chunks_by_title, self.of_files_by_title = in_title

    def best(self, purpose: Purpose, most: int, text: str | None = None) -> dict[Passage, float]:
        """For the whole query, or for the words of one part."""
        scores = self.of_chunks if text is None else self.words.of_chunks(self.words.query_weights_in(text))
        scores = scores * (self._purposes == _PURPOSES[purpose])[self.words.file_of_row]
        rows = best_of(scores, most)
        return dict(zip(self.words.passages(rows), scores[rows].tolist(), strict=True))

    def _scaled(self, query_weights: Column) -> tuple[Column, Column]:
        def scaled(scores: Column, is_source: NDArray[np.bool_]) -> Column:
            return scores / float(max(scores[is_source].max(initial=0), scores.max(initial=0) / MAX_SCORE) or 1)

        of_chunks = scaled(self.words.of_chunks(query_weights), self.is_source[self.words.file_of_row])
        return of_chunks, scaled(self.words.of_files(query_weights), self.is_source)


def best_of(scores: Column, most: int) -> NDArray[np.intp]:
    """The places of the highest positive scores, best first. Of equal ones, the earlier."""
    best = np.flatnonzero(scores > 0)
    if most < len(best):
        best = best[scores[best] >= np.partition(scores[best], -most)[-most]]
    return best[np.argsort(-scores[best], kind="stable")[:most]]
