"""Arithmetic on workspace paths, for the languages' import rules. The root folder is ""."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def join(*parts: str) -> str:
    """Resolves `.` and `..`. A path that leaves the root starts with `..`, and so names no file."""
    path = posixpath.normpath("/".join(part for part in parts if part))
    return "" if path == "." else path


def relative(folder: str, path: str) -> str:
    """The way from `folder` to `path`; "" if they are the same."""
    return join(posixpath.relpath(f"/{path}", f"/{folder}"))


def folders_above(path: str) -> Iterator[str]:
    """From the folder of `path` up to the root."""
    while path:
        path = folder_of(path)
        yield path


def nearest(importer: str, paths: Iterable[str]) -> list[str]:
    """The one that shares most folders with `importer`, then the shallowest; or nothing."""
    folders = importer.split("/")

    def distance(path: str) -> tuple[int, int, str]:
        shared = next((i for i, (a, b) in enumerate(zip(folders, path.split("/"), strict=False)) if a != b), 0)
        return -shared, path.count("/"), path

    return sorted(paths, key=distance)[:1]


def is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"


def newest_first(versions: Iterable[str]) -> list[str]:
    return sorted(versions, key=lambda version: [*map(int, re.findall(r"\d{1,18}", version))], reverse=True)
