"""A saved file stays compressed in memory, and is unpacked while requests use it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection
from functools import cached_property
from weakref import ref

import msgspec

from caretd_index.indexing.document import Document
from caretd_index.storage.records import Bodies, PackedFacts, compress, decompress
from caretd_index.vfs.roots import WORKSPACE
from caretd_index.vfs.secrets.masking import masked
from caretd_parsers.model.facts import FileFacts

# An unpacked line takes about 150 bytes.
_MAX_LINES = 500_000
_MAX_LINES_AT_REST = 80_000


def pack_facts(document: Document) -> PackedFacts:
    keys = "\0".join(document.filing_keys())
    return PackedFacts(document.summary, keys, compress(msgspec.msgpack.encode(document.facts)))


def pack_text(text: str) -> bytes:
    return compress(text.encode("utf-8", "surrogatepass"))


def unpack_text(packed: bytes) -> str:
    return decompress(packed).decode("utf-8", "surrogatepass")


class SavedDocument(Document):
    """A document whose text and facts are unpacked on demand."""

    __slots__ = ("_cache", "packed", "packed_text", "path", "root", "summary")  # all else is derived

    def __init__(self, path: str, packed: PackedFacts, packed_text: bytes | None, cache: UnpackedCache) -> None:
        """The store holds no text, so after a warm start there is none until the file has been read."""
        self.path, self.root, self.summary = path, WORKSPACE, packed.summary
        self.packed, self._cache = packed, cache
        self.packed_text: bytes | None = None
        self.take_text(packed_text)

    def take_text(self, packed_text: bytes | None) -> None:
        """Takes the file's text as it was read. Only its masked form is kept."""
        if packed_text and not self.packed_text:
            masks = self.summary.masks
            self.packed_text = pack_text(masked(unpack_text(packed_text), masks)) if masks else packed_text

    @cached_property
    def text(self) -> str:  # type: ignore[override]
        """Blank lines, if the file changed before it was ever read. It then counts as stale, so no answer quotes it."""
        self._note_unpacking()
        if not self.packed_text:
            self.take_text(self._cache.read_text(self))
        return unpack_text(self.packed_text) if self.packed_text else "\n" * (self.summary.lines - 1)

    @cached_property
    def facts(self) -> FileFacts:  # type: ignore[override]
        self._note_unpacking()
        self.__dict__.pop("bodies", None)
        return self.packed.unpacked()

    @cached_property
    def bodies(self) -> Bodies | FileFacts:
        self._note_unpacking()
        return self.facts if "facts" in self.__dict__ else self.packed.unpacked_bodies()

    def filing_keys(self) -> Collection[str]:
        return self.packed.filing_keys.split("\0") if self.packed.filing_keys else ()

    def pack(self) -> None:
        """Drops all that it can derive again."""
        del self.__dict__  # a new one would keep the megabyte of heap in which it lies from being returned

    def _note_unpacking(self) -> None:
        if self.__dict__.keys().isdisjoint(("text", "facts", "bodies")):
            self._cache.note_unpacking(self)


class UnpackedCache:
    """The documents that are unpacked, up to a bound on their lines. What was unpacked first is packed first."""

    def __init__(self, read_text: Callable[[SavedDocument], bytes | None]) -> None:
        self.read_text = read_text
        self._unpacked: deque[tuple[ref[SavedDocument], int]] = deque()  # weak, so that replaced versions are freed
        self._lines, self._max_lines = 0, _MAX_LINES_AT_REST

    def note_unpacking(self, document: SavedDocument) -> None:
        self._make_room()
        self._unpacked.append((ref(document), document.line_count))
        self._lines += document.line_count

    def wake(self) -> None:
        self._max_lines = _MAX_LINES

    def rest(self) -> None:
        """Background work then keeps within a smaller bound too, since a heap that has grown seldom shrinks."""
        self._max_lines = _MAX_LINES_AT_REST
        self._make_room()

    def pack_all(self) -> None:
        self._pack_down_to(0)

    def _make_room(self) -> None:
        self._pack_down_to(self._max_lines)

    def _pack_down_to(self, most: int) -> None:
        while self._lines > most:
            oldest, lines = self._unpacked.popleft()
            self._lines -= lines
            if document := oldest():
                document.pack()
