"""`caretd trace`: one past request, or totals over all that the log holds."""

from __future__ import annotations

import argparse
import json
import sys
import time
from pathlib import Path
from typing import Any

from caretd.cli.recorded import item_row, print_columns, request_line
from caretd.daemon.client import Client
from caretd.hooks import answering


def run(arguments: argparse.Namespace) -> int:
    if arguments.totals and arguments.request_id:
        print("caretd trace: give a request id or --totals, not both", file=sys.stderr)
        return 2
    with Client(arguments.root) as client:
        if arguments.totals:
            answer = client.request("caretd/traces", {"limit": 0, "totals": True})["totals"]
        else:
            answer = client.request("caretd/trace", {"requestId": arguments.request_id})
    if answer.get("method") == answering.METHOD and not arguments.json:
        _print_hook(answer)
    elif arguments.json or (arguments.request_id and "mode" not in answer["result"]):  # a lookup has no layout
        print(json.dumps(answer, indent=2, ensure_ascii=False))
    elif arguments.totals:
        _print_totals(answer)
    else:
        _print_trace(answer, arguments.root)
    return 0


def _print_trace(trace: dict[str, Any], root: Path) -> None:
    result = trace["result"]
    switch = f" (switched from {trace['switchedFrom']})" if trace["switchedFrom"] else ""
    cut_short = "" if result["complete"] else ", incomplete"
    slowest_first = sorted(trace["stageMs"].items(), key=lambda stage: -stage[1])
    _print_title(trace)
    print_columns(
        [
            ["request", request_line(trace["params"], root)],
            ["mode", f"{result['mode']}{switch}: {result['modeReason']}"],
            ["tokens", f"{result['tokens']} of {result['budget']} in {result['encoding']}{cut_short}"],
            ["time", ", ".join(f"{stage} {ms:.1f} ms" for stage, ms in slowest_first if ms >= 0.1)],
        ]
    )
    _print_items(result)


def _print_hook(trace: dict[str, Any]) -> None:
    params, result = trace["params"], trace["result"]
    subject = params.get("name") or ", ".join(params.get("paths", ())) or params.get("text")
    added = f"{result['tokens']} of {result['budget']} tokens" if result["tokens"] else "nothing"
    _print_title(trace)
    print_columns(
        [
            ["hook", f"{params['event']} in {params['sessionId']}"],
            *([["about", request_line({"query": subject}, Path())]] if subject else []),
            ["added", f"{added}: {result['reason']}"],
            ["time", f"{trace['stageMs']['total']:.1f} ms"],
        ]
    )
    _print_items(result)


def _print_title(trace: dict[str, Any]) -> None:
    print(f"{trace['requestId']}  {time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(trace['time']))}")


def _print_items(result: dict[str, Any]) -> None:
    for title, items in (("Kept", result["items"]), ("Dropped", result["dropped"])):
        if items:
            print(f"\n{title}")
            print_columns([["source", "tokens", "score", "place", "reason"], *map(item_row, items)])


def _print_totals(totals: dict[str, Any]) -> None:
    print(f"Requests: {totals['requests']}")
    modes = [
        [name, mode["requests"], mode["tokens"], mode["budget"], round(mode["p50Ms"], 1), round(mode["p95Ms"], 1)]
        for name, mode in totals["modes"].items()
    ]
    sources = [[name, sums["items"], sums["tokens"], sums["dropped"]] for name, sums in totals["sources"].items()]
    switches = [[f"{switch['from']} -> {switch['to']}", switch["count"]] for switch in totals["switches"]]
    for headings, rows in (
        (["mode", "requests", "tokens", "budget", "p50 ms", "p95 ms"], modes),
        (["source", "items", "tokens", "dropped"], sources),
        (["switch", "times"], switches),
    ):
        if rows:
            print()
            print_columns([headings, *rows])
