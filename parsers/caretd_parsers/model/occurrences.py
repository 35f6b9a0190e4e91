"""Every name in a file's code, with its place, its role and its receiver. There are many, so they are packed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from caretd_parsers.model.expressions import Expression

Rows = NDArray[Any]

# `start` and `size` say where an occurrence's expression lies among the encoded ones. A bare name has none.
ROW = np.dtype([("line", "u4"), ("column", "u2"), ("length", "u1"), ("role", "u1"), ("start", "u4"), ("size", "u4")])
MAX_NAME_LENGTH = 255

_EXPRESSION = msgspec.msgpack.Decoder(Expression)


class Role(IntEnum):
    """What the code does with a name where it stands."""

    READ = 0
    CALL = 1
    WRITE = 2
    TYPE = 3
    IMPORT = 4
    INHERIT = 5


class Occurrence(NamedTuple):
    """One name at one place in code."""

    line: int
    column: int
    length: int
    role: Role
    expression: Expression | None  # the member access, keyword or call that it names; None for a bare name


class Occurrences(Struct, frozen=True, array_like=True, gc=False):
    """A file's occurrences, packed in the order of their places."""

    packed: bytes = b""  # a `ROW` for each, in the order of the text
    expressions: bytes = b""  # each distinct one as msgpack, so that only those which are asked for are decoded

    @property
    def rows(self) -> Rows:
        return np.frombuffer(self.packed, ROW)

    def unpacked(self, row: Sequence[int]) -> Occurrence:
        line, column, length, role, start, size = row
        expression = _EXPRESSION.decode(self.expressions[start : start + size]) if size else None
        return Occurrence(line, column, length, _ROLES[role], expression)

    def between(self, start: int, end: int) -> Rows:
        """The rows of these lines."""
        rows = self.rows
        return rows[slice(*rows["line"].searchsorted([start, end]))]

    def in_roles(self, roles: Collection[Role]) -> Rows:
        rows = self.rows
        chosen: Rows = rows[np.array([role in roles for role in _ROLES])[rows["role"]]]
        return chosen

    def without_line(self, line: int) -> Occurrences:
        rows = self.rows
        return Occurrences(rows[rows["line"] != line].tobytes(), self.expressions)

    def compacted(self) -> Occurrences:
        """Without the expressions that no row has any more, which the methods below leave behind."""
        rows = self.rows.copy()
        places, which = np.unique(rows["start"].astype(np.int64) << 32 | rows["size"], return_inverse=True)
        starts, sizes = places >> 32, places & 0xFFFFFFFF
        rows["start"] = (sizes.cumsum() - sizes)[which]
        pieces = map(self.expressions.__getitem__, map(slice, starts.tolist(), (starts + sizes).tolist()))
        return Occurrences(rows.tobytes(), b"".join(pieces))

    def joined(self, other: Occurrences) -> Occurrences:
        theirs = other.rows.copy()
        theirs["start"] += len(self.expressions)
        rows = np.concatenate([self.rows, theirs])
        order = np.lexsort((rows["column"], rows["line"]))
        return Occurrences(rows[order].tobytes(), self.expressions + other.expressions)

    def with_lines_from(self, other: Occurrences, start: int, end: int, shift: int) -> Occurrences:
        """These lines get the occurrences that stand `shift` lines further up in the other."""
        first, last = (ROW.itemsize * at for at in self.rows["line"].searchsorted([start, end]).tolist())
        taken = other.between(start - shift, end - shift).copy()
        taken["line"] = taken["line"].astype(np.int64) + shift
        taken["start"] += len(self.expressions)
        packed = b"".join([self.packed[:first], taken.tobytes(), self.packed[last:]])
        return Occurrences(packed, self.expressions + other.expressions)

    def with_lines_of(self, other: Occurrences, runs: Iterable[tuple[int, int, int]]) -> Occurrences:
        """Each run is a start, an end and how many lines further down it now stands."""
        own = self.rows.copy()
        own["start"] += len(other.expressions)
        parts = [own]
        for start, end, shift in runs:
            parts.append(taken := other.between(start, end).copy())
            taken["line"] = taken["line"].astype(np.int64) + shift
        rows = np.concatenate(parts)
        return Occurrences(rows[rows["line"].argsort(kind="stable")].tobytes(), other.expressions + self.expressions)


_ROLES = tuple(Role)
