"""`caretd status` and `caretd index`."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from caretd.cli.waiting import wait_until_ready
from caretd.cli.writable import try_writing
from caretd.daemon.client import Client
from caretd.places import cache_folder

_MAX_LISTED = 20


def run(arguments: argparse.Namespace) -> int:
    with Client(arguments.root) as client:
        if arguments.command == "index":
            return _index(client)
        status = client.request("caretd/status")
    if arguments.json:
        print(json.dumps(status, indent=2, ensure_ascii=False))
    else:
        _print_status(status)
    return 0


def _index(client: Client) -> int:
    wait_until_ready(client)
    client.request("caretd/_flush")
    status = client.request("caretd/status")
    if cause := _why_not_stored(status["store"], cache_folder(client.root)):
        print(f"caretd index: the index was not stored: {cause}", file=sys.stderr)
    else:
        print(f"Indexed {_counts(status)}; {status['skippedCount']:,} skipped.", file=sys.stderr)
    if status["semantic"]["state"] in ("embedding", "failed"):
        print(f"Search by meaning: {': '.join(status['semantic'].values())}.", file=sys.stderr)
    if "error" in status["config"]:
        print(f"caretd index: {status['config']['error']}", file=sys.stderr)
    return 1 if cause else 0


def _why_not_stored(store: dict[str, str], folder: Path) -> str:
    if store["state"] not in ("failed", "off"):
        return ""
    # A daemon that could not claim its cache does not try again.
    remedy = "; then run `caretd stop`" if store["state"] == "off" else ""
    try:
        try_writing(folder)
    except OSError as error:
        return f"{folder}: {error.strerror}. Make it writable, or set CARETD_CACHE_DIR elsewhere{remedy}"
    if store["state"] == "off":
        return f"{folder} is held by another caretd, or was not writable when the daemon started; run `caretd stop`"
    return f"{folder}: {store['detail']}"


def _counts(status: dict[str, Any]) -> str:
    return f"{status['files']:,} files, {status['symbols']:,} symbols, {status['chunks']:,} chunks"


def _print_status(status: dict[str, Any]) -> None:
    progress = status["progress"]
    rows = {
        "root": status["root"],
        "state": "ready" if status["state"] == "ready" else f"indexing, {progress['done']} of {progress['total']}",
        "index": _counts(status),
        "daemon": f"version {status['version']}, pid {status['pid']}, clients {status['clients']}",
    }
    rows |= {
        part: ": ".join(map(str, status[part].values()))
        for part in ("watcher", "store", "semantic", "memory", "config")
    }
    for name, value in rows.items():
        print(f"{name:<9} {value}")
    for kind in ("skipped", "doubtful"):
        for file in status[kind][:_MAX_LISTED]:
            print(f"{kind:<9} {file['path']}: {file['reason']}")
        if status[f"{kind}Count"] > _MAX_LISTED:
            print(f"          and {status[f'{kind}Count'] - _MAX_LISTED} more; see --json")
