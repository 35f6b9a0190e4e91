"""What the hooks note about each session. It is on disk, since a session outlasts an idle daemon."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from caretd.features.hooks.given import Given
from caretd.memory.limits import SESSION_LIFE
from caretd.places import digest_of, make_private

MAX_CHANGED_FILES = 500
MAX_AGENTS = 16  # in one session

_MAX_LOADED = 64


class HookSession(msgspec.Struct):
    """It holds digests and paths, and nothing that was said."""

    agents: dict[str, Given] = {}
    changed: list[str] = []
    owed: set[Literal["start", "compaction"]] = set()

    def given_to(self, agent: str) -> Given:
        """A subagent has a context of its own. The main agent's name is empty."""
        if agent not in self.agents and len(self.agents) >= MAX_AGENTS:
            del self.agents[next(filter(None, self.agents))]
        return self.agents.setdefault(agent, Given())

    def note_changed(self, paths: list[str]) -> None:
        self.changed = [*(path for path in self.changed if path not in paths), *paths][-MAX_CHANGED_FILES:]


class HookSessions:
    """One file for each session of a workspace. Losing one only lets a text be given again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: dict[str, HookSession] = {}

    def get(self, session_id: str) -> HookSession:
        session = self._loaded.pop(session_id, None) or self._read(session_id)
        self._loaded = dict([*self._loaded.items(), (session_id, session)][-_MAX_LOADED:])
        return session

    def save(self, session_id: str) -> None:
        with suppress(OSError, KeyError):
            make_private(self._folder)
            self._file(session_id).write_bytes(msgspec.msgpack.encode(self._loaded[session_id]))

    def forget(self, session_id: str) -> None:
        self._loaded.pop(session_id, None)
        with suppress(OSError):
            self._file(session_id).unlink()

    def prune(self) -> None:
        with suppress(OSError):
            for file in self._folder.iterdir():
                if file.stat().st_mtime < time.time() - SESSION_LIFE:
                    file.unlink()

    def _read(self, session_id: str) -> HookSession:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.msgpack.decode(self._file(session_id).read_bytes(), type=HookSession)
        return HookSession()

    def _file(self, session_id: str) -> Path:
        return self._folder / digest_of(session_id)
