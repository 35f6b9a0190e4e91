"""Reads git's index, also a split or a sparse one, which neither dulwich nor libgit2 does. See `gitformat-index`."""

from __future__ import annotations

import struct
from pathlib import Path
from typing import NamedTuple

from caretd_index.vfs.reading import UnreadableError, read_bytes

MAX_INDEX_BYTES = 256 << 20

_MAX_NAME_BYTES = 4096
_STAT_BYTES = 40
_HAS_MORE_FLAGS = _SKIPS_WORK_TREE = 0x40
_STAT = struct.Struct(">4I8xI8xI")

Record = tuple[bytes, bytes]  # a name, and the fields before it


class IndexEntry(NamedTuple):
    """One file as it is staged. In a sparse index, it may be a whole folder."""

    mode: int
    id: str
    stat: tuple[int, int, int]  # its size, and its modification and change times in nanoseconds
    is_in_conflict: bool
    skips_work_tree: bool

    @classmethod
    def of(cls, fields: bytes, hash_bytes: int) -> IndexEntry:
        changed, changed_ns, modified, modified_ns, mode, size = _STAT.unpack_from(fields)
        id, flags = fields[_STAT_BYTES : _STAT_BYTES + hash_bytes], fields[_STAT_BYTES + hash_bytes :]
        stat = size, modified * 10**9 + modified_ns, changed * 10**9 + changed_ns
        return cls(mode, id.hex(), stat, bool(flags[0] & 0x30), bool(flags[2:] and flags[2] & _SKIPS_WORK_TREE))


def read_index(file: Path, hash_bytes: int) -> list[Record] | None:
    """In no particular order. None if it is missing or damaged."""
    try:
        own, link = _records_in(file, hash_bytes)
        if not any(shared_id := link[:hash_bytes]):
            return own
        shared = _records_in(file.with_name(f"sharedindex.{shared_id.hex()}"), hash_bytes)[0]
        return _merged(shared, own, link[hash_bytes:])
    except (FileNotFoundError, UnreadableError, ValueError, IndexError, struct.error):
        return None


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    """A number as git packs it, and the offset after it."""
    value = 0
    for end, byte in enumerate(data[at : at + 10], at + 1):
        value = value << 7 | byte & 0x7F
        if byte < 0x80:
            return value, end
        value += 1
    raise ValueError("a number does not end")


def _records_in(file: Path, hash_bytes: int) -> tuple[list[Record], bytes]:
    """With the extension that links a split index to its shared part."""
    index = read_bytes(file, MAX_INDEX_BYTES)
    signature, version, count = struct.unpack_from(">4sII", index)
    if signature != b"DIRC":
        raise ValueError("not an index")
    records, start, name = [], 12, b""
    for _ in range(count):
        flags = start + _STAT_BYTES + hash_bytes
        at = flags + (4 if index[flags] & _HAS_MORE_FLAGS else 2)
        fields = index[start:at]
        if version < 4:
            end = index.index(0, at)
            name, start = index[at:end], start + (end - start + 8) // 8 * 8
        else:  # each name says how much of the last to drop
            dropped, at = read_varint(index, at)
            end = index.index(0, at)
            name, start = (name[: max(len(name) - dropped, 0)] + index[at:end])[:_MAX_NAME_BYTES], end + 1
        records.append((name, fields))
    while start < len(index) - hash_bytes:
        signature, size = struct.unpack_from(">4sI", index, start)
        start += 8 + size
        if signature == b"link":
            return records, index[start - size : start]
    return records, b""


def _merged(shared: list[Record], own: list[Record], bitmaps: bytes) -> list[Record]:
    """The first of a split index's own records have no names, and replace shared ones."""
    from dulwich.bitmap import EWAHBitmap

    second = 12 + 8 * int.from_bytes(bitmaps[4:8])
    deleted, replaced = (EWAHBitmap(each, len(shared)).bits for each in (bitmaps[:second], bitmaps[second:]))
    replacing = {at: fields for at, (_, fields) in zip(sorted(replaced), own, strict=False)}
    kept = [(name, replacing.get(at, fields)) for at, (name, fields) in enumerate(shared) if at not in deleted]
    return kept + own[len(replaced) :]
