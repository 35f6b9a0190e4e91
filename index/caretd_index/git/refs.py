"""Reads a repository's references and their logs, from files or from reftables. See git's `technical/reftable`.

libgit2 reads no reftable. dulwich reads only part of one, and writes to the repository when it opens it.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from caretd_index.vfs.reading import read_bytes
from caretd_index.vfs.work_tree.git_index import read_varint

MAX_FILE_BYTES = 256 << 20

_MAX_LINKS = 5  # from one symbolic reference to the next, as in git
_NAME = re.compile(r"[A-Z_]+|refs(?:/(?!\.)[^/\\:\0]+)+")
_OF_A_WORKTREE = re.compile(r"(?!refs/)|refs/(?:bisect|worktree|rewritten)/")
_ALWAYS_FILES = ("FETCH_HEAD", "MERGE_HEAD")
_ID = re.compile(r"[0-9a-f]{40,64}")
_LOG_LINE = re.compile(r"^\w+ (\w+) [^\t\n]*> (\d+) \S+\t?(.*)", re.MULTILINE)
_PADDING = re.compile(rb"\0*")


class LogEntry(NamedTuple):
    """Where a reference was moved to, when, and why."""

    id: str
    time: int
    message: str


class Refs:
    """The references of one worktree."""

    def __init__(self, git_folder: Path, common_folder: Path, has_reftables: bool, hash_bytes: int) -> None:
        self._own, self._common, self._has_reftables = git_folder, common_folder, has_reftables
        self._records = cache(lambda folder, kind: _records_under(folder / "reftable", kind, hash_bytes))

    def follow(self, name: str) -> tuple[str, str]:
        """The last name of a chain of symbolic references, and its id, or "" if there is none."""
        for _ in range(_MAX_LINKS):
            if not (value := self._value_of(name)).startswith("ref:"):
                return name, found[0] if (found := _ID.match(value)) else ""
            name = value.removeprefix("ref:").strip()
        return name, ""

    def log(self, name: str) -> list[LogEntry]:
        """Of a reference that exists. The newest first."""
        folder = self._folder_of(name)
        if not self._has_reftables:
            lines = _LOG_LINE.findall(_bytes_of(folder / "logs" / name).decode(errors="replace"))
            return [LogEntry(id, int(time), message) for id, time, message in reversed(lines)]
        start, records = name.encode() + b"\0", sorted(self._records(folder, b"g").items())
        return [each for key, each in records if key.startswith(start) and isinstance(each, LogEntry)]

    def _folder_of(self, name: str) -> Path:
        return self._own if _OF_A_WORKTREE.match(name) else self._common

    def _value_of(self, name: str) -> str:
        if not _NAME.fullmatch(name):
            return ""
        folder = self._folder_of(name)
        if self._has_reftables and name not in _ALWAYS_FILES:
            return str(self._records(folder, b"r").get(name.encode(), ""))
        if loose := _bytes_of(folder / name):
            return loose.decode(errors="replace")
        packed = _bytes_of(folder / "packed-refs")
        end = packed.find(f" {name}\n".encode())
        return packed[packed.rfind(b"\n", 0, end) + 1 : end].decode(errors="replace") if end > 0 else ""


def _bytes_of(file: Path) -> bytes:
    """Nothing, if it is missing or a link leads to it."""
    return read_bytes(file, MAX_FILE_BYTES) if file.is_file() and file.resolve() == file else b""


def _records_under(folder: Path, kind: bytes, hash_bytes: int) -> dict[bytes, str | LogEntry]:
    """A later table's records replace an earlier one's. One that says a record is deleted is ""."""
    names = _bytes_of(folder / "tables.list").decode().split()
    tables = (read_bytes(folder / Path(name).name, MAX_FILE_BYTES) for name in names)
    blocks = (block for table in tables for block in _blocks_in(table, kind))
    return dict(record for block in blocks for record in _records_in(block, kind, hash_bytes))


def _blocks_in(table: bytes, wanted: bytes) -> Iterator[bytes]:
    start, at = 0, 24 if table[4] == 1 else 28  # the first block's length counts the table's header
    footer = len(table) - at - 44
    while at < footer and ((kind := table[at : at + 1]) == wanted or wanted == b"g"):  # references come first
        length = int.from_bytes(table[at + 1 : at + 4])
        block, end = table[at + 4 : start + length], max(start + length, at + 4)
        if kind == b"g":
            inflater, packed = zlib.decompressobj(), table[at + 4 : at + 2 * length + 100]
            block = inflater.decompress(packed, length + 1)
            end = at + 4 + len(packed) - len(inflater.unused_data)
        if kind == wanted:
            yield block[: -2 - 3 * int.from_bytes(block[-2:])]
        start = at = padding.end() if (padding := _PADDING.match(table, end)) else end


def _records_in(block: bytes, kind: bytes, hash_bytes: int) -> Iterator[tuple[bytes, str | LogEntry]]:
    at, key = 0, b""

    def number() -> int:
        nonlocal at
        value, at = read_varint(block, at)
        return value

    def take(size: int) -> bytes:
        nonlocal at
        return block[at : (at := at + size)]

    while at < len(block):
        kept, (added, form) = number(), divmod(number(), 8)
        key = key[:kept] + take(added)
        if kind == b"r":
            number()  # of the update
            yield key, f"ref:{take(number()).decode()}" if form == 3 else take(form * hash_bytes)[:hash_bytes].hex()
        elif form:
            id, _name, _email = take(2 * hash_bytes)[hash_bytes:], take(number()), take(number())
            time, _zone, message = number(), take(2), take(number())
            yield key, LogEntry(id.hex(), time, message.decode(errors="replace")) if any(id) else ""
        else:
            yield key, ""
