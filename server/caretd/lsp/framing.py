"""Reads LSP's messages from a stream. pygls's own reader has no size limit, and drops some messages unanswered."""

from __future__ import annotations

import asyncio
import json
import re
from contextlib import suppress
from typing import Any

MAX_MESSAGE_SIZE = 32 << 20

_LENGTH = re.compile(rb"content-length:\s*(\d{1,18})\s*$", re.IGNORECASE)
_ID = re.compile(rb'"id"\s*:\s*(-?[1-9]\d{0,17}|0|"[\w.:/-]{0,100}")')
_METHOD = re.compile(rb'"method"\s*:\s*("[\w$\\/]{1,100}")')
_URI = re.compile(rb'"uri"\s*:\s*("(?:[^"\\]|\\.)*+")')
_EDGE = 20_000  # bytes at each end of a message, in which its method and URI are looked for
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CHUNK = 1 << 20


class UnreadableMessageError(Exception):
    """A message that is too large or malformed, and has been skipped."""

    def __init__(self, reason: str, start: bytes, end: bytes) -> None:
        """Its id stands before or after its params, and is worth a guess: the client is waiting for a reply."""
        super().__init__(reason)
        found = _ID.search(start[:200]) or _ID.search(end[-200:])
        self.id: int | str | None = json.loads(found[1]) if found else None
        self.method, self.uri = _string_at_an_edge(_METHOD, start, end), _string_at_an_edge(_URI, start, end)


def _string_at_an_edge(field: re.Pattern[bytes], start: bytes, end: bytes) -> str | None:
    with suppress(ValueError):
        if found := field.search(start[:_EDGE]) or field.search(end[-_EDGE:]):
            return str(json.loads(found[1]))
    return None


async def read_message(reader: asyncio.StreamReader) -> Any:
    """Raises `asyncio.IncompleteReadError` at the end of the stream."""
    length = None
    while (header := await reader.readuntil(b"\n")).strip() or length is None:
        if found := _LENGTH.search(header):
            length = int(found[1])
    if length > MAX_MESSAGE_SIZE:
        start = end = await reader.readexactly(_CHUNK)
        for at in range(_CHUNK, length, _CHUNK):
            end = end[-_EDGE:] + await reader.readexactly(min(_CHUNK, length - at))
        raise UnreadableMessageError(
            f"the message is larger than the limit of {MAX_MESSAGE_SIZE >> 20} MiB", start, end
        )
    body = await reader.readexactly(length)
    try:
        message = json.loads(body.decode("utf-8", "replace"))
        if _SURROGATE_ESCAPE.search(body):  # an editor may hold half a pair, which no later encoder would take
            message = json.loads(_SURROGATE.sub("\ufffd", json.dumps(message, ensure_ascii=False)))
    except (ValueError, RecursionError) as error:
        raise UnreadableMessageError(f"the message is not valid JSON: {error}", body, body) from None
    return message
