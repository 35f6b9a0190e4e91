"""What a request gets back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from caretd.config.modes import Source
from caretd_index.indexing.document import Document

Detail = Literal["full", "signature", "name"]
Cause = Literal["budget", "threshold", "repeat", "deadline", "unread"]  # why a candidate was dropped
Span = tuple[int, int]  # lines, half-open


class Focus(NamedTuple):
    """The place to open, on one line. Columns count code points."""

    line: int
    start: int
    end: int
    symbol: str = ""  # the qualified name of what is declared there, or holds the line


class Item(Struct, frozen=True):
    """A candidate that was kept, at the size that fitted."""

    source: Source
    reason: str
    score: float
    text: str
    detail: Detail = "full"
    document: Document | None = None
    spans: tuple[Span, ...] = ()  # the lines of `document` that `text` shows
    tokens: int = 0
    focus: Focus | None = None


class Dropped(Struct, frozen=True):
    """A candidate that was left out, with the cause."""

    source: Source
    reason: str  # why it was offered, then why it was left out
    score: float
    tokens: int
    document: Document | None = None
    span: Span | None = None
    cause: Cause = "budget"


@dataclass(frozen=True, slots=True)
class Packed:
    """`tokens` is the exact count of `text`, and never more than the budget."""

    text: str
    tokens: int
    items: tuple[Item, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    total: int | None = None  # of a list that is given a page at a time
    warnings: tuple[str, ...] = ()
    unlisted: int = 0  # how many more were dropped
    is_whole: bool = True  # false if what it was chosen from was still being built

    def documents(self) -> set[Document]:
        return {entry.document for entries in (self.items, self.dropped) for entry in entries if entry.document}


@dataclass(frozen=True, slots=True)
class ContextResult:
    """A packed context, with the mode and budget that it was made under."""

    packed: Packed
    budget: int
    encoding: str
    mode: str
    mode_reason: str
    complete: bool
    stage_ms: dict[str, float] = field(default_factory=dict)
