"""The files that use something of some files, directly or not."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from caretd_index.indexing.tables import Tables
from caretd_index.repo_map.links import NO_LINKS, Links


class Dependents:
    """The map's links, from file to file."""

    def __init__(self, tables: Tables, links: Mapping[str, Links], *, is_whole: bool) -> None:
        self._tables, self.is_whole = tables, is_whole
        self._users = np.repeat(self._numbers(links), [len(each.symbols) for each in links.values()])
        self._used = np.concatenate([NO_LINKS.symbols, *(each.symbols for each in links.values())]) >> 32
        self._direct: dict[str, list[str]] = {}

    def direct(self, paths: Collection[str]) -> set[str]:
        """With those files themselves."""
        for path in (each for each in paths if each not in self._direct):
            users = self._users[self._used == self._tables.number_of(path)]
            self._direct[path] = [path, *map(self._tables.path_of, set(users.tolist()))]
        return {user for path in paths for user in self._direct[path]}

    def nearest_first(self, paths: Collection[str]) -> list[str]:
        """From those files on."""
        reached = frontier = self._numbers(paths)
        found = sorted(paths)
        while len(frontier):
            frontier = np.setdiff1d(self._users[np.isin(self._used, frontier, kind="table")], reached)
            reached = np.union1d(reached, frontier)
            found += sorted(map(self._tables.path_of, frontier.tolist()))
        return found

    def _numbers(self, paths: Collection[str]) -> NDArray[np.int64]:
        return np.array([self._tables.number_of(path) for path in paths], np.int64)
