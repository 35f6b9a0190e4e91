"""What an agent has been told since its last compaction, as digests."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable

from msgspec import Struct

from caretd.answers.candidate import Note
from caretd.answers.result import Item

MAX_DIGESTS = 5000
MAX_SLOTS = 500


class Given(Struct):
    """The lines and notes that one agent has in its context."""

    digests: list[int] = []
    slots: dict[str, list[int]] = {}

    def holds(self, item: Item) -> bool:
        return set(self.digests).issuperset(_digests_of(item))

    def add(self, items: Iterable[Item]) -> None:
        added = (digest for item in items for digest in _digests_of(item))
        self.digests = list(dict.fromkeys([*self.digests, *added]))[-MAX_DIGESTS:]

    def has_in_a_slot(self, note: Note) -> bool:
        digest = _digest_of_state(note)
        return any(digest in held for held in self.slots.values())

    def fill(self, slot: str, notes: Iterable[Note]) -> None:
        """A slot holds a state, such as where the cursor is. What has left it is news again when it comes back."""
        self.slots.pop(slot, None)
        self.slots = dict([*self.slots.items(), (slot, [*map(_digest_of_state, notes)])][-MAX_SLOTS:])


def _digests_of(item: Item) -> list[int]:
    """A line counts with its neighbours, so that code which has only moved is the same, and a deletion is a change."""
    document = item.document
    if document is None or item.source == "caller":
        return [_digest(item.text)]
    lines = (line for span in item.spans for line in range(*span) if document.line(line).strip())
    return [_digest(document.path, *document.lines(max(line - 1, 0), line + 2)) for line in lines]


def _digest_of_state(note: Note) -> int:
    if note.document and note.span:
        return _digest(note.document.path, note.reason, note.document.line(note.span[0]).strip())
    return _digest(*note.texts)


def _digest(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\0".join(parts).encode("utf-8", "replace"), digest_size=6).digest())
