"""The rows about changes on disk: one file, and a whole branch."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figures import percentile
from benchmarks.server import Server
from benchmarks.speed.bench import Bench, declares, settle, spread, wait_for, wait_for_store
from benchmarks.speed.report import Figure
from benchmarks.speed.resting import MINUTE, memory_at_rest
from benchmarks.speed.starting import seconds_to_complete
from benchmarks.speed.workspace import commit_all, git, save, with_function

_WRITES = 60
_SECONDS_BETWEEN_WRITES = 0.1
_CHECKOUT_FILES = 2000


def outside_write(bench: Bench) -> Iterator[Figure]:
    """No editor announces these writes. Half are made in place and half by rename."""
    client, paths, times = bench.server.client, bench.workspace.own_paths, []
    originals = {}
    for number, path in enumerate(paths[:: max(1, len(paths) // _WRITES)][:_WRITES]):
        file, name = bench.workspace.root / path, f"written_from_outside_{number}"
        originals[file] = file.read_bytes()
        content = with_function(originals[file], name)
        time.sleep(_SECONDS_BETWEEN_WRITES)
        started = time.perf_counter()
        (save if number % 2 else Path.write_bytes)(file, content)
        wait_for(partial(declares, client, name), f"the write to {path}", patience=30)
        times.append((time.perf_counter() - started) * 1000)
    for file, original in originals.items():
        save(file, original)
    settle(bench.server)
    label = "A write from outside until it is visible, p95"
    yield Figure("write", label, percentile(times, 95), "ms", 50, details=spread(times))


def save_into_tables(bench: Bench) -> Iterator[Figure]:
    """Until LanceDB's own client finds the new function. The first save has to start the store's process."""
    import lancedb

    memory_at_rest(bench.server, MINUTE)
    file, times = bench.workspace.root / bench.workspace.own_paths[0], []
    original, database = file.read_bytes(), lancedb.connect(bench.server.client.status()["store"]["path"])
    for number in range(_WRITES):
        started = time.perf_counter()
        save(file, with_function(original, name := f"saved_into_tables_{number}"))
        wait_for_store(bench.server, interval=0.02)
        if not database.open_table("symbols").count_rows(f"name = '{name}'"):
            raise RuntimeError("the store is ready, but its table lacks the last save")
        times.append(time.perf_counter() - started)
    save(file, original)
    settle(bench.server)
    details = spread(times) | {"first": times[0]}
    yield Figure("tables", "A save until LanceDB's tables hold it, at most", max(times), "s", 2, details=details)


def checkout(bench: Bench) -> Iterator[Figure]:
    """The clock starts with git, and every file of the branch has content that the server has never seen."""
    workspace = bench.new_workspace()
    root, changed = workspace.root, list(workspace.line_counts)[-_CHECKOUT_FILES:]
    git(root, "init", "--initial-branch=main")
    commit_all(root)
    git(root, "switch", "--create", "other")
    for number, path in enumerate(changed):
        (root / path).write_bytes(with_function((root / path).read_bytes(), f"on_other_branch_{number}"))
    commit_all(root)
    git(root, "switch", "main")

    last_name = f"on_other_branch_{len(changed) - 1}"  # git writes files in the order of their paths
    share = sum(workspace.line_counts[path] for path in changed) / workspace.lines
    with bench.start_and_settle(workspace) as server:
        seconds, details = _switch(server, "other", last_name)
        label, limit = f"A checkout of {len(changed):,} files until ready", 1.3 * share * server.seconds_to_ready
        yield Figure("checkout", label, seconds, "s", limit, "1.3x their share of a cold start", details=details)
        settle(server)
        seconds, details = _switch(server, "main", last_name)
        limit, rule = 0.2 * server.seconds_to_ready, "0.2x the cold start"
        yield Figure("checkout-back", "Switching back", seconds, "s", limit, rule, details=details)
        settle(server)
        worktree = bench.new_folder() / "worktree"
        git(root, "worktree", "add", "--detach", str(worktree))
        seconds = seconds_to_complete(bench.start(worktree, server.home))
        yield Figure("worktree", "The first start in a new worktree", seconds, "s", limit, rule)


def _switch(server: Server, branch: str, last_name: str) -> tuple[float, dict[str, float]]:
    client = server.client
    was_declared, started = declares(client, last_name), time.perf_counter()
    git(client.root, "switch", branch)
    git_seconds = time.perf_counter() - started
    wait_for(lambda: declares(client, last_name) != was_declared, f"the switch to {branch}", interval=0.02)
    client.wait_until_ready()
    return time.perf_counter() - started, {"git_itself": git_seconds}
