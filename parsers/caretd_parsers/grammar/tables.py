"""The values of a manifest, which may be of any type. One of the wrong type says nothing."""

from __future__ import annotations

import tomllib
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from typing import Any

Table = Mapping[str, Any]


@lru_cache(maxsize=1024)
def read_toml(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def table(value: object, *keys: str) -> Table:
    """The table that these keys lead to."""
    for key in keys:
        value = table(value).get(key)
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Table]:
    return [table(each) for each in (value if isinstance(value, list) else [value])]


def strings(value: object, keys: Container[str] | None = None) -> Iterator[str]:
    """A string, or those in nested lists and under these keys of nested tables, in the order of the file."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value.replace("\\", "/")
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            pending += (value[key] for key in reversed(value) if keys is None or key in keys)
