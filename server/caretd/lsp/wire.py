"""Types that several requests share, as they stand on the wire."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta, Struct

MAX_QUERY_CHARACTERS = 10_500_000  # a log of 10 MB
MAX_DIFF_CHARACTERS = 8_000_000

Json = dict[str, Any]
Natural = Annotated[int, Meta(ge=0)]
QueryText = Annotated[str, Meta(max_length=MAX_QUERY_CHARACTERS)]
ShortText = Annotated[str, Meta(max_length=100_000)]
SymbolName = Annotated[str, Meta(max_length=1000)]
Uri = Annotated[str, Meta(max_length=16_000)]


class Wire(Struct, rename="camel"):
    """Unknown fields are ignored, as LSP asks."""


class NoParams(Wire):
    """The parameters of a request that takes none."""


class TextDocument(Wire):
    """LSP's `TextDocumentIdentifier`."""

    uri: Uri


class Position(Wire):
    """LSP's `Position`, in the client's encoding."""

    line: Natural
    character: Natural


class WireRange(Wire):
    """LSP's `Range`."""

    start: Position
    end: Position


class WireDiagnostic(Wire):
    """LSP's `Diagnostic`, with its file if that is not the cursor's."""

    range: WireRange
    message: str
    severity: int | None = None
    uri: Uri | None = None  # the request's document, if left out


class WirePin(Wire):
    """A file or range that the user has pinned."""

    uri: Uri
    range: WireRange | None = None


Diagnostics = Annotated[list[WireDiagnostic], Meta(max_length=10_000)]
Pins = Annotated[list[WirePin], Meta(max_length=1000)]
