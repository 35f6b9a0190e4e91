"""Where and how a name is used across the workspace, at a cost that does not grow with the workspace."""

from __future__ import annotations

import numpy as np

from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import Field
from caretd_parsers.model.expressions import Member, last_name, named_by
from caretd_parsers.model.occurrences import Role, Rows

_SCATTER = np.uint64(0x9E3779B97F4A7C15)


def sample_places(
    snapshot: Snapshot, kind: Field, name: str, most: int, skip: str | None = None
) -> list[tuple[Document, int]]:
    """Lines that hold the name, by path. Of more than `most`, an even and repeatable sample."""
    hits = snapshot.find(kind, [name], skip=skip)
    places = hits.files.astype(np.uint64) << np.uint64(32) | hits.places
    if len(places) > most:
        places = places[np.argpartition(places * _SCATTER, most)[:most]]
    found = [(snapshot.numbered(place >> 32), place & 0xFFFFFFFF) for place in places.tolist()]
    return sorted(found, key=lambda place: (place[0].path, place[1]))


def members_after(document: Document, receiver: str, start: int = 0, end: int = 1 << 31) -> list[str]:
    """Each `member` of a `receiver.member` on these lines."""
    occurrences = document.bodies.occurrences
    rows = occurrences.between(start, end)
    alike = np.flatnonzero(rows["length"][:-1] == len(receiver))
    following = [
        at + 1 for at, name in zip(alike.tolist(), document.names_of(rows[alike]), strict=True) if name == receiver
    ]
    named = (named_by(occurrences.unpacked(row).expression) for row in rows[following].tolist())
    return [each.name for each in named if isinstance(each, Member) and last_name(each.base) == receiver]


def calls_between(document: Document, start: int, end: int) -> Rows:
    rows = document.bodies.occurrences.between(max(start, 0), end)
    calls: Rows = rows[rows["role"] == Role.CALL]
    return calls
