"""The files that use something of some files, directly or not."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from caretd_index.indexing.snapshot import Snapshot
from caretd_index.repo_map.graph import links_by_file


async def dependents_of(snapshot: Snapshot, paths: Collection[str], patience: float) -> tuple[list[str], bool]:
    """The nearest first, from those files on; and whether the graph was whole after `patience` seconds."""
    if not paths:
        return [], True
    tables = snapshot.tables
    links, is_whole = await links_by_file(tables, patience)
    if not links:
        return sorted(paths), is_whole
    users = np.repeat([tables.number_of(path) for path in links], [len(each.symbols) for each in links.values()])
    pairs = np.unique(users << 32 | np.concatenate([each.symbols for each in links.values()]) >> 32)
    users, used = pairs >> 32, pairs & 0xFFFFFFFF
    reached = frontier = np.array([tables.number_of(path) for path in paths])
    found = sorted(paths)
    while len(frontier):
        frontier = np.setdiff1d(users[np.isin(used, frontier)], reached)
        reached = np.union1d(reached, frontier)
        found += sorted(map(tables.path_of, frontier.tolist()))
    return found, is_whole
