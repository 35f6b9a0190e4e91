"""A connection's beginning and end, and its workspace folders."""

from __future__ import annotations

import asyncio
import os
from pathlib import Path
from typing import Any

from caretd import __version__
from caretd.answers.errors import BadRequestError
from caretd.lsp.connection import Connection, key_of, path_of
from caretd.lsp.positions import Positions
from caretd.lsp.requests import notebooks
from caretd.lsp.requests.documents import relocate
from caretd.lsp.requests.standard import NAVIGATION
from caretd.lsp.wire import Json, NoParams, TextDocument, Wire
from caretd.places import find_root

_INCREMENTAL = 2


class General(Wire):
    """The general capabilities of a client."""

    position_encodings: list[str] | None = None


class Window(Wire):
    """The capabilities of a client's window."""

    work_done_progress: bool | None = None


class Capabilities(Wire):
    """Those of a client's capabilities that caretd reads."""

    general: General | None = None
    window: Window | None = None


class InitializeParams(Wire):
    """The parameters of `initialize`."""

    initialization_options: Any = None  # editors send whatever their user has configured
    capabilities: Capabilities | None = None
    workspace_folders: list[TextDocument] | None = None
    root_uri: str | None = None


class FolderChanges(Wire):
    """The workspace folders that were added and removed."""

    added: list[TextDocument]
    removed: list[TextDocument]


class FoldersParams(Wire):
    """The parameters of `workspace/didChangeWorkspaceFolders`."""

    event: FolderChanges


class AttachParams(Wire):
    """What a process tells the daemon when it connects."""

    root: str | None = None
    navigation: bool = False
    variables: dict[str, str] = {}  # noqa: RUF012


class ConfigurationParams(Wire):
    """The parameters of `workspace/didChangeConfiguration`."""

    settings: Any = None


def attach(connection: Connection, params: AttachParams) -> None:
    """Private: `caretd lsp` gives its own flags and environment before it passes on the client's messages."""
    connection.offers_navigation, connection.variables = params.navigation, params.variables
    if params.root:
        connection.add_folder(Path(params.root))


def initialize(connection: Connection, params: InitializeParams) -> Json:
    offered = params.capabilities or Capabilities()
    connection.positions = Positions((offered.general or General()).position_encodings or ())
    connection.progress.is_supported = bool((offered.window or Window()).work_done_progress)
    named = [folder.uri for folder in params.workspace_folders or ()] or ([params.root_uri] if params.root_uri else [])
    _add_folders(connection, named)
    if not connection.folders:
        if named:
            raise BadRequestError(f"workspaceFolders: {named[0][:200]} is not a local folder")
        connection.add_folder(find_root(Path.cwd()))
    if isinstance(options := params.initialization_options, dict) and options.get("pythonPath"):
        _choose_interpreter(connection, options["pythonPath"])
    connection.is_initialized = True
    capabilities = {
        "positionEncoding": connection.positions.encoding,
        "textDocumentSync": {"openClose": True, "change": _INCREMENTAL, "save": True},
        "notebookDocumentSync": notebooks.SYNC,
        "workspaceSymbolProvider": True,
        "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
        "experimental": {"caretd": {"protocol": 1}},
    } | (NAVIGATION if connection.offers_navigation else {})
    return {"capabilities": capabilities, "serverInfo": {"name": "caretd", "version": __version__}}


def initialized(connection: Connection, params: NoParams) -> None:
    connection.start_reporting()


def change_folders(connection: Connection, params: FoldersParams) -> None:
    removed = {folder.uri for folder in params.event.removed if folder.uri.startswith("file:")}
    roots = {Path(key_of(uri)) for uri in removed}
    for folder in [folder for folder in connection.folders if folder.root in roots]:
        connection.remove_folder(folder)
    _add_folders(connection, [folder.uri for folder in params.event.added])
    relocate(connection)


def change_configuration(connection: Connection, params: ConfigurationParams) -> None:
    if isinstance(params.settings, dict) and isinstance(own := params.settings.get("caretd"), dict):
        _choose_interpreter(connection, own.get("pythonPath") or "")


def shutdown(connection: Connection, params: NoParams) -> None:
    connection.is_shut_down = True


def exit(connection: Connection, params: NoParams) -> None:
    connection.has_exited = True


def stop(connection: Connection, params: NoParams) -> Json:
    connection.hub.stopping.set()
    return {"pid": os.getpid()}


async def flush(connection: Connection, params: NoParams) -> None:
    """Private: `caretd index` returns once the store is written."""
    workspace = connection.folder().workspace
    await workspace.catch_up()
    await workspace.wait_until_ready()
    await asyncio.shield(workspace.loader.store.flush())


def _choose_interpreter(connection: Connection, path: object) -> None:
    if not isinstance(path, str) or "\0" in path or (path and not os.path.isabs(path)):
        connection.warn(f"pythonPath: {str(path)[:200]!r} is not an absolute path, so it is not used")
        return
    connection.interpreter = path
    for folder in connection.folders:
        folder.learn_environment({}, path)


def _add_folders(connection: Connection, uris: list[str]) -> None:
    """An editor's workspace may list a folder that is gone or remote, which must not cost it the others."""
    for uri in uris:
        try:
            connection.add_folder(path_of(uri))
        except BadRequestError as error:
            connection.warn(str(error))


METHODS = {
    "caretd/_attach": attach,
    "initialize": initialize,
    "initialized": initialized,
    "workspace/didChangeWorkspaceFolders": change_folders,
    "workspace/didChangeConfiguration": change_configuration,
    "shutdown": shutdown,
    "exit": exit,
    "caretd/stop": stop,
    "caretd/_flush": flush,
}
