"""The rows about slow requests: cutting one short, and what it does to another client of the same daemon."""

from __future__ import annotations

import re
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import cycle, takewhile
from statistics import median

from benchmarks.lsp_client import Json, LspClient, LspError
from benchmarks.recall.suite import Case
from benchmarks.server import Server, caretd_command, caretd_environment
from benchmarks.speed.bench import Bench, request_times_while
from benchmarks.speed.latency import busy_figure
from benchmarks.speed.processes import wait_until_quiet
from benchmarks.speed.report import Figure
from benchmarks.speed.workspace import LANGUAGE

_SLOW_REQUESTS = 15
_CUT_AFTER_MS = 10
_REQUEST_CANCELLED = -32800
_CONTENTION_SECONDS = 15
_AGENTS = 6
_CALLED = re.compile(r"(\w+)\(")
_COMMAND_RUNS = 15


def cutting_short(bench: Bench) -> Iterator[Figure]:
    """Each kind of run gets its own cases, so that none finds the work of another in a cache."""
    client, cases = bench.server.client, bench.workspace.cases
    whole, with_deadline, cancelled = (cases[start::3][:_SLOW_REQUESTS] for start in range(3))
    uncut = median(_slow_request(client, case)[0] for case in whole)
    rule = "half of the uncut request"

    times, replies = zip(*(_slow_request(client, case, deadline=True) for case in with_deadline), strict=True)
    details = {
        "uncut": uncut,
        "incomplete": sum(not reply["result"]["complete"] for reply in replies),
        "of": len(times),
    }
    label = f"A slow request with a deadline of {_CUT_AFTER_MS} ms, p50"
    yield Figure("deadline", label, median(times), "ms", uncut / 2, rule, details=details)

    times, replies = zip(*(_slow_request(client, case, cancel=True) for case in cancelled), strict=True)
    codes = [reply.get("error", {}).get("code") for reply in replies]
    details = {"uncut": uncut, "cancelled": codes.count(_REQUEST_CANCELLED), "of": len(times)}
    label = f"A slow request cancelled after {_CUT_AFTER_MS} ms, until the server is free, p50"
    yield Figure("cancel", label, median(times), "ms", uncut / 2, rule, details=details)


def through_daemon(bench: Bench) -> Iterator[Figure]:
    cases = bench.workspace.cases
    with _daemon(bench) as editor:
        with ExitStack() as agents, ThreadPoolExecutor(_AGENTS) as pool:
            clients = [agents.enter_context(bench.start(home=editor.home, daemon=True)).client for _ in range(_AGENTS)]
            busy = [pool.submit(_act_as_agent, client, cases[at::_AGENTS]) for at, client in enumerate(clients)]
            times = list(request_times_while(editor, cases, lambda: not all(agent.done() for agent in busy)))
        figure = busy_figure(bench, "agents", f"beside {_AGENTS} busy agents", times)
        yield replace(figure, details={**figure.details, "their_requests": sum(agent.result() for agent in busy)})

        places = [f"{case.cursor.path}:{case.first_row + 1}" for case in cases[:_COMMAND_RUNS]]
        times = [_run_command(editor, "context", place) for place in places]
        label = "`caretd context` as a whole process, p50"
        yield Figure("command", label, median(times), "ms", 150, details={"max": max(times)})


@contextmanager
def _daemon(bench: Bench) -> Iterator[Server]:
    server = bench.start(daemon=True)
    try:
        with server:
            server.wait_until_ready()
            wait_until_quiet(server.client.status()["pid"])
            yield server
    finally:
        _run_command(server, "stop")


def _run_command(server: Server, *arguments: str) -> float:
    started = time.perf_counter()
    command, environment = [*caretd_command(), *arguments], caretd_environment(server.home)
    subprocess.run(command, cwd=server.client.root, env=environment, check=True, capture_output=True)
    return (time.perf_counter() - started) * 1000


def _act_as_agent(client: LspClient, cases: list[Case]) -> int:
    """Searches, lists uses and asks for a large context, with no pause. Returns how many requests were answered."""
    end, answered = time.monotonic() + _CONTENTION_SECONDS, 0
    for case in takewhile(lambda _: time.monotonic() < end, cycle(cases)):
        query = case.cursor.text_before(30)
        for method, params in [
            ("caretd/search", {"query": query}),
            *(("caretd/references", {"name": name}) for name in _CALLED.findall(query)[-1:]),
            ("caretd/context", {"query": query, "budget": 8000}),
        ]:
            answered += "result" in client.reply_to(client.send_request(method, params))
    return answered


def _slow_request(client: LspClient, case: Case, *, deadline: bool = False, cancel: bool = False) -> tuple[float, Json]:
    """Every source, a long query and a budget for a large model. The clock runs until a later request is answered."""
    cursor = case.cursor
    params = {
        **client.place(cursor.path, cursor.row, cursor.column),
        "mode": "hybrid",
        "query": cursor.text_before(30),
        "budget": 100_000,
        **({"deadlineMs": _CUT_AFTER_MS} if deadline else {}),
    }
    client.open(cursor.path, LANGUAGE, cursor.text)
    client.status()
    started = time.perf_counter()
    request_id = client.send_request("caretd/context", params)
    if cancel:
        time.sleep(_CUT_AFTER_MS / 1000)
        client.notify("$/cancelRequest", {"id": request_id})
    reply = client.reply_to(request_id)
    client.status()
    milliseconds = (time.perf_counter() - started) * 1000
    client.close(cursor.path)
    if "error" in reply and reply["error"]["code"] != _REQUEST_CANCELLED:
        raise LspError(f"caretd/context: {reply['error']}")
    return milliseconds, reply
