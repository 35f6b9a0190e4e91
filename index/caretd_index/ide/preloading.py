"""Loads the libraries that a file imports, before any question needs them."""

from __future__ import annotations

from functools import partial

from caretd_index.indexing.document import Document
from caretd_index.indexing.loading.installed import InstalledModules
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.semantics.facade import Semantics

_MAX_IMPORTS = 100
_MAX_ROUNDS = 4  # a name may be passed on from one module to the next


async def preload_imports(installed: InstalledModules, snapshot: Snapshot, document: Document) -> None:
    for _ in range(_MAX_ROUNDS):
        imported = partial(Semantics(snapshot).imported, document)
        if not await installed.preload(partial(imported, each) for each in document.facts.imports[:_MAX_IMPORTS]):
            return
