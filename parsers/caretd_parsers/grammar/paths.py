"""Arithmetic on workspace paths, for the languages' import rules. The root folder is ""."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

_SAMPLES = re.compile(r"_*(?:demo|example|(?:test-?)?fixture|mock|sample|stub|template|test|testdata)s?_*", re.I)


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


def is_under(folder: str, path: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def is_sample(importer: str, path: str) -> bool:
    """Whether `path` lies among examples or fixtures that `importer` is not in. They often bear a library's name."""
    return any(
        _SAMPLES.fullmatch(posixpath.basename(folder)) and not is_under(folder, importer)
        for folder in folders_above(path)
    )


def matches(pattern: str, path: str) -> bool:
    """`*` and `?` stay inside a name, and `**` is any number of names."""
    names, reached = path.split("/"), [0]
    for part in pattern.replace("[", "[[]").split("/"):
        if part == "**":
            reached = reached and list(range(reached[0], len(names) + 1))
        else:
            reached = [at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)]
    return len(names) in reached


def is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"


def newest_first(versions: Iterable[str]) -> list[str]:
    return sorted(versions, key=lambda version: [*map(int, re.findall(r"\d{1,18}", version))], reverse=True)
