"""A workspace's socket, held under a lock. Only the lock's holder unlinks, binds and registers."""

from __future__ import annotations

import json
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from caretd.daemon.address import Registration, lock_path, socket_path

BACKLOG = 256

_LOCKED_BYTE = 1 << 20  # past the registration, since Windows lets nobody else read what is locked


class Listener:
    """The daemon's listening socket and its lock."""

    socket: socket.socket
    registration: Registration

    def __init__(self, root: Path) -> None:
        """Raises `BlockingIOError` when another daemon serves the root."""
        self._path = socket_path(root)
        self._lock = lock_path(root).open("ab", buffering=0)
        try:
            _lock(self._lock.fileno())
            if not self._holds_the_lock():  # its last holder has just removed it
                raise BlockingIOError
        except OSError:
            self._lock.close()
            raise

    def listen(self, registration: Registration) -> None:
        """The port and passwords are this listener's own."""
        self.registration = registration
        if sys.platform == "win32":
            self.socket = socket.socket()
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, True)
            self.socket.bind(("127.0.0.1", 0))
            self.socket.listen(BACKLOG)
            self.registration = registration._replace(
                port=self.socket.getsockname()[1], client_password=token_hex(16), daemon_password=token_hex(16)
            )
            self._register()
        else:
            with suppress(OSError):  # on a full disk, clients do without
                self._register()
            self._path.unlink(missing_ok=True)
            self.socket = socket.socket(socket.AF_UNIX)
            self.socket.bind(str(self._path))
            self._path.chmod(0o600)
            self.socket.listen(BACKLOG)

    def note_serving(self) -> None:
        with suppress(OSError):
            self._lock.write(b"\n")

    def is_reachable(self) -> bool:
        """False once something has removed its files, as cleaners of /tmp do."""
        return self._holds_the_lock() and (sys.platform == "win32" or os.path.lexists(self._path))

    def release(self) -> None:
        """May be called twice."""
        if self._holds_the_lock():  # else the names may be another daemon's by now
            with suppress(OSError):
                self._lock.truncate(0)
            if sys.platform == "win32":  # which removes no file that anyone has open
                self._lock.close()
            for path in (self._path, self._lock.name):
                with suppress(OSError):
                    os.unlink(path)
        self._lock.close()

    def _register(self) -> None:
        self._lock.truncate(0)
        self._lock.write(json.dumps(self.registration).encode())

    def _holds_the_lock(self) -> bool:
        return not self._lock.closed and os.fstat(self._lock.fileno()).st_nlink > 0


def _lock(descriptor: int) -> None:
    """Not with `filelock`: this lock must pass through a fork, and its file has content."""
    if sys.platform == "win32":
        import msvcrt

        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
