"""From the names that a walk has noted, by their bytes, to a file's `Occurrences`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from caretd_parsers.grammar.reader import Noted
from caretd_parsers.model.occurrences import MAX_NAME_LENGTH, ROW, Occurrences, Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_NAME = re.compile(rb"\b[A-Za-z_]\w*")
_encode = msgspec.msgpack.Encoder().encode


def masked_names(written: bytes, masked: bytes) -> list[Noted]:
    """The names that were hidden from the grammar, such as a macro before a declaration."""
    if len(written) != len(masked):  # some lines have been repaired
        lines = zip(written.split(b"\n"), masked.split(b"\n"), strict=False)
        written = b"\n".join(old if len(old) == len(new) else new for old, new in lines)
    if written == masked or len(written) != len(masked):
        return []
    original = np.frombuffer(written, np.uint8)
    hidden = np.where(original != np.frombuffer(masked, np.uint8), original, np.uint8(ord(" "))).tobytes()
    return [(*name.span(), Role.READ, None) for name in _NAME.finditer(hidden)]


def without_names(noted: list[Noted], source: bytes, hidden: Sequence[tuple[Node, Node]]) -> list[Noted]:
    """Each pair is a name, and the node inside which it is left out."""
    places = {
        (found.start() + extent.start_byte, found.end() + extent.start_byte)
        for name, extent in hidden
        for found in re.finditer(re.escape(name.text or b""), source[extent.start_byte : extent.end_byte])
    }
    return [each for each in noted if each[:2] not in places] if places else noted


def pack_occurrences(noted: Sequence[Noted], source: bytes) -> Occurrences:
    if not noted:
        return Occurrences()
    firsts, lasts, roles, expressions = zip(*noted, strict=True)
    encoded = [_encode(expression) if expression else b"" for expression in expressions]
    distinct = dict.fromkeys(encoded)
    offsets = dict(zip(distinct, accumulate(map(len, distinct), initial=0), strict=False))

    text = np.frombuffer(source, np.uint8)
    starts, ends = np.array(firsts), np.array(lasts)
    line_starts = np.append(0, np.flatnonzero(text == ord("\n")) + 1)
    lines = line_starts.searchsorted(starts, "right") - 1
    if not source.isascii():
        trailing = np.flatnonzero(text & 0xC0 == 0x80)  # the bytes of a character after its first
        starts, ends, line_starts = (at - trailing.searchsorted(at) for at in (starts, ends, line_starts))

    rows = np.empty(len(noted), ROW)
    rows["line"], rows["column"], rows["length"] = lines, starts - line_starts[lines], ends - starts
    rows["role"], rows["size"] = np.frombuffer(bytes(roles), np.uint8), list(map(len, encoded))
    rows["start"] = list(map(offsets.__getitem__, encoded))
    order = starts.argsort(kind="stable")
    is_name = (starts < ends) & (ends - starts <= MAX_NAME_LENGTH)
    return Occurrences(rows[order[is_name[order]]].tobytes(), b"".join(distinct))
