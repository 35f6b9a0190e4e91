"""From a request's target to the folders that it concerns, and from symbols to the wire."""

from __future__ import annotations

import os
from collections.abc import Awaitable, Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta

from caretd.answers.counting import Count, counter_for
from caretd.answers.errors import BadRequestError, MissingPlaceError
from caretd.config.settings import Budget
from caretd.lsp.connection import Connection
from caretd.lsp.wire import Json, Position, SymbolName, TextDocument, Wire
from caretd.reasons import in_words
from caretd.session.editor import Located, Overlay
from caretd.session.folder import Folder
from caretd.session.freshness import Answer, fresh_answer
from caretd.session.opening import document_of
from caretd.session.warnings import is_whole, mask_warnings
from caretd_index.ide import Analysis, Definition, Document, LibraryName, Local, Mention, Subject, Target
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.vfs.reasons import Cause, Reason
from caretd_parsers.model.facts import Kind

Limit = Annotated[int, Meta(ge=1, le=10_000)]
Depth = Annotated[int, Meta(ge=1, le=1000)]

STILL_INDEXING = "Indexing is not finished, so this may be incomplete."

_LSP_KINDS: dict[str, int] = {
    "file": 1, Kind.NAMESPACE: 3, Kind.CLASS: 5, Kind.EXTENSION: 5, Kind.METHOD: 6, Kind.PROPERTY: 7, Kind.FIELD: 8,
    Kind.CONSTRUCTOR: 9, Kind.ENUM: 10, Kind.INTERFACE: 11, Kind.FUNCTION: 12, Kind.CONSTANT: 14, Kind.HEADING: 15,
    Kind.KEY: 20, Kind.ALIAS: 26, Kind.ROUTE: 24, Kind.TEMPLATE: 1,
}  # fmt: skip
_LSP_VARIABLE = 13


class TargetParams(Wire, kw_only=True):
    """A symbol, given by a position or by a name."""

    text_document: TextDocument | None = None
    position: Position | None = None
    name: SymbolName | None = None
    budget: Budget | None = None


class Frame(NamedTuple):
    """What every answer has besides its findings."""

    budget: int
    count: Count
    complete: bool
    warnings: list[str]
    documents: Collection[Document]  # those that the answer may quote
    is_indexing: bool

    @property
    def preface(self) -> list[str]:
        return [STILL_INDEXING] if self.is_indexing else []

    def around(self, text: str, tokens: int) -> Json:
        warnings = [*self.warnings, *mask_warnings(text, self.documents)]
        return {"text": text, "tokens": tokens, "complete": self.complete, "warnings": warnings}


def frame_for(
    connection: Connection,
    folders: list[Folder],
    budget: int | None,
    is_complete: bool,
    documents: Collection[Document],
) -> Frame:
    config = (folders[0] if len(folders) == 1 else connection.folder()).config
    warnings = [warning for folder in folders for warning in connection.warnings(folder)]
    complete = is_complete and all(map(is_whole, folders))
    count = counter_for(None, config)[1]
    return Frame(config.budget if budget is None else budget, count, complete, warnings, documents, not is_complete)


async def in_folders(
    connection: Connection, params: TargetParams, find: Callable[[Analysis, Subject], Awaitable[Answer]]
) -> tuple[dict[Folder, Answer], Frame]:
    """A name is looked for in every folder, and a place in its own."""
    if params.text_document is None and (params.position or not (params.name or "").strip()):
        raise BadRequestError("name: give a symbol's name, or textDocument and position")
    if params.text_document and params.position is None:
        raise BadRequestError("position: it must come with textDocument")
    located = await locate_readable(connection, params.text_document.uri) if params.text_document else None
    folders = [located.folder] if located else [connection.folder(), *list(connection.folders)[1:]]
    found, completeness = {}, []

    async def compute(opened: Document | None, snapshot: Snapshot) -> Answer:
        completeness.append(snapshot.complete)
        document = opened and (snapshot.document(opened.path) or opened)
        return await find(
            Analysis(snapshot), _subject_at(connection, document, params) if document else Subject(params.name or "")
        )

    for folder in folders:
        overlay = await connection.overlay(folder)
        opened = await readable_document(located, overlay) if located else None
        found[folder] = await fresh_answer(folder, overlay, partial(compute, opened))
    documents = [document for answer in found.values() for document in answer.documents()]
    return found, frame_for(connection, folders, params.budget, all(completeness), documents)


