"""Which cache folders belong to worktrees of one repository. They hold much the same content."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

_NOTE = "repository"


def note_repository(cache: Path, repository: Path) -> None:
    with suppress(OSError):
        if _repository_of(cache) != os.fsencode(repository):
            cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            (cache / _NOTE).write_bytes(os.fsencode(repository))


def sibling_caches(cache: Path) -> list[Path]:
    own = _repository_of(cache)
    others = (note.parent for note in cache.parent.glob(f"*/{_NOTE}") if own)
    return sorted(other for other in others if other != cache and _repository_of(other) == own)


def _repository_of(cache: Path) -> bytes:
    try:
        return (cache / _NOTE).read_bytes()
    except OSError:
        return b""
