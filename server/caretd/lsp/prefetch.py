"""Works out the context for a cursor that has come to rest, so that the request which follows finds it ready."""

from __future__ import annotations

from msgspec.structs import replace

from caretd.lsp.connection import Connection
from caretd.lsp.requests.context import ContextParams, answer_context
from caretd.lsp.wire import TextDocument
from caretd_index.ide.preloading import preload_imports


class Prefetch:
    """What one connection's next request is likely to need."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._preloaded: object = None  # the path and imports of the last file whose libraries have been loaded

    async def run(self) -> None:
        """Asks at the editor's cursor as the last keystroke did, and then loads what the active file imports."""
        connection, editor = self._connection, self._connection.editor
        file = next(reversed(editor.files.values()), None)
        if file is None or file.folder is None or not file.folder.workspace.is_ready:
            return
        if editor.cursor and editor.cursor.where == (file.folder, file.buffer.path):
            params = replace(
                connection.last_keystroke or ContextParams(mode="completion"),
                text_document=TextDocument(file.uri), position=None, selection=None, deadline_ms=None, trace=False,
            )  # fmt: skip
            await answer_context(connection, params, is_ahead=True)
        overlay = await connection.overlay_for_keystroke(file.folder, None)
        document = overlay.buffers.get(file.buffer.path)
        if document and self._preloaded != (imports := (document.path, document.facts.imports)):
            await preload_imports(file.folder.workspace.installed, overlay.over(file.folder), document)
            self._preloaded = imports
