"""Accepts clients, for the daemon's root and for further folders that they open, until there is a reason to end."""

from __future__ import annotations

import asyncio
import hmac
import logging
import os
from contextlib import closing, suppress
from pathlib import Path

from caretd.daemon.address import DaemonError, Registration
from caretd.daemon.listener import BACKLOG, Listener
from caretd.daemon.pulse import Pulse
from caretd.lsp.running import run_hub
from caretd.lsp.server import serve
from caretd.places import find_root
from caretd.session.hub import Hub

_log = logging.getLogger(__name__)

_MAX_MISSES = 2
_IDLE_SECONDS = 600
_CHECK_SECONDS = 2
_PASSWORD_SECONDS = 30


def serve_clients(root: Path, listener: Listener, pulse: Pulse) -> None:
    run_hub(lambda hub: _Daemon(hub, root, listener, pulse).run())


class _Daemon:
    def __init__(self, hub: Hub, root: Path, listener: Listener, pulse: Pulse) -> None:
        self._hub, self._root, self._listener, self._pulse = hub, root, listener, pulse
        self._further: dict[Path, asyncio.Task[None]] = {}
        self._kept: set[Path] = set()
        self._client_left = asyncio.Event()

    async def run(self) -> None:
        self._hub.on_folders_changed = self._follow_folders
        self._hub.tasks.start(self._answer_for(self._root, self._listener))
        self._hub.tasks.start(self._end_when_reinstalled())
        self._hub.tasks.start(self._end_when_deleted())
        idle_seconds = float(os.environ.get("CARETD_IDLE_SECONDS") or _IDLE_SECONDS)
        while True:
            self._client_left.clear()
            try:
                async with asyncio.timeout(idle_seconds):
                    await self._client_left.wait()
            except TimeoutError:
                if not self._hub.editors:
                    return

    async def _end_when_reinstalled(self) -> None:
        """Its next worker would run the new code. Editors start the new daemon, once the installer has finished."""
        while not self._listener.registration.installation.is_replaced():
            self._pulse.note_loop_runs()
            await asyncio.sleep(_CHECK_SECONDS)
        await asyncio.sleep(_CHECK_SECONDS)
        self._hub.stopping.set()

    async def _end_when_deleted(self) -> None:
        """Not at the first look, since a tool may be replacing the folder, nor while a client has another one open."""
        misses = 0
        while misses < _MAX_MISSES:
            await asyncio.sleep(_CHECK_SECONDS)
            roots = {self._root, *self._hub.folders}
            misses = 0 if await asyncio.to_thread(any, map(os.path.isdir, roots)) else misses + 1
        _log.warning("%s is gone, so its daemon ends", self._root)
        self._hub.stopping.set()

    def _follow_folders(self) -> None:
        """The project's own folders stay open between clients. None is indexed until a client opens it."""
        for root in [root for root in self._hub.folders.keys() - self._kept if find_root(root) == self._root]:
            self._kept.add(root)
            self._hub.acquire(root)
        for root in self._further.keys() - self._hub.folders.keys():
            self._further.pop(root).cancel()
        for root in self._hub.folders.keys() - self._further.keys() - {self._root}:
            self._further[root] = self._hub.tasks.start(self._answer_for(root))

    async def _answer_for(self, root: Path, listener: Listener | None = None) -> None:
        """Listens whenever no other daemon does, and again when its socket has been removed."""
        while True:
            try:
                if listener is None:
                    listener = Listener(root)
                    listener.listen(self._listener.registration)
                await self._accept(listener)
            except (OSError, DaemonError):
                await asyncio.sleep(_CHECK_SECONDS)
            finally:
                # The first root stays locked until the store is written, so that the next daemon can claim it.
                if listener and not (listener is self._listener and self._hub.stopping.is_set()):
                    listener.release()
                listener = None

    async def _accept(self, listener: Listener) -> None:
        async def attend(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with closing(writer):
                if await _exchange_passwords(listener.registration, reader, writer):
                    await serve(self._hub, reader, writer)

        def on_client(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._hub.tasks.start(attend(reader, writer)).add_done_callback(lambda _: self._client_left.set())

        with closing(await asyncio.start_server(on_client, sock=listener.socket, limit=1 << 20, backlog=BACKLOG)):
            listener.note_serving()
            while listener.is_reachable():
                await asyncio.sleep(_CHECK_SECONDS)


async def _exchange_passwords(own: Registration, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bool:
    """Both are empty on a Unix socket, which its folder guards."""
    expected = own.client_password.encode()
    with suppress(EOFError, OSError):
        async with asyncio.timeout(_PASSWORD_SECONDS):
            if hmac.compare_digest(await reader.readexactly(len(expected)), expected):
                writer.write(own.daemon_password.encode())
                return True
    return False
