"""A real caretd process under measurement, with cache, state and configuration folders of its own."""

from __future__ import annotations

import os
import shlex
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from benchmarks.lsp_client import LspClient
from benchmarks.questions import Answer, Cursor, Snippet
from benchmarks.tokens import ENCODING


def caretd_command() -> list[str]:
    """The caretd beside this Python, unless the CARETD variable gives another command."""
    return shlex.split(os.environ.get("CARETD", "")) or [str(Path(sys.executable).with_name("caretd"))]


def caretd_environment(home: Path, semantic: bool = False) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name != "CARETD_SEMANTIC"}
    folders = {f"CARETD_{kind.upper()}_DIR": str(home / kind) for kind in ("cache", "state", "config")}
    return {**inherited, **folders, **({} if semantic else {"CARETD_SEMANTIC": "off"})}


class Server:
    """Starts cold when `home` is new, and warm when an earlier server left its cache there."""

    def __init__(self, root: Path, language: str, home: Path, *, semantic: bool = False, daemon: bool = False) -> None:
        self.home, self.language = home, language
        self.started = time.perf_counter()
        self.seconds_to_ready = float("nan")
        self.excluded: Sequence[str] = ()
        self.config = ""  # TOML for each completion
        self.shows_cursor = False  # without, the whole budget goes to other code, as it does for the peers
        command = [*caretd_command(), "lsp", *([] if daemon else ["--no-daemon"])]
        self.client = LspClient(command, root, caretd_environment(home, semantic))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def wait_until_ready(self) -> None:
        self.client.wait_until_ready()
        self.seconds_to_ready = time.perf_counter() - self.started

    def ask(self, cursor: Cursor, budget: int) -> Answer:
        """Times opening the buffer, which parses it, as well as the request."""
        started = time.perf_counter()
        self.client.open(cursor.path, self.language, cursor.text)
        answer = self.complete(cursor, budget)
        self.client.close(cursor.path)
        return answer._replace(milliseconds=(time.perf_counter() - started) * 1000)

    def complete(self, cursor: Cursor, budget: int) -> Answer:
        """In a buffer that is open."""
        started = time.perf_counter()
        params = {
            **self.client.place(cursor.path, cursor.row, cursor.column),
            "mode": "completion",
            "budget": budget,
            "encoding": ENCODING,
            "excludeSources": [*self.excluded, *([] if self.shows_cursor else ["cursor"])],
            **({"config": self.config} if self.config else {}),
        }
        result = self.client.request("caretd/context", params)
        snippets = [Snippet(item.get("path", ""), item["text"], item["source"]) for item in result["items"]]
        return Answer(result["text"], snippets, (time.perf_counter() - started) * 1000)

    def stop(self) -> None:
        self.client.shutdown()
