"""Returns memory to the system when requests pause."""

from __future__ import annotations

import asyncio
import ctypes
import os
from collections.abc import Awaitable, Callable

from caretd_index.workers.tasks import Tasks

_QUIET_SECONDS = 10


class Trimmer:
    """A timer that trims the heap after the last request."""

    def __init__(self, free: Callable[[], Awaitable[None]], tasks: Tasks) -> None:
        self._free, self._tasks = free, tasks
        self._timer: asyncio.TimerHandle | None = None

    def trim_when_quiet(self) -> None:
        self.cancel()
        self._timer = asyncio.get_running_loop().call_later(_QUIET_SECONDS, lambda: self._tasks.start(self._trim()))

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    async def _trim(self) -> None:
        await self._free()
        # glibc keeps what was freed until it is asked to return it.
        if os.name == "posix" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            malloc_trim(0)
