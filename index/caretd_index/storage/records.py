"""What is kept of a file between starts. None of it holds the file's text."""

from __future__ import annotations

import sys
from typing import NamedTuple, get_type_hints

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from caretd_index.storage.postings import Segment
from caretd_index.vfs.reasons import Reason
from caretd_parsers.model.bindings import Bindings
from caretd_parsers.model.facts import Chunk, FileFacts
from caretd_parsers.model.occurrences import Occurrences

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_FACTS = msgspec.msgpack.Decoder(FileFacts)
_FIELDS = msgspec.msgpack.Decoder(list[msgspec.Raw])
_QUICKEST = 1


class Summary(Struct, frozen=True, array_like=True, gc=False):
    """What a request may ask of every file, without unpacking any."""

    language: str
    package: str
    lines: int
    symbols: int
    chunks: int
    has_regions: bool
    is_marked_generated: bool
    masks: tuple[tuple[int, int], ...] = ()


class Bodies(NamedTuple):
    """What stands inside a file's symbols, without the symbols, which take most of the time and memory to decode."""

    bindings: Bindings
    occurrences: Occurrences
    chunks: tuple[Chunk, ...]


_BODY_FIELDS = [
    (FileFacts.__struct_fields__.index(name), msgspec.msgpack.Decoder(type))
    for name, type in get_type_hints(Bodies).items()
]


class PackedFacts(Struct, frozen=True, array_like=True, gc=False):
    """A file's facts, compressed, beside the few that are needed without unpacking."""

    summary: Summary
    filing_keys: str  # joined by NUL, which no file holds
    compressed: bytes

    def unpacked(self) -> FileFacts:
        return _FACTS.decode(decompress(self.compressed))

    def unpacked_bodies(self) -> Bodies:
        fields = _FIELDS.decode(decompress(self.compressed))
        return Bodies(*(decoder.decode(fields[at]) for at, decoder in _BODY_FIELDS))


class FileAnalysis(NamedTuple):
    """All that is derived from one version of a file."""

    facts: PackedFacts
    compressed_postings: bytes

    @property
    def postings(self) -> NDArray[np.uint64]:
        return np.frombuffer(decompress(self.compressed_postings), np.uint64)

    @property
    def size(self) -> int:
        return len(self.facts.compressed) + len(self.facts.filing_keys) + len(self.compressed_postings)


class FileRecord(Struct, frozen=True, array_like=True, gc=False):
    """One file's row in a checkpoint."""

    path: str
    number: int  # in the postings
    metadata: tuple[int, int, int, int] | None  # None where equal metadata would prove nothing
    key: str  # "" for a file that is skipped
    refusal: Reason | None
    doubt: Reason | None


class Checkpoint(NamedTuple):
    """The saved files at one moment, from which a start carries on."""

    files: list[FileRecord]
    segments: list[Segment]


def compress(data: bytes) -> bytes:
    return zstd.compress(data, _QUICKEST)


def decompress(data: bytes) -> bytes:
    return zstd.decompress(data)
