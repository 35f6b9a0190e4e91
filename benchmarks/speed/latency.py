"""The rows about the typing path: a request at rest, beside background work, and after a keystroke."""

from __future__ import annotations

import ast
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle

from benchmarks.figures import percentile
from benchmarks.questions import Cursor
from benchmarks.speed.bench import BUDGET, Bench, request_times_while, spread, store_is_writing, wait_for
from benchmarks.speed.report import Figure
from benchmarks.speed.workspace import LANGUAGE, Workspace
from benchmarks.typist import Passage, open_before, type_out

_BM25_RULE = "1.25x BM25"
_BUSY_SECONDS = 15
_LONG_FILE_LINES = 5000
_STATEMENTS_TYPED = 12


def completion(bench: Bench) -> Iterator[Figure]:
    peers, times = {name: peer.p95_ms for name, peer in bench.peers().items()}, bench.completion_times
    label = "Opening a buffer and completing in it, p95"
    yield Figure("request", label, percentile(times, 95), "ms", _bm25_limit(bench), _BM25_RULE, peers, spread(times))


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


def keystroke(bench: Bench) -> Iterator[Figure]:
    """With every source, the cursor's own code included."""
    client, times = bench.server.client, []
    passages = _passages_of_long_file(bench.workspace)
    for number, passage in enumerate(passages):
        bench.server.complete(Cursor(passage.path, [], *open_before(client, LANGUAGE, passage)), BUDGET)
        started = time.perf_counter()
        for row, column in type_out(client, passage, close_brackets=number % 2 == 0):
            client.request("caretd/context", {**client.place(passage.path, row, column), "budget": BUDGET})
            times.append((time.perf_counter() - started) * 1000)
            started = time.perf_counter()
        client.close(passage.path)
    label = f"Keystroke, then request, in a file of {len(passages[0].lines):,} lines, p95"
    yield Figure("keystroke", label, percentile(times, 95), "ms", _bm25_limit(bench), _BM25_RULE, details=spread(times))


def busy_figure(bench: Bench, key: str, condition: str, times: list[float]) -> Figure:
    limit = 2 * percentile(bench.completion_times, 95)
    return Figure(key, f"The same {condition}", percentile(times, 95), "ms", limit, "2x alone", details=spread(times))


def _bm25_limit(bench: Bench) -> float | None:
    peers = bench.peers(["bm25"])
    return 1.25 * peers["bm25"].p95_ms if peers else None


def _passages_of_long_file(workspace: Workspace) -> list[Passage]:
    """One-line assignments of a call, evenly spread over the functions of the shortest file that is long enough."""
    counts = workspace.line_counts
    long_enough = [path for path in counts if counts[path] >= _LONG_FILE_LINES]
    path = min(long_enough, key=counts.__getitem__) if long_enough else max(counts, key=counts.__getitem__)
    text = (workspace.root / path).read_text("utf-8")
    rows = sorted(
        statement.lineno - 1
        for function in ast.walk(ast.parse(text))
        if isinstance(function, ast.FunctionDef)
        for statement in function.body
        if isinstance(statement, ast.Assign)
        and isinstance(statement.value, ast.Call)
        and statement.lineno == statement.end_lineno
    )
    lines = text.split("\n")
    chosen = rows[:: max(1, len(rows) // _STATEMENTS_TYPED)][:_STATEMENTS_TYPED]
    return [Passage(path, lines, row, [lines[row]]) for row in chosen]
