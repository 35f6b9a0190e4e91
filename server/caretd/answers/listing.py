"""A list as text within a budget, a page at a time. Whatever is cut, the text says so."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from caretd.answers.counting import Count
from caretd_index.indexing.document import Document

Entry = TypeVar("Entry")

_MAX_LINE_LENGTH = 160  # characters
_FEWEST_TOKENS_EACH = 2


@dataclass(frozen=True)
class Page(Generic[Entry]):
    """The entries of a list that fit in a budget, with their text."""

    entries: Sequence[Entry]  # all of the page, which may be more than `text` has room for
    total: int
    text: str
    tokens: int
    is_whole: bool  # `text` shows them all


class Listing(ABC, Generic[Entry]):
    """A list that knows how to write its entries, and pages itself."""

    noun = "entries"

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries

    @abstractmethod
    def head(self, shown: Sequence[Entry]) -> Iterable[str]: ...

    @abstractmethod
    def body(self, shown: Sequence[Entry]) -> Iterable[str]: ...

    def foot(self, offset: int, shown: int) -> str:
        total, end = len(self.entries), offset + shown
        if offset and offset >= total:
            return f"(offset={offset} is past the last of {total} {self.noun})"
        if not shown:
            return f"(0 of {total} {self.noun}; give a larger budget)" if total else ""
        more = f"; offset={end} gives more" if end < total else ""
        return (
            f"({f'{offset + 1} to {end}' if offset else shown} of {total} {self.noun}{more})" if shown < total else ""
        )

    def page(self, offset: int, limit: int, budget: int, count: Count, preface: Sequence[str] = ()) -> Page[Entry]:
        entries = self.entries[offset : offset + limit]

        def text_of(shown: int) -> str:
            lines = [*preface, *self.head(entries[:shown]), *self.body(entries[:shown]), self.foot(offset, shown)]
            return "".join(f"{line}\n" for line in lines if line)

        shown = min(len(entries), budget // _FEWEST_TOKENS_EACH)
        if (tokens := count(text := text_of(shown))) > budget:
            most = min(shown, 2 * shown * budget // tokens + 2)
            shown = bisect_left(range(1, most + 1), True, key=lambda n: count(text_of(n)) > budget)
            choices = (text_of(shown), f"{self.foot(offset, 0)}\n".lstrip(), "")
            text, tokens = next((each, size) for each in choices if (size := count(each)) <= budget)
        return Page(entries, len(self.entries), text, tokens, shown == len(entries))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def numbered_line(document: Document, line: int, column: int) -> str:
    return numbered_text(document.line(line), line, column)


def numbered_text(whole: str, line: int, column: int) -> str:
    """Of a long line, the part around the column."""
    text = whole.strip()
    if len(text) > _MAX_LINE_LENGTH:
        start = max(
            0, min(column - (len(whole) - len(whole.lstrip())) - _MAX_LINE_LENGTH // 3, len(text) - _MAX_LINE_LENGTH)
        )
        text = "…" * bool(start) + text[start : start + _MAX_LINE_LENGTH] + "…" * (start + _MAX_LINE_LENGTH < len(text))
    return f"{line + 1}: {text}"
