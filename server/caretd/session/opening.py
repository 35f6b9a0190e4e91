"""The document behind a file that a request names."""

from __future__ import annotations

import os

from caretd.answers.errors import MissingPlaceError
from caretd.session.editor import Located, Overlay
from caretd_index.ide import Analysis
from caretd_index.indexing.document import Document
from caretd_index.vfs.reasons import Cause, Reason


async def document_of(located: Located, overlay: Overlay) -> tuple[Document | None, Reason | None]:
    """The document, or why a file that exists is not read."""
    workspace, path = located.folder.workspace, located.path
    if path in overlay.refused:
        return None, overlay.refused[path]
    if path in overlay.buffers:
        return overlay.buffers[path], None
    if located.is_untitled or not os.path.isfile(workspace.root / path):
        similar = Analysis(overlay.over(located.folder)).similar_paths(path)
        hint = f"; the nearest are {', '.join(similar)}" if similar else ""
        raise MissingPlaceError(f"textDocument: there is no file {path} in {workspace.root}, nor a buffer{hint}")
    if refusal := located.refusal():
        return None, refusal
    await workspace.freshen([path])
    document = workspace.tables.documents.get(path)
    return document, None if document else workspace.skipped.get(path, Reason(Cause.NOT_INDEXED))
