"""Fits the ranking's weights to the cases, finished and forward: `python -m benchmarks.recall.fit [--write]`.

With `--check` it fits nothing, and prints how well the weights rank and how true their chances are on held-out code.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.corpora import FITTED_ON, HELD_OUT
from benchmarks.figures import print_row
from benchmarks.recall.lessons import LESSONS, Posed, pose
from benchmarks.recall.regression import Example, fit
from benchmarks.recall.suite import load_suite
from caretd.features.context import weights
from caretd.features.context.predict import symbols
from caretd.features.context.predict.model import FeatureTable

RANKS = (1, 5, 20, 60)
CHANCES = (0.001, 0.01, 0.05, 0.2, 0.5, 1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--write", action="store_true", help="put the result in weights.py")
    action.add_argument("--check", action="store_true", help="try the weights on the held-out forward cases")
    flags = parser.parse_args()
    if flags.check:
        posed = [each for name in HELD_OUT for each in pose(load_suite(name, forward=True))]
    else:
        posed = [each for name in FITTED_ON for way in (False, True) for each in pose(load_suite(name, forward=way))]
    shortlist, rankings = symbols.SHORTLIST, {}
    for table in LESSONS:  # each draws on those before it
        if not flags.check:  # the old weights must not choose what the new ones learn from
            symbols.SHORTLIST = sys.maxsize if table in ("MEMBER", "EXPRESSION") else shortlist
        examples = list(examples_for(table, posed))
        if not flags.check:
            setattr(weights, table, fit(examples))
        rankings[table] = [(each.chances(getattr(weights, table)), right) for each, right in examples]
    show(rankings)
    if flags.write:
        write_tables(Path(weights.__file__))


def examples_for(table: str, posed: Iterable[Posed]) -> Iterator[Example]:
    """Without the rows that the cases cannot speak about, nor the cases whose answer is such a row."""
    for whole, right in filter(None, map(LESSONS[table], posed)):
        zeros = np.zeros(whole.size)
        kept = np.flatnonzero(sum((whole.columns.get(feature, zeros) for feature in weights.UNMEASURED), zeros) == 0)
        if whole.size and right[kept].any() == right.any():
            yield Example(FeatureTable(len(kept), _measured(whole.rows(kept)), whole.doubt), right[kept])


def _measured(table: FeatureTable) -> dict[str, np.ndarray]:
    return {feature: column for feature, column in table.columns.items() if feature not in weights.UNMEASURED}


def show(rankings: dict[str, list[tuple[np.ndarray, np.ndarray]]]) -> None:
    print_row("percent within", [f"first {rank}" for rank in RANKS])
    for table, cases in rankings.items():
        ranks = np.array([1 + np.sum(each > each[right].max()) if right.any() else np.inf for each, right in cases])
        print_row(table, [100 * float(np.mean(ranks <= rank)) for rank in RANKS])
    print("\nThe mean chance that was given, and then the percent that were right, for the chances up to each bound")
    print_row("up to", [str(bound) for bound in CHANCES[1:]])
    for table, cases in rankings.items():
        chances, right = (np.concatenate(column) for column in zip(*cases, strict=True))
        if table in ("CONTINUATION", "EXAMPLE"):  # several rows can be right, and they share the chance
            right = np.concatenate([each * marks / ((each * marks).sum() or 1) for each, marks in cases])
        bands = [(low < chances) & (chances <= high) for low, high in pairwise(CHANCES)]
        for label, column in ((table, chances), ("", right)):
            print_row(label, [100 * float(column[band].mean()) if band.any() else None for band in bands])


def write_tables(file: Path) -> None:
    text = file.read_text("utf-8")
    for table in LESSONS:
        rows = "".join(f'    "{feature}": {weight},\n' for feature, weight in getattr(weights, table).items())
        text, found = re.subn(rf"^({table}: dict\[str, float\] = \{{)[^}}]*", rf"\1\n{rows}", text, flags=re.M)
        if not found:
            raise SystemExit(f"{file} has no table {table}")
    file.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
