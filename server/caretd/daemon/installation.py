"""Which copy of caretd a process runs, so that a daemon never outlives a reinstall."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

import caretd


class Installation(NamedTuple):
    """One installed copy of caretd."""

    version: str
    file: str
    modified_ns: int

    @classmethod
    def on_disk(cls) -> Installation:
        """What a process that this one starts would run."""
        return cls(caretd.__version__, caretd.__file__, _modified_ns(caretd.__file__))

    def is_replaced(self) -> bool:
        """Not while it is missing, which may be the middle of a reinstall."""
        return _modified_ns(self.file) not in (0, self.modified_ns)

    def yields_to(self, other: Installation) -> bool:
        """Of two that are both installed, the later one serves the clients of both, or they would take turns."""
        return _modified_ns(self.file) != self.modified_ns or self._age() < other._age()

    def _age(self) -> tuple[list[int], int]:
        return [int(number) for number in re.findall(r"\d+", self.version)[:3]], self.modified_ns


def _modified_ns(file: str) -> int:
    try:
        return os.stat(file).st_mtime_ns
    except OSError:
        return 0
