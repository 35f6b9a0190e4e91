"""Puts a suite's cases to a system and scores the answers."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from benchmarks.corpora import copy_standard_library
from benchmarks.figures import percentile
from benchmarks.peers.process import Peer
from benchmarks.questions import System
from benchmarks.recall.suite import KINDS, Case, Gold, Suite
from benchmarks.server import Server
from benchmarks.tokens import count_tokens


@dataclass(frozen=True)
class Outcome:
    corpus: str
    kind: str
    file: str
    cursor: tuple[int, int]
    gold: Gold | None
    needle: str
    tokens: int
    hit: bool
    over_budget: bool
    milliseconds: float
    hit_by: list[str]  # the sources whose snippets held the needle
    tokens_by_source: dict[str, int]


@contextmanager
def indexed(name: str, suite: Suite, flags: argparse.Namespace) -> Iterator[System]:
    """The named system, ready, on a temporary copy of the suite's workspace."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).resolve() / "workspace"
        suite.write(root)
        if flags.pad:
            copy_standard_library(root / "cpython")
        if name == "caretd":
            with Server(root, suite.language, Path(scratch, "home")) as server:
                server.wait_until_ready()
                yield server
        else:
            peer = Peer(name, root, suite.language, flags)
            try:
                yield peer
            finally:
                peer.stop()


def judge(system: System, corpus: str, case: Case, budget: int) -> Outcome:
    answer = system.ask(case.cursor, budget)
    tokens = count_tokens(answer.text)
    over_budget = tokens > budget
    # caretd promises an exact budget, so an answer over it is a miss. The peers are forgiven.
    hits = [] if over_budget and isinstance(system, Server) else case.hits(answer)
    tokens_by_source: dict[str, int] = {}
    for snippet in answer.snippets:
        tokens_by_source[snippet.source] = tokens_by_source.get(snippet.source, 0) + count_tokens(snippet.text)
    return Outcome(
        corpus=corpus,
        kind=case.kind,
        file=case.cursor.path,
        cursor=(case.cursor.row, case.cursor.column),
        gold=case.gold,
        needle=case.needle,
        tokens=tokens,
        hit=bool(hits),
        over_budget=over_budget,
        milliseconds=answer.milliseconds,
        hit_by=sorted({snippet.source for snippet in hits}),
        tokens_by_source=tokens_by_source,
    )


def recall_of(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    """Percent for each kind, and the mean of the kinds, in which each counts the same."""
    measured = {
        kind: 100.0 * mean(hits)
        for kind in KINDS
        if (hits := [outcome.hit for outcome in outcomes if outcome.kind == kind])
    }
    return {**{kind: measured.get(kind) for kind in KINDS}, "mean": mean(measured.values())}


def summary_of(outcomes: Sequence[Outcome], seconds_to_ready: float) -> dict[str, float | None]:
    times = [outcome.milliseconds for outcome in outcomes]
    return {
        "cases": len(outcomes),
        **recall_of(outcomes),
        "tokens": float(mean(outcome.tokens for outcome in outcomes)),
        "over": sum(outcome.over_budget for outcome in outcomes),
        "p50_ms": percentile(times, 50),
        "p95_ms": percentile(times, 95),
        "index_s": seconds_to_ready,
    }
