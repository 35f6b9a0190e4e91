"""The rows about a workspace that is ten times as large."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

from benchmarks.figures import percentile
from benchmarks.speed.bench import Bench, spread
from benchmarks.speed.report import Figure
from benchmarks.speed.resting import memory_at_rest
from benchmarks.speed.starting import seconds_to_complete


def ten_times(bench: Bench) -> Iterator[Figure]:
    limit = 1.5 * percentile(bench.completion_times, 95)
    with Bench(bench.flags, 10 * bench.flags.size) as large:
        size, server = f"{large.workspace.lines / 1e6:.1f} million lines", large.server
        yield Figure("large-cold", f"{size}: cold start", server.seconds_to_ready, "s")
        times = large.completion_times
        label, p95 = f"{size}: completion, p95", percentile(times, 95)
        yield Figure("large-request", label, p95, "ms", limit, "1.5x the smaller one", details=spread(times))
        rest = memory_at_rest(server)
        yield Figure("large-memory", f"{size}: memory at rest", rest.rss, "MB", 1024, details={"PSS": rest.pss})
        server.stop()
        times = [seconds_to_complete(large.start(home=server.home)) for _ in range(bench.flags.repeats)]
        yield Figure("large-warm", f"{size}: warm start", median(times), "s", 5, details={"max": max(times)})
