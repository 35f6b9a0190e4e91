"""What a worker reads from a repository: objects, references and the index. Never filters, hooks or remotes."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from caretd_index.indexing.jobs import masked_text
from caretd_index.vfs.reading import UnreadableError
from caretd_index.vfs.saved_text import text_in

if TYPE_CHECKING:
    from dulwich.objects import ObjectID
    from dulwich.repo import Repo

NO_REPOSITORY = "is not in a git repository"

_SUBMODULE = 0o160000
_SHORT_ID = re.compile(r"[0-9a-f]{4,39}(?=[~^]|$)")


class Comparison(NamedTuple):
    """Paths are the workspace's."""

    problem: str = ""  # why there is none
    blobs: Mapping[str, str] = {}  # of the files that may differ from the base, or are gone
    added: Sequence[str] = ()
    conflicts: Sequence[str] = ()
    submodules: Sequence[str] = ()
    is_unborn: bool = False  # there is no commit yet


def repository_folder(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), None)


def compare(root: Path, base: str, indexed: Collection[str], unsaved: Collection[str]) -> Comparison:
    from dulwich.errors import NotGitRepository
    from dulwich.repo import Repo

    if (folder := repository_folder(root)) is None:
        return Comparison(f"{root} {NO_REPOSITORY}")
    try:
        repository = Repo(folder)
    except NotGitRepository:
        return Comparison(f"{root} {NO_REPOSITORY}: {folder / '.git'} leads nowhere")
    with repository:
        prefix = "" if folder == root else f"{root.relative_to(folder).as_posix()}/"
        try:
            tree = _tree_of(repository, base)
        except _NoRevisionError as error:
            return Comparison(str(error))
        entries = {
            path.removeprefix(prefix): entry
            for path, entry in _entries(folder, tree).items()
            if path.startswith(prefix)
        }
        clean, conflicts = _as_staged(repository, folder, prefix)
    submodules = sorted(path for path, (mode, _) in entries.items() if mode == _SUBMODULE)
    inside_one = tuple(f"{path}/" for path in submodules)
    blobs = {
        path: blob
        for path, (mode, blob) in entries.items()
        if stat.S_ISREG(mode) and (clean.get(path) != blob or path in unsaved)
    }
    added = sorted(path for path in indexed if path not in entries and not path.startswith(inside_one))
    return Comparison("", blobs, added, conflicts, submodules, tree is None)


class BaseText(NamedTuple):
    text: str | None  # None when it is binary or past a limit, or when this clone lacks it
    is_on_disk: bool = False  # the file has just these bytes


def read_blobs(root: Path, blobs: Mapping[str, str]) -> dict[str, BaseText]:
    """The paths have passed the gate."""
    from dulwich.objects import ObjectID
    from dulwich.repo import Repo

    texts = {}
    with Repo(repository_folder(root) or root) as repository:
        for path, blob in blobs.items():
            texts[path] = BaseText(None)
            with suppress(KeyError, UnreadableError):
                data = repository.object_store[ObjectID(blob.encode())].as_raw_string()
                texts[path] = BaseText(None, _holds(root / path, data))
                texts[path] = texts[path]._replace(text=masked_text(path, text_in(path, data)[0]))
    return texts


class _NoRevisionError(Exception):
    pass


def _tree_of(repository: Repo, base: str) -> ObjectID | None:
    from dulwich.objects import Commit, Tag
    from dulwich.objectspec import AmbiguousShortId, parse_object

    if base == "HEAD" and b"HEAD" not in repository.refs.as_dict():
        return None
    try:
        found = None if ":" in base else parse_object(repository, _with_whole_id(repository, base))
        while isinstance(found, Tag):
            found = repository[found.object[1]]
    except (KeyError, ValueError, AmbiguousShortId):
        found = None
    if isinstance(found, Commit):
        tree: ObjectID = found.tree
        return tree
    hint = "; this clone is shallow, and `git fetch --deepen=50` brings more" if repository.get_shallow() else ""
    raise _NoRevisionError(f"{base[:80]!r} names no single commit of this repository{hint}")


def _with_whole_id(repository: Repo, revision: str) -> str:
    """dulwich's `parse_object` knows no shortened ids."""
    from dulwich.objectspec import parse_commit

    short = _SHORT_ID.match(revision)
    return parse_commit(repository, short[0]).id.decode() + revision[short.end() :] if short else revision


@lru_cache(maxsize=2)
def _entries(folder: Path, tree: ObjectID | None) -> dict[str, tuple[int, str]]:
    from dulwich.object_store import iter_tree_contents
    from dulwich.repo import Repo

    with Repo(folder) as repository:
        entries = iter_tree_contents(repository.object_store, tree)
        return {os.fsdecode(entry.path): (entry.mode, entry.sha.decode()) for entry in entries}


def _as_staged(repository: Repo, folder: Path, prefix: str) -> tuple[dict[str, str], list[str]]:
    """The blob of each file that is as git last saw it, and the files in conflict."""
    from dulwich.index import Index, IndexEntry

    clean, conflicts = {}, []
    with suppress(Exception):  # without an index that it can read, every file is compared by its content
        written = os.stat(repository.index_path()).st_mtime_ns
        for name, entry in Index(repository.index_path()).items():
            path = os.fsdecode(name)
            if not path.startswith(prefix):
                continue
            if not isinstance(entry, IndexEntry):
                conflicts.append(path.removeprefix(prefix))
            elif entry.skip_worktree or _is_unchanged(
                f"{folder}/{path}", entry.size, entry.mtime, entry.ctime, written
            ):
                clean[path.removeprefix(prefix)] = entry.sha.decode()
    return clean, conflicts


def _is_unchanged(file: str, size: int, modified: object, changed: object, index_written: int) -> bool:
    """By git's own test. A file from the index's last moment could have changed since without a trace."""
    try:
        status = os.lstat(file)
    except OSError:
        return False
    times = [divmod(time, 10**9) for time in (status.st_mtime_ns, status.st_ctime_ns)]
    return (status.st_size, *times) == (size, modified, changed) and status.st_mtime_ns < index_written


def _holds(file: Path, data: bytes) -> bool:
    try:
        status = os.lstat(file)
        is_plain = stat.S_ISREG(status.st_mode) and os.path.realpath(file) == str(file)
        return is_plain and status.st_size == len(data) and file.read_bytes() == data
    except OSError:
        return False
