"""Which lines were typed lately, kept in step as further edits move them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from caretd_index.indexing.snapshot import Edit

_MAX_EDITS = 8
_MAX_KEPT = 64  # so that undoing an older edit is not taken for a new one


class _Replacement(NamedTuple):
    path: str
    start: int
    end: int
    old: tuple[str, ...]  # only ever compared, never shown


class EditHistory:
    """The recent edits of all buffers."""

    def __init__(self) -> None:
        self._kept: list[_Replacement] = []  # the newest last

    @property
    def edits(self) -> list[Edit]:
        """The newest last."""
        return [Edit(path, start, end, len(old)) for path, start, end, old in self._kept[-_MAX_EDITS:]]

    def record(self, path: str, start: int, removed: Sequence[str], added: int) -> None:
        """The lines `removed`, from `start`, have become `added` lines. Edits that touch them merge with this one."""
        end, shift = start + len(removed), added - len(removed)
        kept, touched = [], []
        for each in self._kept:
            if each.path != path or each.end < start:
                kept.append(each)
            elif each.start > end:
                kept.append(_Replacement(path, each.start + shift, each.end + shift, each.old))
            else:
                touched.append(each)
        old: list[str] = []
        first, last = start, start
        for each in sorted(touched):
            old += (*removed[last - start : max(each.start - start, 0)], *each.old)
            first, last = min(first, each.start), each.end
        old += removed[last - start :]
        self._kept = [*kept, _Replacement(path, first, max(last, end) + shift, tuple(old))][-_MAX_KEPT:]

    def forget_undone(self, path: str, lines: Sequence[str]) -> None:
        """Two edits can also undo each other, as when a blank line is added to a run of them and another removed."""
        undone = {each for each in self._kept if each.path == path and _change_nothing([each], lines)}
        others = sorted(each for each in self._kept if each.path == path and each not in undone)
        for pair in pairwise(others):
            if pair[0] not in undone and _change_nothing(pair, lines):
                undone.update(pair)
        self._kept = [each for each in self._kept if each not in undone]

    def forget(self, path: str) -> None:
        self._kept = [each for each in self._kept if each.path != path]


def _change_nothing(replacements: Sequence[_Replacement], lines: Sequence[str]) -> bool:
    if sum(each.end - each.start - len(each.old) for each in replacements):
        return False
    return all(lines[at] == line for at, line in enumerate(_as_it_was(replacements, lines), replacements[0].start))


def _as_it_was(replacements: Sequence[_Replacement], lines: Sequence[str]) -> Iterator[str]:
    reached = replacements[0].start
    for each in replacements:
        yield from (lines[at] for at in range(reached, each.start))
        yield from each.old
        reached = each.end
