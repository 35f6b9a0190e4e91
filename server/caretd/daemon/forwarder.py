"""`caretd lsp`: carries an editor's messages to the workspace's daemon and back."""

from __future__ import annotations

import json
import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO

from caretd.daemon.address import DaemonError
from caretd.daemon.launch import connect, log_file
from caretd.daemon.messages import framed, read_body, with_header
from caretd.paths import path_of_uri, real_path
from caretd.places import find_root
from caretd_index.libraries.variables import own_variables
from caretd_index.workers.pipes import take_input

_CHUNK = 1 << 20
_MAX_FAREWELL_LENGTH = 200  # bytes of a `shutdown` or `exit`
_END_OF_INPUT = "end of input"
_REINSTALLED = 75  # EX_TEMPFAIL


def forward(root: Path | None, *, navigation: bool) -> int:
    """Returns the exit status that LSP asks for."""
    editor = os.fdopen(take_input(), "rb", buffering=0)  # the thread that holds a buffer's lock would abort the exit
    try:
        first = read_body(editor)
    except EOFError:
        return 0
    root = root or _root_named_in(first) or find_root(Path.cwd())
    channel, farewells = connect(root), set[str]()
    channel.send(attach_message(root, navigation=navigation) + with_header(first))
    if b'"initialize"' in first:  # which always has a reply
        channel.wait_for_reply()
    daemon = channel.socket
    daemon.settimeout(None)
    threading.Thread(target=_upstream, args=(editor, daemon, farewells), daemon=True).start()
    with suppress(ConnectionResetError, ConnectionAbortedError):
        while data := daemon.recv(_CHUNK):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    if not farewells:
        if channel.registration and channel.registration.installation.is_replaced():
            print("caretd lsp: caretd was reinstalled; start it again", file=sys.stderr)
            return _REINSTALLED
        raise DaemonError(f"the daemon has ended; see {log_file(root)}")
    return int("exit" in farewells and "shutdown" not in farewells)


def attach_message(root: Path | None, *, navigation: bool = False) -> bytes:
    params = {"root": root and str(root), "navigation": navigation, "variables": own_variables()}
    return framed({"method": "caretd/_attach", "params": params})


def _root_named_in(initialize: bytes) -> Path | None:
    """The first of its folders that exists. What is malformed is left for the server to report."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        params = json.loads(initialize)["params"]
        for uri in [folder["uri"] for folder in params.get("workspaceFolders") or ()] or [params["rootUri"]]:
            if (path := path_of_uri(uri)) and os.path.isdir(path):
                return real_path(path)
    return None


def _upstream(editor: IO[bytes], daemon: socket.socket, farewells: set[str]) -> None:
    with suppress(OSError):
        with suppress(EOFError):
            while True:
                body = read_body(editor)
                with suppress(ValueError, LookupError, TypeError):
                    if len(body) <= _MAX_FAREWELL_LENGTH and (method := json.loads(body)["method"]) in (
                        "shutdown",
                        "exit",
                    ):
                        farewells.add(method)
                daemon.sendall(with_header(body))
        farewells.add(_END_OF_INPUT)
        daemon.shutdown(socket.SHUT_WR)
