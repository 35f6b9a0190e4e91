"""95% intervals for comparing systems on the same cases, by resampling the cases."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 4000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def difference(ours: Sequence[float], theirs: Sequence[float]) -> Estimate:
    steps = np.subtract(ours, theirs, dtype=float)
    return _estimate(steps.mean(), _resampled_means(steps))


def ratio_of_gains(ours: Sequence[float], theirs: Sequence[float], base: Sequence[float]) -> Estimate | None:
    """How many times their gain over `base` ours is. None when their gain is not clear of zero."""
    our_gains, their_gains = (np.subtract(each, base, dtype=float) for each in (ours, theirs))
    above, below = _resampled_means(our_gains), _resampled_means(their_gains)
    if below.min() <= 0 <= below.max():
        return None
    return _estimate(our_gains.mean() / their_gains.mean(), above / below)


def _resampled_means(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The seed is fixed, so columns of one length are resampled alike, and stay paired."""
    return values[np.random.default_rng(0).integers(len(values), size=(_RESAMPLES, len(values)))].mean(axis=1)


def _estimate(value: float, resampled: NDArray[np.float64]) -> Estimate:
    return Estimate(float(value), *np.percentile(resampled, [2.5, 97.5]).tolist())
