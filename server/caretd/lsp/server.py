"""Serves one connection. This is the only module that imports pygls, which dispatches, cancels and replies."""

from __future__ import annotations

import asyncio
import inspect
import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import SimpleNamespace
from typing import Any, Protocol, get_type_hints

from cattrs import Converter
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCNotification, JsonRPCProtocol, JsonRPCRequestMessage, JsonRPCResponseMessage
from pygls.server import JsonRPCServer

from caretd.answers.errors import BadRequestError, MissingPlaceError
from caretd.lsp import requests
from caretd.lsp.cells import CELL_SCHEME
from caretd.lsp.connection import Connection
from caretd.lsp.framing import UnreadableMessageError, read_message
from caretd.lsp.long_queries import with_condensed_query
from caretd.lsp.prefetch import Prefetch
from caretd.lsp.progress import REFUSED
from caretd.lsp.recording import is_recorded, recorded
from caretd.lsp.requests.documents import note_lost_change
from caretd.lsp.validation import validated
from caretd.memory.errors import StoreError
from caretd.session.hub import Hub

_log = logging.getLogger(__name__)
logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it would log params, which hold users' code

PARSE_ERROR, INVALID_REQUEST, INVALID_PARAMS, INTERNAL_ERROR = -32700, -32600, -32602, -32603
NOT_INITIALIZED = -32002

METHODS: dict[str, Callable[..., Any]] = {
    name: handler
    for module in iter_modules(requests.__path__)
    for name, handler in import_module(f"{requests.__name__}.{module.name}").METHODS.items()
}
_BEFORE_INITIALIZE = ("initialize", "exit", "caretd/_attach", "caretd/stop")
_CHANGING_TEXT = ("textDocument/didOpen", "textDocument/didChange")
_MOVING_THE_CURSOR = (*_CHANGING_TEXT, "caretd/didMoveCursor")
_LAST_REPLIES_SECONDS = 5
_VERSION = JsonRPCProtocol.VERSION
_ERROR = 1  # LSP's MessageType


