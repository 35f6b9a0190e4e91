"""The trees that files come from. A path is relative to its root, so only the two together name a file."""

from __future__ import annotations

from typing import NamedTuple


class SourceRoot(NamedTuple):
    """The top folder of the workspace or of one library."""

    folder: str = ""  # absolute, or "" for the workspace's own
    is_library: bool = False  # read on demand, and neither indexed nor watched
    is_standard: bool = False  # a language's own library, which models know


class FileId(NamedTuple):
    """A file's root and its path there."""

    root: SourceRoot
    path: str


WORKSPACE = SourceRoot()
INSTALLED = SourceRoot(is_library=True)  # packages inside the workspace's folder, as in `.venv` and `node_modules`
