"""`caretd/context`."""

from __future__ import annotations

import json
import time
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from caretd.answers.errors import BadRequestError
from caretd.answers.pack import MAX_DROPPED
from caretd.answers.ranges import Range
from caretd.answers.result import ContextResult, Dropped, Packed
from caretd.config.files import ConfigError, laid_over
from caretd.config.modes import Source
from caretd.config.settings import Budget, Config, Reserve
from caretd.features.context.build import build_context
from caretd.features.context.prefetched import inputs_of
from caretd.features.context.request import ContextRequest, ToolSchema
from caretd.lsp.connection import Connection
from caretd.lsp.pins import open_pin, pin_on_wire
from caretd.lsp.positions import Positions
from caretd.lsp.requests.documents import diagnostics_in, pins_in
from caretd.lsp.results import dropped_on_wire, packed_on_wire
from caretd.lsp.wire import (
    Diagnostics,
    Json,
    Pins,
    Position,
    QueryText,
    ShortText,
    TextDocument,
    Wire,
    WireDiagnostic,
    WirePin,
    WireRange,
)
from caretd.memory.masking import MASKED
from caretd.reasons import in_words
from caretd.session.editor import Cursor, Located
from caretd.session.folder import Folder
from caretd.session.freshness import fresh_answer
from caretd.session.opening import document_of
from caretd.session.warnings import is_whole, mask_warnings, skipped_warnings
from caretd.traces.trace import CONTEXT, new_request_id
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.vfs.gate import DENIED

_CODE_POINTS = Positions(["utf-32"])
_MAX_KEYSTROKE_BUDGET = 8192


class Tool(Wire):
    """A tool that the model may call, with its schema."""

    name: str
    description: str | None = None
    input_schema: Any = None


class ContextParams(Wire, omit_defaults=True):
    """The parameters of `caretd/context`."""

    text_document: TextDocument | None = None
    position: Position | None = None
    selection: WireRange | None = None
    exact_column: bool = False  # refuse a column past the end of its line, which LSP takes to mean that end
    query: QueryText | None = None
    mode: str | None = None
    budget: Budget | None = None
    window: Budget | None = None
    reserve: Reserve | None = None
    encoding: str | None = None
    format: str | None = None
    exclude_sources: list[Source] | None = None
    session_id: str | None = None
    deadline_ms: Annotated[float, Meta(ge=0, le=3_600_000)] | None = None
    diagnostics: Diagnostics | None = None
    pins: Pins | None = None
    tools: Annotated[list[Tool], Meta(max_length=1000)] | None = None
    config: ShortText | None = None  # TOML, laid over the configuration for this request
    dropped_limit: Annotated[int, Meta(ge=0, le=10_000)] | None = None
    trace: bool = True


async def context(connection: Connection, params: ContextParams) -> Json:
    connection.idle.cancel()
    if _is_for_a_keystroke(params) and not (params.query or params.tools):
        connection.last_keystroke = params
    with connection.hub.precedence.turn(is_urgent=_is_for_a_keystroke(params)):
        return await answer_context(connection, params)


def _is_for_a_keystroke(params: ContextParams) -> bool:
    is_small = (params.budget or params.window or 0) <= _MAX_KEYSTROKE_BUDGET
    return params.deadline_ms is not None or params.mode == "completion" or (is_small and not params.query)


async def answer_context(connection: Connection, params: ContextParams, *, is_ahead: bool = False) -> Json:
    started = time.monotonic()
    located, followed = _target(connection, params)
    folder = located.folder if located else connection.folder()
    folder.reload_config()
    services = folder.services(_config(folder, params))
    services = replace(services, sessions=connection.folder().sessions)
    request = _request(connection, params, located or Located(folder, ""), followed, started)
    is_typed = connection.editor.files or params.mode == "completion" or request.deadline  # an agent has no buffers
    if _is_for_a_keystroke(params) and is_typed:
        folder.uncommitted.catch_up_later()
        overlay = await connection.overlay_for_keystroke(folder, request.deadline)
    else:
        overlay = await connection.overlay(folder)
        overlay = overlay if await folder.uncommitted.catch_up() else overlay._replace(is_behind=True)
    document, refusal = await document_of(located, overlay) if located else (None, None)
    if document:
        request = _placed(request, document, connection.positions, params, followed)
    asked_pins = _pins_on_wire(connection, folder, request) if params.pins is None else params.pins
    pins = [await open_pin(connection, folder, overlay, pin) for pin in asked_pins]
    if _is_for_a_keystroke(params) and any(edit.path == request.path for edit in overlay.edits):
        request = replace(request, follows_typing=True)
    waited_ms = 1000 * (time.monotonic() - started)
    results: list[ContextResult] = []

    async def compute(snapshot: Snapshot) -> Packed:
        inputs = inputs_of(snapshot, request, services.config)
        results.append(connection.prefetched.take(inputs) or await build_context(snapshot, request, services))
        if is_ahead:
            connection.prefetched.keep(inputs, request, results[-1])
        return results[-1].packed

    packed, result = await fresh_answer(folder, overlay, compute), results[-1]
    refused = (
        [Dropped("cursor", f"the cursor's file; dropped: it is not read ({in_words(refusal)})", 1, 0, cause="unread")]
        if refusal
        else []
    )
    skipped = skipped_warnings(folder, document) if document else []
    answer: Json = packed_on_wire(connection, folder, packed) | {
        "requestId": new_request_id(),
        "budget": result.budget,
        "encoding": result.encoding,
        "mode": result.mode,
        "modeReason": result.mode_reason,
        "complete": result.complete and is_whole(folder) and not skipped,
        "dropped": [dropped_on_wire(connection, folder, dropped) for dropped in (*refused, *packed.dropped)],
        "droppedTotal": len(refused) + len(packed.dropped) + packed.unlisted,
        "pins": [pin_on_wire(pin, packed.items, _why_no_pin(request, services.config, result)) for pin in pins],
        "warnings": [
            *connection.warnings(folder),
            *skipped,
            *([f"the cursor's file is not read: {in_words(refusal)}"] if refusal else []),
            *mask_warnings(packed.text, packed.documents()),
        ],
    }
    if params.trace:
        stage_ms = {"buffers": waited_ms, **result.stage_ms, "total": 1000 * (time.monotonic() - started)}
        repeatable = _repeatable(connection, folder, params, request, None if refusal == DENIED else located)
        if folder.traces.record(CONTEXT, repeatable, answer, stage_ms, folder.config.trace_text):
            answer["warnings"].append(MASKED)
    return answer


