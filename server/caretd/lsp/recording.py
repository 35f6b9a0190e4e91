"""Leaves a trace of each request that an agent may make, whether it is answered or refused."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec

from caretd.answers.errors import BadRequestError
from caretd.lsp.connection import Connection
from caretd.lsp.wire import Json
from caretd.memory.errors import StoreError
from caretd.memory.masking import MASKED
from caretd.traces.trace import CONTEXT, Trace, new_request_id

_FORGET = "caretd/memory/forget"
_RECORDED = frozenset(
    f"caretd/{name}"
    for name in (
        "context", "search", "symbol", "repoMap", "references", "hierarchy", "outline", "read", "impact", "toolCall",
        "check", "rename", "routes", "memory/addTurn", "memory/set", "memory/forget", "setMode",
    )
)  # fmt: skip


def is_recorded(method: str, sent: object) -> bool:
    return method in _RECORDED and not (isinstance(sent, dict) and sent.get("trace") is False)


async def recorded(connection: Connection, method: str, handler: Callable[..., Awaitable[Any]], params: Any) -> Any:
    started = time.monotonic()
    try:
        result = await handler(connection, params)
    except (BadRequestError, StoreError) as error:
        _record(connection, method, params, started, {}, str(error))
        raise
    except Exception as error:
        _record(connection, method, params, started, {}, f"a fault in caretd: {type(error).__name__}")
        raise
    # A context records its own answers, with their stages.
    if method != CONTEXT and _record(connection, method, params, started, result or {}) and result:
        return result | {"warnings": list(dict.fromkeys([*result.get("warnings", ()), MASKED]))}
    return result


def _record(
    connection: Connection, method: str, params: Any, started: float, result: Json, error: str | None = None
) -> bool:
    """Whether a secret was masked."""
    if (folder := next(iter(connection.folders), None)) is None:
        return False
    # What was forgotten must not be named, and diagnostics and pins may be those of a secret file.
    fields: Json = {} if method == _FORGET else msgspec.to_builtins(params)
    asked = {name: value for name, value in fields.items() if value is not None and name not in ("diagnostics", "pins")}
    stage_ms = {"total": round(1000 * (time.monotonic() - started), 3)}
    trace = Trace(new_request_id(), time.time(), method, asked, result, stage_ms, has_text=True, error=error)
    # One folder's log is not told when another's rules come to deny a file.
    return folder.traces.add(trace if len(connection.folders) == 1 else trace.without_text(), folder.config.trace_text)
