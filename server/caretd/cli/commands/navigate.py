"""`caretd refs`, `outline`, `read`, `check` and `impact`."""

from __future__ import annotations

import argparse
from typing import Any

from caretd.cli.answers import print_answer
from caretd.cli.waiting import wait_until_ready
from caretd.daemon.client import Client, place_params

_ALL = 10_000  # the budget is what shortens the text
_HAS_PROBLEMS = 3


def run(arguments: argparse.Namespace) -> int:
    method, params = _question(arguments)
    with Client(arguments.root) as client:
        wait_until_ready(client)
        answer = client.request(method, params | {"budget": arguments.budget})
    print_answer(arguments, answer)
    return _HAS_PROBLEMS if arguments.command == "check" and answer["total"] else 0


def target_of(arguments: argparse.Namespace) -> dict[str, Any]:
    if place := arguments.place:
        return place_params(arguments.root, place.file.absolute(), place.line, place.column)
    return {"name": arguments.name}


def _question(arguments: argparse.Namespace) -> tuple[str, dict[str, Any]]:
    if arguments.command == "outline":
        return "caretd/outline", {
            "textDocument": {"uri": arguments.file.absolute().as_uri()},
            "offset": arguments.offset,
        }
    if arguments.command == "check":
        return "caretd/check", {"base": arguments.base, "paths": arguments.paths, "limit": _ALL}
    if arguments.command == "impact":
        if arguments.base != "-":
            return "caretd/impact", {"base": arguments.base, "depth": arguments.depth, "tests": arguments.tests}
        from caretd.cli.piped import piped_diff  # slow to import

        return "caretd/impact", {"diff": piped_diff(), "depth": arguments.depth, "tests": arguments.tests}
    target = target_of(arguments)
    if arguments.command == "read":
        return "caretd/read", target | {"fromLine": arguments.from_line and arguments.from_line - 1}
    page = {"offset": arguments.offset, "limit": arguments.limit or _ALL}
    if arguments.direction or arguments.depth is not None:
        return "caretd/hierarchy", target | page | {
            "direction": arguments.direction or "callers",
            "depth": arguments.depth,
        }
    return "caretd/references", target | page | {"namesakes": arguments.namesakes}
