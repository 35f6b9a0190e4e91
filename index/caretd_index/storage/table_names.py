"""Windows removes no file that a process has open or mapped, so a table that cannot go gives way to a new name."""

from __future__ import annotations

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

_DISCARDED = ".discarded"


def discard(table: Path) -> None:
    """`table` is a folder. What is left of it is never opened again."""
    shutil.rmtree(table, ignore_errors=True)
    note = table.with_name(table.name + _DISCARDED)
    with suppress(OSError):
        if table.exists():
            note.touch()
        else:
            note.unlink(missing_ok=True)


def current_name(folder: Path, name: str, suffix: str = ".lance") -> str:
    """`name`, or that with a number. This also tries again to remove the tables that were discarded."""
    for note in folder.glob(f"*{suffix}{_DISCARDED}"):
        discard(note.with_suffix(""))
    taken = {note.with_suffix("").stem for note in folder.glob(f"*{suffix}{_DISCARDED}")}
    for table in folder.glob(f"{name}-*{suffix}"):
        if table.stem not in taken:
            return table.stem
    return next(free for number in count() if (free := f"{name}-{number}" if number else name) not in taken)
