"""Sources inside a jar or a zip file, which a path names as if the archive were a folder."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Mapping
from functools import lru_cache

from caretd_index.vfs.reading import MAX_FILE_SIZE, FileMetadata, UnreadableError, check_size, decode, metadata_of
from caretd_index.vfs.reasons import Cause

_IN_AN_ARCHIVE = re.compile(r"(.*?(?:-sources\.jar|/src\.zip))(?:/(.*))?")
_DAMAGED = (OSError, KeyError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


def split_archive(path: str) -> tuple[str, str | None]:
    """The file on disk, and the path inside it if it is an archive."""
    found = _IN_AN_ARCHIVE.fullmatch(path)
    return (found[1], found[2] or "") if found else (path, None)


def names_inside(archive: str, folder: str) -> frozenset[str]:
    return _folders_of(archive, metadata_of(archive)).get(folder, frozenset())


def read_member(archive: str, member: str) -> str:
    try:
        with zipfile.ZipFile(archive) as opened, opened.open(member) as stream:
            data = stream.read(MAX_FILE_SIZE + 1)
    except _DAMAGED as error:
        raise UnreadableError(Cause.BAD_ARCHIVE, str(error)) from None
    check_size(len(data))
    return decode(data)[0]


@lru_cache(maxsize=512)
def _folders_of(archive: str, metadata: FileMetadata | None) -> Mapping[str, frozenset[str]]:
    folders: dict[str, set[str]] = {}
    try:
        with zipfile.ZipFile(archive) as opened:
            paths = opened.namelist()
    except _DAMAGED:
        return {}
    for path in paths:
        while path:
            path, _, name = path.rstrip("/").rpartition("/")
            folders.setdefault(path, set()).add(name)
    return {folder: frozenset(names) for folder, names in folders.items()}
