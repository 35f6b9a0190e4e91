"""Adds and removes one member of a JSON object or array in place, so that comments and layout stay as they are."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

_TOKEN = re.compile(r"""//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\])*"|[][{}:,]|[^][{}:,"/\s]+)""", re.DOTALL)
_EMPTY = re.compile(r"[{[]\s*[]}]")
_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)


class _Member(NamedTuple):
    key: str  # in an array, the string itself
    start: int
    value: int
    end: int
    comma: int | None  # the one that follows


def with_member(text: str, path: Sequence[str], value: Any) -> str:
    """`text` is valid, and its lines end with "\\n"."""
    text = text if any(_tokens(text, 0)) else f"{text}{{}}\n"
    found = _along(text, path)
    if len(found) == len(path):
        return text[: found[-1].value] + _written(text, len(path), value) + text[found[-1].end :]
    key, *inner = path[len(found) :]
    for each in reversed(inner):
        value = {each: value}
    depth = len(found) + 1
    return _inserted(text, _brace_of(text, found), depth, f"{json.dumps(key)}: {_written(text, depth, value)}")


def with_item(text: str, key: str, item: str) -> str:
    """Adds a string to the array under `key`."""
    found = any(_tokens(text, 0)) and _along(text, [key])
    return _inserted(text, found[0].value, 2, _written(text, 2, item)) if found else with_member(text, [key], [item])


def with_last_item(text: str, path: Sequence[str], item: Any) -> str:
    """Adds to the end of the array at `path`."""
    found, depth = _along(text, path) if any(_tokens(text, 0)) else [], len(path) + 1
    if len(found) < len(path):
        return with_member(text, path, [item])
    written, items = _written(text, depth, item), list(_members(text, found[-1].value))
    if not items:
        return _inserted(text, found[-1].value, depth, written)
    return f"{text[: items[-1].end]},\n{_indent_of(text) * depth}{written}{text[items[-1].end :]}"


def with_item_replaced(text: str, path: Sequence[str], at: int, item: Any) -> str:
    old = list(_members(text, _along(text, path)[-1].value))[at]
    return text[: old.start] + _written(text, len(path) + 1, item) + text[old.end :]


def without_member(text: str, path: Sequence[str], empty: Mapping[tuple[str, ...], str] = {}) -> str:
    """The member exists. What is left with nothing in it goes too, unless `empty` has a text for its path."""
    keys = [member.key for member in _members(text, _brace_of(text, _along(text, path[:-1])))]
    return without_item(text, path[:-1], keys.index(path[-1]), empty)


def without_item(text: str, path: Sequence[str], at: int, empty: Mapping[tuple[str, ...], str]) -> str:
    """As `without_member`, by its place in the array or object at `path`."""
    rest = _removed(text, brace := _brace_of(text, _along(text, path)), at)
    if not (left := empty_at(rest, path)):
        return rest
    if tuple(path) in empty:
        return rest[:brace] + empty[tuple(path)] + rest[brace + len(left) :]
    return without_member(text, path, empty) if path else "" if rest.strip() == left else rest


def empty_at(text: str, path: Sequence[str]) -> str:
    """The text of the array or object at `path`, if it has only white space in it."""
    if not any(_tokens(text, 0)) or len(found := _along(text, path)) < len(path):
        return ""
    return empty[0] if (empty := _EMPTY.match(text, _brace_of(text, found))) else ""


def keys_of(text: str) -> list[str]:
    return [member.key for member in _members(text, _brace_of(text, []))] if any(_tokens(text, 0)) else []


def _along(text: str, path: Sequence[str]) -> list[_Member]:
    """The members on the way, as far as they exist."""
    found: list[_Member] = []
    for key in path:
        member = next((member for member in _members(text, _brace_of(text, found)) if member.key == key), None)
        if member is None:
            break
        found.append(member)
    return found


def _brace_of(text: str, way: list[_Member]) -> int:
    return way[-1].value if way else next(_tokens(text, 0)).start()


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text, start) if token[1])


def _members(text: str, brace: int) -> Iterator[_Member]:
    depth, own = 0, list[re.Match[str]]()
    for token in _tokens(text, brace + 1):
        if depth == 0 and token[0] in ",}]":
            if own:
                comma = token.start() if token[0] == "," else None
                key = json.loads(own[0][0]) if own[0][0].startswith('"') else ""
                yield _Member(key, own[0].start(), own[2 if text[brace] == "{" else 0].start(), own[-1].end(), comma)
            if token[0] != ",":
                return
            own = []
        else:
            depth += (token[0] in "{[") - (token[0] in "}]")
            own.append(token)


def _indent_of(text: str) -> str:
    return found[1] if (found := _INDENT.search(text)) else "  "


def _written(text: str, depth: int, value: Any) -> str:
    indent = _indent_of(text)
    return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", "\n" + indent * depth)


def _inserted(text: str, brace: int, depth: int, member: str) -> str:
    """As the first member, since that changes no other line."""
    indent, rest = _indent_of(text), text[brace + 1 :]
    ending = "," if any(_members(text, brace)) else f"\n{indent * (depth - 1)}" * rest.startswith(("}", "]"))
    return f"{text[: brace + 1]}\n{indent * depth}{member}{ending}{rest}"


def _removed(text: str, brace: int, at: int) -> str:
    members = list(_members(text, brace))
    member = members[at]
    comma = members[at - 1].comma if member.comma is None and at else member.comma
    before = text[: member.start].rstrip(" \t")
    # The line end goes too, unless it closes a comment and more follows on this line.
    is_alone = not text[member.end :].partition("\n")[0].strip(", \t") or "//" not in before[:-1].rpartition("\n")[2]
    start = len(before.removesuffix("\n") if is_alone else before)
    for first, last in sorted([(start, member.end), *([] if comma is None else [(comma, comma + 1)])], reverse=True):
        text = text[:first] + text[last:]
    return text
