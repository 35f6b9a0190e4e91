"""A blocking client of a workspace's daemon, for the command line, MCP and the inspector."""

from __future__ import annotations

import io
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from caretd.daemon.address import DaemonError
from caretd.daemon.channel import Channel, open_channel
from caretd.daemon.forwarder import attach_message
from caretd.daemon.launch import connect, log_file
from caretd.daemon.messages import framed, read_body

INVALID_PARAMS = -32602
UNREACHABLE = -32099
CANCELLED = -32800

_ATTEMPTS = 3
_END_OF_LINE = 2**31 - 1


class RequestError(Exception):
    """The daemon's error reply to a request."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code, self.message, self.data = code, message, data


class Client:
    """Columns count code points. It opens no documents, so it reads through the editor that was active last."""

    def __init__(self, root: Path, *further: Path, is_cancelled: Callable[[], bool] = lambda: False) -> None:
        """`is_cancelled` is polled by the thread that waits for a reply."""
        self.root, self._further, self._is_cancelled = root, further, is_cancelled
        self.starts_daemon = True
        self._streams: tuple[io.BufferedReader, Channel] | None = None
        self._last_id = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def uri(self, path: str | Path) -> str:
        return (self.root / path).as_uri()

    def request(self, method: str, params: Any = None) -> Any:
        """When the daemon has died, this asks the next one, which it starts if it `starts_daemon`."""
        for attempt in range(_ATTEMPTS):
            try:
                if self._streams is None:
                    self._open()
                    if attempt and method != "caretd/status":  # or it would answer from half an index
                        self._poll(None)
                return self._ask(method, params)
            except (EOFError, ConnectionError):
                self.close()
            except DaemonError as error:
                self.close()
                raise RequestError(UNREACHABLE, str(error)) from None
        raise RequestError(UNREACHABLE, f"the daemon keeps ending; see {log_file(self.root)}")

    def wait_until_ready(self, on_progress: Callable[[int, int], None] | None = None) -> Any:
        """Returns the status."""
        return self._poll(on_progress, self.request)

    def close(self) -> None:
        streams, self._streams = self._streams, None
        if streams:
            streams[0].close()

    def _poll(
        self, on_progress: Callable[[int, int], None] | None, ask: Callable[[str, Any], Any] | None = None
    ) -> Any:
        while (status := (ask or self._ask)("caretd/status", {}))["state"] != "ready":
            if on_progress:
                on_progress(status["progress"]["done"], status["progress"]["total"])
            time.sleep(0.02)
        return status

    def _open(self) -> None:
        channel = connect(self.root) if self.starts_daemon else open_channel(self.root)
        if channel is None:
            raise DaemonError("the daemon is stopped; `caretd status` or an editor starts it again")
        self._streams = io.BufferedReader(channel), channel
        channel.send(attach_message(self.root, navigation=False))
        capabilities = {"general": {"positionEncodings": ["utf-32"]}}
        folders = [{"uri": root.as_uri(), "name": root.name} for root in (self.root, *self._further)]
        self._exchange("initialize", {"workspaceFolders": folders, "capabilities": capabilities})

    def _ask(self, method: str, params: Any) -> Any:
        """A cancelled request's reply is still awaited, so that the stream stays in step."""
        assert self._streams
        channel = self._streams[1]

        def pass_on_cancellation() -> None:
            if self._is_cancelled():
                channel.while_reading = None
                channel.send(framed({"method": "$/cancelRequest", "params": {"id": self._last_id}}))

        if self._is_cancelled():
            raise RequestError(CANCELLED, "the request was cancelled")
        channel.while_reading = pass_on_cancellation
        return self._exchange(method, params)

    def _exchange(self, method: str, params: Any) -> Any:
        assert self._streams
        replies, requests = self._streams
        self._last_id += 1
        requests.send(framed({"id": self._last_id, "method": method, "params": params}))
        while "method" in (reply := json.loads(read_body(replies))) or reply["id"] not in (self._last_id, None):
            continue
        if "error" in reply:
            raise RequestError(reply["error"]["code"], reply["error"]["message"], reply["error"].get("data"))
        return reply["result"]


def place_params(root: Path, path: str | Path, line: int, column: int | None) -> dict[str, Any]:
    """`line` and `column` count from 1, and no column means the end of the line."""
    position = {"line": line - 1, "character": _END_OF_LINE if column is None else column - 1}
    return {"textDocument": {"uri": (root / path).as_uri()}, "position": position}
