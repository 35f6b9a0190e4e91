"""The rows about one key and its request: at once, after a pause, and in a very long file."""

from __future__ import annotations

import ast
import time
from collections.abc import Iterator, Sequence

from benchmarks.figures import percentile
from benchmarks.server import Server
from benchmarks.speed.bench import BUDGET, Bench, settle, spread
from benchmarks.speed.processes import cpu_seconds
from benchmarks.speed.report import Figure
from benchmarks.speed.workspace import LANGUAGE, Workspace
from benchmarks.typist import Passage, open_before, type_out

_STATEMENTS_TYPED = 12
_USUAL_LINES, _FEW_LINES, _MANY_LINES = 5000, 2000, 20_000
_PAUSE_SECONDS = 0.15


def keystroke(bench: Bench) -> Iterator[Figure]:
    """With every source, the cursor's own code included, and no time between a key and its request."""
    passages, pid = _passages(*_file_of(bench.workspace, _USUAL_LINES)), bench.server.client.process.pid
    spent = cpu_seconds(pid)
    times = keystroke_times(bench.server, passages)
    details = spread(times) | {"processor_ms_for_each": 1000 * (cpu_seconds(pid) - spent) / len(times)}
    label = f"Keystroke, then request, in a file of {len(passages[0].lines):,} lines, p95"
    yield Figure("keystroke", label, percentile(times, 95), "ms", *bench.times_bm25(1.25), details=details)


def after_a_pause(bench: Bench) -> Iterator[Figure]:
    passages = _passages(*_file_of(bench.workspace, _USUAL_LINES))
    times = keystroke_times(bench.server, passages[::2], _PAUSE_SECONDS)
    label = "The same, 150 ms after the cursor came to rest"
    yield Figure("rested", label, percentile(times, 95), "ms", *bench.times_bm25(0.5), details=spread(times))


def in_a_long_file(bench: Bench) -> Iterator[Figure]:
    """The same statements are typed into a file, and into that file with others appended."""
    root, server = bench.workspace.root, bench.server
    path, text = _file_of(bench.workspace, _FEW_LINES)
    passages, long = _passages(path, text), text
    few = percentile(keystroke_times(server, passages), 95)
    for other in bench.workspace.own_paths:
        long += (root / other).read_text("utf-8") if long.count("\n") < _MANY_LINES else ""
    (root / path).write_text(long, "utf-8")
    settle(server)
    many = percentile(keystroke_times(server, [each._replace(lines=long.split("\n")) for each in passages]), 95)
    (root / path).write_text(text, "utf-8")
    settle(server)
    label = "A keystroke in 20,000 lines, as a multiple of one in 2,000"
    yield Figure("long", label, many / few, "x", 1.5, details={"few_ms": few, "many_ms": many})


def keystroke_times(server: Server, passages: Sequence[Passage], pause: float = 0) -> list[float]:
    """With a `pause`, the time runs from its end."""
    client, times = server.client, []
    for number, passage in enumerate(passages):
        place = client.place(passage.path, *open_before(client, LANGUAGE, passage))
        client.request("caretd/context", place | {"budget": BUDGET})
        started = time.perf_counter()
        for row, column in type_out(client, passage, close_brackets=number % 2 == 0):
            if pause:
                client.notify("caretd/didMoveCursor", client.place(passage.path, row, column))
                time.sleep(pause)
                started = time.perf_counter()
            client.request("caretd/context", client.place(passage.path, row, column) | {"budget": BUDGET})
            times.append((time.perf_counter() - started) * 1000)
            started = time.perf_counter()
        client.close(passage.path)
    return times


def _file_of(workspace: Workspace, lines: int) -> tuple[str, str]:
    """The path and text of the shortest file that is long enough."""
    counts = workspace.line_counts
    long_enough = [path for path in counts if counts[path] >= lines]
    path = min(long_enough, key=counts.__getitem__) if long_enough else max(counts, key=counts.__getitem__)
    return path, (workspace.root / path).read_text("utf-8")


def _passages(path: str, text: str) -> list[Passage]:
    """One-line assignments of a call, evenly spread over the file's functions."""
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
