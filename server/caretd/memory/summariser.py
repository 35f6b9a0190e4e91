"""Has the helper model fold turns into each session's summary, in the background. No request waits for it."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from caretd.config.settings import HelperSettings
from caretd.memory.errors import HelperBusyError, HelperError, StoreError
from caretd.memory.helper import Helper, key_of
from caretd.memory.history.folding import INSTRUCTION, material_of, summary_in
from caretd.memory.limits import TURNS_IN_A_FOLD
from caretd.memory.sessions import Sessions
from caretd_index.workers.tasks import Tasks

MAX_TRIES = 3  # of one summary, while the server says when to ask again
_MAX_FAILURES_KEPT = 1000


class Summariser:
    """The background task that asks the helper for summaries."""

    def __init__(self, sessions: Sessions, settings: HelperSettings | None) -> None:
        self._sessions, self._helper = sessions, Helper(settings) if settings else None
        self._tasks = Tasks()
        self._turn = asyncio.Lock()  # a local server has little to spare, so sessions take turns
        self._working: dict[str, asyncio.Task[None]] = {}
        self._has_news: set[str] = set()
        self._failed_at: dict[str, int] = {}  # the turn count at a session's last attempt, if that failed
        self._problem = ""

    def configure(self, settings: HelperSettings | None) -> None:
        if settings != (self._helper and self._helper.settings):
            for session_id in list(self._working):
                self.stop(session_id)
            self._helper, self._problem, self._failed_at = Helper(settings) if settings else None, "", {}

    def note_turn(self, session_id: str) -> None:
        if self._helper:
            self._has_news.add(session_id)
            if session_id not in self._working:
                self._working[session_id] = self._tasks.start(self._keep_up(session_id, self._helper))

    def stop(self, session_id: str) -> None:
        """Hangs up on the server, if it is at work on this session."""
        self._has_news.discard(session_id)
        self._failed_at.pop(session_id, None)
        if task := self._working.pop(session_id, None):
            task.cancel()

    async def settled(self) -> None:
        while self._working:
            await asyncio.wait(self._working.values())

    def status(self) -> dict[str, str]:
        """The state is off, ready, working, or degraded from a failure to the next good summary."""
        if self._helper is None:
            return {"state": "off", "detail": "no [helper] is configured, so no conversation is sent anywhere"}
        problem, settings = self._problem, self._helper.settings
        try:
            key_of(settings)
        except HelperError as error:
            problem = str(error)
        detail = f"masked turns go to {settings.model} at {settings.url}"
        if problem:
            return {"state": "degraded", "detail": f"{detail}; {problem}, so the extracted summary stands"}
        return {"state": "working" if self._working else "ready", "detail": detail}

    async def close(self) -> None:
        await self._tasks.cancel()

    async def _keep_up(self, session_id: str, helper: Helper) -> None:
        try:
            while session_id in self._has_news:
                async with self._turn:
                    self._has_news.discard(session_id)
                    with suppress(StoreError):  # memory's own status reports it
                        await self._fold(session_id, helper)
        finally:
            if self._working.get(session_id) is asyncio.current_task():
                del self._working[session_id]

    async def _fold(self, session_id: str, helper: Helper, tries_left: int = MAX_TRIES - 1) -> None:
        await helper.wait_until_free()  # before the turns are read, since they may be forgotten meanwhile
        session = await asyncio.to_thread(self._sessions.read, session_id, facts=False)
        count, tried = session.head.turn_count, max(session.fold.last_turn, self._failed_at.get(session_id, 0))
        if session.head.client_summary or count - tried < TURNS_IN_A_FOLD:
            return
        try:
            material = await asyncio.to_thread(material_of, session)
            reply = await helper.ask(INSTRUCTION, material)
            summary = await asyncio.to_thread(summary_in, reply, material)
        except HelperError as error:
            self._problem = str(error)
            if isinstance(error, HelperBusyError) and tries_left:
                await self._fold(session_id, helper, tries_left - 1)
                return
            self._failed_at[session_id] = count
            if len(self._failed_at) > _MAX_FAILURES_KEPT:
                del self._failed_at[next(iter(self._failed_at))]
        else:
            await asyncio.to_thread(self._sessions.put_fold, session_id, summary, session.turns[-1])
            self._problem = ""
