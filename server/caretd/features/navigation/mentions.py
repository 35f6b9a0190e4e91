"""Mentions as text: with their lines where they are few, and by file where they are many or room is short."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from caretd.answers.counting import Count
from caretd.answers.listing import Listing, counted, numbered_text
from caretd.answers.render.renderer import one_line
from caretd_index.ide import Mention, Relevance

_HEADINGS = {
    Relevance.CODE: "in code, templates and settings",
    Relevance.TEST: "in tests",
    Relevance.GENERATED: "in generated or unindexed files",
    Relevance.PROSE: "in comments and documents",
}
_MAX_QUOTED = {Relevance.CODE: 20, Relevance.TEST: 5, Relevance.GENERATED: 3, Relevance.PROSE: 3}  # in 2,000 tokens
_USUAL_BUDGET = 2000
_MAX_NUMBERS = 12  # of lines, for each file


def mentions_text(title: str, mentions: Sequence[Mention], room: int, budget: int, count: Count) -> str:
    """The fullest form that fits `room`. The `budget` of the whole answer says how much its reader wants."""
    text, scale = "", max(1, budget // _USUAL_BUDGET) ** 2
    for quoted, numbers in ((scale, scale * _MAX_NUMBERS), (0, _MAX_NUMBERS), (0, 0)) if mentions else ():
        page = _ByFile(title, mentions, quoted, numbers).page(0, len(mentions), max(room, 0), count)
        text = page.text
        if page.is_whole:
            break
    return text


class _ByFile(Listing[list[Mention]]):
    def __init__(self, title: str, mentions: Sequence[Mention], quoted: int, numbers: int) -> None:
        super().__init__([list(group) for _, group in groupby(mentions, lambda each: each[:2])])
        self._title, self._numbers = title, numbers
        self._totals = {
            relevance: len(list(group)) for relevance, group in groupby(each.relevance for each in mentions)
        }
        self._quoted = {
            relevance for relevance, total in self._totals.items() if total <= quoted * _MAX_QUOTED[relevance]
        }

    def head(self, shown: Sequence[list[Mention]]) -> Iterator[str]:
        yield ""

    def body(self, shown: Sequence[list[Mention]]) -> Iterator[str]:
        for relevance, files in groupby(shown, lambda in_file: in_file[0].relevance):
            yield f"\n{self._title} {_HEADINGS[relevance]} ({self._totals[relevance]}):"
            for in_file in files:
                path = one_line(in_file[0].path)
                if relevance in self._quoted and all(each.text for each in in_file):
                    yield from (path, *(f"  {numbered_text(m.text, m.line, m.column)}" for m in in_file))
                elif len(in_file) <= max(self._numbers, 1):
                    yield f"{path}:{','.join(str(each.line + 1) for each in in_file)}"
                else:
                    yield f"{path} ({len(in_file)} lines)"

    def foot(self, offset: int, shown: int) -> str:
        left = self.entries[shown:]
        total, files = sum(map(len, left)), len({in_file[0].path for in_file in left})
        return (
            f"({counted(total, 'more mention')} in {counted(files, 'file')}; a larger budget gives them)"
            if left
            else ""
        )
