"""A client's connection to a daemon. It waits for slow work, but not for a daemon that is suspended or stuck."""

from __future__ import annotations

import io
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from select import select
from typing import Any, TypeVar

from caretd.daemon.address import DaemonError, Registration, registration_of, socket_path
from caretd.daemon.messages import framed
from caretd.daemon.pulse import last_beat

Result = TypeVar("Result")

_LOOK_SECONDS = 1.0
_POLL_SECONDS = 0.05
_IDLE_SECONDS = 6  # of silence from a daemon that has no pulse
_BUSY_SECONDS = 60  # of silence from one that has, as while it starts or packs a huge answer
_PING = framed({"id": "ping", "method": "caretd/_ping"})  # unknown, so the event loop itself replies


class NoAnswerError(DaemonError):
    """The daemon is alive, but has not replied in time."""

    def __init__(self) -> None:
        super().__init__("the daemon does not answer; run `caretd stop` to end it, which loses nothing")


class Channel(io.RawIOBase):
    """Reading asks a silent daemon for signs of life, so a reader must skip replies to ids that it did not send."""

    def __init__(self, connection: socket.socket, registration: Registration | None) -> None:
        self.socket, self.registration = connection, registration
        self.while_reading: Callable[[], None] | None = None  # called often while nothing comes
        connection.settimeout(_LOOK_SECONDS)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._patiently(partial(self._receive, buffer), on_silence=partial(self.send, _PING))

    def send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self._patiently(partial(self.socket.send, rest)) :]

    def wait_for_reply(self) -> None:
        """For what the daemon answers at once. This neither reads nor sends anything."""
        self._patiently(partial(self.socket.recv, 1, socket.MSG_PEEK))

    def close(self) -> None:
        self.socket.close()
        super().close()

    def _receive(self, buffer: Any) -> int:
        deadline = time.monotonic() + _LOOK_SECONDS
        while self.while_reading and not select([self.socket], [], [], min(_POLL_SECONDS, _LOOK_SECONDS))[0]:
            self.while_reading()
            if time.monotonic() > deadline:
                raise TimeoutError
        return self.socket.recv_into(buffer)

    def _patiently(self, attempt: Callable[[], Result], on_silence: Callable[[], None] | None = None) -> Result:
        started = beating = time.monotonic()
        beat = None
        while True:
            with suppress(TimeoutError):
                return attempt()
            earlier, beat = beat, last_beat(self.registration.pulse_file) if self.registration else 0
            if earlier is None:
                if on_silence:
                    on_silence()
            elif beat != earlier:
                beating = time.monotonic()
            if time.monotonic() > min(beating + _IDLE_SECONDS, started + _BUSY_SECONDS):
                raise NoAnswerError


def open_channel(root: Path) -> Channel | None:
    """None when no daemon listens."""
    if sys.platform == "win32":
        registration = registration_of(root)
        # Windows takes two seconds to report that nobody listens on a port.
        return _over_loopback(registration) if registration and registration.process() else None
    path, connection = socket_path(root), socket.socket(socket.AF_UNIX)
    connection.settimeout(_LOOK_SECONDS)
    try:
        connection.connect(str(path))
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    except (BlockingIOError, TimeoutError):  # its queue of clients is full
        connection.close()
        raise NoAnswerError from None
    return Channel(connection, registration_of(root))  # read last, so that it is never an earlier daemon's


def _over_loopback(registration: Registration) -> Channel | None:
    with suppress(ConnectionError, TimeoutError):
        channel = Channel(socket.create_connection(("127.0.0.1", registration.port), _IDLE_SECONDS), registration)
        channel.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        channel.send(registration.client_password.encode())
        channel.wait_for_reply()
        if channel.socket.recv(len(registration.daemon_password)) == registration.daemon_password.encode():
            return channel
    return None
