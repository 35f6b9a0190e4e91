"""Private: `caretd hook` passes on one event of an agent's host, and gets the text to add."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from caretd.answers.counting import counter_for
from caretd.answers.errors import BadRequestError
from caretd.answers.result import Packed
from caretd.config.hooks import HookRule
from caretd.features.hooks.edit import offer_for_edit
from caretd.features.hooks.failure import offer_for_failure
from caretd.features.hooks.prompt import EditorCursor, offer_for_prompt
from caretd.features.hooks.quoting import Offer, note_given, quoted, why_nothing
from caretd.features.hooks.recap import offer_recap
from caretd.features.hooks.search import offer_for_search
from caretd.features.hooks.start import offer_for_start
from caretd.lsp.connection import Connection
from caretd.lsp.long_queries import MAX_CONDENSED_LENGTH
from caretd.lsp.requests.memory import in_order, remember_turn
from caretd.lsp.results import dropped_on_wire, item_on_wire
from caretd.lsp.wire import Json, Wire
from caretd.memory.errors import StoreError
from caretd.memory.limits import MAX_NAME_LENGTH, MAX_TURN_LENGTH
from caretd.memory.records import Fact, Head, Session, Speaker
from caretd.paths import real_path
from caretd.session.warnings import mask_warnings
from caretd.traces.trace import HOOK, Trace, new_request_id
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.logs import condensing
from caretd_index.workers.pacing import with_pauses

MAX_BYTES = 9500  # hosts move a longer text to a file

_SHARED_SESSION = "default"  # which MCP's `remember` writes to
_MASK_NOTE = "REDACTED and runs of underscores stand for secrets there, and are not the files' own text."
_Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
_Part = Literal["prompt", "edit", "search", "failure", "start", "compaction"]


class FileEdit(Wire):
    """A file that a tool has edited, with what the host tells of its earlier text."""

    path: str
    original: str | None = None
    replacements: list[tuple[str, str]] = []  # noqa: RUF012
    is_new: bool = False


class HookParams(Wire):
    """One event. `compacting` is the notice of a host that has no event after a compaction."""

    host: _Name
    session_id: _Name
    event: _Part | Literal["compacting", "reply"]
    expires: float  # seconds since the epoch, after which nobody reads the answer
    agent: str = ""
    text: Annotated[str, Meta(max_length=MAX_TURN_LENGTH)] = ""  # a prompt, a reply or a tool's output
    name: Annotated[str, Meta(pattern=r"^\w{0,200}$")] = ""  # which a grep looked for in `paths`
    paths: list[str] = []  # noqa: RUF012
    edits: list[FileEdit] = []  # noqa: RUF012
    has_failed: bool = False
    is_cleared: bool = False


class _Said(NamedTuple):
    part: _Part
    offer: Offer
    packed: Packed


async def hook(connection: Connection, params: HookParams) -> Json:
    started, event = time.monotonic(), _Event(connection, params)
    folder = event.folder
    event.take_note()
    said, why = await event.answer()
    for part, offer, packed in said:
        note_given(offer, packed, event.given)
        if (part == "start" and offer.candidates) or part == "compaction":
            event.session.owed.discard(part)
    folder.hook_sessions.save(params.session_id)
    if params.event in ("prompt", "reply") and folder.config.remember_turns:
        connection.hub.tasks.start(event.remember("user" if params.event == "prompt" else "assistant"))
    if params.event in ("prompt", "search", "failure"):  # an edit may follow, and would wait for the parser to start
        shown = (document for each in said for item in each.packed.items if (document := item.document))
        folder.workspace.loader.warm_up(next((each.summary.language for each in shown), ""))
    result = {
        "text": "".join(each.packed.text for each in said),
        "tokens": sum(each.packed.tokens for each in said),
        "budget": sum(event.rule(each.part).budget for each in said),
        "encoding": counter_for(None, folder.config)[0],
        "reason": why,
        "evidence": next(filter(None, (each.offer.evidence for each in said)), {}),
        "items": [item_on_wire(connection, folder, item) for each in said for item in each.packed.items],
        "dropped": [dropped_on_wire(connection, folder, one) for each in said for one in each.packed.dropped],
    }
    stage_ms = {"total": round(1000 * (time.monotonic() - started), 3)}
    trace = Trace(new_request_id(), time.time(), HOOK, event.as_traced(), result, stage_ms, has_text=True)
    asyncio.get_running_loop().call_soon(folder.traces.add, trace, folder.config.trace_text)
    return result


class _Event:
    def __init__(self, connection: Connection, params: HookParams) -> None:
        self._connection, self._params = connection, params
        self.folder = connection.folder()
        self.session = self.folder.hook_sessions.get(params.session_id)
        if params.is_cleared or params.event in ("compaction", "compacting"):
            self.session.agents.pop(params.agent, None)
        self.given = self.session.given_to(params.agent)

    def take_note(self) -> None:
        """Of what counts even if nothing can be said now."""
        self.session.note_changed(list(self._edits))
        if self._params.event in ("start", "compaction", "compacting") and not self._params.agent:
            self.session.owed.add("start" if self._params.event == "start" else "compaction")

    def rule(self, part: _Part) -> HookRule:
        rule: HookRule = getattr(self.folder.config.hooks, part)
        return rule

    async def answer(self) -> tuple[list[_Said], str]:
        """With why it is that, or nothing."""
        params = self._params
        if params.event == "reply" or params.event == "compacting":
            return [], "the host takes no text at this event"
        if not self.folder.was_ready and params.event != "compaction":
            return [], "the index is not ready" if params.expires else "the daemon was not running"
        with suppress(TimeoutError):
            async with asyncio.timeout(params.expires - time.time()):
                said = await self._parts(params.event)
            if time.time() < params.expires:
                whys = (each.offer.why if each.packed.text else why_nothing(each.offer, each.packed) for each in said)
                return said, "; ".join(whys)
        return [], "the deadline passed" if params.expires else "the daemon was not running"

    async def remember(self, role: Speaker) -> None:
        with suppress(BadRequestError, StoreError):  # memory's own status reports it
            await remember_turn(self.folder, self._params.session_id, role, self._params.text)

    def as_traced(self) -> Json:
        """A tool's output may be a denied file's, so it is left out."""
        params = self._params
        text = params.text if params.event in ("prompt", "reply") else ""
        fields = {"agent": params.agent, "text": text, "name": params.name, "paths": list(self._edits)}
        return {"host": params.host, "event": params.event, "sessionId": params.session_id} | {
            name: value for name, value in fields.items() if value
        }

    async def _parts(self, own: _Part) -> list[_Said]:
        """What an earlier event could not say comes along: a recap at once, and the overview with the first code."""
        said = [await self._part(own, [])]
        owed = set() if self._params.agent else self.session.owed - {own}
        if "compaction" in owed:
            said.insert(0, await self._part("compaction", said))
        if "start" in owed and own == "prompt" and said[-1].packed.documents() and said[-1].packed.text:
            with suppress(TimeoutError):  # a slow overview must not cost the prompt its code
                async with asyncio.timeout((self._params.expires - time.time()) / 2):
                    said.insert(0, await self._part("start", said))
        return said

    async def _part(self, part: _Part, others: list[_Said]) -> _Said:
        rule, count = self.rule(part), counter_for(None, self.folder.config)[1]
        offer = await self._offer(part) if rule.budget else Offer(f"hooks.{part}.budget is 0")
        room = MAX_BYTES - sum(len(each.packed.text.encode("utf-8", "replace")) for each in others)
        packed = await quoted(offer, rule, self.given, count, room)
        if mask_warnings(packed.text, packed.documents()):
            packed = await quoted(offer._replace(caution=_MASK_NOTE), rule, self.given, count, room)
        return _Said(part, offer, packed)

    async def _offer(self, part: _Part) -> Offer:
        params, folder = self._params, self.folder
        if part == "compaction":
            session, facts = await self._memory(history=True)
            changed = [path for path in self.session.changed if not folder.workspace.gate.refusal(path)]
            return offer_recap(folder.workspace.snapshot({}), session, facts, changed)
        overlay = await self._connection.overlay(folder)
        if overlay.is_behind:
            return Offer("the index is catching up")
        if part == "prompt":
            snapshot, (_, facts) = overlay.over(folder), await self._memory(history=False)
            return await offer_for_prompt(snapshot, await _condensed(params.text), self._cursor(snapshot), facts)
        # The agent's tools work on the saved files, which an editor's buffer would hide.
        snapshot = folder.workspace.snapshot({})
        if part == "search":
            if not (searched := list(filter(None, map(self._inside, params.paths)))):
                return Offer("the search was outside the project")
            return await offer_for_search(snapshot, params.name, params.text, searched)
        if part == "failure":
            return offer_for_failure(snapshot, await _condensed(params.text), has_failed=params.has_failed)
        if part == "edit":
            return await offer_for_edit(snapshot, folder.baseline, self._edits)
        return await offer_for_start(snapshot)

    async def _memory(self, *, history: bool) -> tuple[Session, list[Fact]]:
        """The session, and its facts with those that all agents share. Only its history waits for earlier turns."""
        sessions, session_id = self.folder.sessions, self._params.session_id

        def read() -> tuple[Session, list[Fact]]:
            own, shared = sessions.read(session_id, history=history), sessions.read(_SHARED_SESSION, history=False)
            return own, list({fact.key: fact for fact in (*shared.facts, *own.facts)}.values())

        with suppress(BadRequestError, StoreError):
            if not history:
                return await asyncio.to_thread(read)
            async with in_order(self.folder):
                return await asyncio.to_thread(read)
        return Session(Head()), []

    def _cursor(self, snapshot: Snapshot) -> EditorCursor | None:
        cursor = self._connection.cursor_in(self.folder)
        if cursor is None or cursor.where.refusal() or not (document := snapshot.document(cursor.where.path)):
            return None
        selection = cursor.selection if cursor.selection and cursor.selection.start != cursor.selection.end else None
        return EditorCursor(document, cursor.position, selection)

    @cached_property
    def _edits(self) -> dict[str, FileEdit]:
        """By path, of the files that may be read."""
        edits = ((self._inside(edit.path), edit) for edit in self._params.edits)
        return {path: edit for path, edit in edits if path and not self.folder.workspace.gate.refusal(path)}

    def _inside(self, path: str) -> str:
        """Empty for a path outside the workspace."""
        real = real_path(path) if "\0" not in path else Path()
        return real.relative_to(self.folder.root).as_posix() if real.is_relative_to(self.folder.root) else ""


async def _condensed(text: str) -> str:
    if len(text) <= MAX_CONDENSED_LENGTH:
        return text
    return (await with_pauses(condensing(text, MAX_CONDENSED_LENGTH))).text


METHODS = {HOOK: hook}
