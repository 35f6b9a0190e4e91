"""What became of each pin in an answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caretd.answers.errors import BadRequestError
from caretd.answers.result import Item
from caretd.lsp.connection import Connection
from caretd.lsp.wire import Json, WirePin
from caretd.reasons import in_words
from caretd.session.editor import Overlay
from caretd.session.folder import Folder
from caretd.session.opening import document_of
from caretd_index.indexing.document import Document
from caretd_index.vfs.gate import DENIED

_NOT_QUOTING = ("edit", "diagnostic")  # their items are about lines, and need not show them


class OpenedPin(NamedTuple):
    """A pin with its file, or with the reason why that could not be opened."""

    pin: WirePin
    document: Document | None = None
    problem: str = ""  # why there is no document
    is_secret: bool = False  # then no answer holds even its name


async def open_pin(connection: Connection, folder: Folder, overlay: Overlay, pin: WirePin) -> OpenedPin:
    try:
        located = connection.locate(pin.uri)
        if located is None or located.folder is not folder:
            return OpenedPin(pin, problem="it is outside the workspace folder that this context comes from")
        document, refusal = await document_of(located, overlay)
    except BadRequestError:
        return OpenedPin(pin, problem="there is no such file")
    return OpenedPin(pin, document, f"the file is not read ({in_words(refusal)})" if refusal else "", refusal == DENIED)


def pin_on_wire(opened: OpenedPin, items: Sequence[Item], why_none: str) -> Json:
    """A pin's lines count as shown in whichever item holds them."""
    pin, document, problem, is_secret = opened
    if document is None:
        return ({} if is_secret else {"uri": pin.uri}) | {"state": "absent", "reason": problem}
    start, end = 0, document.line_count
    if pin.range:
        start = pin.range.start.line
        end = min(end, max(start + 1, pin.range.end.line + bool(pin.range.end.character)))
    wanted = {at for at, line in enumerate(document.lines(start, end), start) if line.strip()}
    quoting = (i for i in items if i.document and i.document.path == document.path and i.source not in _NOT_QUOTING)
    shown = wanted.intersection(line for item in quoting for span in item.spans for line in range(*span))
    if not shown:
        return {"uri": pin.uri, "state": "absent", "reason": why_none if wanted else "there is no text there"}
    if shown == wanted:
        return {"uri": pin.uri, "state": "whole"}
    return {"uri": pin.uri, "state": "shortened", "reason": f"{len(shown):,} of {len(wanted):,} lines of text fit"}
