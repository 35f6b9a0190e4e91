"""Which memory is a workspace's. A state folder is named by a path, and projects come to a path and leave it."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock
from msgspec import Struct

from caretd.memory.errors import StoreError
from caretd.memory.storage.identity import FolderId, Identity, folder_id, identity_of
from caretd.places import make_private, state_folder, state_home

MEMORY_NAME = "memory.sqlite"
TRACES_NAME = "traces"
MAX_LOCK_SECONDS = 10

_DATABASE_NAMES = (f"{MEMORY_NAME}-journal", MEMORY_NAME)  # a journal that a crash left must stay with its file
_OWNER_NAME = "owner.json"
MEMORY_NAMES = (*_DATABASE_NAMES, _OWNER_NAME)


class Owner(Struct, frozen=True):
    """The workspace that a memory belongs to, as it was last seen."""

    path: bytes
    identity: Identity

    @property
    def root(self) -> Path:
        return Path(os.fsdecode(self.path))


class StoredMemory(NamedTuple):
    """A state folder that holds a memory."""

    folder: Path
    owner: Owner
    written_ns: int

    @property
    def is_orphaned(self) -> bool:
        now = identity_of(self.owner.root)
        return not (self.folder == state_folder(self.owner.root) and now and now.resembles(self.owner.identity))


class Ownership:
    """Keeps the memory of the project that is now at `root`, and no other, in that path's state folder."""

    def __init__(self, root: Path) -> None:
        self._root, self._folder = root, state_folder(root)
        self.file = self._folder / MEMORY_NAME
        self.notice = ""
        self._seen: dict[Path, FolderId | None] = {}  # the folders whose coming or going would change the answer

    def before_reading(self) -> None:
        if not self._seen or any(folder_id(path) != id for path, id in self._seen.items()):
            identity = identity_of(self._root)
            self._settle(identity)
            if identity and self.file.exists():
                self._note(identity)

    def before_writing(self) -> None:
        if (identity := identity_of(self._root)) is None:
            raise StoreError(f"is that of {self._root}, which is gone. Nothing was changed; open its new place")
        if not self.file.exists() or self._seen.get(self._root) != identity.id:
            self._settle(identity)
        self._note(identity)

    def _note(self, identity: Identity) -> None:
        owner = Owner(os.fsencode(self._root), identity)
        if owner != _owner_in(self._folder):
            with suppress(OSError):  # on a full disk the memory can still be read
                _write_owner(self._folder, owner)

    def _settle(self, identity: Identity | None) -> None:
        seen = {self._root: identity.id if identity else None}
        if identity and self._plan(identity, seen) != (None, None):
            with FileLock(state_home() / "workspaces.lock", timeout=MAX_LOCK_SECONDS, mode=0o600):
                leaving, coming = self._plan(identity, seen)  # another process may have come first
                if leaving:
                    aside = self._folder.with_name(f"{self._folder.name}-{uuid.uuid4().hex[:8]}")
                    _move(leaving, aside)
                    self.notice = "the memory of another project at this path was set aside; see `caretd cache`"
                if coming:
                    _move(coming, self._folder)
                    self.notice = ""
        self._seen = seen

    def _plan(
        self, identity: Identity, seen: dict[Path, FolderId | None]
    ) -> tuple[StoredMemory | None, StoredMemory | None]:
        """The memory to set aside, and the one to bring here."""
        here = _memory_in(self._folder)
        # A memory with no owner is from a release that noted none.
        if identity.is_same_folder(here.owner.identity) if here else self.file.exists():
            return None, None
        others = sorted((each for each in stored_memories() if each != here), key=lambda each: -each.written_ns)
        for other in others:
            is_second_path = other.owner.root != self._root and folder_id(other.owner.root) == identity.id
            if identity.is_same_folder(other.owner.identity) and not is_second_path:
                return here, other
        if here and identity.resembles(here.owner.identity):
            return None, None
        for other in others:
            if other.owner.root == self._root and identity.resembles(other.owner.identity):
                return here, other
            # A copy from before the last write has gone its own way.
            if identity.is_copy_of(other.owner.identity) and not 0 < identity.id.birth_ns < other.written_ns:
                seen[other.owner.root] = folder_id(other.owner.root)
                if other.is_orphaned:
                    return here, other
        return here, None


def stored_memories() -> Iterator[StoredMemory]:
    return filter(None, map(_memory_in, sorted(state_home().glob("workspaces/*"))))


def _memory_in(folder: Path) -> StoredMemory | None:
    with suppress(OSError):
        written_ns = (folder / MEMORY_NAME).stat().st_mtime_ns
        if owner := _owner_in(folder):
            return StoredMemory(folder, owner, written_ns)
    return None


def _move(memory: StoredMemory, folder: Path) -> None:
    """The owner goes first, so that a crash leaves no memory without one."""
    _write_owner(folder, memory.owner)
    for name in _DATABASE_NAMES:
        with suppress(FileNotFoundError):
            (memory.folder / name).replace(folder / name)
    (memory.folder / _OWNER_NAME).unlink()
    # They may quote the memory, and `forget` would no longer reach them.
    shutil.rmtree(memory.folder / TRACES_NAME, ignore_errors=True)


def _owner_in(folder: Path) -> Owner | None:
    try:
        return msgspec.json.decode((folder / _OWNER_NAME).read_bytes(), type=Owner)
    except (OSError, msgspec.DecodeError, UnicodeError):
        return None


def _write_owner(folder: Path, owner: Owner) -> None:
    draft = make_private(folder) / f"{_OWNER_NAME}.{os.getpid()}"
    draft.write_bytes(msgspec.json.encode(owner))
    draft.replace(folder / _OWNER_NAME)
