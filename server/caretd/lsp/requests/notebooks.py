"""Open notebooks. Each is one buffer, the script of its cells, so a cursor in a cell sees those above it."""

from __future__ import annotations

from typing import Any

from caretd.lsp.cells import OpenCell
from caretd.lsp.connection import Connection
from caretd.lsp.requests import documents
from caretd.lsp.requests.documents import ChangeParams, ContentChange, DocumentParams, OpenedDocument, OpenParams
from caretd.lsp.wire import Natural, TextDocument, Uri, Wire
from caretd_index.indexing.loading.buffers import Buffer
from caretd_parsers.syntax.notebooks import PROSE

SYNC = {"notebookSelector": [{"notebook": {"scheme": "file", "pattern": "**/*.ipynb"}}], "save": True}

_CODE = 2  # LSP's NotebookCellKind


class WireCell(Wire):
    """LSP's `NotebookCell`."""

    kind: int
    document: Uri


class Notebook(TextDocument):
    """LSP's `NotebookDocument`."""

    cells: list[WireCell]


class OpenNotebookParams(Wire):
    """The parameters of `notebookDocument/didOpen`."""

    notebook_document: Notebook
    cell_text_documents: list[OpenedDocument]


class Splice(Wire):
    """LSP's `NotebookCellArrayChange`."""

    start: Natural
    delete_count: Natural
    cells: list[WireCell] | None = None


class Structure(Wire):
    """The cells that a change adds or removes."""

    array: Splice
    did_open: list[OpenedDocument] | None = None


class CellEdit(Wire):
    """The edits of one cell's text."""

    document: TextDocument
    changes: list[ContentChange]


class CellChanges(Wire):
    """The changes to a notebook's cells."""

    structure: Structure | None = None
    text_content: list[CellEdit] | None = None


class NotebookChange(Wire):
    """LSP's `NotebookDocumentChangeEvent`."""

    cells: CellChanges | None = None


class NotebookParams(Wire):
    """The parameters of a notebook's `didChange`, `didSave` and `didClose`."""

    notebook_document: TextDocument
    change: NotebookChange | None = None


def did_open(connection: Connection, params: OpenNotebookParams) -> None:
    uri, notebooks = params.notebook_document.uri, connection.notebooks
    connection.key_of(uri)  # refuses what names no file
    notebooks.opened[uri] = _cells(params.notebook_document.cells, params.cell_text_documents, [])
    documents.did_open(connection, OpenParams(OpenedDocument(uri, notebooks.script(uri))))


def did_change(connection: Connection, params: NotebookParams) -> None:
    notebook, changes = params.notebook_document, params.change and params.change.cells
    cells = connection.notebooks.opened.get(notebook.uri)
    if cells is None or not changes:
        return
    if structure := changes.structure:
        start, added = structure.array.start, _cells(structure.array.cells or [], structure.did_open or [], cells)
        cells[start : start + structure.array.delete_count] = added
    for edit in changes.text_content or ():
        for buffer in (cell.buffer for cell in cells if cell.uri == edit.document.uri):
            for change in edit.changes:
                lines = buffer.lines
                whole = (0, 0), (len(lines) - 1, len(lines[-1]))
                buffer.replace(
                    *connection.positions.range(change.range, len(lines), lines.__getitem__) or whole, change.text
                )
    documents.did_change(connection, ChangeParams(notebook, [ContentChange(connection.notebooks.script(notebook.uri))]))


def did_save(connection: Connection, params: NotebookParams) -> None:
    if located := connection.locate(params.notebook_document.uri):
        located.folder.workspace.look_at(located.path)


def did_close(connection: Connection, params: NotebookParams) -> None:
    connection.notebooks.opened.pop(params.notebook_document.uri, None)
    documents.did_close(connection, DocumentParams(params.notebook_document))


def _cells(listed: list[WireCell], texts: list[OpenedDocument], known: list[OpenCell]) -> list[OpenCell]:
    """A cell that is only moved comes without its text."""
    opened, moved = {text.uri: text for text in texts}, {cell.uri: cell for cell in known}

    def cell_of(cell: WireCell) -> OpenCell:
        text = opened.get(cell.document) or OpenedDocument(cell.document, "")
        language = text.language_id or "python" if cell.kind == _CODE else PROSE
        return OpenCell(cell.document, language, Buffer(cell.document, text.text))

    return [(cell.document not in opened and moved.get(cell.document)) or cell_of(cell) for cell in listed]


METHODS: dict[str, Any] = {
    "notebookDocument/didOpen": did_open,
    "notebookDocument/didChange": did_change,
    "notebookDocument/didSave": did_save,
    "notebookDocument/didClose": did_close,
}
