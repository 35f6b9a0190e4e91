"""`caretd replay`: recorded requests under two modes or configurations, and how the answers differ."""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from caretd.cli.recorded import item_row, print_columns, request_line
from caretd.daemon.client import Client, RequestError
from caretd.traces.compare import difference
from caretd.traces.trace import Json


@dataclass(frozen=True, slots=True)
class _Variant:
    label: str
    overrides: Json | None  # None stands for the answer that was recorded


def run(arguments: argparse.Namespace) -> int:
    try:
        variants = _variants(arguments.mode or [], arguments.config or [])
        if not 1 <= arguments.last <= 10_000:
            raise ValueError("--last must be from 1 to 10000")
    except (OSError, ValueError) as error:
        print(f"caretd replay: {error}", file=sys.stderr)
        return 2
    with Client(arguments.root) as client:
        recorded = client.request("caretd/traces", {"limit": arguments.last})["traces"]
        if not recorded:
            print("caretd replay: no request has been recorded yet", file=sys.stderr)
            return 1
        client.wait_until_ready()
        for variant in variants:  # a bad mode or file is said once, not for each request
            client.request("caretd/context", {"budget": 1, "trace": False, "mode": "none", **(variant.overrides or {})})
        replays = [_replay(client, summary, variants) for summary in reversed(recorded)]
    if arguments.json:
        report = {"first": variants[0].label, "second": variants[1].label, "requests": replays}
        print(json.dumps(report, indent=2, ensure_ascii=False))
    else:
        _print_replays(replays, variants, arguments.root)
    return 1 if all("error" in replay for replay in replays) else 0


def _variants(modes: list[str], configs: list[Path]) -> list[_Variant]:
    """An option that is given once applies to the second side only."""
    if len(modes) > 2 or len(configs) > 2:
        raise ValueError("--mode and --config may each be given at most twice")
    if not modes and not configs:
        return [_Variant("as recorded", None), _Variant("now", {})]
    variants = []
    for mode, config in zip([None, None, *modes][-2:], [None, None, *configs][-2:], strict=True):
        labels, overrides = [], {}
        if mode is not None:
            labels.append(f"mode {mode}")
            overrides["mode"] = mode
        if config is not None:
            labels.append(f"config {config}")
            overrides["config"] = _read(config)
        variants.append(_Variant(", ".join(labels) or "as asked", overrides))
    return variants


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8") from error


def _replay(client: Client, summary: Json, variants: list[_Variant]) -> Json:
    replay = {"requestId": summary["requestId"], "params": summary["params"]}
    try:
        first, second = (_answer(client, summary, variant) for variant in variants)
    except RequestError as error:  # its file may be gone, or shorter
        return {**replay, "error": error.message}
    return {**replay, **difference(first, second)}


def _answer(client: Client, summary: Json, variant: _Variant) -> Any:
    if variant.overrides is None:
        return client.request("caretd/trace", {"requestId": summary["requestId"]})["result"]
    params = {**summary["params"], "trace": False}
    params.pop("deadlineMs", None)
    if params.get("sessionId"):  # routing it again would change the mode that the session's next request follows
        params["mode"] = summary["mode"]
    return client.request("caretd/context", params | variant.overrides)


def _print_replays(replays: list[Json], variants: list[_Variant], root: Path) -> None:
    print(f"- {variants[0].label}\n+ {variants[1].label}")
    counts: Counter[str] = Counter()
    for replay in replays:
        heading = f"\n{replay['requestId']}  {request_line(replay['params'], root)}"
        if "error" in replay:
            counts["skipped"] += 1
            print(heading)
            print_columns([["skipped:", replay["error"]]])
            continue
        first, second = replay["first"], replay["second"]
        counts.update(replayed=1, first=first["tokens"], second=second["tokens"])
        rows = [[sign, *item_row(item)] for sign, side in (("-", first), ("+", second)) for item in side["only"]]
        if rows or first["tokens"] != second["tokens"]:
            counts["differ"] += 1
            print(f"{heading}  {first['mode']}, {first['tokens']} tokens -> {second['mode']}, {second['tokens']}")
            print_columns(rows)
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(
        f"\n{counts['differ']} of {counts['replayed']} differ{skipped}; {counts['first']} -> {counts['second']} tokens"
    )
