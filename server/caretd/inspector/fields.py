"""A request's parameters or its result as rows and tables, which need no stored code."""

from __future__ import annotations

import json
import re
from pathlib import Path
from urllib.parse import unquote

from caretd.traces.trace import Json

_MAX_ROWS = 500
_END_OF_LINE = 2**31 - 1
_OF_A_PLACE = ("path", "uri", "range", "selectionRange", "lines")
_ANY_JSON = ("value", "arguments", "inputSchema")  # a client's own, which may only look like a place
_FILE_SCHEME = re.compile(r"^file:(///(?=[a-z]:)|//(?=/))?", re.IGNORECASE)


def fields_of(record: Json, root: Path) -> Json:
    """`values` has `[name, text]` for each plain field, and `tables` a table for each list of objects."""
    values, tables = [], []
    for name, value in record.items():
        if name in _ANY_JSON:
            values.append([name, as_text(value)])
        elif isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
            tables.append(_table(name, value, root))
        elif value not in (None, "", [], {}):
            values.append([name, _cell(value, root)])
    return {"values": values, "tables": tables}


def as_text(value: object, indent: int | None = None) -> str:
    """A browser would round a large integer while it reads the JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=indent)


def _table(name: str, entries: list[Json], root: Path) -> Json:
    rows = [
        {"place": _place(each, root)}
        | {
            key: as_text(value) if key in _ANY_JSON else _cell(value, root)
            for key, value in each.items()
            if key not in _OF_A_PLACE
        }
        for each in entries[:_MAX_ROWS]
    ]
    columns = list(dict.fromkeys(key for row in rows for key, text in row.items() if text))
    cells = [[row.get(column, "") for column in columns] for row in rows]
    return {"name": name, "total": len(entries), "columns": columns, "rows": cells}


def _cell(value: object, root: Path) -> str:
    """Lines and columns count from 1, as everywhere on the page."""
    match value:
        case None:
            return ""
        case list() if all(isinstance(each, str) for each in value):
            return "\n".join(value)
        case dict({"uri": str()}):
            return _place(value, root)
        case {"line": int(line), "character": int(column)}:
            return f"line {line + 1}, {'at its end' if column >= _END_OF_LINE else f'column {column + 1}'}"
        case {"start": {"line": int()} as start, "end": {"line": int()} as end}:
            return f"{_cell(start, root)} to {_cell(end, root)}"
    return as_text(value)


def _place(entry: Json, root: Path) -> str:
    path = str(entry.get("path") or _FILE_SCHEME.sub("", unquote(str(entry.get("uri") or ""))))
    path = Path(path).relative_to(root).as_posix() if Path(path).is_relative_to(root) else path
    match entry.get("selectionRange") or entry.get("range"):
        case {"start": {"line": int(line)}}:
            return f"{path}:{line + 1}"
    return path
