"""One client: its folders, its way of counting columns, and how its URIs map to paths."""

from __future__ import annotations

import math
import os
import time
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from caretd.answers.errors import BadRequestError, MissingPlaceError
from caretd.features.context.prefetched import Prefetched
from caretd.lsp.cells import Notebooks
from caretd.lsp.idle import IdleWork
from caretd.lsp.positions import Positions
from caretd.lsp.progress import Peer, Progress
from caretd.paths import path_of_uri, real_path
from caretd.session.editor import Cursor, Editor, Located, Overlay
from caretd.session.folder import Folder
from caretd.session.hub import Hub
from caretd.session.warnings import warnings_of
from caretd_index.indexing.snapshot import UNTITLED, Snapshot
from caretd_index.vfs.gate import NESTED
from caretd_parsers.syntax.notebooks import is_notebook

_PATIENCE_SECONDS = 0.04  # for a few changes to land, so that a keystroke's answer need not be marked incomplete
_WARNING = 2  # LSP's MessageType


class Connection:
    """One client's session with the daemon."""

    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.editor, self.positions = hub, Editor(), Positions()
        self.folders: dict[Folder, Path] = {}  # each as the client spells it, perhaps through a link
        self.notebooks = Notebooks()
        self.progress = Progress(peer, hub.tasks)
        self.idle, self.prefetched = IdleWork(hub), Prefetched()
        self.last_keystroke: Any = None  # its request's parameters, which the next is likely to repeat
        self.is_initialized = self.is_shut_down = self.has_exited = self.offers_navigation = False
        self.variables: dict[str, str] = {}  # with `interpreter`, what the client says of the user's tools
        self.interpreter: str | None = None
        self._peer = peer
        self._held_warnings: list[str] | None = []  # until the client says that it is initialized
        hub.editors.append(self.editor)

    def add_folder(self, spelt: Path) -> Folder:
        root = real_path(spelt)
        if not os.path.isdir(root):
            raise BadRequestError(f"workspace folder: {spelt} is not a folder")
        folder = self.hub.folders.get(root)
        if folder is None or folder not in self.folders:
            folder = self.hub.acquire(root)
            self.progress.follow(folder)
            folder.learn_environment(self.variables, self.interpreter)
            folder.reload_config()
            folder.live_config.listeners.append(self.warn)
            if folder.live_config.error:
                self.warn(folder.live_config.error)
        self.folders[folder] = spelt
        return folder

    def remove_folder(self, folder: Folder) -> None:
        del self.folders[folder]
        self.progress.leave(folder)
        folder.live_config.listeners.remove(self.warn)
        self.hub.release(folder)

    def start_reporting(self) -> None:
        self.progress.start()
        held, self._held_warnings = self._held_warnings, None
        for warning in held or ():
            self.warn(warning)

    def warn(self, message: str) -> None:
        if self._held_warnings is None:
            self._peer.notify("window/showMessage", {"type": _WARNING, "message": f"caretd: {message}"})
        else:
            self._held_warnings.append(message)

    def close(self) -> None:
        self.idle.cancel()
        self.progress.stop()
        self.hub.editors.remove(self.editor)
        for folder in list(self.folders):
            self.remove_folder(folder)

    def folder(self) -> Folder:
        """The first folder, which holds the sessions and traces of requests that name no file."""
        if not self.folders:
            raise BadRequestError("there is no workspace folder: send `initialize` with one")
        folder = next(iter(self.folders))
        folder.reload_config()
        return folder

    def warnings(self, folder: Folder) -> list[str]:
        """What every answer from this folder must say."""
        return warnings_of(folder, self.hub.editor_for(self.editor, folder))

    def key_of(self, uri: str) -> str:
        """An open file keeps its key, even if it is deleted and the disk no longer says how its name is spelt."""
        return next((key for key, file in self.editor.files.items() if file.uri == uri), None) or key_of(uri)

    def locate(self, uri: str) -> Located | None:
        key = self.key_of(uri)
        if key.startswith(UNTITLED):
            return Located(self.folder(), key) if self.folders else None
        file = Path(key)
        holders = [folder for folder in self.folders if file.is_relative_to(folder.root)]
        if not holders:
            return None
        folder = max(holders, key=lambda holder: len(holder.root.parts))
        located = Located(folder, file.relative_to(folder.root).as_posix())
        if located.refusal() == NESTED:
            nested = next(parent for parent in file.parents if os.path.lexists(parent / ".git"))
            self.add_folder(self.folders[folder] / nested.relative_to(folder.root))
            return self.locate(uri)
        return located

    def locate_inside(self, uri: str, field: str = "textDocument") -> Located:
        if located := self.locate(uri):
            return located
        roots = ", ".join(str(folder.root) for folder in self.folders)
        raise MissingPlaceError(f"{field}: {uri} is outside the workspace, {roots}")

    def cursor_in(self, folder: Folder) -> Cursor | None:
        """That of the editor which is active in the folder, in the terms of this connection's own folders."""
        cursor = self.hub.editor_for(self.editor, folder).cursor
        if cursor is None or cursor.where.folder in self.folders:
            return cursor
        return cursor.seen_from(folder)

    def prefix_of(self, folder: Folder) -> str:
        """What makes one of its paths unambiguous: the way to it from the first folder, or else from the top."""
        first = next(iter(self.folders), folder).root
        way = folder.root.relative_to(first) if folder.root.is_relative_to(first) else folder.root
        return f"{way.as_posix().rstrip('/')}/" if way.parts else ""

    def uri_of(self, folder: Folder, path: str) -> str:
        uri = path if path.startswith(UNTITLED) else _uri_of(self.folders.get(folder, folder.root), path)
        if is_notebook(path):
            self.notebooks.named[uri] = partial(self._script_of, folder, path)
        return uri

    def _script_of(self, folder: Folder, path: str) -> tuple[str, list[str]]:
        for file in self.hub.editor_for(self.editor, folder).files.values():
            if file.path_in(folder) == path:
                return file.uri, file.buffer.lines
        saved = folder.workspace.tables.documents.get(path)
        return "", saved.text.split("\n") if saved else []

    async def overlay(self, folder: Folder) -> Overlay:
        """The buffers as they stand at this call. It returns when the index has the writes that had finished, too."""
        folder.give_way()
        folder.reload_config()
        editor = self.hub.editor_for(self.editor, folder)
        overlay = await editor.overlay(folder)
        is_behind = not await folder.workspace.catch_up()
        if editor.refusals(folder) != overlay.refused:  # one of those writes has changed the rules
            overlay = await editor.overlay(folder)
        return overlay._replace(prefix=self.prefix_of(folder), is_behind=is_behind)

    async def overlay_for_keystroke(self, folder: Folder, deadline: float | None) -> Overlay:
        folder.give_way()
        overlay = await self.hub.editor_for(self.editor, folder).overlay(folder)
        await folder.workspace.catch_up_briefly(min(_PATIENCE_SECONDS, ((deadline or math.inf) - time.monotonic()) / 2))
        return overlay._replace(prefix=self.prefix_of(folder))

    async def snapshot(self, folder: Folder) -> Snapshot:
        return (await self.overlay(folder)).over(folder)


@lru_cache(maxsize=2048)
def _uri_of(root: Path, path: str) -> str:
    return (root / path).as_uri()


def key_of(uri: str) -> str:
    """One spelling for all URIs of a file: its real path."""
    if uri.startswith(UNTITLED):
        return uri
    if uri.rstrip("/") == "file:":  # Neovim's buffer without a name
        return UNTITLED + "buffer"
    return str(real_path(path_of(uri)))


def path_of(uri: str) -> Path:
    if path := path_of_uri(uri):
        return path
    raise BadRequestError(f"uri: {uri[:200]!r} names no local file; it may be a file: or untitled: URI")
