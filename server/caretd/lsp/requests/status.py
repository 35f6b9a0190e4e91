"""`caretd/status`."""

from __future__ import annotations

import asyncio
import os

from caretd import __version__
from caretd.lsp.connection import Connection
from caretd.lsp.wire import Json, NoParams
from caretd.reasons import in_words
from caretd.session.notices import take_notices
from caretd_index.libraries.homes import FINDERS

_MAX_SKIPPED = 1000


def status(connection: Connection, params: NoParams) -> Json:
    """Counts cover all of the connection's folders. The parts' states are those of the first."""
    first = connection.folder()
    first.reload_config()
    workspaces = [folder.workspace for folder in connection.folders]
    for workspace in workspaces:
        workspace.scanner.notice_writes()
    skipped = [entry for workspace in workspaces for entry in sorted(workspace.skipped.items())]
    doubtful = [entry for workspace in workspaces for entry in sorted(workspace.doubtful.items())]
    store = first.workspace.loader.store
    done, total = connection.progress.counts()
    return {
        "state": "ready" if all(workspace.is_ready for workspace in workspaces) else "indexing",
        "pid": os.getpid(),
        "version": __version__,
        "root": str(first.root),
        "folders": [str(workspace.root) for workspace in workspaces],
        "files": sum(len(workspace.tables.documents) for workspace in workspaces),
        "symbols": sum(workspace.tables.symbol_count for workspace in workspaces),
        "chunks": sum(workspace.tables.chunk_count for workspace in workspaces),
        "clients": len(connection.hub.editors),
        "progress": {"done": done, "total": total},
        "skipped": [{"path": path or ".", "reason": in_words(reason)} for path, reason in skipped[:_MAX_SKIPPED]],
        "skippedCount": len(skipped),
        "doubtful": [{"path": path, "reason": in_words(reason)} for path, reason in doubtful[:_MAX_SKIPPED]],
        "doubtfulCount": len(doubtful),
        "modes": ["auto", *first.config.modes],
        "config": first.live_config.status(),
        "semantic": first.semantic.status(),
        "watcher": first.workspace.watcher.status(),
        "store": store.status() | ({"path": str(store.folder)} if store.folder else {}),
        "memory": first.sessions.status(),
        "helper": first.summariser.status(),
    }


def notices(connection: Connection, params: NoParams) -> list[str]:
    """Private: what a command should tell its user. An editor is sent them."""
    return take_notices(connection.folder())


async def libraries(connection: Connection, params: NoParams) -> Json:
    """Private: `caretd doctor` shows where the libraries of the workspace's languages were found, and why."""
    workspace = connection.folder().workspace
    languages = {document.language for document in workspace.tables.documents.values()}
    families, files = {language.family for language in languages if language}, workspace.installed.files()
    kinds = [kind for kind, finder in FINDERS.items() if finder.family in families]
    homes = await asyncio.to_thread(
        lambda: {kind.value: [home._asdict() for home in files.homes(kind)] for kind in kinds}
    )
    return {"homes": homes, "interpreter": workspace.installed.environment.interpreter}


METHODS = {"caretd/status": status, "caretd/_libraries": libraries, "caretd/_notices": notices}
