"""What one case teaches each table of weights: its alternatives, and which of them are right."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.recall.regression import Example
from benchmarks.recall.suite import Case, Suite, squeeze
from caretd.answers.ranges import Point
from caretd.features.context.predict.examples import examples_at
from caretd.features.context.predict.prediction import Prediction
from caretd.features.context.situation import situation_at
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_parsers import language_of, parse, reparse

_NEARLY = 0.7  # the share of their words that two lines have in common, if one can be written from the other


class Posed(NamedTuple):
    case: Case
    snapshot: Snapshot

    def prediction(self) -> Prediction:
        path, _, row, column = self.case.cursor
        return Prediction(self.snapshot, situation_at(self.snapshot.buffers[path], Point(row, column)))


def pose(suite: Suite) -> Iterator[Posed]:
    tables = Tables()
    for path, text in suite.files.items():
        tables.put(Document(path, text, parse(language_of(path, text), text)))
    for case in suite.cases:
        saved, text = tables.documents[case.cursor.path], case.cursor.text
        buffer = Document(saved.path, text, reparse(saved.language, saved.text, saved.facts, text))
        yield Posed(case, Snapshot(tables, {saved.path: buffer}))


def _continuation(posed: Posed) -> Example | None:
    """Only a `call` may stand elsewhere in its own file. The others would teach that no line ever does."""
    case, prediction = posed.case, posed.prediction()
    lines, hidden = prediction.continuations.lines, _hidden_line(case)
    if case.kind == "twin":
        right = np.array([squeeze(line.text) == case.needle for line in lines], bool)
    else:
        right = np.array([_is_nearly(line.text, hidden) for line in lines], bool)
    own = prediction.around.document
    keep = np.flatnonzero([case.kind == "call" or line.document is not own for line in lines])
    return Example(prediction.continuations.table.rows(keep), right[keep])


def _symbol(kind: str, posed: Posed) -> Example | None:
    """A case whose dot caretd does not see would teach the wrong table."""
    case, gold = posed.case, posed.case.gold
    if case.kind != kind or gold is None:
        return None
    prediction = posed.prediction()
    if (prediction.situation.kind == "member") != (kind == "member"):
        return None
    right = [(d.document.path, d.symbol.line) == (gold.path, gold.row) for d in prediction.evidence.chances]
    return Example(prediction.evidence.table, np.array(right, bool))


def _example(posed: Posed) -> Example | None:
    calls, table = examples_at(posed.prediction())
    hidden, right = _hidden_line(posed.case), []
    for call in calls:
        _, name, rest = hidden.partition(call.definition.symbol.name + "(")
        right.append(bool(name) and _is_nearly(call.call, name + rest))
    return Example(table, np.array(right, bool))


LESSONS: dict[str, Callable[[Posed], Example | None]] = {
    "CONTINUATION": _continuation,
    "MEMBER": partial(_symbol, "member"),
    "EXPRESSION": partial(_symbol, "line"),
    "EXAMPLE": _example,
}


def _hidden_line(case: Case) -> str:
    return case.statement[case.cursor.row - case.first_row]


def _is_nearly(line: str, hidden: str) -> bool:
    words, wanted = (set(re.findall(r"\w+", each)) for each in (line, hidden))
    return len(words & wanted) >= _NEARLY * len(words | wanted) > 0