async def locate_readable(connection: Connection, uri: str) -> Located:
    """In the workspace, or in a library of one of its folders."""
    if connection.locate(uri) is None:
        path = Path(connection.key_of(uri)).as_posix()
        for folder in list(connection.folders):
            if await folder.workspace.installed.file(path):
                return Located(folder, path)
    return connection.locate_inside(uri)


async def readable_document(located: Located, overlay: Overlay) -> Document:
    document, refusal = (None, None) if os.path.isabs(located.path) else await document_of(located, overlay)
    document = document or await located.folder.workspace.installed.file(located.path)
    if document is None:
        raise MissingPlaceError(f"textDocument: {located.path} is not read: {in_words(refusal or Reason(Cause.GONE))}")
    return document


def by_prefix(connection: Connection, found: Mapping[Folder, Answer]) -> dict[str, Answer]:
    """Features know a folder by what stands before its paths."""
    return {connection.prefix_of(folder): answer for folder, answer in found.items()}


def symbol_on_wire(connection: Connection, folder: Folder, symbol: Target | Document) -> Json:
    if isinstance(symbol, LibraryName):
        return {"name": symbol.path[-1], "qualifiedName": ".".join(symbol.path), "kind": "library"}
    if isinstance(symbol, Definition):
        document, facts = symbol.document, symbol.symbol
        names = {"name": facts.name, "qualifiedName": facts.qualified_name, "kind": str(facts.kind)}
        lines, name_at = (facts.start, facts.end), (facts.line, facts.column, len(facts.name))
    elif isinstance(symbol, Local):
        document, binding = symbol
        names = {"name": binding.name, "qualifiedName": binding.name, "kind": "local"}
        lines, name_at = (binding.line, binding.line + 1), (binding.line, binding.column, len(binding.name))
    else:
        document = symbol
        names = {"name": symbol.path.rpartition("/")[2], "qualifiedName": symbol.path, "kind": "file"}
        lines, name_at = (0, symbol.line_count), (0, 0, 0)
    ranges = {
        "range": connection.positions.lines_on_wire(document, lines),
        "selectionRange": connection.positions.name_on_wire(document, *name_at),
    }
    return names | file_on_wire(connection, folder, document) | ranges


def mention_on_wire(connection: Connection, folder: Folder, mention: Mention) -> Json:
    """A line that is too long to be kept has its columns in code points."""
    columns = (mention.column, mention.column + mention.length)
    start, end = (connection.positions.width_of(mention.text[:at]) if mention.text else at for at in columns)
    return {
        "path": connection.prefix_of(folder) + mention.path,
        "uri": connection.uri_of(folder, mention.path),
        "range": {"start": {"line": mention.line, "character": start}, "end": {"line": mention.line, "character": end}},
        "kind": str(mention.kind),
    }


def lsp_kind(kind: str) -> int:
    return _LSP_KINDS.get(kind, _LSP_VARIABLE)


def file_on_wire(connection: Connection, folder: Folder, document: Document) -> Json:
    return {"path": document.path_under(connection.prefix_of(folder)), "uri": connection.uri_of(folder, document.path)}


def _subject_at(connection: Connection, document: Document, params: TargetParams) -> Subject:
    """A column past the end of its line stands for the whole line."""
    position = params.position or Position(0, 0)
    connection.positions.check(document, position)
    line, column = connection.positions.point(position, document.line_count, document.line)
    is_past_end = position.character > connection.positions.on_wire(document, line)["character"]
    return Subject(params.name or "", document, line, None if is_past_end or params.name else column)
