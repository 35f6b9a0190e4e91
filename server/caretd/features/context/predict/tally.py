"""Adds up the votes of postings, for files or for places in them, without opening any document."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caretd.features.context.predict.model import Column

Keys = NDArray[np.int64]


class Tally(NamedTuple):
    """Summed scores by key, in arrays."""

    keys: Keys  # ascending
    totals: Column

    @staticmethod
    def of(ascending: Keys, votes: Column) -> Tally:
        firsts = np.flatnonzero(_is_first(ascending))
        return Tally(ascending[firsts], np.add.reduceat(votes, firsts) if len(firsts) else np.zeros(0))

    def at(self, keys: Keys) -> Column:
        """0 for a key without votes."""
        if not len(self.keys):
            return np.zeros(len(keys))
        rows = self.keys[:-1].searchsorted(keys)
        totals: Column = self.totals[rows] * (self.keys[rows] == keys)
        return totals

    def scaled(self) -> Tally:
        """So that the best has 1."""
        return Tally(self.keys, self.totals / (self.totals.max(initial=0) or 1))

    def best(self, most: int) -> Tally:
        rows = np.sort(self._best_rows(most))
        return Tally(self.keys[rows], self.totals[rows])

    def ranked(self, most: int) -> list[tuple[int, float]]:
        rows = self._best_rows(most)
        return list(zip(self.keys[rows].tolist(), self.totals[rows].tolist(), strict=True))

    def _best_rows(self, most: int) -> NDArray[np.intp]:
        least = np.partition(self.totals, -most)[-most] if len(self.totals) > most else -np.inf
        rows = np.flatnonzero(self.totals >= least)
        return rows[np.argsort(-self.totals[rows], kind="stable")][:most]


def distinct(keys: Keys) -> Keys:
    """In ascending order."""
    keys = np.sort(keys)
    return keys[_is_first(keys)]


def rarest_within(counts: NDArray[np.int64], postings: int) -> list[int]:
    """Rare terms are looked up first, until this many postings: the cost is the same in a workspace of any size."""
    rarest = counts.argsort(kind="stable")
    chosen: list[int] = rarest[(counts[rarest].cumsum() <= postings) & (counts[rarest] > 0)].tolist()
    return chosen


def _is_first(ascending: Keys) -> NDArray[np.bool_]:
    marks = np.ones(len(ascending), bool)
    marks[1:] = ascending[1:] != ascending[:-1]
    return marks
