"""`caretd/memory/*` and `caretd/setMode`: what a session remembers."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Annotated, Any
from weakref import WeakKeyDictionary

from msgspec import Meta

from caretd.answers.errors import BadRequestError
from caretd.features.context.routing.router import AUTO, check_mode
from caretd.lsp.wire import Json, Wire
from caretd.memory.errors import RefusedError, StoreError
from caretd.memory.history.meaning import embed_later, meaning_of
from caretd.memory.history.summary import summary_of
from caretd.memory.limits import MAX_NAME_LENGTH, MAX_TURNS, MAX_VALUE_LENGTH, VERBATIM_TURNS
from caretd.memory.masking import MASKED
from caretd.memory.records import Fact, Receipt, Speaker
from caretd.memory.sessions import Sessions
from caretd.memory.staleness import changed_symbols, fingerprints_of
from caretd_index.indexing.snapshot import Snapshot

if TYPE_CHECKING:
    from caretd.lsp.connection import Connection
    from caretd.session.folder import Folder

_QUEUES: WeakKeyDictionary[Sessions, asyncio.Lock] = WeakKeyDictionary()


class AddTurnParams(Wire):
    """The parameters of `caretd/memory/addTurn`."""

    session_id: str
    role: Speaker
    text: str
    summary: str | None = None
    if_version: int | None = None


class SetParams(Wire):
    """The parameters of `caretd/memory/set`."""

    session_id: str
    key: str
    value: Any
    source: str | None = None
    priority: float | None = None
    ttl_seconds: float | None = None
    if_version: int | None = None


class GetParams(Wire):
    """The parameters of `caretd/memory/get`."""

    session_id: str
    turns: Annotated[int, Meta(ge=0, le=MAX_TURNS)] = VERBATIM_TURNS


class ForgetParams(Wire):
    """The parameters of `caretd/memory/forget`."""

    session_id: str
    key: str | None = None
    if_version: int | None = None


class SetModeParams(Wire):
    """The parameters of `caretd/setMode`."""

    session_id: str
    mode: str


async def add_turn(connection: Connection, params: AddTurnParams) -> Json:
    turn = params.session_id, params.role, params.text, params.summary, params.if_version
    return _receipt(await remember_turn(connection.folder(), *turn))


async def remember_turn(
    folder: Folder, session_id: str, role: Speaker, text: str, summary: str | None = None, if_version: int | None = None
) -> Receipt:
    async with in_order(folder) as sessions:
        folder.reload_config()
        # Only a user's turn can change the topic.
        meaning = await meaning_of(folder.semantic.sentences, text) if role == "user" else None
        receipt = await asyncio.to_thread(
            sessions.add_turn, session_id, role, text, summary=summary, if_version=if_version, meaning=meaning
        )
        embed_later(folder.semantic.sentences, [text])
        folder.summariser.note_turn(session_id)
    return receipt


async def set_fact(connection: Connection, params: SetParams) -> Json:
    async with in_order(connection.folder()) as sessions:
        folder = connection.folder()
        snapshot = await connection.snapshot(folder)
        receipt = await asyncio.to_thread(
            sessions.set_fact,
            params.session_id,
            params.key,
            params.value,
            source="user" if params.source is None else params.source,
            priority=params.priority or 0,
            ttl_seconds=params.ttl_seconds,
            if_version=params.if_version,
            fingerprints=fingerprints_of(snapshot, params.key[:MAX_NAME_LENGTH], str(params.value)[:MAX_VALUE_LENGTH]),
        )
    if receipt.stored and not snapshot.complete:
        connection.hub.tasks.start(_track_once_indexed(folder, params.session_id, params.key))
    return _receipt(receipt)


async def _track_once_indexed(folder: Folder, session_id: str, key: str) -> None:
    await folder.workspace.wait_until_ready()
    with suppress(StoreError):  # memory's own status reports it
        if fact := await asyncio.to_thread(folder.sessions.fact, session_id, key):
            fingerprints = fingerprints_of(folder.workspace.snapshot({}), fact.key, fact.value_text)
            await asyncio.to_thread(folder.sessions.add_fingerprints, session_id, fact, fingerprints)


async def get(connection: Connection, params: GetParams) -> Json:
    async with in_order(connection.folder()) as sessions:
        session = await asyncio.to_thread(sessions.read, params.session_id)
    snapshot = await connection.snapshot(connection.folder())
    turns = session.turns[-params.turns :] if params.turns else ()
    return {
        "version": session.head.version,
        "summary": summary_of(session, VERBATIM_TURNS),
        "turns": [{"number": t.number, "role": t.role, "text": t.text, "createdAt": t.created_at} for t in turns],
        "turnCount": session.head.turn_count,
        "entities": [{"text": entity.text, "kind": entity.kind} for entity in session.entities],
        "items": [_item(snapshot, fact) for fact in session.facts],
        "mode": session.head.pinned_mode or AUTO,
    }


async def forget(connection: Connection, params: ForgetParams) -> Json:
    async with in_order(connection.folder()) as sessions:
        receipt = await asyncio.to_thread(sessions.forget, params.session_id, params.key, if_version=params.if_version)
        if receipt.stored:
            connection.folder().summariser.stop(params.session_id)
    # Traces may quote what was forgotten.
    for folder in connection.folders:
        folder.traces.forget_session(params.session_id)
        if params.key is None:
            folder.hook_sessions.forget(params.session_id)
    return {"version": receipt.version, "forgotten": receipt.stored}


async def set_mode(connection: Connection, params: SetModeParams) -> None:
    check_mode(params.mode, connection.folder().config)
    async with in_order(connection.folder()) as sessions:
        await asyncio.to_thread(sessions.pin_mode, params.session_id, None if params.mode == AUTO else params.mode)


@asynccontextmanager
async def in_order(folder: Folder) -> AsyncIterator[Sessions]:
    """Calls wait for the disk on a thread, so that completions go on, and still take effect in the order sent."""
    sessions = folder.sessions
    async with _QUEUES.setdefault(sessions, asyncio.Lock()):
        try:
            yield sessions
        except RefusedError as error:
            raise BadRequestError(str(error)) from error


def _receipt(receipt: Receipt) -> Json:
    remarks = {"note": receipt.note, "warnings": receipt.is_masked and [MASKED]}
    return {"version": receipt.version, "stored": receipt.stored} | {
        name: each for name, each in remarks.items() if each
    }


def _item(snapshot: Snapshot, fact: Fact) -> Json:
    item = {
        "key": fact.key,
        "value": fact.value,
        "source": fact.source,
        "priority": fact.priority,
        "createdAt": fact.created_at,
        "stale": bool(changed_symbols(snapshot, fact)),
    }
    return item if fact.expires_at is None else item | {"expiresAt": fact.expires_at}


METHODS = {
    "caretd/memory/addTurn": add_turn,
    "caretd/memory/set": set_fact,
    "caretd/memory/get": get,
    "caretd/memory/forget": forget,
    "caretd/setMode": set_mode,
}
