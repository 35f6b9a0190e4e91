"""How a workspace's folder is recognised under another path. No file is opened, and nothing is written."""

from __future__ import annotations

import ctypes
import os
import struct
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from caretd.places import digest_of

MAX_FOLDERS = 20
MAX_FILES_IN_A_FOLDER = 12
MAX_ENTRIES_LISTED = 1000

_GIT = ".git"
# What tools write is alike in unrelated projects, and missing from a fresh clone.
_GENERATED = ("node_modules", "__pycache__", "venv", "env", "vendor", "target", "build", "dist")
_STATX_BTIME = 0x800
_STATX = struct.Struct("=I76xqI164x")  # the mask, and the birth time's seconds and nanoseconds


class FolderId(NamedTuple):
    """What a rename keeps. A deleted folder's inode is soon given to another, but not its birth time."""

    inode: int
    birth_ns: int  # 0 where the file system keeps none


class Identity(Struct, frozen=True):
    """A folder's id, and digests of a sample of its files."""

    id: FolderId
    sizes: frozenset[str]  # of path and size, which a new clone has too
    versions: frozenset[str]  # of these and the modification time, which a move to another disk keeps
    own_versions: frozenset[str]  # of the files that were written here, and not copied or unpacked with their time

    def is_same_folder(self, earlier: Identity) -> bool:
        return self.id == earlier.id and bool(self.id.birth_ns or self.versions & earlier.own_versions)

    def is_copy_of(self, earlier: Identity) -> bool:
        return bool(self.versions & earlier.own_versions) and 2 * len(self.versions & earlier.versions) > len(
            earlier.versions
        )

    def resembles(self, earlier: Identity) -> bool:
        """Enough only at the same path, where a project may have been cloned again or restored."""
        is_alike = 2 * len(self.sizes & earlier.sizes) > min(len(self.sizes), len(earlier.sizes))
        return self.id == earlier.id or is_alike or bool(self.versions & earlier.versions)


def folder_id(folder: Path) -> FolderId | None:
    """None when it is not there."""
    try:
        status = folder.stat()
    except OSError:
        return None
    return FolderId(status.st_ino, _birth_ns(folder, status))


def identity_of(folder: Path) -> Identity | None:
    if (id := folder_id(folder)) is None:
        return None
    sizes, versions, own_versions = set(), set(), set()
    for path, status in _sample(folder):
        versions.add(version := digest_of(path.as_posix(), status.st_size, status.st_mtime_ns))
        if status.st_mtime_ns >= status.st_ctime_ns:
            own_versions.add(version)
        if path.parts[0] != _GIT:
            sizes.add(digest_of(path.as_posix(), status.st_size))
    return Identity(id, frozenset(sizes), frozenset(versions), frozenset(own_versions))


def _sample(root: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """The first files of the topmost folders. No link is followed."""
    folders = deque([Path()])
    for _ in range(MAX_FOLDERS):
        if not folders:
            return
        folder = folders.popleft()
        with suppress(OSError), os.scandir(root / folder) as listing:
            entries = sorted(islice(listing, MAX_ENTRIES_LISTED), key=lambda entry: entry.name)
            folders += (folder / each.name for each in entries if _is_sampled_folder(each))
            for file in islice(
                (each for each in entries if each.is_file(follow_symlinks=False)), MAX_FILES_IN_A_FOLDER
            ):
                yield folder / file.name, file.stat(follow_symlinks=False)


def _is_sampled_folder(entry: os.DirEntry[str]) -> bool:
    is_generated = entry.name in _GENERATED or (entry.name.startswith(".") and entry.name != _GIT)
    return not is_generated and entry.is_dir(follow_symlinks=False)


if sys.platform == "linux":
    _statx = getattr(ctypes.CDLL(None), "statx", None)  # Python's `stat` gives no birth time here

    def _birth_ns(folder: Path, status: os.stat_result) -> int:
        answer = ctypes.create_string_buffer(_STATX.size)
        if not _statx or _statx(-1, os.fsencode(folder.absolute()), 0, _STATX_BTIME, answer):
            return 0
        mask, seconds, nanoseconds = _STATX.unpack(answer.raw)
        return int(seconds * 10**9 + nanoseconds) if mask & _STATX_BTIME else 0

else:

    def _birth_ns(folder: Path, status: os.stat_result) -> int:
        return status.st_ctime_ns if sys.platform == "win32" else int(getattr(status, "st_birthtime", 0) * 10**9)
