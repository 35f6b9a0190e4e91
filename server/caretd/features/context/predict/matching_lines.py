"""Finds single lines that name several of the things at hand, whatever stands around them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from caretd.features.context.predict.model import Column
from caretd.features.context.predict.related_files import RelatedFiles, is_same_family
from caretd.features.context.predict.similarity_query import SimilarityQuery
from caretd.features.context.predict.tally import Tally, rarest_within
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import Field

_MAX_POSTINGS = 5000
_MAX_RANKED = 150
_LINE_BITS = 24


class MatchingLines:
    """The lines that name several of the cursor's identifiers, each with a score."""

    def __init__(self, snapshot: Snapshot, query: SimilarityQuery, related: RelatedFiles) -> None:
        self._snapshot, self._language = snapshot, query.document.language
        terms = list(query.at_hand)
        counts = snapshot.counts(Field.MENTION, terms)
        chosen = rarest_within(counts, _MAX_POSTINGS)
        rarities = np.log(1 + (snapshot.tables.line_count + 10) / (counts[chosen] + 10))
        weights = rarities * [query.at_hand[terms[at]] for at in chosen]
        hits = snapshot.find(Field.MENTION, [terms[at] for at in chosen], skip=query.document.path)
        keys = hits.files.astype(np.int64) << _LINE_BITS | hits.places
        order = keys.argsort(kind="stable")
        keys, totals = Tally.of(keys[order], weights[hits.which[order]])
        self._strengths = Tally(keys, totals * (1 + related.strength_of(keys >> _LINE_BITS))).scaled()

    def strength_at(self, files: NDArray[np.integer], lines: NDArray[np.integer]) -> Column:
        """1 for the best."""
        return self._strengths.at(files.astype(np.int64) << _LINE_BITS | lines)

    def best_first(self) -> Iterator[tuple[Document, int]]:
        for key, _ in self._strengths.ranked(_MAX_RANKED):
            if is_same_family(document := self._snapshot.numbered(key >> _LINE_BITS), self._language):
                yield document, key & (1 << _LINE_BITS) - 1
