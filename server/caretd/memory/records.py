"""What a session holds. A record's fields are its table's columns, in order, after the session's id."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Speaker = Literal["user", "assistant", "tool"]
EntityKind = Literal["symbol", "path", "error", "ticket", "number", "date"]
# An "open" question was put off in so many words; an "unanswered" one only got no reply that was about it.
PointKind = Literal["open", "unanswered", "decision", "fact", "preference"]

OBSERVED = "observed"


class Head(NamedTuple):
    """A session's own row: its counters, topic and pinned mode."""

    version: int = 0
    turn_count: int = 0
    topic: int = 0
    pinned_mode: str | None = None
    client_summary: str = ""
    summarised_turns: int = 0  # how many turns the client's summary covers

    def without_history(self) -> Head:
        return Head(self.version, topic=self.topic)


class Turn(NamedTuple):
    """One message of a conversation."""

    number: int  # from 1
    role: Speaker
    text: str
    created_at: float
    topic: int
    words: str  # its content words, between spaces


class KeyPoint(NamedTuple):
    """A sentence that the summary may quote."""

    text: str
    kind: PointKind
    turn: int
    role: Speaker
    topic: int


class Entity(NamedTuple):
    """A symbol, path, error, ticket, number or date that a conversation has named."""

    text: str
    kind: EntityKind
    first_turn: int
    last_turn: int
    mentions: int
    role: Speaker  # the weightiest that has named it: user, then assistant, then tool
    topic: int


class Fact(NamedTuple):
    """A value that is remembered under a key."""

    key: str
    json: str
    source: str
    priority: float
    created_at: float
    expires_at: float | None
    sightings: int  # how often this value was set
    uses: int  # how often it was set, or a question was about it
    topic: int
    fingerprints: str  # JSON: for each symbol that it names, the digests of its definitions at the time

    @property
    def is_permanent(self) -> bool:
        """Only `forget`, or a new value, ends it."""
        return self.expires_at is None and self.source != OBSERVED

    @property
    def value(self) -> object:
        return json.loads(self.json)

    @property
    def value_text(self) -> str:
        return value if isinstance(value := self.value, str) else self.json


class Fold(NamedTuple):
    """The helper model's summary of the turns up to `last_turn`."""

    last_turn: int = 0
    text: str = ""


@dataclass(frozen=True, slots=True)
class Session:
    """One consistent reading. Every list has the oldest first."""

    head: Head
    turns: tuple[Turn, ...] = ()
    points: tuple[KeyPoint, ...] = ()
    entities: tuple[Entity, ...] = ()
    facts: tuple[Fact, ...] = ()
    fold: Fold = field(default_factory=Fold)


class Receipt(NamedTuple):
    """`note` says why a write was not stored, or what it cost."""

    version: int
    stored: bool = True
    note: str = ""
    is_masked: bool = False  # whether it held a secret
