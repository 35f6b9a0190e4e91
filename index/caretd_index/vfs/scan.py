"""Lists the files under some paths. Runs on a thread."""

from __future__ import annotations

import os
import posixpath
import stat
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from caretd_index.vfs.gate import IGNORED, LINK, Gate
from caretd_index.vfs.opening import is_link
from caretd_index.vfs.reading import FileMetadata
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.watching.watcher import Watcher

MAX_FILES = 500_000
MAX_FOLDER_DEPTH = 100


@dataclass
class ScanResult:
    """The files that a scan found, and those that it skipped."""

    files: dict[str, FileMetadata] = field(default_factory=dict)
    skipped: dict[str, Reason] = field(default_factory=dict)


def scan(gate: Gate, watcher: Watcher, paths: Iterable[str]) -> ScanResult:
    """The empty path is the whole workspace. A folder is watched before it is listed, so no new file is missed."""
    listing = ScanResult()
    pending = [path for path in paths if not _is_in_refused_folder(gate, path)]
    if sys.platform != "linux":
        pending = _as_listed(gate, pending)
    while pending:
        path = pending.pop()
        if len(listing.files) >= MAX_FILES:
            listing.skipped[""] = Reason(Cause.TOO_MANY_FILES, f"{MAX_FILES:,}")
            break
        try:
            pending += _visit(gate, watcher, path, listing)
        except (FileNotFoundError, NotADirectoryError):
            listing.skipped |= {} if path else {"": Reason(Cause.GONE)}
        except OSError as error:
            listing.skipped[path] = Reason(Cause.UNREADABLE, str(error.strerror))
    return listing


def _as_listed(gate: Gate, paths: list[str]) -> list[str]:
    """Where names ignore case, a file's old name still opens it after a rename that changed only the case."""
    names: defaultdict[str, set[str]] = defaultdict(set)
    for folder, name in map(posixpath.split, filter(None, paths)):
        names[folder].add(_folded(name))
    listed: list[str] = [""] if "" in paths else []
    for folder, wanted in names.items():
        with suppress(OSError):
            listed += [
                posixpath.join(folder, name) for name in os.listdir(gate.root / folder) if _folded(name) in wanted
            ]
    return listed


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _is_in_refused_folder(gate: Gate, path: str) -> bool:
    folder = path.rpartition("/")[0]
    return bool(folder and gate.refusal(folder, is_folder=True))


def _visit(gate: Gate, watcher: Watcher, path: str, listing: ScanResult) -> list[str]:
    full = os.path.join(gate.root, path)
    status = os.lstat(full)
    is_folder = stat.S_ISDIR(status.st_mode) and not is_link(status)
    reason = (gate.refusal_of_entry(path, is_folder) or _oddity(path, status)) if path else None
    if reason:
        if reason != IGNORED:
            listing.skipped[path] = reason
        if is_folder:
            watcher.drop(path)
    elif is_folder:
        watcher.add(path)
        return [f"{path}/{name}" if path else name for name in os.listdir(full)]
    else:
        listing.files[path] = FileMetadata.of(status)
    return []


def _oddity(path: str, status: os.stat_result) -> Reason | None:
    if is_link(status):
        return LINK
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return Reason(Cause.NOT_A_FILE)
    if path.count("/") >= MAX_FOLDER_DEPTH:
        return Reason(Cause.TOO_DEEP, str(MAX_FOLDER_DEPTH))
    return None if path.encode("utf-8", "replace").decode() == path else Reason(Cause.BAD_NAME)
