"""The cache and state folders of all workspaces: how much room they take, and freeing it."""

from __future__ import annotations

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from caretd.memory.errors import StoreError
from caretd.memory.storage.ownership import MEMORY_NAME, MEMORY_NAMES
from caretd.memory.upkeep import count_facts, expire
from caretd.places import CACHE_LOCK_NAME, cache_home, state_home

LOCK_NAME = CACHE_LOCK_NAME
UNUSED_DAYS = 60

_ROOT_NOTE = "root"


class StoredWorkspace(NamedTuple):
    """One workspace's folder in the cache or the state."""

    folder: Path
    root: Path
    last_used: float

    @property
    def is_abandoned(self) -> bool:
        return not (self.root.is_absolute() and os.path.isdir(self.root)) or _is_long_ago(self.last_used)

    def size(self) -> int:
        size = 0
        for file in self.folder.rglob("*"):
            with suppress(OSError):
                size += file.lstat().st_size
        return size

    def remove(self) -> bool:
        """False while a server is using it."""
        try:
            with FileLock(self.folder / LOCK_NAME, timeout=0):
                shutil.rmtree(self.folder, ignore_errors=True)
        except OSError:
            return False
        with suppress(OSError):  # Windows kept it for the lock's sake
            self.folder.rmdir()
        return True


def note_root(folder: Path, root: Path) -> None:
    """Writes no data when the note is there, so that a full disk does not cost a warm start."""
    note = folder / _ROOT_NOTE
    note.touch()
    if note.read_bytes() != os.fsencode(root):
        note.write_bytes(os.fsencode(root))


def stored_workspaces() -> list[StoredWorkspace]:
    found = []
    for note in sorted(cache_home().glob(f"workspaces/*/{_ROOT_NOTE}")):
        with suppress(OSError):
            found.append(StoredWorkspace(note.parent, Path(os.fsdecode(note.read_bytes())), note.stat().st_mtime))
    return found


def prune() -> None:
    for stored in stored_workspaces():
        if stored.is_abandoned:
            stored.remove()
    # State goes by age alone, since a workspace that seems gone may be on a disk that is unplugged.
    for folder in state_home().glob("workspaces/*"):
        with suppress(OSError, StoreError):  # a memory that cannot be read may hold facts
            if all(_is_long_ago(each.lstat().st_mtime) for each in (folder, *folder.rglob("*"))):
                _remove_all_but_facts(folder)


def _remove_all_but_facts(folder: Path) -> None:
    for each in folder.iterdir():
        if each.name not in MEMORY_NAMES:
            shutil.rmtree(each) if each.is_dir() else each.unlink()
    if count_facts(folder / MEMORY_NAME):
        expire(folder / MEMORY_NAME)
    else:
        shutil.rmtree(folder)


def _is_long_ago(moment: float) -> bool:
    return time.time() - moment > UNUSED_DAYS * 86400
