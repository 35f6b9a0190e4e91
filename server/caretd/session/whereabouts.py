"""Where a name or a path that a user has typed is, also if that file is not read."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from caretd.answers.errors import MissingPlaceError
from caretd.session.folder import Folder
from caretd_index.ide import Analysis
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.vfs.reasons import Cause, Reason

_PLACE = re.compile(r"(?:\./)?(?P<path>.*?)/?(?::(?P<line>\d{1,9})(?::\d+)?)?", re.DOTALL)


class Place(NamedTuple):
    """A file, or some lines of it."""

    path: str
    lines: tuple[int, int] | None = None
    name: str = ""
    unread: Reason | None = None
    around: tuple[int, int] | None = None  # of one line, the lines of the symbol that holds it


async def whereabouts(folder: Folder, snapshot: Snapshot, sought: str) -> tuple[list[Place], Sequence[str]]:
    """The places, or else the nearest names or paths."""
    place = _PLACE.fullmatch(sought)
    assert place
    path, line = _relative(folder.root, place["path"]), place["line"] and int(place["line"])
    is_path = bool(place["line"]) or "/" in sought
    analysis = Analysis(snapshot)
    # A file may have the name of a symbol, as the script `build` may.
    named, nearest = ([], ()) if is_path else await _symbols(folder, analysis, sought)
    files = _files(folder, snapshot, path)
    if isinstance(line, int):
        files = [each if each.unread else _at_line(snapshot, each.path, line) for each in files]
    if named or files:
        return [*named, *files], ()
    return [], nearest or analysis.similar_paths(path)


def _relative(root: Path, path: str) -> str:
    return Path(path).relative_to(root).as_posix() if Path(path).is_relative_to(root) else path


async def _symbols(folder: Folder, analysis: Analysis, name: str) -> tuple[list[Place], Sequence[str]]:
    """A skipped file is not parsed, so any that holds the name may declare it."""
    found = await analysis.lookup(name, 0)
    places = [
        Place(each.document.path, (each.symbol.start, each.symbol.end), each.symbol.qualified_name)
        for each in found.definitions
    ]
    holders = dict.fromkeys(each.path for each in found.mentions.in_unread_code().found)
    skipped = [Place(path, unread=folder.workspace.skipped.get(path, Reason(Cause.NOT_INDEXED))) for path in holders]
    return [*places, *skipped], found.targets.alternatives


def _files(folder: Folder, snapshot: Snapshot, path: str) -> list[Place]:
    """The file or folder at that path, or else the files whose paths end with it."""
    workspace = folder.workspace
    if snapshot.document(path):
        return [Place(path)]
    file = workspace.root / path
    refusal = workspace.gate.refusal(path, os.path.isdir(file)) if path and "\0" not in path else None
    if refusal and (refusal.cause is Cause.OUTSIDE or os.path.lexists(file)):
        return [Place(path, unread=refusal)]

    def is_meant(other: str) -> bool:
        return f"/{other}".endswith(f"/{path}") or other.startswith(f"{path}/")

    skipped = (Place(other, unread=why) for other, why in workspace.skipped.items() if is_meant(other))
    read = (Place(each.path) for each in snapshot.documents() if is_meant(each.path))
    return sorted([*read, *skipped], key=lambda each: each.path)


def _at_line(snapshot: Snapshot, path: str, line: int) -> Place:
    document = snapshot.document(path)
    if document is None or not 0 < line <= document.line_count:
        raise MissingPlaceError(f"{path} has no line {line}")
    if (holder := document.enclosing(line - 1)) is None:
        return Place(path, (line - 1, line))
    return Place(path, (line - 1, line), holder.symbol.qualified_name, around=(holder.symbol.start, holder.symbol.end))
