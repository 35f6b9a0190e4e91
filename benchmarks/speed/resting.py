"""The rows about leaving caretd running: its memory and processor time when nothing happens."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from benchmarks.server import Server
from benchmarks.speed.bench import Bench, request_times, settle, wait_for, wait_for_store
from benchmarks.speed.processes import Memory, cpu_percent, memory_of
from benchmarks.speed.report import Figure
from benchmarks.speed.workspace import build_workspace, commit_all, git

_IDLE_SECONDS, MINUTE = 15, 60
_WORKTREES = 10


def memory(bench: Bench) -> Iterator[Figure]:
    """After use, so that whatever a request loads or caches is counted."""
    peers = {name: peer.peak_megabytes for name, peer in bench.peers().items()}
    request_times(bench.server, bench.workspace.cases)
    soon, rest = memory_at_rest(bench.server), memory_at_rest(bench.server, MINUTE - _IDLE_SECONDS)
    limit = 0.4 * peers["semble"] if "semble" in peers else None
    details = {"PSS": rest.pss, "processes": rest.processes, f"after_{_IDLE_SECONDS}_s": soon.rss}
    yield Figure(
        "memory",
        "Memory after a minute at rest, RSS of all processes",
        rest.rss,
        "MB",
        limit,
        "0.4x Semble's peak",
        peers,
        details,
    )


def memory_with_the_model(bench: Bench) -> Iterator[Figure]:
    """In Sphinx alone, which takes minutes to embed. Each server has been searched."""
    root, sizes = bench.workspace.root / "sphinx", []
    for semantic in (False, True):
        with bench.start(root, semantic=semantic) as server:
            server.wait_until_ready()
            wait_for(partial(_is_embedded, server), "the vectors", interval=1, patience=1800)
            server.client.request("caretd/search", {"query": "where is the output written"})
            sizes.append(memory_at_rest(server, MINUTE).rss)
    label, details = (
        "Memory at rest with the model, as a multiple of that without",
        {"without": sizes[0], "with": sizes[1]},
    )
    yield Figure("model", label, sizes[1] / sizes[0], "x", 1.3, details=details)


def memory_of_worktrees(bench: Bench) -> Iterator[Figure]:
    """Each worktree of Sphinx has a server, which has been asked for completions."""
    workspace, home = build_workspace(bench.new_folder() / "workspace", 0), bench.new_folder()
    git(workspace.root, "init")
    commit_all(workspace.root)
    with ExitStack() as running:
        servers = []
        for _ in range(_WORKTREES):
            git(workspace.root, "worktree", "add", "--detach", str(root := bench.new_folder() / "worktree"))
            servers.append(server := running.enter_context(bench.start(root, home)))
            server.wait_until_ready()
            request_times(server, workspace.cases[::_WORKTREES])
            wait_for_store(server)
        memory_at_rest(servers[-1], MINUTE + _IDLE_SECONDS)
        sizes = [memory_of(each.client.process.pid) for each in servers]
    label, details = f"Memory of {_WORKTREES} worktrees at rest, RSS", {"PSS": sum(each.pss for each in sizes)}
    yield Figure("worktrees", label, sum(each.rss for each in sizes), "MB", details=details)


def _is_embedded(server: Server) -> bool:
    return server.client.status()["semantic"]["state"] in ("ready", "off")


def idle_cpu(bench: Bench) -> Iterator[Figure]:
    """Over a minute, since the server looks at every file once in that time."""
    settle(bench.server)
    percent = cpu_percent(bench.server.client.process.pid, MINUTE)
    yield Figure("idle", "Idle CPU, of one core", percent, "%", 0.5, details={"seconds": MINUTE})


def memory_at_rest(server: Server, seconds: float = _IDLE_SECONDS) -> Memory:
    settle(server)
    time.sleep(seconds)  # idle workers leave meanwhile, and one that stays is counted
    return memory_of(server.client.process.pid)
