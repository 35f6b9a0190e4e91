"""Waits for the index, with a progress bar on a terminal."""

from __future__ import annotations

import sys
from typing import Any

from caretd.daemon.client import Client


def wait_until_ready(client: Client) -> Any:
    """Returns the status, after a word on what is not indexed, and on work that goes on in the background."""
    status = client.request("caretd/status")
    if status["state"] != "ready":
        status = _wait_with_bar(client) if sys.stderr.isatty() else client.wait_until_ready()
    for skipped in status["skipped"]:
        if skipped["path"] == ".":
            print(f"caretd: {status['root']} is not fully indexed: {skipped['reason']}", file=sys.stderr)
    if status["semantic"]["state"] not in ("off", "ready"):
        for notice in client.request("caretd/_notices"):
            print(f"caretd: {notice}.", file=sys.stderr)
    return status


def _wait_with_bar(client: Client) -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = "Indexing", BarColumn(), MofNCompleteColumn(), "files", TimeElapsedColumn()
    with Progress(*columns, console=Console(file=sys.__stderr__), transient=True) as progress:
        task = progress.add_task("", total=None)
        return client.wait_until_ready(lambda done, total: progress.update(task, completed=done, total=total or None))
