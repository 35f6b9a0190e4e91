"""The `symbols` and `chunks` tables in LanceDB, which anyone may query. They hold the saved files alone."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from caretd_index.storage.catalogue_jobs import SavedFile, list_files, replace_files
from caretd_index.storage.table_names import discard
from caretd_index.workers.worker import Worker, WorkerError

_TIMEOUT_SECONDS = 300
_IDLE_SECONDS = 2  # its process is large, and the next write is seldom near
_NICENESS = 10
_PLACE_IN_RUST = re.compile(r", \S+\.rs:\d+:\d+")


class Catalogue:
    """The daemon's handle on the process that writes the public tables."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._worker = folder, Worker("store", _NICENESS)
        self.is_available = find_spec("lancedb") is not None
        self.failure = ""
        self._leaving: asyncio.TimerHandle | None = None

    async def update(self, files: Mapping[str, SavedFile], *, holds_refused: bool) -> None:
        """Tables that hold a refused file, and cannot be rid of it, are removed."""
        if not self.is_available:
            return
        if self._leaving:
            self._leaving.cancel()
        try:
            listed = await self._worker.call(list_files, self._folder, timeout=_TIMEOUT_SECONDS)
            if paths := sorted(listed.out_of_date(files)):
                changed = {path: files[path] for path in paths if path in files}
                await self._worker.call(replace_files, self._folder, paths, changed, timeout=_TIMEOUT_SECONDS)
            self.failure = ""
        except WorkerError as error:
            self.failure = _PLACE_IN_RUST.sub("", str(error))
            if holds_refused:
                self._worker.stop()
                for table in self._folder.glob("*.lance"):
                    discard(table)
        self._leaving = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._worker.stop)

    async def close(self) -> None:
        if self._leaving:
            self._leaving.cancel()
        await self._worker.retire()
