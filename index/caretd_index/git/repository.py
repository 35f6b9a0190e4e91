"""A repository's objects, which dulwich reads. Its `Repo` is not used, since that follows `include` anywhere."""

from __future__ import annotations

import os
from contextlib import closing
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import cast

from dulwich.approxidate import parse_approxidate
from dulwich.diff_tree import tree_changes
from dulwich.graph import find_merge_base
from dulwich.object_format import get_object_format
from dulwich.object_store import BaseObjectStore, DiskObjectStore, iter_tree_contents, peel_sha
from dulwich.objects import Commit, ObjectID
from dulwich.repo import BaseRepo, ParentsProvider

from caretd_index.git.changes import NoChangesError
from caretd_index.git.refs import Refs
from caretd_index.vfs.work_tree.checkout import Checkout
from caretd_index.vfs.work_tree.git_config import text_of

__all__ = ["Repository", "parse_approxidate"]


class _OwnObjects(DiskObjectStore):
    @property
    def alternates(self) -> list[BaseObjectStore]:
        """They lie outside the repository."""
        return []


class Repository:
    """The commits, trees and blobs of a checkout. Looking up an object that it lacks raises `KeyError`."""

    def __init__(self, checkout: Checkout) -> None:
        own, common, entry = checkout.git_folder, checkout.common_folder, checkout.top / ".git"
        if own is None or common is None or not (own / "HEAD").exists() or (common / "objects").is_symlink():
            hint = f": {entry} leads nowhere, or through a link" if os.path.lexists(entry) else ""
            raise NoChangesError(f"{checkout.top} is not in a git repository{hint}")
        self.checkout, self.folder, self._common = checkout, own, common
        self.hash_name = "sha256" if checkout.hash_bytes == 32 else "sha1"
        self.refs = Refs(own, common, checkout.config.get("extensions.refstorage") == "reftable", checkout.hash_bytes)
        self.object_store = _objects_in(common, self.hash_name)
        self.shallow = [ObjectID(id.encode()) for id in text_of(common / "shallow").split()]

    def close(self) -> None:
        self.object_store.close()

    def why_missing(self) -> str:
        """Why an object that a commit names is not here."""
        if (self._common / "objects/info/alternates").exists():
            return "this clone borrows objects from outside it, which are not read; `git repack -a` copies them in"
        if any((self._common / "objects/pack").glob("*.promisor")):
            return "this clone is partial, and `git diff` against the same base fetches what it lacks"
        return "an object is lost, which `git fsck` names"

    def ids_starting_with(self, start: str) -> list[str]:
        return [id.decode() for id in self.object_store.iter_prefix(start.encode())]

    def commit(self, id: str) -> str:
        """The commit that a tag leads to, or "" for any other object."""
        found = peel_sha(self.object_store, ObjectID(id.encode()))[1]
        return found.get_id(self.object_store.object_format).decode() if isinstance(found, Commit) else ""

    def parents(self, commit: str) -> list[str]:
        return [] if commit.encode() in self.shallow else [id.decode() for id in self._read(commit).parents]

    def parents_provider(self) -> ParentsProvider:
        return ParentsProvider(self.object_store, shallows=self.shallow)

    def merge_base(self, *commits: str) -> str:
        """The newest of several, or "" if there is none."""
        common = partial(find_merge_base, cast(BaseRepo, self))
        found = common([ObjectID(id.encode()) for id in commits])
        # Among commits of the same second, Dulwich may give an ancestor of the right one as well.
        nearest = (id for id in found if not any(id in common([id, other]) for other in found if other != id))
        return max((id.decode() for id in nearest), key=lambda id: self._read(id).commit_time, default="")

    def tree(self, commit: str) -> str:
        return str(self._read(commit).tree.decode())

    def files(self, tree: str) -> dict[str, tuple[int, str]]:
        """The mode and the id of each, by path."""
        return _files_in(self._common, self.hash_name, tree)

    def changed_paths(self, parent: str, commit: str, most: int) -> list[str]:
        """The first of the files that differ between the two."""
        old, new = (ObjectID(self.tree(each).encode()) for each in (parent, commit))
        changes = islice(tree_changes(self.object_store, old, new), most)
        return [os.fsdecode(entry.path) for each in changes if (entry := each.new or each.old)]

    def blob(self, id: str) -> bytes:
        return self.object_store.get_raw(ObjectID(id.encode()))[1]

    def _read(self, commit: str) -> Commit:
        return cast(Commit, self.object_store[ObjectID(commit.encode())])


def _objects_in(folder: Path, hash_name: str) -> DiskObjectStore:
    return _OwnObjects(folder / "objects", object_format=get_object_format(hash_name))


@lru_cache(maxsize=2)
def _files_in(folder: Path, hash_name: str, tree: str) -> dict[str, tuple[int, str]]:
    with closing(_objects_in(folder, hash_name)) as objects:
        entries = iter_tree_contents(objects, ObjectID(tree.encode()))
        return {os.fsdecode(entry.path): (entry.mode, entry.sha.decode()) for entry in entries}
