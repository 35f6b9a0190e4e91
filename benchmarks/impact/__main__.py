"""Breaks functions one at a time, and checks whether the first tests listed for each change include a failing one."""

from __future__ import annotations

import argparse
import random
import re
import shutil
import tempfile
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.figures import positive, print_row
from benchmarks.impact.projects import Break, GoProject, Project, PythonProject
from benchmarks.server import Server
from benchmarks.speed.workspace import commit_all, git

_FIRST = (1, 3, 10)


class Outcome(NamedTuple):
    rank: int | None  # of the first listed file that fails, from 0
    is_found_by_grep: bool


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.impact", description=__doc__)
    parser.add_argument("folder", type=Path, help="a Python project with `tests`, or a Go package; it is copied")
    parser.add_argument("--breaks", type=positive, default=50)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(flags.folder, Path(scratch, "project").resolve(), ignore=shutil.ignore_patterns(".git"))
        project = GoProject(root) if (root / "go.mod").exists() else PythonProject(root)
        git(root, "init")
        commit_all(root)
        with Server(root, project.language, Path(scratch)) as server:
            server.wait_until_ready()
            breaks = random.Random(flags.seed).sample(list(project.breaks()), flags.breaks)
            suite = sorted(project.test_files() - project.failing(sorted(project.test_files())))
            caught = list(filter(None, (_outcome(project, server, each, suite) for each in breaks)))
    print(f"Tests catch {len(caught)} of {len(breaks)} breaks. {len(suite)} test files pass without one.")
    print_row("percent", ["has a fail"])
    for count in _FIRST:
        print_row(f"first {count}", [100.0 * mean(each.rank is not None and each.rank < count for each in caught)])
    print_row("grep", [100.0 * mean(each.is_found_by_grep for each in caught)])


def _outcome(project: Project, server: Server, broken: Break, suite: list[str]) -> Outcome | None:
    """None if no test notices."""
    path, name, line, statement = broken
    file = project.root / path
    lines = (original := file.read_text()).split("\n")
    file.write_text("\n".join([*lines[:line], statement, *lines[line:]]))
    tests = server.client.request("caretd/impact", {"tests": _FIRST[-1]})["tests"]
    listed = list(dict.fromkeys(test["path"] for test in tests))
    naming = [each for each in suite if re.search(rf"\b{name}\b", (project.root / each).read_text())]
    order = [each for each in dict.fromkeys([*listed, *suite]) if each in suite]
    first = _first_failing(project, order)
    is_found_by_grep = bool(first and (first in naming or _first_failing(project, naming)))
    file.write_text(original)
    if first and project.failing([first]):  # it needs another file to run before it
        return _outcome(project, server, broken, [each for each in suite if each != first])
    if first and first not in listed:
        print(f"Missed: {name} at {path}:{line}, which {first} catches", flush=True)
    return Outcome(listed.index(first) if first in listed else None, is_found_by_grep) if first else None


def _first_failing(project: Project, files: list[str]) -> str | None:
    """It must also fail alone, since one test may spoil a later one."""
    while files and (failed := project.failing(files, stops=True)):
        first = min(failed, key=files.index)
        if first == files[0] or project.failing([first]):
            return first
        files = files[files.index(first) + 1 :]
    return None


if __name__ == "__main__":
    main()
