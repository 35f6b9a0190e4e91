"""What git's own files say of a work tree: what is tracked, what is a submodule, and which further rules hold.

The gate answers at once and in any thread, so these few things are read here, and not in a worker.
"""

from __future__ import annotations

import os
import re
import struct
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from caretd_index.vfs.git_config import GitConfig, settings_in, text_of
from caretd_index.vfs.opening import open_for_reading
from caretd_index.vfs.reading import Stamp, stamp_of

_LARGEST_INDEX = 256 << 20
_STAT_BYTES = 40
_HAS_MORE_FLAGS = 0x40


class Checkout:
    def __init__(self, top: Path) -> None:
        self.top = top

    def rule_files(self) -> list[Path]:
        """Those that hold besides `.gitignore`, the strongest first."""
        exclude = self.common_folder and self.common_folder / "info" / "exclude"
        own = [exclude] if exclude and os.path.realpath(exclude) == str(exclude) else []
        users = GitConfig(self.top, self._git_folder, self.common_folder).excludes_file()
        return [*own, users] if users else own

    def tracks(self, path: str) -> bool:
        """The file, or one in the folder."""
        if self._git_folder is None or (stamp := stamp_of(index := self._git_folder / "index")) is None:
            return False
        names, name = _tracked(index, stamp, self._hash_bytes), os.fsencode(path) + b"/"
        at = bisect_left(names, name)
        return at < len(names) and names[at].startswith(name)

    def has_submodule(self, path: str) -> bool:
        return path in self._submodules

    @cached_property
    def _submodules(self) -> set[str]:
        settings = settings_in(self.top / ".gitmodules")
        return {value.rstrip("/") for key, value in settings if re.fullmatch(r"submodule\..*\.path", key)}

    @cached_property
    def _git_folder(self) -> Path | None:
        """A linked worktree and a submodule have a file that names it. No clone can bring such a file."""
        entry = self.top / ".git"
        if named := re.match(r"gitdir: *(.+)", text_of(entry) if os.path.isfile(entry) else ""):
            entry = Path(os.path.realpath(self.top / named[1]))
        return entry if os.path.isdir(entry) and not os.path.islink(entry) else None

    @cached_property
    def common_folder(self) -> Path | None:
        """The one that all worktrees of the repository share."""
        if self._git_folder is None or self._git_folder == self.top / ".git":
            return self._git_folder
        return Path(os.path.realpath(self._git_folder / text_of(self._git_folder / "commondir").strip()))

    @cached_property
    def _hash_bytes(self) -> int:
        settings = settings_in(self.common_folder / "config") if self.common_folder else ()
        return 32 if ("extensions.objectformat", "sha256") in settings else 20


@lru_cache(maxsize=16)
def _tracked(index: Path, stamp: Stamp, hash_bytes: int) -> Sequence[bytes]:
    """Sorted, each with a slash after it. Of a damaged index, those before the damage."""
    names: list[bytes] = []
    with suppress(OSError, ValueError, IndexError, struct.error):
        with open(index, "rb", opener=lambda name, _: open_for_reading(name)) as stream:
            data = stream.read(_LARGEST_INDEX) or b""
        for name in _names_in(data, hash_bytes):
            names.append(name + b"/")
    return sorted(names)


def _names_in(index: bytes, hash_bytes: int) -> Iterator[bytes]:
    """See git's `gitformat-index`."""
    signature, version, count = struct.unpack_from(">4sII", index)
    start, name = 12, b""
    for _ in range(count if signature == b"DIRC" else 0):
        flags = start + _STAT_BYTES + hash_bytes
        at = flags + (4 if index[flags] & _HAS_MORE_FLAGS else 2)
        if version < 4:
            end = index.index(0, at)
            name, start = index[at:end], start + (end - start + 8) // 8 * 8
        else:  # each name says how much of the last to drop
            dropped = index[at] & 0x7F
            while index[at] & 0x80 and dropped < len(name):
                at += 1
                dropped = (dropped + 1) << 7 | index[at] & 0x7F
            end = index.index(0, at + 1)
            name, start = (name[: len(name) - dropped] + index[at + 1 : end])[:4096], end + 1
        yield name
