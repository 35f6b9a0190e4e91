"""Turns file events into "look at this path again"."""

from __future__ import annotations

import asyncio
import os
import queue
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

Report = Callable[[str], None]  # takes an absolute path, on the event loop

_GATHERING_SECONDS = 0.03


class Watches(Protocol):
    """A source of file events for the folders that it is given."""

    def add(self, folder: str) -> None:
        """Raises `OSError` at the system's limit."""

    def drop(self, folder: str) -> None: ...

    def drain(self) -> bool:
        """Reports the events that wait. True if every write that has finished is reported by now."""

    def stop(self) -> None: ...


class Watcher:
    """The watch on one workspace, by events or by polling."""

    def __init__(self, root: Path, on_change: Callable[[str], None]) -> None:
        """`on_change` gets a relative path, or "" when events were lost."""
        self._root, self._on_change = str(root), on_change
        self._loop = asyncio.get_running_loop()
        self._watches: Watches | None = None
        self.failure = ""  # when set, the caller must poll
        try:
            self._watches = _watches_for(self._root, self._report)
        except OSError as error:
            self._give_up(error)

    def add(self, folder: str) -> None:
        try:
            if not self.failure and (watches := self._watches):
                watches.add(os.path.join(self._root, folder).rstrip(os.sep) or os.sep)
        except OSError as error:
            self._give_up(error)

    def drop(self, folder: str) -> None:
        if watches := self._watches:
            watches.drop(os.path.join(self._root, folder))

    def drain(self) -> bool:
        """See `Watches.drain`."""
        return not self.failure and self._watches is not None and self._watches.drain()

    def stop(self) -> None:
        watches, self._watches = self._watches, None
        if watches:
            watches.stop()

    def status(self) -> dict[str, str]:
        return {"state": "polling", "detail": self.failure} if self.failure else {"state": "watching"}

    def _give_up(self, error: OSError) -> None:
        self.failure = f"cannot watch for changes ({error.strerror or error})"
        self._loop.call_soon_threadsafe(self.stop)

    def _report(self, path: str) -> None:
        if path == self._root or path.startswith(os.path.join(self._root, "")):
            self._on_change(path[len(self._root) :].replace(os.sep, "/").strip("/"))


def _watches_for(root: str, report: Report) -> Watches:
    if sys.platform == "linux":
        from caretd_index.vfs.watching.inotify import FolderWatches

        return FolderWatches(root, report)
    return TreeWatch(root, report)


def _observer() -> BaseObserver:
    if sys.platform == "win32":
        from watchdog.observers import winapi
        from watchdog.observers.read_directory_changes import WindowsApiObserver

        # By default each read, our own included, is an event, and events are gathered for a whole second.
        changes = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        return WindowsApiObserver(timeout=_GATHERING_SECONDS, notify_filter=changes)
    return Observer()


class TreeWatch(FileSystemEventHandler):
    """For macOS and Windows, which watch a whole tree for the price of one folder."""

    def __init__(self, root: str, report: Report) -> None:
        self._root, self._report = root, report
        self._loop, self._observer = asyncio.get_running_loop(), _observer()
        self._observer.start()

    def on_any_event(self, event: FileSystemEvent) -> None:
        is_only_a_listing = event.is_directory and event.event_type == "modified"
        if not is_only_a_listing and event.event_type not in ("opened", "closed_no_write"):
            for path in filter(None, (event.src_path, event.dest_path)):
                with suppress(RuntimeError):  # the loop has ended
                    self._loop.call_soon_threadsafe(self._report, os.fsdecode(path))

    def add(self, folder: str) -> None:
        """Only the root needs a watch, and again after it was deleted, which ends watchdog's emitter."""
        if folder == self._root and not any(emitter.should_keep_running() for emitter in self._observer.emitters):
            self._observer.unschedule_all()
            try:
                self._observer.schedule(self, folder, recursive=True)
            except queue.Empty:  # how watchdog says on Windows that its thread could not open the folder
                raise OSError("the folder cannot be opened") from None

    def drop(self, folder: str) -> None:
        """Its events still come, and the gate turns them away."""

    def drain(self) -> bool:
        """These systems deliver events some time after the write, and cannot say when all have come."""
        return False

    def stop(self) -> None:
        self._observer.stop()
