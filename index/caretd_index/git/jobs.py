"""What a worker reads from a repository: objects, references and the index. Never filters, hooks or remotes."""

from __future__ import annotations

import hashlib
import os
import posixpath
import stat
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from caretd_index.git.attributes import LFS_POINTER, Attributes, Conversion
from caretd_index.git.changes import NoChangesError
from caretd_index.vfs.reading import UnreadableError, check_size, read_bytes
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.saved_text import text_in
from caretd_index.vfs.work_tree.checkout import Checkout
from caretd_index.vfs.work_tree.git_index import IndexEntry, read_index

if TYPE_CHECKING:
    from caretd_index.git.repository import Repository

MAX_COMPARED_BYTES = 64 << 20  # a larger file counts as changed when its times have

_PLAIN, _EXECUTABLE, _LINK, _SUBMODULE = 0o100644, 0o100755, 0o120000, 0o160000
_MERGING = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}


class FileVersion(NamedTuple):
    """One version of a file, as git sees it."""

    mode: int
    id: str = ""  # "" until its content is read
    is_on_disk: bool = False


class Difference(NamedTuple):
    """A file that may differ. Its path is the workspace's."""

    path: str
    old: FileVersion | None
    new: FileVersion | None


class Comparison(NamedTuple):
    """What can be told without reading any file's content."""

    differences: Sequence[Difference] = ()
    conflicts: Sequence[str] = ()
    warnings: Sequence[str] = ()
    problem: str = ""  # why there is none


class Versions(NamedTuple):
    """The texts of a difference, or why there are none. That of a file on disk is left to the index."""

    old: str | Reason | None = None
    new: str | Reason | None = None
    is_same: bool = False  # but for its mode
    filter: str = ""


def compare(root: Path, base: str, present: Collection[str], unsaved: Collection[str]) -> Comparison:
    """`present` are the files that count as the work tree's even if git does not track them."""
    from caretd_index.git.repository import Repository  # only workers load dulwich
    from caretd_index.git.revisions import commits_to_compare

    try:
        with closing(Repository(Checkout.around(root))) as repository:
            prefix = repository.checkout.prefix_of(root)
            try:
                first, second = commits_to_compare(repository, base)
                old, new = (_files_of(repository, commit, prefix) for commit in (first, second))
                tree = None if second else _WorkTree(repository, prefix, old)
            except KeyError:
                return Comparison(problem=f"a commit or a tree is missing, since {repository.why_missing()}")
            new = tree.files(present, unsaved) if tree else new
            warnings = [] if first else ["the repository has no commit yet, so every file counts as added"]
            warnings += tree.warnings() if tree else ()
    except NoChangesError as error:
        return Comparison(problem=str(error))
    except UnreadableError as error:
        return Comparison(problem=f"a file of references cannot be read: {error.reason.detail or error.reason.cause}")
    pairs = (Difference(path, old.get(path), new.get(path)) for path in sorted(old.keys() | new.keys()))
    differences = [each for each in pairs if (each.old and each.old[:2]) != (each.new and each.new[:2])]
    return Comparison(differences, tree.conflicts() if tree else (), warnings)


def read_versions(root: Path, differences: Sequence[Difference], unwanted: Collection[str]) -> list[Versions]:
    """No path is a secret's. The `unwanted` ones are only compared."""
    from caretd_index.git.repository import Repository

    with closing(Repository(Checkout.around(root))) as repository:
        attributes, prefix, read = Attributes(repository.checkout), repository.checkout.prefix_of(root), []
        for path, old, new in differences:
            conversion, data, ids = Conversion(), b"", iter([new.id] if new else [])
            if old and new and new.is_on_disk and os.path.realpath(root / path) == str(root / path):
                conversion = attributes.conversion_of(prefix + path)
                with suppress(FileNotFoundError, UnreadableError):
                    data = read_bytes(root / path, MAX_COMPARED_BYTES)
                    ids = chain(ids, (_id_of(repository, form) for form in conversion.stored_forms(data)))
            is_same = bool(old and old.id in ids)
            wanted = [None if path in unwanted else each for each in (old, new)]
            before, after = (each and _text_of(repository, path, each, conversion, data) for each in wanted)
            read.append(Versions(before, after, is_same, conversion.filter))
        return read


def _text_of(
    repository: Repository, path: str, file: FileVersion, conversion: Conversion, data: bytes
) -> str | Reason | None:
    if not stat.S_ISREG(file.mode):
        return Reason(Cause.LINK if file.mode == _LINK else Cause.SUBMODULE)
    if file.is_on_disk:
        return None
    try:
        if (stored := repository.blob(file.id)).startswith(LFS_POINTER):
            return Reason(Cause.FILTERED, "lfs")
        check_size(len(stored), MAX_COMPARED_BYTES)
        return text_in(path, conversion.like(data, stored))[0]
    except KeyError:
        return Reason(Cause.NOT_IN_CLONE, repository.why_missing())
    except UnreadableError as error:
        return Reason(Cause.FILTERED, conversion.filter) if conversion.filter else error.reason


