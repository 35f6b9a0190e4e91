"""`caretd rename`: the diff goes to standard output, and the places to review to standard error."""

from __future__ import annotations

import argparse
import sys

from caretd.cli.answers import print_answer
from caretd.cli.commands.navigate import target_of
from caretd.cli.waiting import wait_until_ready
from caretd.daemon.client import Client


def run(arguments: argparse.Namespace) -> int:
    params = {"newName": arguments.new, "budget": arguments.budget, "diffInText": False}
    with Client(arguments.root) as client:
        wait_until_ready(client)
        answer = client.request("caretd/rename", target_of(arguments) | params)
    if arguments.json:
        print_answer(arguments, answer)
    else:
        sys.stdout.buffer.write(answer["diff"].encode())  # as bytes, since its line ends are those of the files
        sys.stdout.flush()
        print(
            answer["text"],
            *(f"caretd rename: {each}\n" for each in answer["warnings"]),
            sep="",
            end="",
            file=sys.stderr,
        )
    return 0 if answer["edit"]["changes"] else 1