class Writer(Protocol):
    """The stream to which replies go."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...

    async def drain(self) -> None: ...


async def serve(hub: Hub, reader: asyncio.StreamReader, writer: Writer) -> int:
    """Returns the exit status that LSP asks for."""
    protocol = JsonRPCServer(JsonRPCProtocol, _converter).protocol
    protocol.set_writer(writer)
    connection = Connection(hub, protocol)
    dispatcher = _Dispatcher(protocol, connection, writer)
    try:
        with suppress(asyncio.IncompleteReadError, asyncio.LimitOverrunError, ConnectionError):
            while not connection.has_exited:
                try:
                    dispatcher.receive(await read_message(reader))
                except UnreadableMessageError as error:
                    dispatcher.refuse(error.id, PARSE_ERROR, str(error))
                    if error.method in _CHANGING_TEXT:
                        note_lost_change(connection, error.uri, str(error))
                await asyncio.sleep(0)  # a request takes its snapshot before the next change is applied
                await writer.drain()
        connection.progress.stop()
        if dispatcher.running:
            await asyncio.wait(dispatcher.running, timeout=_LAST_REPLIES_SECONDS)
    finally:
        for task in dispatcher.running:
            task.cancel()
        connection.close()
        writer.close()
    return int(connection.has_exited and not connection.is_shut_down)


class _Dispatcher:
    """Checks each message before pygls sees it, which would leave some bad ones unanswered."""

    def __init__(self, protocol: JsonRPCProtocol, connection: Connection, writer: Writer) -> None:
        self._protocol, self.connection, self._writer = protocol, connection, writer
        self._prefetch = Prefetch(connection)
        self.running: dict[asyncio.Task[Any], int | str | None] = {}  # each with its request's id
        for method in METHODS:
            protocol.fm.add_builtin_feature(method, self._handler_of(method))

    def receive(self, message: Any) -> None:
        message = message if isinstance(message, dict) else {}
        id, method, params = message.get("id"), message.get("method"), message.get("params")
        if isinstance(id, bool) or not isinstance(id, int | str | None):
            self.refuse(None, INVALID_REQUEST, "id: it may be an integer or a string")
        elif method is None and ("result" in message or "error" in message):
            # pygls keeps the client's requests and ours in one table.
            if id is not None and id not in self.running.values():
                self._protocol.handle_message(JsonRPCResponseMessage(id, _VERSION, message.get("result", REFUSED)))
        elif not isinstance(method, str):
            self.refuse(id, INVALID_REQUEST, "a message is an object with a `method`")
        elif id is None:
            self._take_notification(method, params)
        elif objection := self._objection_to(method):
            self.refuse(id, *objection)
        else:
            self._protocol.handle_message(JsonRPCRequestMessage(id, method, _VERSION, params))

    def _objection_to(self, method: str) -> tuple[int, str] | None:
        if self.connection.is_shut_down and method != "exit":
            return INVALID_REQUEST, "this connection has been shut down"
        if self.connection.is_initialized:
            return (INVALID_REQUEST, "this connection is initialized already") if method == "initialize" else None
        return None if method in _BEFORE_INITIALIZE else (NOT_INITIALIZED, "send `initialize` first")

    def _take_notification(self, method: str, params: Any) -> None:
        if method == "$/cancelRequest":
            if isinstance(params, dict) and isinstance(params.get("id"), int | str):
                self._protocol.handle_message(JsonRPCNotification(method, _VERSION, SimpleNamespace(id=params["id"])))
        elif method.startswith("textDocument/did") and (_uri_in(params) or "").startswith(CELL_SCHEME):
            pass  # a cell's text comes with its notebook
        elif inspect.iscoroutinefunction(METHODS.get(method)):
            self._protocol.handle_message(JsonRPCNotification(method, _VERSION, params))
        elif method in METHODS and not self._objection_to(method):
            try:
                self._handler_of(method)(params)
                if method in _MOVING_THE_CURSOR:
                    self.connection.idle.schedule(self._prefetch.run)
            except JsonRpcException as error:  # there is no reply to put it in
                self._protocol.notify("window/logMessage", {"type": _ERROR, "message": f"{method}: {error.message}"})
                if method in _CHANGING_TEXT:
                    note_lost_change(self.connection, _uri_in(params), error.message)

    def refuse(self, id: int | str | None, code: int, message: str) -> None:
        """pygls has no public way to send an error for a request that it has not dispatched."""
        body = json.dumps({"jsonrpc": _VERSION, "id": id, "error": {"code": code, "message": message}}).encode()
        self._writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def _handler_of(self, method: str) -> Callable[[Any], Any]:
        handler, notebooks = METHODS[method], self.connection.notebooks

        def call(params: Any) -> Any:
            with _as_rpc_errors(method):
                return handler(self.connection, validated(notebooks.from_cells(params), params_type(handler)))

        async def call_and_wait(params: Any) -> Any:
            if task := asyncio.current_task():
                self.running[task] = self._protocol.msg_id
                task.add_done_callback(self.running.pop)
            with _as_rpc_errors(method), self.connection.hub.precedence.turn():
                checked = validated(notebooks.from_cells(params), params_type(handler))
                checked, warnings = await with_condensed_query(method, checked)
                if is_recorded(method, params):
                    result = await recorded(self.connection, method, handler, checked)
                else:
                    result = await handler(self.connection, checked)
                if warnings:
                    result["warnings"] = [*warnings, *result["warnings"]]
                return notebooks.with_cells(result)

        return call_and_wait if inspect.iscoroutinefunction(handler) else call


def _uri_in(params: Any) -> str | None:
    match params:
        case {"textDocument": {"uri": str(uri)}}:
            return uri
    return None


@contextmanager
def _as_rpc_errors(method: str) -> Iterator[None]:
    try:
        yield
    except MissingPlaceError as error:
        raise JsonRpcException(str(error), INVALID_PARAMS, {"cause": "notFound"}) from None
    except BadRequestError as error:
        raise JsonRpcException(str(error), INVALID_PARAMS) from None
    except StoreError as error:
        raise JsonRpcException(str(error), INTERNAL_ERROR) from None
    except Exception as error:
        _log.exception("%s failed", method)
        raise JsonRpcException(
            f"{method} failed on a fault in caretd: {type(error).__name__}", INTERNAL_ERROR
        ) from None


@cache
def params_type(handler: Callable[..., Any]) -> Any:
    return get_type_hints(handler, localns={"Connection": Connection})["params"]


@cache
def _converter() -> Converter:
    """Results are plain JSON already, so they need not be walked."""
    converter = Converter(omit_if_default=False)
    converter.register_unstructure_hook(
        JsonRPCResponseMessage, lambda reply: {"jsonrpc": reply.jsonrpc, "id": reply.id, "result": reply.result}
    )
    return converter
