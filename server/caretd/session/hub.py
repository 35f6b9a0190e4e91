"""What one server process shares among its connections: the open folders, and who is editing."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from caretd.features.tool_calls.checker import Checker
from caretd.session.editor import Editor
from caretd.session.folder import Folder
from caretd.session.precedence import Precedence
from caretd.stores import prune
from caretd_index.workers.tasks import Tasks

_LINGER_SECONDS = 30  # so that an editor that restarts finds its folders as it left them


class Hub:
    """The workspaces that one process serves."""

    def __init__(self) -> None:
        self.editors: list[Editor] = []  # one for each connection, with open documents or not
        self.folders: dict[Path, Folder] = {}
        self.on_folders_changed: Callable[[], None] = lambda: None
        self.stopping = asyncio.Event()
        self.tasks, self.precedence = Tasks(), Precedence()
        self.tool_calls = Checker()
        self._users: Counter[Path] = Counter()
        self._unused: dict[Path, asyncio.TimerHandle] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self.tasks.start(asyncio.to_thread(prune))

    def acquire(self, root: Path) -> Folder:
        if root not in self.folders:
            self.folders[root] = Folder(root)
            self.on_folders_changed()
        if timer := self._unused.pop(root, None):
            timer.cancel()
        self._users[root] += 1
        return self.folders[root]

    def release(self, folder: Folder) -> None:
        self._users -= Counter([folder.root])
        if folder.root not in self._users:
            self._unused[folder.root] = asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._drop, folder.root)

    def editor_for(self, own: Editor, folder: Folder) -> Editor:
        """A connection with no documents reads through the editor that was last active in the folder."""
        if own.files:
            return own
        editing = (editor for editor in self.editors if any(file.path_in(folder) for file in editor.files.values()))
        return max(editing, key=lambda editor: editor.last_active, default=own)

    async def close(self) -> None:
        self.on_folders_changed = lambda: None
        await self.tasks.cancel()
        for root in list(self.folders):
            self._drop(root)
        await asyncio.gather(*self._closing, self.tool_calls.close())

    def _drop(self, root: Path) -> None:
        if timer := self._unused.pop(root, None):
            timer.cancel()
        closing = asyncio.create_task(self.folders.pop(root).close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)
        self.on_folders_changed()
