"""Runs the server's event loop, for the daemon or on standard input and output."""

from __future__ import annotations

import asyncio
import gc
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress

from caretd.lsp.log import start_log
from caretd.lsp.server import serve
from caretd.session.heap import use_one_arena
from caretd.session.hub import Hub
from caretd_index.workers.pipes import take_input, take_output


def run_hub(main: Callable[[Hub], Awaitable[None]]) -> None:
    """Until `main` returns or the hub is told to stop."""
    start_log()
    os.umask(0o077)
    use_one_arena()
    sys.setswitchinterval(0.001)  # a scan on its thread must not hold up a request
    gc.set_threshold(20_000, 10, 100)

    async def run() -> None:
        hub = Hub()
        with suppress(NotImplementedError):
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, hub.stopping.set)
        hub.tasks.start(_then_stop(main(hub), hub))
        await hub.stopping.wait()
        await hub.close()

    asyncio.run(run())


def serve_stdio(first: bytes) -> int:
    """`first` is taken as if the client had sent it. Returns the exit status."""
    pipe, writer, status = take_input(), _StandardOutput(), 0

    async def main(hub: Hub) -> None:
        nonlocal status
        reader = asyncio.StreamReader()
        reader.feed_data(first)
        threading.Thread(target=_feed, args=(pipe, asyncio.get_running_loop(), reader), daemon=True).start()
        status = await serve(hub, reader, writer)

    run_hub(main)
    return status


async def _then_stop(work: Awaitable[None], hub: Hub) -> None:
    try:
        await work
    finally:
        hub.stopping.set()


def _feed(pipe: int, loop: asyncio.AbstractEventLoop, reader: asyncio.StreamReader) -> None:
    with suppress(RuntimeError):  # the loop has ended
        with suppress(OSError):
            while data := os.read(pipe, 1 << 20):
                loop.call_soon_threadsafe(reader.feed_data, data)
        loop.call_soon_threadsafe(reader.feed_eof)


class _StandardOutput:
    def __init__(self) -> None:
        self._stream = os.fdopen(take_output(), "wb")

    def write(self, data: bytes) -> None:
        with suppress(OSError, ValueError):
            self._stream.write(data)
            self._stream.flush()

    def close(self) -> None:
        with suppress(OSError):
            self._stream.close()

    async def drain(self) -> None:
        """Writes are whole when they return."""
