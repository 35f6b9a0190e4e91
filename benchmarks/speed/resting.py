"""The rows about leaving caretd running: its memory and processor time when nothing happens."""

from __future__ import annotations

import time
from collections.abc import Iterator

from benchmarks.server import Server
from benchmarks.speed.bench import Bench, request_times, settle
from benchmarks.speed.processes import Memory, cpu_percent, memory_of
from benchmarks.speed.report import Figure

_IDLE_SECONDS = 15


def memory(bench: Bench) -> Iterator[Figure]:
    """After use, so that whatever a request loads or caches is counted."""
    peers = {name: peer.peak_megabytes for name, peer in bench.peers().items()}
    request_times(bench.server, bench.workspace.cases)
    rest = memory_at_rest(bench.server)
    limit = 0.4 * peers["semble"] if "semble" in peers else None
    details = {"PSS": rest.pss, "processes": rest.processes}
    yield Figure(
        "memory", "Memory at rest, RSS of all processes", rest.rss, "MB", limit, "0.4x Semble's peak", peers, details
    )


def idle_cpu(bench: Bench) -> Iterator[Figure]:
    settle(bench.server)
    percent = cpu_percent(bench.server.client.process.pid, _IDLE_SECONDS)
    yield Figure("idle", "Idle CPU, of one core", percent, "%", 0.5, details={"seconds": _IDLE_SECONDS})


def memory_at_rest(server: Server) -> Memory:
    settle(server)
    time.sleep(_IDLE_SECONDS)  # idle workers leave meanwhile, and one that stays is counted
    return memory_of(server.client.process.pid)
