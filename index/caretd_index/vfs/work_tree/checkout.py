"""What git's own files say of a work tree: what is tracked, what is a submodule, and which further rules hold.

The gate answers at once and in any thread, so these few things are read here, and not in a worker.
"""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from caretd_index.vfs.reading import FileMetadata, metadata_of
from caretd_index.vfs.unwatched import GITS_INDEX, UnwatchedFiles
from caretd_index.vfs.work_tree.git_config import GitConfig, settings_in, text_of
from caretd_index.vfs.work_tree.git_index import read_index


class Checkout:
    """A work tree, or a folder that is in none."""

    def __init__(self, top: Path, unwatched: UnwatchedFiles | None = None) -> None:
        self.top, self._unwatched = top, unwatched or UnwatchedFiles()

    @classmethod
    def around(cls, folder: Path, unwatched: UnwatchedFiles | None = None) -> Checkout:
        tops = (each for each in (folder, *folder.parents) if os.path.lexists(each / ".git"))
        return cls(next(tops, folder), unwatched)

    def prefix_of(self, folder: Path) -> str:
        """What git writes before the paths in that folder."""
        return "".join(f"{part}/" for part in folder.relative_to(self.top).parts)

    def rule_files(self) -> list[Path]:
        """Those that hold besides `.gitignore`, the strongest first."""
        return list(filter(None, (self.info_file("exclude"), self.config.named_file("core.excludesfile", "ignore"))))

    def info_file(self, name: str) -> Path | None:
        file = self.common_folder and self.common_folder / "info" / name
        return file if file and os.path.realpath(file) == str(file) else None

    def tracks(self, path: str) -> bool:
        """The file, or one in the folder."""
        if self.git_folder is None:
            return False
        index = self._unwatched.note(self.git_folder / "index", GITS_INDEX)
        names, name = _tracked(index, metadata_of(index), self.hash_bytes), os.fsencode(path) + b"/"
        at = bisect_left(names, name)
        return at < len(names) and names[at].startswith(name)

    def has_submodule(self, path: str) -> bool:
        return path in self._submodules

    @cached_property
    def _submodules(self) -> set[str]:
        settings = settings_in(self._unwatched.note(self.top / ".gitmodules"))
        return {value.rstrip("/") for key, value in settings if re.fullmatch(r"submodule\..*\.path", key)}

    @cached_property
    def git_folder(self) -> Path | None:
        """A linked worktree and a submodule have a file that names it. No clone can bring such a file."""
        entry = self.top / ".git"
        if named := re.match(r"gitdir: *(.+)", text_of(entry) if os.path.isfile(entry) else ""):
            entry = Path(os.path.realpath(self.top / named[1]))
        return entry if os.path.isdir(entry) and not os.path.islink(entry) else None

    @cached_property
    def common_folder(self) -> Path | None:
        """The one that all worktrees of the repository share."""
        if self.git_folder is None or self.git_folder == self.top / ".git":
            return self.git_folder
        return Path(os.path.realpath(self.git_folder / text_of(self.git_folder / "commondir").strip()))

    @cached_property
    def config(self) -> GitConfig:
        return GitConfig(self.top, self.git_folder, self.common_folder, self._unwatched)

    @cached_property
    def hash_bytes(self) -> int:
        return 32 if self.config.get("extensions.objectformat") == "sha256" else 20


@lru_cache(maxsize=16)
def _tracked(index: Path, metadata: FileMetadata | None, hash_bytes: int) -> Sequence[bytes]:
    """Sorted, each with a slash after it."""
    return sorted(name + b"/" for name, _ in read_index(index, hash_bytes) or ())
