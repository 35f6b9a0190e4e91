"""No answer quotes a file that the disk has a newer version of."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

from caretd.session.editor import Overlay
from caretd.session.folder import Folder
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.workers.pacing import step_aside

_ATTEMPTS = 4


class Quoting(Protocol):
    """An answer that can name the documents which it quotes."""

    def documents(self) -> set[Document]:
        """Those that the answer names."""


Answer = TypeVar("Answer", bound=Quoting)


async def fresh_answer(folder: Folder, overlay: Overlay, compute: Callable[[Snapshot], Awaitable[Answer]]) -> Answer:
    """Computes again if a file that the answer names has changed on disk, whether or not its event has come.

    A file that never settles would always have changed, so it is exempt. This serves keystrokes, which do not wait for
    the writes before them, and writes that have no event.
    """
    workspace = folder.workspace
    for _ in range(_ATTEMPTS):
        await step_aside()
        snapshot = overlay.over(folder)
        answer = await compute(snapshot)
        await step_aside()
        indexed = [d for d in answer.documents() if d.path not in snapshot.buffers and not d.root.is_library]
        indexed = [document for document in indexed if document.path not in workspace.volatile.paths]
        has_changed = await workspace.freshen({document.path for document in indexed})
        if not has_changed and all(workspace.tables.documents.get(document.path) is document for document in indexed):
            break
    return answer
