"""`caretd mcp`."""

from __future__ import annotations

import argparse

from caretd.mcp.roots import Gateways
from caretd.mcp.server import serve


def run(arguments: argparse.Namespace) -> int:
    serve(Gateways(arguments.root, is_chosen=arguments.is_root_chosen))
    return 0
