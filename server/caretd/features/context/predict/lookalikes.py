"""Finds the places whose identifiers are most like those around the cursor."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caretd.features.context.predict.model import Column
from caretd.features.context.predict.related_files import RelatedFiles, is_same_family
from caretd.features.context.predict.similarity_query import REACH_ABOVE, REACH_BELOW, SimilarityQuery
from caretd.features.context.predict.tally import Keys, Tally, distinct, rarest_within
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.storage.postings import Hits
from caretd_index.text.terms import Field

_MAX_PLACES = 20
_MAX_POSTINGS = 8000
_MAX_TERMS = 255
_STEP = 6  # lines from one place to the next; each spans two steps
_STEP_BITS = 24
_MAX_IN_ONE_FILE, _MAX_IN_OWN_FILE = 5, 3
_OWN_FILE_REACH = 800
_RELATEDNESS = 0.7  # how much more a place counts in the most closely related file


class Lookalike(NamedTuple):
    """A place whose code is like that at the cursor."""

    document: Document
    line: int  # roughly where the cursor would stand
    strength: float  # 1 for the best
    relatedness: float


class Lookalikes:
    """The places that are most like the cursor's."""

    def __init__(self, snapshot: Snapshot, query: SimilarityQuery, related: RelatedFiles) -> None:
        self._snapshot, self._query, self.related = snapshot, query, related
        self._own_file = snapshot.tables.number_of(query.document.path)
        terms = list(query.wanted)[:_MAX_TERMS]
        counts = snapshot.counts(Field.MENTION, terms)
        rarities = np.log(1 + (snapshot.tables.line_count + 10) / (counts + 10))
        self.rarity: dict[str, float] = dict(zip(terms, rarities.tolist(), strict=True))
        keywords = query.document.language.keywords if query.document.language else frozenset[str]()
        rare = (terms[at] for at in rarest_within(counts, _MAX_POSTINGS))
        self._strengths = self._vote([term for term in rare if term not in keywords])

    @cached_property
    def places(self) -> list[Lookalike]:
        ranked = self._strengths.ranked(8 * _MAX_PLACES)
        all_relatedness = self.related.strength_of(
            np.array([key >> _STEP_BITS for key, _ in ranked], np.int64)
        ).tolist()
        places: list[Lookalike] = []
        taken: dict[int, list[int]] = {}
        for (key, strength), relatedness in zip(ranked, all_relatedness, strict=True):
            file, step = divmod(key, 1 << _STEP_BITS)
            steps, is_own = taken.setdefault(file, []), file == self._own_file
            has_room = len(steps) < (_MAX_IN_OWN_FILE if is_own else _MAX_IN_ONE_FILE)
            if has_room and step - 1 not in steps and step + 1 not in steps:
                document = self._query.document if is_own else self._snapshot.numbered(file)
                if is_same_family(document, self._query.document.language):
                    steps.append(step)
                    places.append(Lookalike(document, step * _STEP, strength, relatedness))
            if len(places) == _MAX_PLACES + len(taken.get(self._own_file, ())):
                break
        return places

    def strength_at(self, files: NDArray[np.integer], lines: NDArray[np.integer]) -> Column:
        """How like the cursor's surroundings those of each line are, from 0 to 1."""
        return self._strengths.at(_keys(files, lines + _STEP // 2))

    def strength_around(self, files: NDArray[np.integer], lines: NDArray[np.integer]) -> Column:
        """The same for a stretch about as long as a function, in whatever order it names things."""
        return self._stretches.at(_keys(files, lines) >> 2)

    @cached_property
    def _stretches(self) -> Tally:
        return Tally.of(self._strengths.keys >> 2, self._strengths.totals).scaled()

    def _vote(self, terms: list[str]) -> Tally:
        """Each hit votes for where the cursor would stand, in two overlapping places; a term counts once in each."""
        wanted = self._query.wanted
        weights = np.array([wanted[term][0] * self.rarity[term] for term in terms])
        offsets = np.array([wanted[term][1] for term in terms], np.int64)
        elsewhere = self._snapshot.find(Field.MENTION, terms, skip=self._query.document.path)
        hits = Hits.joined([elsewhere, self._hits_in_own_file(terms)])
        votes = _keys(hits.files, (hits.places - offsets[hits.which]).clip(min=0)) << 8 | hits.which
        votes = distinct(np.concatenate([votes, votes + (1 << 8)]))
        keys, totals = Tally.of(votes >> 8, weights[votes & 0xFF])
        return Tally(keys, totals * (1 + _RELATEDNESS * self.related.strength_of(keys >> _STEP_BITS))).scaled()

    def _hits_in_own_file(self, terms: list[str]) -> Hits:
        """The buffer has no postings, and making them would cost more than this. The query's own lines are left out."""
        document, line = self._query.document, self._query.line
        occurrences, numbers = document.facts.occurrences, {term: at for at, term in enumerate(terms)}
        above = occurrences.between(max(0, line - _OWN_FILE_REACH), max(0, line - REACH_ABOVE))
        rows = np.concatenate([above, occurrences.between(line + REACH_BELOW, line + _OWN_FILE_REACH)])
        which = np.array([numbers.get(name, -1) for name in document.names_of(rows)], np.intp)
        return Hits(which, np.full(len(rows), self._own_file, np.uint32), rows["line"]).where(which >= 0)


def _keys(files: NDArray[np.integer], lines: NDArray[np.integer]) -> Keys:
    keys: Keys = files.astype(np.int64) << _STEP_BITS | lines.astype(np.int64) // _STEP
    return keys
