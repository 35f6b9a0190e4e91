"""`caretd lsp`."""

from __future__ import annotations

import argparse

from caretd.daemon.forwarder import attach_message, forward
from caretd.lsp.importing import quick_imports


def run(arguments: argparse.Namespace) -> int:
    if not arguments.no_daemon:
        return forward(arguments.root, navigation=arguments.navigation)
    with quick_imports():
        from caretd.lsp.running import serve_stdio
    return serve_stdio(attach_message(arguments.root, navigation=arguments.navigation))
