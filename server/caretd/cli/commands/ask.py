"""`caretd context`, `search`, `symbol` and `map`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Any

from caretd.cli.answers import print_answer
from caretd.cli.waiting import wait_until_ready
from caretd.daemon.client import Client, place_params

_DEFAULT_FORMATS = {"search": "numbered", "symbol": "numbered"}
_NOTHING_FOUND = {"search": "nothing matches", "symbol": "no symbol has that name", "map": "there are no symbols"}


def run(arguments: argparse.Namespace) -> int:
    method, params = _question(arguments)
    params |= {"budget": arguments.budget, "format": arguments.format or _DEFAULT_FORMATS.get(arguments.command)}
    with Client(arguments.root) as client:
        wait_until_ready(client)
        answer = client.request(method, params)
    print_answer(arguments, answer)
    if arguments.explain:
        from caretd.cli.explain import explain

        explain(answer)
    elif not (answer["items"] or answer.get("total") or arguments.json):
        print(f"caretd {arguments.command}: {_why_empty(arguments, answer)}", file=sys.stderr)
    return 0


def _question(arguments: argparse.Namespace) -> tuple[str, dict[str, Any]]:
    match arguments.command:
        case "search":
            return "caretd/search", {
                "query": _query(arguments),
                "limit": arguments.limit,
                "offset": arguments.offset,
                "paths": arguments.paths,
                "language": arguments.language,
                "perFile": arguments.per_file,
            }
        case "symbol":
            return "caretd/symbol", {"name": arguments.name}
        case "map":
            return "caretd/repoMap", {"focus": [Path(file).absolute().as_uri() for file in arguments.focus]}
    place = {}
    if arguments.place:
        file, line, column = arguments.place
        place = place_params(arguments.root, file.absolute(), line, column) | {"exactColumn": column is not None}
    return "caretd/context", place | {
        "mode": arguments.mode,
        "query": _query(arguments),
        "encoding": arguments.encoding,
        "excludeSources": arguments.exclude,
        "sessionId": arguments.session,
        "window": arguments.window,
    }


def _query(arguments: argparse.Namespace) -> str | None:
    query: str | None = arguments.query
    if query != "-":
        return query
    from caretd.cli.piped import piped_query  # slow to import

    return piped_query()


def _why_empty(arguments: argparse.Namespace, answer: dict[str, Any]) -> str:
    if arguments.command != "context":
        return _NOTHING_FOUND[arguments.command] + (", or nothing fits" if arguments.budget is not None else "")
    return str(answer["dropped"][0]["reason"]) if answer["dropped"] else f"mode {answer['mode']} has nothing to show"
