"""The folder whose content a cloned repository controls."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from caretd_index.vfs.reading import UnreadableError, read_text

_PLAIN_NAME = re.compile(r"\w[\w.+-]*")


class Project:
    """The workspace, with the rest of its repository if it is a part of one."""

    def __init__(self, root: Path, manifests: Sequence[str] = ()) -> None:
        """`manifests` are those of the workspace's Python projects."""
        self.parts = sorted({posixpath.dirname(path) for path in manifests} - {""})
        home = Path(os.path.realpath(os.path.expanduser("~")))
        top = next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), root)
        self.root, self.top = root, root if home.is_relative_to(top) else top

    def controls(self, path: Path) -> bool:
        """Whether the way to it leads through the project, wherever it ends."""
        return any(Path(os.path.realpath(step)).is_relative_to(self.top) for step in (path, *path.parents))

    def folder_at(self, path: Path) -> Path | None:
        """Its real path, unless it is missing or a link in the project leads out."""
        if not os.path.isdir(path):
            return None
        real = Path(os.path.realpath(path))
        return real if real.is_relative_to(self.top) or not self.controls(path) else None

    def choice_in(self, name: str, pattern: str) -> str:
        """A version that a file of the project picks among those that the user has. Never a path."""
        for folder in (self.root, *self.root.parents):
            if folder.is_relative_to(self.top) and (found := re.search(pattern, text_of(folder / name))):
                return found[1] if _PLAIN_NAME.fullmatch(found[1]) else ""
        return ""


def text_of(file: Path) -> str:
    with suppress(FileNotFoundError, UnreadableError, ValueError):
        return read_text(file)
    return ""


def users_text(file: Path) -> str:
    """The user's own configuration is often a link into their dotfiles."""
    return text_of(Path(os.path.realpath(file)))


def newest_first(folder: Path, pattern: str) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.glob(pattern), key=lambda path: [*map(int, re.findall(r"\d+", str(path)))], reverse=True)
    return []
