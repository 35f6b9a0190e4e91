"""The rows about starting: cold, warm, and the first answer that is of use."""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import islice
from statistics import median

from benchmarks.recall.suite import Case
from benchmarks.server import Server
from benchmarks.speed.bench import BUDGET, Bench, settle, wait_for, wait_for_store, wait_until_complete
from benchmarks.speed.processes import PeakWatcher
from benchmarks.speed.report import Figure
from benchmarks.speed.workspace import LANGUAGE


def cold_start(bench: Bench) -> Iterator[Figure]:
    peers = {name: peer.seconds_to_ready for name, peer in bench.peers().items()}
    times = [bench.server.seconds_to_ready]
    times += [seconds_to_complete(bench.start()) for _ in range(bench.flags.repeats - 1)]
    limit = 0.5 * peers["semble"] if "semble" in peers else None
    details = {"max": max(times), "files": len(bench.workspace.line_counts), "lines": bench.workspace.lines}
    yield Figure("cold", "Cold start", median(times), "s", limit, "0.5x Semble", peers, details)


def warm_start(bench: Bench) -> Iterator[Figure]:
    """The cold start that fills the cache also shows what writing it costs."""
    with bench.start() as cold:
        with PeakWatcher(cold.client.process.pid) as peak:
            wait_until_complete(cold)
            wait_for_store(cold)
        settle(cold)
    label = "Peak memory while it indexes and writes the store, RSS of all processes"
    yield Figure("peak", label, peak.megabytes, "MB", 800)
    times = [seconds_to_complete(bench.start(home=cold.home)) for _ in range(bench.flags.repeats)]
    limit, details = max(0.1 * cold.seconds_to_ready, 1.2), {"max": max(times), "cold": cold.seconds_to_ready}
    yield Figure("warm", "Warm start", median(times), "s", limit, "0.1x the cold start, or 1.2 s", details=details)


def first_answer(bench: Bench) -> Iterator[Figure]:
    """Useful means that the callee's declaration, from another file, is in the context."""
    calls = (case for case in bench.workspace.cases if case.kind == "call")
    answerable = (case for case in calls if case.hits(bench.server.ask(case.cursor, BUDGET)))
    times = [_seconds_to_hit(bench, case) for case in islice(answerable, bench.flags.repeats)]
    label = "Cold start to a first useful answer"
    peers = bench.peers(["semble"])
    limit = 0.1 * peers["semble"].seconds_to_ready if peers else None
    yield Figure("first", label, median(times), "s", limit, "0.1x Semble", details={"max": max(times)})


def seconds_to_complete(server: Server) -> float:
    with server:
        return wait_until_complete(server)


def _seconds_to_hit(bench: Bench, case: Case) -> float:
    with bench.start() as server:
        server.client.open(case.cursor.path, LANGUAGE, case.cursor.text)
        wait_for(lambda: bool(case.hits(server.complete(case.cursor, BUDGET))), "a useful answer", interval=0.05)
        return time.perf_counter() - server.started
