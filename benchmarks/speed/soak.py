"""A long day of saves and requests: does anything creep?"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from benchmarks.figures import percentile
from benchmarks.server import Server
from benchmarks.speed.bench import Bench, declares, request_times, wait_for, wait_for_store
from benchmarks.speed.processes import MEGABYTE, Memory, memory_of
from benchmarks.speed.report import Figure
from benchmarks.speed.resting import MINUTE, memory_at_rest
from benchmarks.speed.workspace import save, with_function
from caretd_index.storage.compaction import GRACE

_PASSES = 3
_CLEANING_SECONDS = 1.2 * GRACE.total_seconds()  # old versions of the tables stay for their readers until then
_PROGRESS_LINES = 10


class _Condition(NamedTuple):
    p95_ms: float
    memory: Memory
    store_megabytes: float


def measure_soak(bench: Bench) -> Iterator[Figure]:
    """Each save replaces the function that the file's last save added, so the source stays the same size."""
    workspace, server, saves = bench.workspace, bench.server, bench.flags.soak
    request_times(server, workspace.cases)  # fill the caches, whose first growth is no leak
    before = _condition_of(bench)

    sources = {workspace.root / path: (workspace.root / path).read_bytes() for path in workspace.own_paths}
    cases, started, largest_store = cycle(workspace.cases), time.monotonic(), before.store_megabytes
    times: list[float] = []
    for serial, path in enumerate(Random(0).choices(list(sources), k=saves), 1):
        save(path, with_function(sources[path], f"saved_{serial}"))
        times += request_times(server, list(islice(cases, bench.flags.requests)))
        wait_for(partial(declares, server.client, f"saved_{serial}"), f"save {serial}", patience=30)
        if serial % max(1, saves // _PROGRESS_LINES) == 0:
            store, rss = _store_megabytes(server), memory_of(server.client.process.pid).rss
            figures = f"p95 {percentile(times, 95):.1f} ms, RSS {rss:.0f} MB, store {store:.0f} MB"
            print(f"{serial} saves in {time.monotonic() - started:.0f} s: {figures}", file=sys.stderr)
            largest_store, times = max(largest_store, store), []

    time.sleep(_CLEANING_SECONDS)
    after = _condition_of(bench)
    label = f"After {saves:,} saves and {saves * bench.flags.requests:,} requests"
    rule = "1.2x the start"
    details = {"start": before.p95_ms}
    yield Figure("soak-request", f"{label}: request p95", after.p95_ms, "ms", 1.2 * before.p95_ms, rule, {}, details)
    rss, details = before.memory.rss, {"start": before.memory.rss, "PSS": after.memory.pss}
    yield Figure("soak-memory", f"{label}: memory at rest", after.memory.rss, "MB", 1.2 * rss, rule, {}, details)
    fresh, details = before.store_megabytes, {"fresh": before.store_megabytes, "largest_seen": largest_store}
    yield Figure("soak-store", f"{label}: store", after.store_megabytes, "MB", 2 * fresh, "2x fresh", {}, details)


def _condition_of(bench: Bench) -> _Condition:
    wait_for_store(bench.server)
    memory = memory_at_rest(bench.server, MINUTE)  # so that both measures begin with the caches given back
    times = request_times(bench.server, bench.workspace.cases * _PASSES)
    return _Condition(percentile(times, 95), memory, _store_megabytes(bench.server))


def _store_megabytes(server: Server) -> float:
    total = 0
    for folder, _, names in os.walk(server.home / "cache"):
        for name in names:
            with suppress(FileNotFoundError):  # compaction deletes files meanwhile
                total += os.stat(os.path.join(folder, name)).st_size
    return total / MEGABYTE
