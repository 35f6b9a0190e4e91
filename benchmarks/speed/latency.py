"""The rows about the typing path: opening a file and asking, at rest and beside background work."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle

from benchmarks import asking
from benchmarks.figures import percentile
from benchmarks.speed.bench import Bench, request_times_while, spread, store_is_writing, wait_for
from benchmarks.speed.report import Figure

_BUSY_SECONDS = 15
_QUESTIONS = (
    "where is the retry limit?",
    "how are cross references resolved",
    "write a test for this",
    "which builder writes the search index?",
    "ValueError: unknown node type\nIt is raised when the LaTeX builder meets a table inside a footnote.",
)


def completion(bench: Bench) -> Iterator[Figure]:
    peers, times = {name: peer.p95_ms for name, peer in bench.peers().items()}, bench.completion_times
    label = "Opening a buffer and completing in it, p95"
    yield Figure("request", label, percentile(times, 95), "ms", *bench.times_bm25(5), peers, spread(times))


def question(bench: Bench) -> Iterator[Figure]:
    """Remarks about the function at the cursor, and questions about other code, in the mode that is chosen for each."""
    client, times = bench.server.client, []
    for case, query in zip(bench.workspace.cases[::2], cycle([*asking.REMARKS, *_QUESTIONS])):
        if place := asking.function_around(client, case.cursor.path, case.first_row):
            started = time.perf_counter()
            client.request("caretd/context", place | {"query": query, "budget": asking.BUDGET})
            times.append(1000 * (time.perf_counter() - started))
    yield Figure("question", "A question at a cursor, p95", percentile(times, 95), "ms", 300, details=spread(times))


def while_indexing(bench: Bench) -> Iterator[Figure]:
    with bench.start() as server:
        cases = bench.workspace.cases
        times = list(request_times_while(server, cases, lambda: server.client.status()["state"] != "ready"))
    yield busy_figure(bench, "indexing", "while indexing", times)


def while_embedding(bench: Bench) -> Iterator[Figure]:
    with bench.start(semantic=True) as server:

        def state() -> str:
            return str(server.client.status()["semantic"]["state"])

        server.wait_until_ready()
        wait_for(lambda: state() not in ("idle", "loading"), "the embedding model", interval=0.1)
        if state() != "embedding":
            print(f"Nothing is being embedded: {server.client.status()['semantic']}", file=sys.stderr)
            yield Figure("embedding", "The same while embedding", None, "ms")
            return
        end = time.monotonic() + _BUSY_SECONDS
        cases = bench.workspace.cases
        times = list(request_times_while(server, cases, lambda: time.monotonic() < end and state() == "embedding"))
    yield busy_figure(bench, "embedding", "while embedding", times)


def while_compacting(bench: Bench) -> Iterator[Figure]:
    """Ignoring a file makes the store delete its row and compact at once, where saves would take minutes to."""
    workspace = bench.new_workspace()
    cases, asked_in = cycle(workspace.cases), {case.cursor.path for case in workspace.cases}
    times: list[float] = []
    with bench.start_and_settle(workspace) as server:
        end, is_writing = time.monotonic() + _BUSY_SECONDS, partial(store_is_writing, server)
        for path in (path for path in workspace.own_paths if path not in asked_in and workspace.line_counts[path]):
            with (workspace.root / ".gitignore").open("a") as rules:
                print(f"/{path}", file=rules)
            wait_for(is_writing, "the store to start writing", patience=30)
            times += request_times_while(server, cases, is_writing)
            if time.monotonic() > end:
                break
    yield busy_figure(bench, "compacting", "while the store is compacted", times)


def busy_figure(bench: Bench, key: str, condition: str, times: list[float]) -> Figure:
    limit = 2 * percentile(bench.completion_times, 95)
    return Figure(key, f"The same {condition}", percentile(times, 95), "ms", limit, "2x alone", details=spread(times))
