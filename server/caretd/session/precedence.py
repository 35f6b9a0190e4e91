"""All requests share one event loop. Keystrokes go first, and the others take turns in short slices."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from caretd_index.workers.pacing import StepAside, current_step_aside

_SLICE_SECONDS = 0.002
_URGENT_SECONDS = 0.25  # a request that takes longer is no keystroke after all
_MAX_PATIENCE_SECONDS = 0.1  # so that the others advance, however much is typed
_TURNS_TO_ARRIVE = 8  # of the loop, for an edit and its request to get from the socket to their handlers


class Precedence:
    """The scheduler of requests."""

    def __init__(self) -> None:
        self._urgent: set[asyncio.Future[None]] = set()
        self._queue = asyncio.Lock()  # lets one slice run between two looks for keystrokes

    @contextmanager
    def turn(self, *, is_urgent: bool = False) -> Iterator[StepAside]:
        """Spans one request, which calls what this yields, or `pacing.step_aside`, between its steps."""
        ended, started = asyncio.get_running_loop().create_future(), time.perf_counter()
        pause_at = started + _URGENT_SECONDS * is_urgent

        def end_urgency() -> None:
            if ended in self._urgent:
                self._urgent.remove(ended)
                ended.set_result(None)

        async def step_aside() -> None:
            nonlocal pause_at
            if time.perf_counter() >= pause_at:
                end_urgency()
                await self._wait_for_slice()
                pause_at = time.perf_counter() + _SLICE_SECONDS

        if is_urgent:
            self._urgent.add(ended)
            asyncio.get_running_loop().call_later(_URGENT_SECONDS, end_urgency)  # it may be waiting for a worker
        outer = current_step_aside.set(step_aside)
        try:
            yield step_aside
        finally:
            current_step_aside.reset(outer)
            end_urgency()

    async def _wait_for_slice(self) -> None:
        async with self._queue:
            for _ in range(_TURNS_TO_ARRIVE):
                await asyncio.sleep(0)
            if self._urgent:
                await asyncio.wait(self._urgent, timeout=_MAX_PATIENCE_SECONDS)
