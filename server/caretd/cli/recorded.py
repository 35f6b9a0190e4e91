"""How `trace` and `replay` print recorded requests and their items."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

_MAX_QUERY_LENGTH = 100


def request_line(params: dict[str, Any], root: Path) -> str:
    parts = []
    if document := params.get("textDocument"):
        path = unquote(urlsplit(document["uri"]).path).removeprefix(f"{root}/")
        position = params.get("position")
        parts.append(f"{path}:{position['line'] + 1}:{position['character'] + 1}" if position else path)
    if query := params.get("query"):
        parts.append(f'"{textwrap.shorten(query, _MAX_QUERY_LENGTH, placeholder="…")}"')
    return _printable(" ".join(parts)) or "no cursor or query"


def item_row(item: dict[str, Any]) -> list[object]:
    place = item.get("path") or ""
    if place and item.get("range"):
        place += f":{item['range']['start']['line'] + 1}"
    return [item["source"], item["tokens"], Decimal(f"{item['score']:.3f}"), place, item["reason"]]


def print_columns(rows: Iterable[Sequence[object]]) -> None:
    """Aligned, with numbers to the right."""
    rows = list(rows)
    texts = [[_printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        cells = zip(row, widths, rows[-1], strict=True)
        line = "  ".join(
            text.ljust(width) if isinstance(like, str) else text.rjust(width) for text, width, like in cells
        )
        print(f"  {line}".rstrip())


def _printable(text: str) -> str:
    # A file's name or a query may hold escape sequences, which a terminal would obey.
    return "".join(character if character.isprintable() else " " for character in text)
