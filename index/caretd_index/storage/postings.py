"""An inverted index in a few sorted NumPy segments, which takes a file's change without a rebuild."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from copy import copy
from itertools import accumulate, pairwise
from mmap import mmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]

# A segment is rewritten when one of its files changes, so its size bounds the pause; their number bounds a look-up.
_SMALLEST_FULL_SEGMENT = 1_800_000
_MAX_UNSORTED = 400_000
_FULL_SEGMENTS = 24
_MERGED_IN_A_LOOKUP = 30_000  # larger merges wait for the next file
_NOTHING = np.empty(0, np.uint32), np.empty(0, np.uint32)


class Hits(NamedTuple):
    """Parallel arrays, in no particular order."""

    which: NDArray[np.intp]  # index into the keys that were asked for
    files: NDArray[np.uint32]
    places: NDArray[np.uint32]

    @staticmethod
    def joined(parts: Iterable[Hits]) -> Hits:
        return Hits(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, keep: NDArray[np.bool_]) -> Hits:
        return Hits(self.which[keep], self.files[keep], self.places[keep])


class Segment:
    """The postings of some files, grouped by key."""

    def __init__(
        self,
        members: frozenset[int],
        keys: Keys,
        offsets: NDArray[np.integer],
        files: NDArray[np.uint32],
        places: NDArray[np.uint32],
    ) -> None:
        """`members` are its files. The postings of `keys[n]` stand at `offsets[n]..offsets[n + 1]`."""
        self.members = members
        self.mapped: mmap | None = None
        self._keys, self._offsets, self._files, self._places = keys, np.asarray(offsets, np.uint32), files, places

    @classmethod
    def of(cls, postings: Mapping[int, NDArray[np.uint64]]) -> Segment:
        packed = np.concatenate(list(postings.values()))
        files = np.repeat(np.fromiter(postings, np.uint32), [len(part) for part in postings.values()])
        keys = (packed >> np.uint64(32)).astype(np.uint32)
        return cls._sorted(frozenset(postings), keys, files, packed.astype(np.uint32))

    @classmethod
    def decoded(cls, data: memoryview | mmap) -> Segment:
        """Its arrays are views of `data`."""
        words = np.frombuffer(data, np.uint32)
        members, keys, postings = words[:3].tolist()
        listed, *columns = np.split(words[3:], list(accumulate([members, keys, keys + 1, postings])))
        return cls(frozenset(listed.tolist()), *columns)

    def encoded(self) -> bytes:
        sizes = np.array([len(self.members), len(self._keys), len(self), *self.members], np.uint32)
        return b"".join(part.data for part in (sizes, self._keys, self._offsets, self._files, self._places))

    def move_to(self, mapped: mmap) -> None:
        """It holds what `encoded` gave. The system may then drop these pages when memory is short."""
        twin = self.decoded(mapped)
        self._keys, self._offsets, self._files, self._places = twin._keys, twin._offsets, twin._files, twin._places
        self.mapped = mapped

    @classmethod
    def _sorted(
        cls, members: frozenset[int], keys: Keys, files: NDArray[np.uint32], places: NDArray[np.uint32]
    ) -> Segment:
        # Sorting keys packed with their positions is several times quicker than argsort.
        order = np.sort(keys.astype(np.uint64) << np.uint64(32) | np.arange(len(keys), dtype=np.uint64))
        positions = order.astype(np.uint32)
        keys = keys[positions]
        firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] + np.uint32(1)))
        return cls(members, keys[firsts], np.append(firsts, len(keys)), files[positions], places[positions])

    def __len__(self) -> int:
        return len(self._files)

    def merged(self, other: Segment) -> Segment:
        columns = map(np.concatenate, zip(self._columns(), other._columns(), strict=True))
        return self._sorted(self.members | other.members, *columns)

    def without(self, files: Set[int]) -> Segment:
        if not (gone := self.members & files):
            return self
        is_kept = np.isin(self._files, np.fromiter(gone, np.uint32), invert=True, kind="sort")
        offsets = self._offsets - np.flatnonzero(~is_kept).searchsorted(self._offsets)
        is_used = offsets[:-1] < offsets[1:]
        keys, offsets = self._keys[is_used], offsets[np.append(is_used, True)]
        return Segment(self.members - gone, keys, offsets, self._files[is_kept], self._places[is_kept])

    def bounds(self, edges: Keys) -> NDArray[np.uint32]:
        """Where each key's postings start or would start."""
        return self._offsets[self._keys.searchsorted(edges)]

    def at(self, positions: NDArray[np.intp]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        return self._files[positions], self._places[positions]

    def _columns(self) -> tuple[Keys, NDArray[np.uint32], NDArray[np.uint32]]:
        return np.repeat(self._keys, np.diff(self._offsets)), self._files, self._places


def find_in(segments: Sequence[Segment], keys: Keys) -> Hits:
    starts, lengths = _runs_in(segments, keys)
    positions = spread(starts.ravel(), lengths.ravel())
    which = (np.arange(lengths.size) % max(len(keys), 1)).repeat(lengths.ravel())
    ends = pairwise([0, *lengths.sum(axis=1).cumsum().tolist()])
    found = [segment.at(positions[a:b]) for segment, (a, b) in zip(segments, ends, strict=True) if a < b]
    return Hits(which, *map(np.concatenate, zip(_NOTHING, *found, strict=True)))


def spread(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.intp]:
    """The ranges `start..start + length`, one after another."""
    ends = lengths.cumsum(dtype=np.intp)
    shifts: NDArray[np.intp] = (starts - ends + lengths).repeat(lengths)
    return shifts + np.arange(len(shifts))


def _runs_in(segments: Sequence[Segment], keys: Keys) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Starts and lengths, with a row for each segment. Each is searched once, since the calls cost the most."""
    order = keys.argsort()  # a search for the next key then starts where the last one ended
    edges = keys[order].repeat(2)
    edges[1::2] += 1
    found = np.array([segment.bounds(edges) for segment in segments], np.int64).reshape(len(segments), len(keys), 2)
    bounds = np.empty_like(found)
    bounds[:, order] = found
    return bounds[..., 0], np.maximum(bounds[..., 1] - bounds[..., 0], 0)  # the last key has no next


class Postings:
    """A map from each term to the places where it stands."""

    def __init__(self) -> None:
        self._segments: list[Segment] = []
        self._added: dict[int, NDArray[np.uint64]] = {}
        self._added_size = 0
        self._removed: set[int] = set()

    def copy(self) -> Postings:
        """Segments never change, so the two share them."""
        other = copy(self)
        other._segments, other._added, other._removed = self._segments.copy(), self._added.copy(), self._removed.copy()
        return other

    def put(self, file: int, postings: NDArray[np.uint64]) -> None:
        self.remove(file)
        self._added[file] = postings
        self._added_size += len(postings)
        if self._added_size >= _MAX_UNSORTED:
            self._settle()
        self._merge_once(max(_SMALLEST_FULL_SEGMENT, sum(map(len, self._segments)) // _FULL_SEGMENTS))

    def remove(self, file: int) -> None:
        self._added.pop(file, None)
        self._removed.add(file)

    def restore(self, segments: Iterable[Segment], files: Set[int]) -> None:
        """Takes the postings of these files, which have none here yet."""
        self._settle()
        self._segments += [each.without(each.members - files) for each in segments if each.members & files]

    def segments(self) -> list[Segment]:
        self._settle()
        return self._segments.copy()

    def counts(self, keys: Keys) -> NDArray[np.int64]:
        self._settle()
        counts: NDArray[np.int64] = _runs_in(self._segments, keys)[1].sum(axis=0)
        return counts

    def find(self, keys: Keys) -> Hits:
        self._settle()
        return find_in(self._segments, keys)

    def _settle(self) -> None:
        if removed := self._removed:
            self._segments = [each.without(removed) for each in self._segments if not each.members <= removed]
            self._removed = set()
        if self._added:
            self._segments.append(Segment.of(self._added))
            self._added, self._added_size = {}, 0
            while self._merge_once(_MERGED_IN_A_LOOKUP):
                pass

    def _merge_once(self, most: int) -> bool:
        """Joins the smallest two segments of similar size, if they have at most this many postings."""
        self._segments.sort(key=len, reverse=True)
        for at in reversed(range(len(self._segments) - 1)):
            larger, smaller = self._segments[at : at + 2]
            if len(larger) <= 2 * len(smaller) and len(larger) + len(smaller) <= most:
                self._segments[at : at + 2] = [larger.merged(smaller)]
                return True
        return False
