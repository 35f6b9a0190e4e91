"""Fits the ranking's weights to the gauge's cases: `python -m benchmarks.recall.fit [--write]`.

It also prints how each table ranks the right answer when it is fitted without the repository that it is tried on.
"""

from __future__ import annotations

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.corpora import CORPORA
from benchmarks.recall.regression import Example, fit
from benchmarks.recall.suite import Case, Suite, load_suite, squeeze
from caretd.answers.ranges import Point
from caretd.features.context import weights
from caretd.features.context.predict.prediction import Prediction
from caretd.features.context.situation import Situation, situation_at
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_parsers import language_of, parse, reparse

RANKS = (1, 5, 20, 60)

Examples = dict[str, list[Example]]  # by repository
Posed = list[tuple[Case, Snapshot]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="put the result in weights.py")
    arguments = parser.parse_args()
    posed = {name: list(pose(load_suite(name))) for name in CORPORA}
    print(f"{'held-out rank':<14}" + "".join(f"{f'<= {rank}':>8}" for rank in RANKS))
    # The continuations come first, since the others draw on them. Those two go twice: they choose their own shortlist.
    for table, kind in [("CONTINUATION", "twin"), *2 * [("MEMBER", "member"), ("EXPRESSION", "line")]]:
        examples: Examples = defaultdict(list)
        for name, cases in posed.items():
            examples[name] = [example_of(case, snapshot) for case, snapshot in cases if kind_of(case, snapshot) == kind]
        setattr(weights, table, fit([each for group in examples.values() for each in group], weights.UNMEASURED))
        ranks = np.array(list(held_out_ranks(examples)))
        print(f"{table:<14}" + "".join(f"{100 * np.mean(ranks <= rank):>8.1f}" for rank in RANKS), flush=True)
    if arguments.write:
        write_tables(Path(weights.__file__))


def pose(suite: Suite) -> Iterator[tuple[Case, Snapshot]]:
    tables = Tables()
    for path, text in suite.files.items():
        tables.put(Document(path, text, parse(language_of(path, text), text)))
    for case in suite.cases:
        saved, text = tables.documents[case.cursor.path], case.cursor.text
        buffer = Document(saved.path, text, reparse(saved.language, saved.text, saved.facts, text))
        yield case, Snapshot(tables, {saved.path: buffer})


def situation_of(case: Case, snapshot: Snapshot) -> Situation:
    return situation_at(snapshot.buffers[case.cursor.path], Point(case.cursor.row, case.cursor.column))


def kind_of(case: Case, snapshot: Snapshot) -> str:
    """A case whose dot caretd does not see would teach the wrong table."""
    return "" if case.kind == "member" and situation_of(case, snapshot).kind != "member" else case.kind


def example_of(case: Case, snapshot: Snapshot) -> Example:
    prediction = Prediction(snapshot, situation_of(case, snapshot))
    if case.gold is None:
        continuations = prediction.continuations
        return Example(
            continuations.table, np.array([squeeze(line.text) == case.needle for line in continuations.lines])
        )
    evidence = prediction.evidence
    right = [(d.document.path, d.symbol.line) == (case.gold.path, case.gold.row) for d in evidence.chances]
    return Example(evidence.table, np.array(right, bool))


def held_out_ranks(examples: Examples) -> Iterator[float]:
    for name, own in examples.items():
        others = [each for other, group in examples.items() if other != name for each in group]
        fitted = fit(others, weights.UNMEASURED) | weights.UNMEASURED
        for table, right in own:
            strengths = table.strengths(fitted)
            yield 1 + np.sum(strengths > strengths[right].max()) if right.any() else np.inf


def write_tables(file: Path) -> None:
    text = file.read_text("utf-8")
    for table in ("MEMBER", "EXPRESSION", "CONTINUATION"):
        rows = "".join(f'    "{feature}": {weight},\n' for feature, weight in getattr(weights, table).items())
        text = re.sub(rf"^({table}: dict\[str, float\] = \{{\n).*?^\}}", rf"\1{rows}}}", text, flags=re.M | re.S)
    file.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
