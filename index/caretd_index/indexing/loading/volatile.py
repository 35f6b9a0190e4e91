"""Tells files that never settle, such as logs, from those that are saved now and then."""

from __future__ import annotations

import time
from dataclasses import dataclass

from caretd_parsers import language_of

_ONE_SAVE_SECONDS = 0.015  # events this close are one change
_SETTLED_SECONDS = 1.5
_CHANGES, _CHANGES_OF_CODE = 8, 40  # in a row, before a file counts as volatile


@dataclass
class _Streak:
    latest: float
    changes_left: int


class VolatileFiles:
    """The files that have kept changing lately."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        self._streaks: dict[str, _Streak] = {}

    def __bool__(self) -> bool:
        """Whether any file has changed lately."""
        return bool(self._streaks)

    def note_change(self, path: str) -> bool:
        """Whether the file is volatile."""
        now, streak = time.monotonic(), self._streaks.get(path)
        if streak is None or now - streak.latest > _SETTLED_SECONDS:
            self._streaks[path] = _Streak(now, _CHANGES_OF_CODE if is_code(path) else _CHANGES)
            self.paths.discard(path)
        elif now - streak.latest >= _ONE_SAVE_SECONDS:
            streak.latest, streak.changes_left = now, streak.changes_left - 1
            if streak.changes_left <= 0:
                self.paths.add(path)
        return path in self.paths

    def take_settled(self) -> set[str]:
        """Those that were volatile and are no more."""
        long_ago = time.monotonic() - _SETTLED_SECONDS
        self._streaks = {path: streak for path, streak in self._streaks.items() if streak.latest > long_ago}
        settled = self.paths - self._streaks.keys()
        self.paths -= settled
        return settled


def is_code(path: str) -> bool:
    language = language_of(path, "")
    return language is not None and not language.is_data
