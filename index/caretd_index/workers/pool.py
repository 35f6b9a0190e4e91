"""Workers for bulk parsing. They start when there is work, and leave when there has been none for a while."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from caretd_index.workers.worker import BRIEF_IDLE_SECONDS, Worker

Result = TypeVar("Result")

_MAX_WORKERS = 8
_NICENESS = 10


class Pool:
    """A set of worker processes that share jobs."""

    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._workers = [Worker("parsing", _NICENESS, BRIEF_IDLE_SECONDS) for _ in range(min(cores, _MAX_WORKERS))]
        self._idle = list(self._workers)
        self._places = asyncio.Semaphore(len(self._workers))
        self._queue = asyncio.Lock()  # bulk calls wait here, so that at most one stands ahead of an urgent call

    async def call(
        self,
        function: Callable[..., Result],
        *args: object,
        timeout: float,
        cpu_seconds: float = 0,
        is_urgent: bool = False,
    ) -> Result:
        async with nullcontext() if is_urgent else self._queue:
            await self._places.acquire()
        worker = self._idle.pop()
        try:
            return await worker.call(function, *args, timeout=timeout, cpu_seconds=cpu_seconds)
        finally:
            self._idle.append(worker)
            self._places.release()

    async def close(self) -> None:
        await asyncio.gather(*(worker.retire() for worker in self._workers))

    def dismiss_idle(self) -> None:
        for worker in self._idle:
            worker.stop()
