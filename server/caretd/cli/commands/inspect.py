"""`caretd inspect`: serve the inspector until interrupted."""

from __future__ import annotations

import argparse
import contextlib
import html
import signal
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

from caretd.daemon.client import Client
from caretd.inspector.api import Api
from caretd.inspector.server import Inspector


def run(arguments: argparse.Namespace) -> int:
    if arguments.port > 65535:
        print("caretd inspect: --port must be from 0 to 65535", file=sys.stderr)
        return 2
    with Client(arguments.root) as client, tempfile.TemporaryDirectory(prefix="caretd-") as private:
        try:
            inspector = Inspector(Api(arguments.root, client), arguments.port)
        except OSError as error:
            print(f"caretd inspect: port {arguments.port}: {error.strerror}; omit --port for any", file=sys.stderr)
            return 1
        with inspector, contextlib.suppress(KeyboardInterrupt):
            client.request("caretd/status")
            client.starts_daemon = False  # or the page's polling would undo `caretd stop`
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the private folder is removed
            print(inspector.url, flush=True)
            print("The inspector is running. Press Ctrl-C to stop it.", file=sys.stderr)
            if not arguments.no_browser:
                _open_browser(inspector.url, Path(private))
            inspector.serve_forever()
    return 0


def _open_browser(url: str, private: Path) -> None:
    # Through a file, since other users can read a command line, and the address holds the token.
    page = private / "inspector.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={html.escape(url)}">', "utf-8")
    # A terminal browser does not return until it is closed.
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
