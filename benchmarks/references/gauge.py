"""Symbols whose uses a compiler has listed, and how a list of lines scores against that."""

from __future__ import annotations

import json
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import mean
from typing import NamedTuple

Line = tuple[str, int]

_CASES = Path(__file__).with_name("cases")


class Case(NamedTuple):
    kind: str
    name: str
    declared: tuple[str, int, int]
    uses: set[Line]
    namesakes: set[Line]  # where the name means something else


class Listed(NamedTuple):
    exact: set[Line]
    possible: set[Line]


def cases_of(corpus: str) -> list[Case]:
    rows = map(json.loads, (_CASES / f"{corpus}.jsonl").read_text().splitlines())
    return [
        Case(row["kind"], row["name"], tuple(row["declared"]), _lines(row["uses"]), _lines(row["namesakes"]))
        for row in rows
    ]


def save_cases(corpus: str, cases: Iterable[Case]) -> None:
    rows = (case._asdict() | {"uses": _by_file(case.uses), "namesakes": _by_file(case.namesakes)} for case in cases)
    (_CASES / f"{corpus}.jsonl").write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


def score(case: Case, listed: Listed) -> dict[str, float | None]:
    """A line that the compiler could not resolve counts neither way."""
    everything = listed.exact | listed.possible
    return {
        "found": _share(everything, case.uses),
        "exact": _share(listed.exact, case.uses),
        "right": _share(case.uses, listed.exact & (case.uses | case.namesakes)),
        "namesakes": _share(everything, case.namesakes),
        "whole": float(case.uses <= everything),
    }


def averaged(scores: list[dict[str, float | None]]) -> dict[str, float | None]:
    """In percent, over the symbols for which a column has a meaning."""
    columns = {column: [each[column] for each in scores if each[column] is not None] for column in scores[0]}
    return {column: 100 * mean(values) if values else None for column, values in columns.items()}


def _share(having: set[Line], of: set[Line]) -> float | None:
    return len(having & of) / len(of) if of else None


def _lines(by_file: dict[str, Iterable[int]]) -> set[Line]:
    return {(path, line) for path, lines in by_file.items() for line in lines}


def _by_file(lines: set[Line]) -> dict[str, list[int]]:
    return {path: [line for _, line in group] for path, group in groupby(sorted(lines), itemgetter(0))}