def _target(connection: Connection, params: ContextParams) -> tuple[Located | None, Cursor | None]:
    """The file, and the editor's cursor if the request leaves the place to that."""
    if params.text_document is None:
        if params.position or params.selection:
            raise BadRequestError("textDocument: a position or selection needs it, as {uri}")
        cursor = connection.cursor_in(connection.folder())
        return (cursor.where, cursor) if cursor else (None, None)
    located = connection.locate_inside(params.text_document.uri)
    cursor = connection.cursor_in(located.folder)
    is_followed = cursor and cursor.where == located and not (params.position or params.selection)
    return located, cursor if is_followed else None


def _request(
    connection: Connection, params: ContextParams, near: Located, followed: Cursor | None, started: float
) -> ContextRequest:
    diagnostics, pins = (followed.diagnostics, followed.pins) if followed else ((), ())
    return ContextRequest(
        query=params.query or "",
        mode=params.mode or "auto",
        budget=params.budget,
        window=params.window,
        reserve=params.reserve,
        encoding=params.encoding,
        format=params.format,
        exclude_sources=frozenset(params.exclude_sources or ()),
        session_id=params.session_id,
        deadline=None if params.deadline_ms is None else started + params.deadline_ms / 1000,
        diagnostics=diagnostics if params.diagnostics is None else diagnostics_in(connection, near, params.diagnostics),
        pins=pins if params.pins is None else pins_in(connection, near, params.pins),
        tools=tuple(
            ToolSchema(tool.name, tool.description or "", _compact(tool.input_schema)) for tool in params.tools or ()
        ),
        most_dropped=MAX_DROPPED if params.dropped_limit is None else params.dropped_limit,
    )


def _placed(
    request: ContextRequest, document: Document, positions: Positions, params: ContextParams, followed: Cursor | None
) -> ContextRequest:
    position, selection = params.position, params.selection
    if followed:  # the text may have changed since, so it is measured against the document too
        positions, position, selection = _CODE_POINTS, Position(*followed.position), _on_wire(followed.selection)
    elif position:
        positions.check(document, position, params.exact_column)
    point = positions.point(position, document.line_count, document.line) if position else None
    range = positions.range(selection, document.line_count, document.line)
    return replace(
        request, path=document.path, position=point, selection=range if range and range.start != range.end else None
    )


def _config(folder: Folder, params: ContextParams) -> Config:
    try:
        return laid_over(folder.config, params.config) if params.config else folder.config
    except ConfigError as error:
        raise BadRequestError(f"config: {error}") from None


def _why_no_pin(request: ContextRequest, config: Config, result: ContextResult) -> str:
    if "open" in request.exclude_sources:
        return "the request excludes the source `open`"
    return "no room left in the budget" if config.modes[result.mode].sources else f"mode {result.mode} gives no context"


def _pins_on_wire(connection: Connection, folder: Folder, request: ContextRequest) -> list[WirePin]:
    return [
        WirePin(connection.uri_of(folder, pin.path), _lines(*pin.lines) if pin.lines else None) for pin in request.pins
    ]


def _repeatable(
    connection: Connection, folder: Folder, params: ContextParams, request: ContextRequest, located: Located | None
) -> Json:
    """For a replay: the cursor that was used, in code points, and not even the name of a secret file."""
    uri = partial(connection.uri_of, folder)
    diagnostics = [
        WireDiagnostic(_lines(each.line, each.line + 1), each.message, each.severity, uri(each.path))
        for each in request.diagnostics
    ]
    resolved = msgspec.structs.replace(
        params,
        text_document=TextDocument(uri(located.path)) if located else None,
        position=Position(*request.position) if request.position else None,
        selection=_on_wire(request.selection),
        exact_column=False,
        diagnostics=diagnostics or None,
        pins=_pins_on_wire(connection, folder, request) or None,
    )
    repeatable: Json = msgspec.to_builtins(resolved)
    return repeatable


def _on_wire(range: Range | None) -> WireRange | None:
    return WireRange(Position(*range.start), Position(*range.end)) if range else None


def _lines(start: int, end: int) -> WireRange:
    return WireRange(Position(start, 0), Position(end, 0))


def _compact(schema: Any) -> str:
    return "" if schema is None else json.dumps(schema, ensure_ascii=False, separators=(",", ":"))


METHODS = {"caretd/context": context}
