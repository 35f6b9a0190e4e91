"""`caretd stop`."""

from __future__ import annotations

import argparse
import sys

from caretd.daemon.ending import stop_daemon


def run(arguments: argparse.Namespace) -> int:
    was_running = stop_daemon(arguments.root)
    print(f"{'Stopped the daemon' if was_running else 'No daemon is running'} for {arguments.root}.", file=sys.stderr)
    return 0
