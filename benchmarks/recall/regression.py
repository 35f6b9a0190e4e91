"""Fits the weights of `caretd.features.context.predict.model` by penalised maximum likelihood."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caretd.features.context.predict.model import FeatureTable

PENALTY = 1.0
NEWTON_STEPS = 25


class Example(NamedTuple):
    table: FeatureTable
    right: NDArray[np.bool_]  # all false when the right answer is not among the rows


def fit(examples: Sequence[Example]) -> dict[str, float]:
    features = sorted({feature for table, _ in examples for feature in table.columns})
    matrices, answers = [], []
    for table, right in examples:
        rows = np.column_stack([table.columns.get(feature, np.zeros(table.size)) for feature in features])
        matrices.append(np.vstack([rows, np.zeros(len(features))]))  # the last row is "none of these"
        answers.append(np.append(right, not right.any()))
    sizes = [len(matrix) for matrix in matrices]
    starts, example = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    x, right = np.vstack(matrices), np.concatenate(answers)
    penalty = np.array([0.01 if feature == "bias" else PENALTY for feature in features])

    weights = np.zeros(len(features))
    for _ in range(NEWTON_STEPS):
        odds = np.exp(x @ weights)
        chance = odds / np.add.reduceat(odds, starts)[example]
        credit = odds * right / np.add.reduceat(odds * right, starts)[example]
        means = np.add.reduceat(x * chance[:, None], starts)
        curvature = x.T @ (x * chance[:, None]) - means.T @ means + np.diag(penalty)
        step = np.linalg.solve(curvature, x.T @ (credit - chance) - penalty * weights)
        weights += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 0.005:
            break
    return {feature: round(float(weight), 2) for feature, weight in zip(features, weights, strict=True)}
