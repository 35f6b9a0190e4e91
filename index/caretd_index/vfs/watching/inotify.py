"""Linux: one watch for each folder that the scan enters, so ignored folders cost none.

The kernel queues an event before the write returns. This reads that queue on the event loop, and so can empty it for a
request. watchdog's observers would watch every folder and hold events back, so only its binding is used. That is not
public, so watchdog's version is pinned.
"""

from __future__ import annotations

import asyncio
import codecs
import ctypes
import errno
import fcntl
import os
import sys
import termios
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watchdog.observers import inotify_c
from watchdog.observers.inotify_c import InotifyConstants, InotifyEvent, InotifyFD, WatchDescriptor

assert sys.platform == "linux"

# On any other, such as NFS, 9p or one of FUSE's, a write may come from elsewhere and have no event.
_LOCAL_DISKS = frozenset(
    "bcachefs btrfs ecryptfs exfat ext2 ext3 ext4 f2fs jfs ntfs3 overlay ramfs tmpfs vfat xfs zfs".split()  # noqa: SIM905
)
_MASK = (
    InotifyConstants.IN_CREATE
    | InotifyConstants.IN_DELETE
    | InotifyConstants.IN_MODIFY
    | InotifyConstants.IN_CLOSE_WRITE  # the only sign of a write through a memory map
    | InotifyConstants.IN_ATTRIB
    | InotifyConstants.IN_MOVE
    | InotifyConstants.IN_DELETE_SELF
    | InotifyConstants.IN_MOVE_SELF
    | InotifyConstants.IN_DONT_FOLLOW
)


class FolderWatches:
    """One inotify instance. The scan's thread adds and drops watches."""

    def __init__(self, root: str, report: Callable[[str], None]) -> None:
        self._root, self._report, self._is_local = root, report, _is_local(root)
        self._folders: dict[WatchDescriptor, str] = {}
        self._watches: dict[str, WatchDescriptor] = {}
        self._lock, self._loop = threading.RLock(), asyncio.get_running_loop()
        self._queue = InotifyFD._create_inotify_fd()
        os.set_inheritable(self._queue, False)
        self._loop.add_reader(self._queue, self.drain)

    def add(self, folder: str) -> None:
        with self._lock:
            watch = inotify_c.inotify_add_watch(self._queue, os.fsencode(folder), _MASK)
            if watch < 0 and ctypes.get_errno() in (errno.ENOSPC, errno.ENOMEM):
                InotifyFD._raise_error()
            if self._watches.get(folder) != watch:
                self._remove(folder)
            if watch >= 0:  # or else it is gone or locked, which the listing will find
                self._watches.pop(self._folders.get(watch, ""), None)  # it may have moved here
                self._folders[watch], self._watches[folder] = folder, watch

    def drop(self, folder: str) -> None:
        with self._lock:
            if folder in self._watches:
                for each in [each for each in self._watches if f"{each}/".startswith(f"{folder}/")]:
                    self._remove(each)

    def drain(self) -> bool:
        size = int.from_bytes(fcntl.ioctl(self._queue, termios.FIONREAD, bytes(4)), sys.byteorder)
        events = InotifyFD._parse_event_buffer(os.read(self._queue, size)) if size else ()
        for path in dict.fromkeys(filter(None, (self._take(InotifyEvent(*fields)) for fields in events))):
            self._report(path)
        return self._is_local

    def stop(self) -> None:
        with self._lock:
            self._loop.remove_reader(self._queue)
            os.close(self._queue)
            self._queue = -1

    def _take(self, event: InotifyEvent) -> str | None:
        """The path to look at."""
        if event.is_queue_overflow:
            return self._root
        with self._lock:
            if (folder := self._folders.get(event.wd)) is None:
                return None
            if event.is_ignored:
                self._remove(folder)
            path = os.path.join(folder, os.fsdecode(event.name)) if event.name else folder
            if event.is_moved_from and event.is_directory:
                self.drop(path)
            return path

    def _remove(self, folder: str) -> None:
        if (watch := self._watches.pop(folder, None)) is not None:
            del self._folders[watch]
            inotify_c.inotify_rm_watch(self._queue, watch)


def _is_local(root: str) -> bool:
    """Of the disk that holds the root, and of all that are mounted under it."""
    with suppress(OSError), open("/proc/self/mounts", "rb") as table:
        kinds = {Path(os.fsdecode(codecs.escape_decode(row[1])[0])): row[2].decode() for row in map(bytes.split, table)}
        holding = [kinds[folder] for folder in (Path(root), *Path(root).parents) if folder in kinds]
        under = [kind for folder, kind in kinds.items() if folder.is_relative_to(root)]
        return bool(holding) and _LOCAL_DISKS.issuperset([holding[0], *under])
    return False
