"""`caretd routes`."""

from __future__ import annotations

import argparse

from caretd.cli.answers import print_answer
from caretd.cli.waiting import wait_until_ready
from caretd.daemon.client import Client

_ALL = 10_000  # the budget is what shortens the text


def run(arguments: argparse.Namespace) -> int:
    params = {"query": arguments.query, "offset": arguments.offset, "limit": _ALL, "budget": arguments.budget}
    with Client(arguments.root) as client:
        wait_until_ready(client)
        answer = client.request("caretd/routes", params)
    print_answer(arguments, answer)
    return 0
