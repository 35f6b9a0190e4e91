"""A log-linear model: alternatives compete with each other, and with the chance that none of them is right."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]


class FeatureTable(NamedTuple):
    """Evidence about some alternatives: a column for each feature, a row for each alternative."""

    size: int
    columns: dict[str, Column]
    doubt: float = 0  # lowers the highest chances, and keeps their order

    def strengths(self, weights: Mapping[str, float]) -> Column:
        total = np.zeros(self.size)
        for feature, column in self.columns.items():
            total += weights.get(feature, 0) * column
        return total

    def chances(self, weights: Mapping[str, float]) -> Column:
        odds = np.exp(self.strengths(weights).clip(max=50))
        chances: Column = odds / (1 + odds.sum())
        return chances / (1 + self.doubt * chances)

    def rows(self, keep: NDArray[np.intp]) -> FeatureTable:
        return FeatureTable(len(keep), {feature: column[keep] for feature, column in self.columns.items()}, self.doubt)
