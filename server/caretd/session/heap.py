"""Returns memory to the system when requests pause."""

from __future__ import annotations

import asyncio
import ctypes
import os
import sys
from collections.abc import Awaitable, Callable
from functools import cache

from caretd_index.workers.tasks import Tasks

QUIET_SECONDS = 10
# After these, a workspace also gives up what makes the next request quick: without open buffers, and with them.
IDLE_SECONDS, IDLE_SECONDS_OF_AN_EDITOR = 45, 600

_M_ARENA_MAX = -8
_CACHE = type(cache(print))


class Trimmer:
    """A timer that trims the heap after the last request."""

    def __init__(self, free: Callable[[], Awaitable[None]], seconds: float, tasks: Tasks) -> None:
        self._free, self._seconds, self._tasks = free, seconds, tasks
        self._timer: asyncio.TimerHandle | None = None

    def trim_when_quiet(self) -> None:
        self.cancel()
        self._timer = asyncio.get_running_loop().call_later(self._seconds, lambda: self._tasks.start(self._trim()))

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    async def _trim(self) -> None:
        await self._free()
        # glibc keeps what was freed until it is asked to return it.
        if os.name == "posix" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            malloc_trim(0)


def use_one_arena() -> None:
    """glibc gives each thread an arena, whose end `malloc_trim` never returns. Few of our threads run at once."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


def clear_bounded_caches() -> None:
    """Each `lru_cache` of ours that has a size. Those without one hold what is slow to load, such as a vocabulary."""
    modules = [module for name, module in sys.modules.copy().items() if name.startswith("caretd")]
    for value in (value for module in modules for value in vars(module).values()):
        if isinstance(value, _CACHE) and value.cache_info().maxsize:
            value.cache_clear()
    # The names in Python's cache of attributes are strewn over the heap, and each keeps a megabyte from being returned.
    if sys.version_info >= (3, 13):
        sys._clear_internal_caches()
    else:
        sys._clear_type_cache()
