"""`caretd cache`."""

from __future__ import annotations

import argparse
import sys
from contextlib import closing, suppress
from pathlib import Path

from caretd.memory.errors import StoreError
from caretd.memory.storage.database import Database
from caretd.memory.storage.ownership import MEMORY_NAME, Ownership, stored_memories
from caretd.memory.upkeep import count_facts, move_facts
from caretd.paths import real_path
from caretd.places import cache_home, state_folder
from caretd.stores import stored_workspaces


def run(arguments: argparse.Namespace) -> int:
    if arguments.adopt is not None:
        return _adopt(real_path(arguments.adopt), arguments.root)
    total = 0
    for stored in stored_workspaces():
        size, note = stored.size(), " (abandoned)" if stored.is_abandoned else ""
        if arguments.clear or (arguments.prune and stored.is_abandoned):
            note = " (removed)" if stored.remove() else " (in use: run `caretd stop` there first)"
        total += size if stored.folder.exists() else 0
        print(f"{size / 1e6:9.1f} MB  {stored.root}{note}")
    print(f"{total / 1e6:9.1f} MB  in {cache_home()}")
    _list_orphans()
    return 0


def _list_orphans() -> None:
    lines = []
    for memory in stored_memories():
        with suppress(StoreError):
            if memory.is_orphaned and (count := count_facts(memory.folder / MEMORY_NAME)):
                lines.append(f"{count:9,} of {memory.owner.root}, in {memory.folder}")
    if lines:
        print("\nFacts of workspaces that have moved or are gone:", *lines, sep="\n")
        print("To take them, run `caretd cache --adopt FOLDER` in the new place. To erase them, delete the folder.")


def _adopt(given: Path, root: Path) -> int:
    """`given` is a workspace's former path, or a state folder."""
    own = Ownership(root)
    try:
        with closing(Database(own.file, own)) as target:
            with target.reading():  # which sets another project's memory aside
                listed = [each.folder for each in stored_memories() if given in (each.folder, each.owner.root)]
            folders = listed or [state_folder(given)]
            files = [file for folder in folders if (file := folder / MEMORY_NAME) != own.file and count_facts(file)]
            if len(files) != 1:
                cause = "several projects have been" if files else "no other facts are kept for a workspace"
                print(f"caretd cache: {cause} at {given}; name a folder that `caretd cache` lists", file=sys.stderr)
                return 1
            with closing(Database(files[0])) as source:
                print(f"Facts moved to {root}: {move_facts(source, target):,}")
        if left := count_facts(files[0]):
            print(f"Left in {files[0].parent}, as the key is taken here or the session is full: {left:,}")
    except StoreError as error:
        print(f"caretd cache: {error}", file=sys.stderr)
        return 1
    return 0
