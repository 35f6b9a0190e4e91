"""What the user is told once for a workspace, whichever editor or command comes first."""

from __future__ import annotations

from contextlib import suppress

from caretd.places import cache_folder, digest_of
from caretd.session.folder import Folder


def take_notices(folder: Folder) -> list[str]:
    """Those that nobody has had. An empty file in the cache marks each, so a new cache brings them again."""
    new = []
    for key, notice in folder.semantic.notices().items():
        with suppress(OSError):
            (cache_folder(folder.root) / f"told-{digest_of(key)}").touch(exist_ok=False)
            new.append(notice)
    return new
