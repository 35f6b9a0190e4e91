"""A mode: which sources a request draws on, and how they share the budget."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

Source = Literal[
    "cursor", "definition", "caller", "similar", "edit", "open", "diagnostic",
    "search", "map", "project", "memory", "history", "tool",
]  # fmt: skip

# What the user is doing: writing on at the cursor, changing the code there, or asking something.
Intent = Literal["write", "change", "ask"]

Fraction = Annotated[float, Meta(ge=0, le=1)]


class SourceRule(Struct, frozen=True, forbid_unknown_fields=True):
    """A source's priority and its share of the budget."""

    priority: int = 0  # higher goes first
    share: Fraction = 0.0  # of the budget, kept for this source; what it leaves flows on


class Mode(Struct, frozen=True, forbid_unknown_fields=True):
    """The sources that a request draws on, and how their candidates are packed."""

    sources: dict[Source, SourceRule] = {}
    threshold: Fraction = 0.0  # a candidate that scores less stays out, even with room left
    strategy: Literal["drop-lowest", "strict-order"] = "drop-lowest"
    template: str = ""  # the format, when the request names none
    instruction: Annotated[str, Meta(max_length=10_000)] = ""
    turns: Annotated[int, Meta(ge=0, le=100)] = 5  # how many of the last turns `history` gives verbatim
    headroom: Fraction = 0.0  # of the budget, kept for what changes with each keystroke, so that the rest holds still
    intent: Intent = "ask"
