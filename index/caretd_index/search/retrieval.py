"""The first stage of a search: the files and passages that are worth ranking."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from caretd_index.indexing.document import Document
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.bm25 import Bm25, NormalizedScores, best_of
from caretd_index.search.graph import CallGraph, steps_from_named, steps_from_passage
from caretd_index.search.literals import match_literals, match_messages
from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.search.names import match_names
from caretd_index.search.places import match_places
from caretd_index.search.query import SearchQuery, Zone
from caretd_index.search.requests import match_requests
from caretd_index.search.scope import SearchScope
from caretd_index.workers.pacing import finish

_SEARCHED_FOR_MESSAGES = {False: 10, True: 60}  # passages, for a question and for a report
_STARTS = 6  # passages of each purpose whose references are followed


class Retrieved(NamedTuple):
    """The scores and matches that the first stage has found."""

    query: SearchQuery
    scope: SearchScope
    scores: NormalizedScores
    matches: dict[Passage, list[QueryMatch]]


async def retrieve(snapshot: Snapshot, query: SearchQuery, scope: SearchScope) -> Retrieved:
    scores, graph = NormalizedScores(query, Bm25(snapshot, query, scope)), CallGraph(snapshot)
    found = await finish(
        chain(
            match_places(snapshot, query),
            match_names(snapshot, graph, query),
            match_requests(snapshot, query),
            match_literals(snapshot, query),
            match_messages(query, _may_hold_messages(query, scores)),
        )
    )
    found = _without_namesakes_of_frames(found)
    if query.is_report:
        steps = (
            steps_from_passage(snapshot, graph, passage, min(1, score))
            for purpose in (Purpose.SOURCE, Purpose.TEST, Purpose.PROSE)
            for passage, score in scores.best(purpose, _STARTS).items()
        )
        reached = await finish(chain(steps_from_named(graph, found), chain.from_iterable(steps)))
        found += (match for match in reached if purpose_of(match.document) is Purpose.SOURCE)
    matches: dict[Passage, list[QueryMatch]] = {}
    for match in dict.fromkeys(found):
        if match.document in scope and match.document.facts.chunks:
            matches.setdefault(match.passage, []).append(match)
    return Retrieved(query, scope, scores, matches)


def _without_namesakes_of_frames(found: list[QueryMatch]) -> list[QueryMatch]:
    """Once a frame is placed, its function's name means no other function."""
    frames = (match for match in found if match.kind is MatchKind.FRAME)
    placed = {function for match in frames if (function := match.document.enclosing(match.line))}
    names = {function.symbol.name for function in placed}
    return [
        match
        for match in found
        if not (match.kind is MatchKind.NAME_IN_CODE and (named := match.definition))
        or named in placed
        or named.symbol.name not in names
    ]


def _may_hold_messages(query: SearchQuery, scores: NormalizedScores) -> list[Passage]:
    """The best for the whole query, and for each of its first and last errors."""
    errors = list(dict.fromkeys(line.text for line in query.lines if line.zone is Zone.ERROR))
    parts = [None, *errors[:2], *errors[2:][-2:]]
    most = _SEARCHED_FOR_MESSAGES[query.is_report] // len(parts)
    return list(dict.fromkeys(passage for part in parts for passage in scores.best(Purpose.SOURCE, most, part)))


class _PoolSizes(NamedTuple):
    source_files: int
    other_files: int
    passages: int  # of the best file by words; the next ones get fewer


_QUESTION = _PoolSizes(18, 5, 14)
_REPORT = _PoolSizes(40, 12, 60)
_MIN_PASSAGES = 3


class CandidatePool:
    """The files and passages that go on to be ranked."""

    def __init__(self, retrieved: Retrieved, others: Iterable[Passage] = ()) -> None:
        """`others` were found in other ways."""
        self.query, scope, self.scores, self.matches = retrieved
        self.words = self.scores.words
        self._files = {document: at for at, document in enumerate(self.words.documents)}
        pointed_at = {*self.matches, *(passage for passage in others if passage.document in scope)}
        by_words = self._best_by_words(pointed_at) if self._files and not self.query.phrases else ()
        self.passages = sorted({*pointed_at, *by_words}, key=lambda passage: passage.place)
        self.documents = list(dict.fromkeys(passage.document for passage in self.passages))
        # Where they stand among the word scores, or -1.
        self.files = np.array([self._files.get(document, -1) for document in self.documents], np.intp)
        self.rows = self.words.rows_of(self.passages, [self._files.get(each.document, -1) for each in self.passages])

    def counts(self) -> Counter[Document]:
        """How many passages of each file match at all, in the pool or not."""
        counts = Counter(dict(zip(self.words.documents, np.diff(self.words.first_rows).tolist(), strict=True)))
        counts.update(self.passages[at].document for at in np.flatnonzero(self.rows < 0))
        return counts

    def the_rest(self) -> Iterator[Passage]:
        """What has some of the words and is not in the pool: source first, then by words."""
        rows = np.lexsort((-self.scores.of_chunks, ~self.scores.is_source[self.words.file_of_row]))
        for row in rows[~np.isin(rows, self.rows)]:
            yield from self.words.passages([row])

    def _best_by_words(self, pointed_at: Iterable[Passage]) -> Iterator[Passage]:
        scores, starts, sizes = self.scores, self.words.first_rows, _REPORT if self.query.is_report else _QUESTION
        of_chunks = scores.of_chunks + scores.of_chunks_by_title / 2
        estimate = scores.of_files + scores.of_files_by_title / 2 + np.maximum.reduceat(of_chunks, starts[:-1])
        for document in {passage.document for passage in pointed_at} & self._files.keys():
            estimate[self._files[document]] += 0.5
        for is_wanted, most_files in ((scores.is_source, sizes.source_files), (~scores.is_source, sizes.other_files)):
            for place, file in enumerate(best_of(estimate * is_wanted, most_files).tolist()):
                most = max(_MIN_PASSAGES, int(sizes.passages / (1 + place / 3)))
                yield from self.words.passages(starts[file] + best_of(of_chunks[starts[file] : starts[file + 1]], most))
