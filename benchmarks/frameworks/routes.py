"""Compares `caretd/routes` with the routes that a framework lists. See `listers` for the commands that ask it."""

from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import print_row
from benchmarks.server import Server

_PARAMETER = re.compile(r"\{[^{}]*\}|<[^<>]*>|[:*]\w+")


class Listed(NamedTuple):
    method: str
    pattern: str  # with each parameter as `{}`
    handler: str  # a dotted name. Empty for one that is not the project's own, or has no name

    def agrees_with(self, ours: Listed) -> bool:
        is_served_alike = not (self.handler and ours.handler) or self.handler in ours.handler.split(".")
        has_its_method = self.method == ours.method or "ANY" in (self.method, ours.method)
        return self.pattern == ours.pattern and has_its_method and is_served_alike


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.frameworks.routes", description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("lister", help="a shell command that prints a method, a pattern and a handler on each line")
    parser.add_argument("--misses", action="store_true", help="name each route that differs")
    flags = parser.parse_args()
    printed = subprocess.check_output(flags.lister, shell=True, cwd=flags.clone, text=True)
    rows = (line.split("\t") for line in printed.splitlines() if line.count("\t") == 2)
    theirs = {Listed(method, _plain(pattern), handler) for method, pattern, handler in rows}
    ours = _ours(flags.clone.resolve())
    own = {each for each in theirs if each.handler}
    missed = {each for each in own if not any(map(each.agrees_with, ours))}
    wrong = {each for each in ours if not any(other.agrees_with(each) for other in theirs)}
    for sign, routes in (("missed", missed), ("wrong", wrong)) if flags.misses else ():
        print(*(f"{sign} {' '.join(each)}" for each in sorted(routes)), sep="\n")
    print_row("", ["routes", "found %", "listed", "right %", "handled %"])
    found, right = 100 - 100 * len(missed) / len(own), 100 - 100 * len(wrong) / max(len(ours), 1)
    handled = 100 * sum(bool(each.handler) for each in ours) / max(len(ours), 1)
    print_row(flags.clone.name, [len(own), found, len(ours), right, handled])


def _ours(root: Path) -> set[Listed]:
    with tempfile.TemporaryDirectory() as home, Server(root, "", Path(home)) as server:
        server.wait_until_ready()
        routes = server.client.request("caretd/routes", {"limit": 10_000})["routes"]
    return {
        Listed(each["method"], _plain(each["pattern"]), each.get("handler", {}).get("qualifiedName", ""))
        for each in routes
    }


def _plain(pattern: str) -> str:
    return "/" + _PARAMETER.sub("{}", pattern).replace("(.{})", "").replace("/(/", "/(").lstrip("/")


if __name__ == "__main__":
    main()
