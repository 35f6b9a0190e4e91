"""Keeps the catalogue's tables quick and small: joins fragments, removes old versions, and indexes the vectors."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any

from caretd_index.storage import catalogue_jobs as jobs
from caretd_index.storage.catalogue_jobs import TABLES

GRACE = timedelta(minutes=5)  # for which a version stays readable once it is out of date
MAX_COMMITS = 40  # to one table, between compactions

_MAX_COMPACTIONS = 6  # before the store's process is replaced, since LanceDB's memory grows with each commit


class Compactor:
    """Decides when each table is due. Its steps run between two writes, and each takes a moment."""

    def __init__(self, call: Callable[..., Awaitable[Any]], on_due: Callable[[], None]) -> None:
        """`call` runs a job in the store's process. `on_due` asks for a `run`, though nothing has been written."""
        self._call, self._on_due = call, on_due
        self.commits = dict.fromkeys(TABLES, 0)
        self.compactions = 0  # by the present process
        self._indexed_vectors = 0
        self._cleaning: asyncio.TimerHandle | None = None

    @property
    def needs_new_process(self) -> bool:
        return self.compactions >= _MAX_COMPACTIONS

    def forget_index(self) -> None:
        self._indexed_vectors = 0

    async def run(self, vectors: int) -> None:
        """`vectors` is how many `chunks` holds."""
        if vectors.bit_length() > self._indexed_vectors.bit_length():
            self._indexed_vectors = vectors
            await self._call(jobs.index_vectors, vectors)
        for name in TABLES:
            if self.commits[name] >= MAX_COMMITS:
                self.commits[name] = 0
                if await self._call(jobs.compact, name, GRACE) >= MAX_COMMITS:
                    self._clean_later()
                self.compactions += 1

    def cancel(self) -> None:
        if self._cleaning:
            self._cleaning.cancel()

    def _clean_later(self) -> None:
        """The versions that were kept for readers go once their time is over, even if no save comes."""

        def clean() -> None:
            self.commits = dict.fromkeys(TABLES, MAX_COMMITS)
            self._on_due()

        self.cancel()
        self._cleaning = asyncio.get_running_loop().call_later(1.1 * GRACE.total_seconds(), clean)
