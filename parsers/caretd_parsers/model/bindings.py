"""The local names of a file, with their scopes. Few are ever needed, so they stay encoded until then."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.msgpack import Decoder, Encoder

from caretd_parsers.model.expressions import Expression

COLUMN_BITS = 20  # a *position* is `line << COLUMN_BITS | column`, so that positions compare as numbers
END_OF_FILE = 1 << 62

_WORD = 4  # bytes


class Origin(IntEnum):
    """What makes a `Binding`. The first three declare a local name; the others only tell of a type."""

    VARIABLE = 0
    PARAMETER = 1
    RECEIVER = 2  # Go's `func (x *T)`: the language's `self`, by another name
    ASSIGNMENT = 3  # to a name that is declared elsewhere
    NARROWING = 4  # by a test such as `isinstance(x, T)`
    FIELD = 5  # `self.x = v`
    RESULT = 6  # `return v`, in a function that declares no type for it. It has no name


class Binding(Struct, frozen=True, array_like=True, gc=False):
    """A name takes a value, inside a function or a block."""

    name: str
    origin: Origin
    line: int
    column: int
    scope_start: int  # these three are positions
    visible_from: int  # after its value, in which the name still means what it did before
    scope_end: int
    type: Expression | None = None
    value: Expression | None = None
    # These two are set only where the name has been bound before.
    is_conditional: bool = False  # its own line may pass it by, as in `if ready: pet = Dog()`
    reaches_above: tuple[tuple[int, int], ...] = ()  # loops and closures: how far above it each starts and ends
    is_hoisted: bool = False  # it also holds from the start of its scope up to its name

    @property
    def declares(self) -> bool:
        return self.origin <= Origin.RECEIVER

    def moved(self, shift: int, scope_end: int | None = None) -> Binding:
        """So many lines further down. `scope_end` is for one that outlasts the lines that have moved."""
        if not shift and scope_end is None:
            return self
        offset = shift << COLUMN_BITS
        return msgspec.structs.replace(
            self,
            line=self.line + shift,
            scope_start=self.scope_start + offset,
            visible_from=self.visible_from + offset,
            scope_end=scope_end or self.scope_end + offset,
        )


class Bindings(Struct, frozen=True, array_like=True, cache_hash=True, gc=False):
    """A file's bindings in the order of their lines. Those of a few lines are read or replaced without the rest."""

    lines: bytes = b""  # these two hold 32 bits for each binding
    sizes: bytes = b""
    encoded: bytes = b""  # each as msgpack

    @staticmethod
    def of(bindings: Sequence[Binding]) -> Bindings:
        encoded = list(map(_encode, bindings))
        lines, sizes = array("I", [binding.line for binding in bindings]), array("I", map(len, encoded))
        return Bindings(lines.tobytes(), sizes.tobytes(), b"".join(encoded))

    def __iter__(self) -> Iterator[Binding]:
        return iter(_decoded(self))

    def between(self, start: int, end: int) -> list[Binding]:
        """Those that stand on these lines."""
        (first, offset), (last, limit) = self._place_of(start), self._place_of(end)
        return _BINDINGS.decode(_as_list(last - first, self.encoded[offset:limit])) if first < last else []

    def with_lines(self, start: int, end: int, bindings: Sequence[Binding]) -> Bindings:
        """These lines get other bindings."""
        (first, offset), (last, limit), new = self._place_of(start), self._place_of(end), Bindings.of(bindings)
        return Bindings(
            b"".join([self.lines[: first * _WORD], new.lines, self.lines[last * _WORD :]]),
            b"".join([self.sizes[: first * _WORD], new.sizes, self.sizes[last * _WORD :]]),
            b"".join([self.encoded[:offset], new.encoded, self.encoded[limit:]]),
        )

    def by_name(self) -> BindingsByName:
        return _by_name(self)

    def _place_of(self, line: int) -> tuple[int, int]:
        """How many bindings, and how many of their bytes, stand above it."""
        count = bisect_left(memoryview(self.lines).cast("I"), line)
        return count, int(np.add.reduce(np.frombuffer(self.sizes, np.uint32, count)))


class _Named(Struct, array_like=True, gc=False):
    """Reads the first field of a `Binding`, and skips the rest."""

    name: str


class BindingsByName(dict[str, list[Binding]]):
    """Decodes a name's bindings when they are first asked for."""

    def __init__(self, listed: bytes) -> None:
        self._encoded: dict[str, list[Raw]] = {}
        for named, encoded in zip(_NAMES.decode(listed), _ENCODED.decode(listed), strict=True):
            self._encoded.setdefault(named.name, []).append(encoded)

    def __missing__(self, name: str) -> list[Binding]:
        encoded = self._encoded.pop(name, None)
        return self.setdefault(name, list(map(_BINDING.decode, encoded))) if encoded else []


_BINDING, _BINDINGS = Decoder(Binding), Decoder(list[Binding])
_ENCODED, _NAMES = Decoder(list[Raw]), Decoder(list[_Named])
_encode = Encoder().encode


def _as_list(count: int, encoded: bytes) -> bytes:
    """Puts msgpack's header of an array before its items."""
    return b"\xdd" + count.to_bytes(4) + encoded


@lru_cache(maxsize=8)
def _decoded(bindings: Bindings) -> list[Binding]:
    return bindings.between(0, END_OF_FILE)


@lru_cache(maxsize=128)
def _by_name(bindings: Bindings) -> BindingsByName:
    return BindingsByName(_as_list(len(bindings.lines) // _WORD, bindings.encoded))
