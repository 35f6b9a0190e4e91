"""Runs work while a client pauses."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from caretd.answers.errors import BadRequestError
from caretd.memory.errors import StoreError
from caretd.session.hub import Hub

_REST_SECONDS = 0.015  # a request that comes with its keystroke has arrived by then


class IdleWork:
    """One connection's work ahead of its requests. It gives way to all of them, and newer work replaces it."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._waiting: asyncio.TimerHandle | None = None
        self._running: asyncio.Task[None] | None = None

    def schedule(self, work: Callable[[], Awaitable[object]]) -> None:
        def start() -> None:
            self._running = self._hub.tasks.start(self._run(work))

        self.cancel()
        self._waiting = asyncio.get_running_loop().call_later(_REST_SECONDS, start)

    def cancel(self) -> None:
        """What has been worked out so far is kept."""
        for pending in (self._waiting, self._running):
            if pending:
                pending.cancel()
        self._waiting = self._running = None

    async def _run(self, work: Callable[[], Awaitable[object]]) -> None:
        with self._hub.precedence.turn(), suppress(BadRequestError, StoreError):  # the request itself will report it
            await work()
