"""`caretd hook`, where a flag stands before it. `main` otherwise goes there without parsing anything."""

from __future__ import annotations

import argparse

from caretd.hooks.answering import answer


def run(arguments: argparse.Namespace) -> int:
    answer(arguments.host)
