"""Fits search's two models: first which passage of the right file, then which file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caretd_index.search.features import Features, Table
from caretd_index.search.ranking import RankingModel, strengths, with_best_passage
from caretd_index.search.weights import UNFITTED

_MAX_STEPS = 30
_SETTLED = 0.005
_SCALES = {"best_passage": 5, "best_passage_for_action": 5}  # the other features run from about 0 to 1


class Example(NamedTuple):
    features: Features
    right_files: NDArray[np.bool_]
    right_passages: NDArray[np.bool_]  # all false when only the file is known
    weight: float


def fit(examples: Sequence[Example], prior: RankingModel) -> RankingModel:
    within_files = []
    for features, right_files, right_passages, weight in examples:
        rows = right_files[features.file_of_passage]
        table = {name: column[rows] for name, column in features.of_passages.items()}
        within_files.append((table, right_passages[rows], weight))
    of_passages = _softmax_regression(within_files, prior.of_passages)
    among_files = [
        (with_best_passage(features, strengths(features.of_passages, of_passages)), right_files, weight)
        for features, right_files, _, weight in examples
    ]
    return RankingModel(_softmax_regression(among_files, prior.of_files), of_passages)


def _softmax_regression(
    choices: Sequence[tuple[Table, NDArray[np.bool_], float]], prior: Mapping[str, float]
) -> dict[str, float]:
    """By Newton's method, with a Gaussian prior. Evidence never counts against what it points at."""
    tables, rights, importances = zip(*(choice for choice in choices if choice[1].any()), strict=True)
    names = sorted({*prior, *(name for table in tables for name in table)} - UNFITTED.keys())
    sizes, right, importance = list(map(len, rights)), np.concatenate(rights), np.array(importances)
    starts, choice = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    columns = [[t.get(name, np.zeros(size)) for t, size in zip(tables, sizes, strict=True)] for name in names]
    rows = np.column_stack(list(map(np.concatenate, columns)))
    fixed = np.concatenate([strengths(table, {}) for table in tables])
    centre = np.array([prior.get(name, 0.0) for name in names], np.float64)
    stiffness = np.array([_SCALES.get(name, 1) ** 2 for name in names])
    least = np.array([0 if name.startswith("via_") else -np.inf for name in names])
    weights = centre.copy()
    for _ in range(_MAX_STEPS):
        odds = np.exp(rows @ weights + fixed)
        chance, credit = (each / np.add.reduceat(each, starts)[choice] for each in (odds, odds * right))
        slope = rows.T @ ((credit - chance) * importance[choice]) - stiffness * (weights - centre)
        means = np.add.reduceat(rows * chance[:, None], starts)
        spread = (rows.T * chance * importance[choice]) @ rows - (means.T * importance) @ means
        free, step = (weights > least) | (slope > 0), np.zeros(len(names))
        step[free] = np.linalg.solve((spread + np.diag(stiffness))[free][:, free], slope[free])
        weights = np.maximum(least, weights + step / max(1, np.abs(step).max()))
        if np.abs(step).max() < _SETTLED:
            break
    return {name: weight for name, weight in zip(names, weights.round(2).tolist(), strict=True) if weight}
