"""The files that use the same rare names as the cursor's file. What they use, it is likely to use next."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from caretd.features.context.predict.model import Column
from caretd.features.context.predict.tally import Tally, distinct, rarest_within
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import Field
from caretd_parsers import Language

_MAX_NAMES = 1000
_MAX_POSTINGS = 5000
_MAX_COMPARED = 60
_SHORT_FILE = 150  # lines; a longer one shares names with every file


class RelatedFiles:
    """The files that are related to the cursor's, each with a strength."""

    def __init__(self, snapshot: Snapshot, document: Document) -> None:
        self._snapshot, self._language = snapshot, document.language
        facts = document.facts
        imported = [statement.alias for statement in facts.imports if statement.alias]
        declared = [symbol.name for symbol in facts.symbols]
        names = list(dict.fromkeys([*imported, *sorted(document.called_names), *declared]))[:_MAX_NAMES]
        asked = [names[at] for at in rarest_within(snapshot.counts(Field.MENTION, names), _MAX_POSTINGS)]
        hits = snapshot.find(Field.MENTION, asked, skip=document.path)
        pairs = distinct(hits.files.astype(np.int64) << 16 | hits.which)
        name = pairs & 0xFFFF
        rarity = np.log((len(snapshot.saved.documents) + 2) / np.bincount(name)[name])
        self._shared = Tally.of(pairs >> 16, rarity**2).best(_MAX_COMPARED)

    @cached_property
    def _strengths(self) -> Tally:
        files, shared = self._shared
        lines = np.array([self._snapshot.numbered(file).line_count for file in files.tolist()])
        return Tally(files, shared / (lines + _SHORT_FILE) ** 0.35).scaled()

    def strength_of(self, files: NDArray[np.integer]) -> Column:
        """1 for the closest."""
        return self._strengths.at(files.astype(np.int64))

    def closest(self, most: int) -> list[tuple[Document, float]]:
        found = ((self._snapshot.numbered(file), strength) for file, strength in self._strengths.ranked(most))
        return [(document, strength) for document, strength in found if is_same_family(document, self._language)]


def is_same_family(document: Document, language: Language | None) -> bool:
    return (document.language and document.language.family) == (language and language.family)