def _id_of(repository: Repository, data: bytes) -> str:
    return hashlib.new(repository.hash_name, b"blob %d\0%b" % (len(data), data)).hexdigest()


def _files_of(repository: Repository, commit: str, prefix: str) -> dict[str, FileVersion]:
    files = repository.files(repository.tree(commit)) if commit else {}
    return {path.removeprefix(prefix): FileVersion(*each) for path, each in files.items() if _is_under(path, prefix)}


def _is_under(path: str, prefix: str) -> bool:
    """A hostile repository may name any path."""
    return path.startswith(prefix) and not {"", ".", ".."} & set(path.split("/"))


class _WorkTree:
    """The workspace's files, as far as git's index and their metadata tell."""

    def __init__(self, repository: Repository, prefix: str, base: dict[str, FileVersion]) -> None:
        self._repository, self._base, checkout = repository, base, repository.checkout
        self._root, index = checkout.top / prefix, repository.folder / "index"
        self._written = index.stat().st_mtime_ns if index.exists() else 0
        records = read_index(index, checkout.hash_bytes)
        self._is_index_damaged = records is None and index.exists()
        entries = {os.fsdecode(name): IndexEntry.of(fields, checkout.hash_bytes) for name, fields in records or ()}
        for folder, entry in [each for each in entries.items() if each[0].endswith("/")]:  # of a sparse index
            files = repository.files(entry.id).items()
            entries |= {folder + path: entry._replace(mode=mode, id=id) for path, (mode, id) in files}
        self._staged = {path.removeprefix(prefix): each for path, each in entries.items() if _is_under(path, prefix)}
        self._submodules = sorted(path for path, each in self._staged.items() if each.mode == _SUBMODULE)
        self._has_link = cache(self._find_link)
        self._is_sparse = checkout.config.is_true("core.sparsecheckout")
        self._has_modes = checkout.config.is_true("core.filemode", default=sys.platform != "win32")
        self._has_links = checkout.config.is_true("core.symlinks", default=True)

    def files(self, present: Collection[str], unsaved: Collection[str]) -> dict[str, FileVersion]:
        inside_one = tuple(f"{path}/" for path in self._submodules)
        paths = {*self._staged, *present, *(self._base if self._is_index_damaged else ())}
        files = {path: file for path in paths if not path.startswith(inside_one) and (file := self._file_at(path))}
        edited = (path for path in unsaved if not path.startswith(inside_one))
        return files | {path: FileVersion(files[path].mode if path in files else _PLAIN, "", True) for path in edited}

    def conflicts(self) -> list[str]:
        return sorted(path for path, entry in self._staged.items() if entry.is_in_conflict)

    def warnings(self) -> Iterator[str]:
        for name, doing in _MERGING.items():
            if self._repository.refs.follow(name)[1]:
                yield f"a {doing} is under way, so what it brings counts as changes"
        if any((self._repository.folder / name).is_dir() for name in ("rebase-merge", "rebase-apply")):
            yield "a rebase is under way, so HEAD lacks the commits that it has yet to apply"
        if self._is_index_damaged:
            yield "git's index is damaged or too large, so files outside a sparse checkout count as removed"
        if found := self._submodules:
            yield f"changes inside submodules are not compared ({len(found)}, such as {found[0]})"

    def _find_link(self, folder: str) -> bool:
        return bool(folder) and (self._has_link(posixpath.dirname(folder)) or os.path.islink(self._root / folder))

    def _file_at(self, path: str) -> FileVersion | None:
        if self._has_link(posixpath.dirname(path)):
            return None
        file, entry = f"{self._root}/{path}", self._staged.get(path)
        try:
            status = os.lstat(file)
            if stat.S_ISLNK(status.st_mode):
                return FileVersion(_LINK, _id_of(self._repository, os.fsencode(os.readlink(file).replace(os.sep, "/"))))
        except OSError:
            return FileVersion(entry.mode, entry.id) if entry and entry.skips_work_tree else None
        if not stat.S_ISREG(status.st_mode):
            return FileVersion(_SUBMODULE, _head_of(file) or entry.id) if entry and entry.mode == _SUBMODULE else None
        mode = _EXECUTABLE if self._has_modes and status.st_mode & stat.S_IXUSR else _PLAIN
        if entry is None:
            return FileVersion(mode, "", True)
        if not (self._has_links if entry.mode == _LINK else self._has_modes):
            mode = entry.mode
        # By git's own test. A file from the index's last moment could have changed since without a trace.
        is_clean = (status.st_size, status.st_mtime_ns, status.st_ctime_ns) == entry.stat
        is_clean = (is_clean and status.st_mtime_ns < self._written) or (entry.skips_work_tree and not self._is_sparse)
        return FileVersion(mode, entry.id if is_clean else "", True)


def _head_of(submodule: str) -> str:
    from caretd_index.git.repository import Repository

    with suppress(NoChangesError), closing(Repository(Checkout(Path(submodule)))) as repository:
        return repository.refs.follow("HEAD")[1]
    return ""
