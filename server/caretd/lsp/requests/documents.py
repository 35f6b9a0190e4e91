"""Buffers and the cursor, as the editor reports them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from caretd.answers.errors import BadRequestError
from caretd.features.context.request import Diagnostic, Pin
from caretd.lsp.connection import Connection
from caretd.lsp.wire import Diagnostics, Pins, Position, TextDocument, Wire, WireRange
from caretd.session.editor import Cursor, Located, OpenFile
from caretd_index.indexing.loading.buffers import Buffer
from caretd_index.vfs.reading import UnreadableError, read_text


class OpenedDocument(TextDocument):
    """LSP's `TextDocumentItem`."""

    text: str
    language_id: str = ""


class OpenParams(Wire):
    """The parameters of `textDocument/didOpen`."""

    text_document: OpenedDocument


class ContentChange(Wire):
    """One edit of a buffer: a range's new text, or the whole text."""

    text: str
    range: WireRange | None = None


class ChangeParams(Wire):
    """The parameters of `textDocument/didChange`."""

    text_document: TextDocument
    content_changes: list[ContentChange]


class DocumentParams(Wire):
    """The parameters of `textDocument/didSave` and `didClose`."""

    text_document: TextDocument


class MoveParams(Wire):
    """The editor's report of its cursor, selection, diagnostics and pins."""

    text_document: TextDocument
    position: Position
    selection: WireRange | None = None
    diagnostics: Diagnostics | None = None
    pins: Pins | None = None


def did_open(connection: Connection, params: OpenParams) -> None:
    opened = params.text_document
    key, located = connection.key_of(opened.uri), connection.locate(opened.uri)
    _note_in_step(connection, opened.uri)
    buffer = Buffer(located.path if located else key, opened.text, opened.language_id)
    connection.editor.close(key)
    file = connection.editor.files[key] = OpenFile(opened.uri, located.folder if located else None, buffer)
    connection.editor.use(key)
    if located and not located.refusal():
        located.folder.open_paths[:] = [located.path, *located.folder.open_paths[:20]]
        if not (workspace := located.folder.workspace).is_ready:
            file.preferring = connection.hub.tasks.start(workspace.prefer_imports_of(buffer.parsed(workspace)))


def did_change(connection: Connection, params: ChangeParams) -> None:
    editor, uri = connection.editor, params.text_document.uri
    is_whole = any(change.range is None for change in params.content_changes)
    if is_whole and _note_in_step(connection, uri) and connection.key_of(uri) not in editor.files:
        did_open(connection, OpenParams(OpenedDocument(uri, "")))  # its opening was what was lost
    if file := editor.use(connection.key_of(uri)):
        for change in params.content_changes:
            lines = file.buffer.lines
            range = connection.positions.range(change.range, len(lines), lines.__getitem__)
            end = editor.change(file, range, change.text)
            if file.folder:  # some editors never report their cursor
                pins = editor.cursor.pins if editor.cursor and editor.cursor.where.folder is file.folder else ()
                editor.cursor = Cursor(Located(file.folder, file.buffer.path), end, pins=pins)


def did_save(connection: Connection, params: DocumentParams) -> None:
    if (located := connection.locate(params.text_document.uri)) and not located.is_untitled:
        located.folder.workspace.look_at(located.path)
        if located in connection.editor.out_of_step and not located.refusal():
            with suppress(FileNotFoundError, UnreadableError):  # the disk now has the editor's text
                saved = ContentChange(read_text(located.folder.root / located.path))
                did_change(connection, ChangeParams(params.text_document, [saved]))


def did_close(connection: Connection, params: DocumentParams) -> None:
    _note_in_step(connection, params.text_document.uri)
    connection.editor.close(connection.key_of(params.text_document.uri))


def note_lost_change(connection: Connection, uri: str | None, why: str) -> None:
    """With no `uri`, it may have been to any open file."""
    for each in [uri] if uri else [file.uri for file in connection.editor.files.values()]:
        with suppress(BadRequestError):
            if (located := connection.locate(each)) and not located.refusal():
                connection.editor.out_of_step[located] = why


def _note_in_step(connection: Connection, uri: str) -> bool:
    """Whether it was out of step."""
    lost = connection.editor.out_of_step
    return bool(lost and (located := connection.locate(uri)) and lost.pop(located, None))


def did_move_cursor(connection: Connection, params: MoveParams) -> None:
    editor, uri = connection.editor, params.text_document.uri
    file, located = editor.use(connection.key_of(uri)), connection.locate(uri)
    saved = located and located.folder.workspace.tables.documents.get(located.path)
    lines = file.buffer.lines if file else saved.text.split("\n") if saved else None
    if located is None or lines is None:
        editor.cursor = None
        return
    point = connection.positions.point(params.position, len(lines), lines.__getitem__)
    selection = connection.positions.range(params.selection, len(lines), lines.__getitem__)
    diagnostics = diagnostics_in(connection, located, params.diagnostics or [])
    editor.cursor = Cursor(located, point, selection, diagnostics, pins_in(connection, located, params.pins or []))


def diagnostics_in(connection: Connection, near: Located, diagnostics: Diagnostics) -> tuple[Diagnostic, ...]:
    paths = {uri: _path_in(connection, near, uri) for uri in {diagnostic.uri for diagnostic in diagnostics}}
    return tuple(
        Diagnostic(path, each.range.start.line, each.message, each.severity or 1)
        for each in diagnostics
        if (path := paths[each.uri])
    )


def pins_in(connection: Connection, near: Located, pins: Pins) -> tuple[Pin, ...]:
    def lines(range: WireRange) -> tuple[int, int]:
        return range.start.line, max(range.start.line + 1, range.end.line + bool(range.end.character))

    return tuple(
        Pin(path, lines(pin.range) if pin.range else None)
        for pin in pins
        if (path := _path_in(connection, near, pin.uri))
    )


def relocate(connection: Connection) -> None:
    """After folders were added or removed, an open file may belong to another."""
    editor = connection.editor
    for key, file in list(editor.files.items()):
        located = connection.locate(file.uri)
        if (located and located.folder) is not file.folder:
            editor.close(key)
            buffer = file.buffer.renamed(located.path if located else key)
            editor.files[key] = replace(file, folder=located.folder if located else None, buffer=buffer)


def _path_in(connection: Connection, near: Located, uri: str | None) -> str:
    """Empty for a file that may not be read, or is not in the same folder."""
    with suppress(BadRequestError):
        located = connection.locate(uri) if uri else near
        if located and located.folder is near.folder and not located.refusal():
            return located.path
    return ""


METHODS = {
    "textDocument/didOpen": did_open,
    "textDocument/didChange": did_change,
    "textDocument/didSave": did_save,
    "textDocument/didClose": did_close,
    "caretd/didMoveCursor": did_move_cursor,
}
