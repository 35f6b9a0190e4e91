"""`caretd/trace` and `caretd/traces`: past requests."""

from __future__ import annotations

import asyncio
import heapq
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import msgspec

from caretd.answers.errors import BadRequestError
from caretd.lsp.connection import Connection
from caretd.lsp.wire import Wire
from caretd.traces.log import TraceLog
from caretd.traces.totals import summary_of, totals_of
from caretd.traces.trace import Json, Trace


class TraceParams(Wire):
    """The parameters of `caretd/trace`."""

    request_id: str | None = None  # None is the latest


class TracesParams(Wire):
    """The parameters of `caretd/traces`."""

    limit: Annotated[int, msgspec.Meta(ge=0, le=10_000)] = 50
    totals: bool = False
    all_methods: bool = False  # also lookups, changes to memory, and requests that were refused


async def trace(connection: Connection, params: TraceParams) -> Json:
    return await asyncio.to_thread(_one, _logs_of(connection), params)


async def traces(connection: Connection, params: TracesParams) -> Json:
    return await asyncio.to_thread(_listing, _logs_of(connection), params)


def _logs_of(connection: Connection) -> list[TraceLog]:
    """A request is recorded in the folder of its file."""
    return [folder.traces for folder in connection.folders]


def _newest_first(logs: list[TraceLog]) -> Iterator[Trace]:
    return heapq.merge(*(log.newest_first() for log in logs), key=lambda found: -found.time)


def _contexts(logs: list[TraceLog]) -> Iterator[Trace]:
    return (found for found in _newest_first(logs) if found.is_context)


def _one(logs: list[TraceLog], params: TraceParams) -> Json:
    if params.request_id is None:
        shown = (each for each in _newest_first(logs) if each.is_context or each.is_a_hooks_answer)
        found, problem = next(shown, None), "no request has been recorded yet"
    else:
        found = next(filter(None, (log.find(params.request_id) for log in logs)), None)
        problem = f"{params.request_id!r} is not in the log; omit it for the latest"
    if found is None:
        raise BadRequestError(f"requestId: {problem}")
    wire: Json = msgspec.to_builtins(found)
    return wire


def _listing(logs: list[TraceLog], params: TracesParams) -> Json:
    listed = _newest_first(logs) if params.all_methods else _contexts(logs)
    listing: Json = {"traces": [summary_of(found) for found in islice(listed, params.limit)]}
    if params.totals:
        listing["totals"] = totals_of(_contexts(logs))
    return listing


METHODS = {"caretd/trace": trace, "caretd/traces": traces}
