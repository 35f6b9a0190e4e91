"""Tells a client how indexing and embedding are going, through LSP's work-done progress."""

from __future__ import annotations

import asyncio
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol

from caretd.session.folder import Folder
from caretd.session.notices import take_notices
from caretd_index.embeddings.service import Backlog
from caretd_index.workers.tasks import Tasks

REFUSED = object()  # the result of a request that the client answered with an error

_WORTH_SHOWING = 25  # files, once the first index is built
_POLL_SECONDS = 0.5
_INFO = 3  # LSP's MessageType


class Peer(Protocol):
    """The client's side of a connection."""

    def notify(self, method: str, params: Any = None) -> None: ...

    def send_request_async(self, method: str, params: Any = None) -> Awaitable[Any]: ...


class Progress:
    """The reports to one client, on all of its folders."""

    def __init__(self, peer: Peer, tasks: Tasks) -> None:
        self.is_supported = False
        self._peer, self._tasks = peer, tasks
        self._folders: list[Folder] = []
        self._moved = asyncio.Event()
        self._reporting: list[asyncio.Task[None]] = []

    def follow(self, folder: Folder) -> None:
        self._folders.append(folder)
        folder.workspace.listeners.append(self._moved.set)

    def leave(self, folder: Folder) -> None:
        self._folders.remove(folder)
        with suppress(ValueError):
            folder.workspace.listeners.remove(self._moved.set)
        self._moved.set()

    def start(self) -> None:
        if not self._reporting:
            reports = [self._tell_notices, *([self._report, self._report_backlogs] if self.is_supported else [])]
            self._reporting = [self._tasks.start(report()) for report in reports]

    def stop(self) -> None:
        for task in self._reporting:
            task.cancel()

    def counts(self) -> tuple[int, int]:
        """Files done, and in all."""
        total = sum(folder.workspace.scanner.total for folder in self._folders)
        return max(0, total - sum(len(folder.workspace.loader.pending) for folder in self._folders)), total

    def _is_ready(self) -> bool:
        return all(folder.workspace.is_ready for folder in self._folders)

    async def _report(self) -> None:
        if not self._is_ready():
            await self._report_one_run()
        while True:
            await self._next_move()
            if self.counts()[1] >= _WORTH_SHOWING:
                await self._report_one_run()

    async def _report_one_run(self) -> None:
        if not (send := await self._new_report()):
            return
        send(kind="begin", title="Indexing", percentage=(shown := 0))
        while not self._is_ready():
            done, total = self.counts()
            if (percentage := 100 * done // max(total, 1)) > shown:
                send(kind="report", message=f"{done}/{total} files", percentage=(shown := percentage))
            await self._next_move()
        send(kind="end")

    async def _tell_notices(self) -> None:
        while True:
            for notice in [notice for folder in self._folders for notice in take_notices(folder)]:
                self._peer.notify("window/showMessage", {"type": _INFO, "message": f"caretd: {notice}."})
            await asyncio.sleep(_POLL_SECONDS)

    async def _report_backlogs(self) -> None:
        """One folder's at a time. It polls, since a change of settings replaces a folder's embedding service."""
        while True:
            for folder in list(self._folders):
                if backlog := folder.semantic.backlog():
                    if not (send := await self._new_report()):
                        return
                    await self._report_backlog(folder, backlog, send)
            await asyncio.sleep(_POLL_SECONDS)

    async def _report_backlog(self, folder: Folder, shown: Backlog, send: Callable[..., None]) -> None:
        send(kind="begin", title=shown.title, message=shown.detail, percentage=shown.percentage)
        while folder in self._folders and (now := folder.semantic.backlog(unreported=0)) and now.title == shown.title:
            if now != shown:
                shown = now
                send(kind="report", message=shown.detail, percentage=shown.percentage)
            await asyncio.sleep(_POLL_SECONDS)
        send(kind="end")

    async def _new_report(self) -> Callable[..., None] | None:
        """What sends its values, unless the client refuses it."""
        token = f"caretd/{uuid.uuid4().hex}"

        def send(**value: object) -> None:
            given = {key: each for key, each in value.items() if each is not None}
            self._peer.notify("$/progress", {"token": token, "value": given})

        reply = await self._peer.send_request_async("window/workDoneProgress/create", {"token": token})
        return None if reply is REFUSED else send

    async def _next_move(self) -> None:
        await self._moved.wait()
        self._moved.clear()
