"""`--explain`: why each item was kept or dropped, as a table on standard error."""

from __future__ import annotations

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

_MAX_DROPPED = 10
_WIDTH_WHEN_PIPED = 200


def explain(answer: dict[str, Any]) -> None:
    console = Console(stderr=True, color_system=None)  # the stream would spell out its escape codes
    if not console.is_terminal:
        console.width = _WIDTH_WHEN_PIPED
    numbers = (Column(name, justify="right") for name in ("tokens", "score"))
    table = Table(
        "", "source", *numbers, Column("place", overflow="fold"), "reason", box=box.SIMPLE_HEAD, pad_edge=False
    )
    dropped = answer.get("dropped", [])
    for verdict, items in (("kept", answer["items"]), ("dropped", dropped[:_MAX_DROPPED])):
        for item in items:
            place = item.get("path", "") + (f":{item['range']['start']['line'] + 1}" if "range" in item else "")
            cells = verdict, item["source"], str(item["tokens"]), f"{item['score']:.3f}", place, item["reason"]
            table.add_row(*map(Text, cells))
    console.print(table)
    if len(dropped) > _MAX_DROPPED:
        console.print(f"{len(dropped) - _MAX_DROPPED} more dropped items are in --json.")
    if "mode" in answer:
        summary = f"{answer['tokens']} of {answer['budget']} tokens; mode {answer['mode']}: {answer['modeReason']}"
        console.print(Text(summary))
