"""The tools' way to the daemon, with its errors put in the tools' own terms."""

from __future__ import annotations

import asyncio
import re
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from anyio.from_thread import check_cancelled
from mcp.server.mcpserver.exceptions import ToolError

from caretd.daemon.client import INVALID_PARAMS, UNREACHABLE, Client, RequestError, place_params
from caretd.paths import real_path

USUAL_BUDGET = 2000
MAX_USUAL_ANSWER_SIZE = 9500  # bytes: Codex cuts a tool's answer at about 10 KB

_READY_SECONDS = 20.0  # assistants give up on a tool after about a minute
_POLL_SECONDS = 0.05
_STILL_INDEXING = "Indexing is under way, so this may be incomplete. Call again shortly."
_INCOMPLETE = "Some files are still being read, so this may be incomplete. Call again shortly."
_MORE_NOTES = "(A warning needs more budget.)\n"
_NO_FILES = "The workspace is {}, where caretd reads no file. For another, start it as `caretd mcp --root DIR`."
_ARGUMENTS = {
    "textDocument": "path", "position": "line", "sessionId": "session_id", "ttlSeconds": "ttl_seconds",
    "fromLine": "from_line", "perFile": "per_file", "direction": "relation", "newName": "rename_to",
}  # fmt: skip
_FIELD = re.compile(rf"^({'|'.join(_ARGUMENTS)})[\w.]*")


class Gateway:
    """An MCP server's client of the daemon."""

    def __init__(self, root: Path, *further: Path, is_cancelled: Callable[[], bool] = lambda: False) -> None:
        self._root, self._has_one_root = root, not further
        self._client = Client(root, *further, is_cancelled=is_cancelled)
        self._lock = threading.Lock()  # tools run in threads, and a client carries one request at a time

    def answer(
        self,
        method: str,
        params: dict[str, Any],
        budget: int | None,
        when_empty: str = "Nothing fits. Give a larger budget.",
        when_no_cursor: str = "",
        usual_budget: int = USUAL_BUDGET,
    ) -> str:
        """With no budget given, the answer also keeps to the size that every host shows whole."""
        tokens, notes = budget or usual_budget, self._notes_on_the_index()
        while True:
            text = self._noted(method, params, tokens, notes, when_empty, when_no_cursor)
            if budget or (size := len(text.encode())) <= MAX_USUAL_ANSWER_SIZE:
                return text
            tokens = tokens * MAX_USUAL_ANSWER_SIZE // size * 9 // 10

    def request(self, method: str, params: dict[str, Any]) -> Any:
        try:
            with self._lock:
                return self._client.request(method, {key: value for key, value in params.items() if value is not None})
        except RequestError as error:
            if error.code == UNREACHABLE:
                raise ToolError(f"caretd cannot be reached: {error.message}.") from error
            if error.code != INVALID_PARAMS:
                raise ToolError(f"{error.message}. Call again; if it fails again, run `caretd doctor`.") from error
            problem = _FIELD.sub(lambda field: _ARGUMENTS[field[1]], error.message)
            raise ToolError(f"{problem.rstrip('.')}. Correct that and call again.") from error
        except OSError as error:
            raise ToolError(f"caretd's daemon cannot be reached: {error}. Run `caretd doctor`.") from error

    def place(self, path: str | None, line: int | None, column: int | None = None) -> dict[str, Any]:
        """Empty without a path. Models send "" for an argument that they mean to leave out."""
        if not path:
            if line is not None or column is not None:
                raise ToolError("line and column need a path. Pass one, or omit all three.")
            return {}
        if line is not None:
            return place_params(self._root, self.file(path), line, column)
        if column is not None:
            raise ToolError("column needs a line. Pass one, or omit column.")
        return {"textDocument": {"uri": self.file(path).as_uri()}}

    def file(self, path: str) -> Path:
        """Whether it may be read is for the daemon to say."""
        try:
            return real_path(self._root / path)
        except (OSError, RuntimeError, ValueError) as error:
            raise ToolError(f"{path!r} is not a usable path. Give one relative to {self._root}.") from error

    def close(self) -> None:
        self._client.close()

    def _noted(
        self, method: str, params: dict[str, Any], budget: int, notes: list[str], when_empty: str, when_no_cursor: str
    ) -> str:
        """Text within `budget`, after the notes on it, which may take half."""
        result = self.request(method, {**params, "budget": budget})
        entries = (*result.get("items", ()), *result.get("dropped", ()))
        notes = [
            *notes,
            *result["warnings"],
            _INCOMPLETE
            if method == "caretd/context" and not (result["complete"] or notes or result["warnings"])
            else "",
            "" if any(entry["source"] == "cursor" for entry in entries) else when_no_cursor,
            "" if result["text"] else when_empty,
        ]
        # No token is shorter than a byte, so this is safe in any encoding and needs no vocabulary here.
        preface = _preface(notes, budget // 2)
        most_tokens = len(preface.encode())
        if result["tokens"] + most_tokens > budget:
            result = self.request(method, {**params, "budget": budget - most_tokens})
        return f"{preface}{result['text']}"

    def _notes_on_the_index(self) -> list[str]:
        deadline = time.monotonic() + _READY_SECONDS
        while (status := self.request("caretd/status", {}))["state"] != "ready":
            if time.monotonic() > deadline:
                return [_STILL_INDEXING]
            time.sleep(_POLL_SECONDS)
        return [_NO_FILES.format(self._root)] if self._has_one_root and not status["files"] else []


def _preface(notes: list[str], room: int) -> str:
    """In `room` bytes: the first notes, and a word of those that are left out."""
    lines = [f"({' '.join(note.split())})\n" for note in notes if note]
    choices = ("".join(lines[:kept]) + _MORE_NOTES * (kept < len(lines)) for kept in range(len(lines), -1, -1))
    return next((text for text in choices if len(text.encode()) <= room), "")


def is_call_cancelled() -> bool:
    """Whether the host has cancelled the call that this thread runs."""
    try:
        check_cancelled()
    except asyncio.CancelledError:
        return True
    return False
