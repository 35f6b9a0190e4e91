"""What every format is given, and has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from caretd.answers.excerpts import split_at
from caretd.answers.ranges import Point
from caretd.answers.result import Item
from caretd.config.modes import Source
from caretd_index.indexing.document import Document


class Scene(NamedTuple):
    """What a format shows besides the items: the cursor, the question and the instruction."""

    repository: str = ""
    document: Document | None = None
    position: Point | None = None
    question: str = ""
    instruction: str = ""
    prefix: str = ""  # what tells this folder's paths from another's


class Renderer(ABC):
    """A format, which turns items into text."""

    shows_own_file = True  # false where the format's reader has the cursor's file already
    tokens_for_each_line = 0  # beyond the line's own

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @abstractmethod
    def render(self, items: Sequence[Item]) -> str: ...

    @abstractmethod
    def framed(self, item: Item) -> str: ...

    def in_order(self, items: Sequence[Item]) -> list[Item]:
        """As they will stand in the text."""
        return list(items)

    def heading(self, source: Source) -> str:
        """What stands once over a source's items."""
        return ""

    def remark(self, sentence: str) -> str:
        """A line about the answer itself, to follow it. Empty in formats that have no place for one."""
        return ""

    def name_of(self, item: Item) -> str:
        return one_line(item.document.path_under(self.scene.prefix)) if item.document else item.source

    def frame(self, source: Source, document: Document | None) -> str:
        """What an item costs beyond its text."""
        return self.framed(Item(source, "", 0, "", document=document, spans=((100, 101),)))

    def around_cursor(self, items: Sequence[Item]) -> tuple[list[Item], str, str]:
        """The other items, and the text before and after the cursor."""
        document, position = self.scene.document, self.scene.position
        if document and position:
            for item in items:
                if item.source == "cursor" and any(start <= position.line < end for start, end in item.spans):
                    return [other for other in items if other is not item], *split_at(document, item.spans, position)
        return list(items), "", ""


def line_of(item: Item) -> int:
    """The line that a header names, from 1: where a search hit matches, or where any other item starts."""
    if item.source == "search" and item.focus:
        return item.focus.line + 1
    return item.spans[0][0] + 1 if item.spans else 1


def one_line(name: str) -> str:
    """A file's name may hold anything, line ends too."""
    return name if name.isprintable() else repr(name)
