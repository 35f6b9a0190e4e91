"""Breaks functions one at a time, and checks whether the tests listed for each change include a failing one."""

from __future__ import annotations

import argparse
import random
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.figures import positive, print_row
from benchmarks.impact.projects import Break, GoProject, Project, PythonProject
from benchmarks.server import Server
from benchmarks.speed.freshness import commit_all, git


class Outcome(NamedTuple):
    failing: set[str]
    listed: dict[str, set[str]]  # by each method


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.impact", description=__doc__)
    parser.add_argument("folder", type=Path, help="a Python project with src and tests, or a Go package; it is copied")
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
            suite = project.test_files() - project.failing()
            outcomes = list(_outcomes(project, server, breaks, suite))
    caught = [outcome for outcome in outcomes if outcome.failing]
    print(f"Tests catch {len(caught)} of {len(outcomes)} breaks. {len(suite)} test files pass without one.")
    print_row("percent", ["has a fail", "of suite"])
    for method in outcomes[0].listed:
        has_one = mean(bool(each.failing & each.listed[method]) for each in caught)
        print_row(method, [100.0 * has_one, 100.0 * mean(len(each.listed[method]) / len(suite) for each in caught)])


def _outcomes(project: Project, server: Server, breaks: list[Break], suite: set[str]) -> Iterator[Outcome]:
    for path, name, line, statement in breaks:
        file = project.root / path
        lines = (original := file.read_text()).split("\n")
        file.write_text("\n".join([*lines[:line], statement, *lines[line:]]))
        tests = server.client.request("caretd/impact", {"tests": len(project.test_files())})["tests"]
        listed = {
            "caretd": {test["path"] for test in tests},
            "caretd, first 10": set(list(dict.fromkeys(test["path"] for test in tests))[:10]),
            "caretd, first 3": set(list(dict.fromkeys(test["path"] for test in tests))[:3]),
            "grep": {each for each in suite if re.search(rf"\b{name}\b", (project.root / each).read_text())},
            "importers": project.importing(path),
        }
        outcome = Outcome(project.failing() & suite, {method: files & suite for method, files in listed.items()})
        file.write_text(original)
        if outcome.failing and not outcome.failing & listed["caretd, first 10"]:
            print(f"Missed: {name} at {path}:{line}, which {min(outcome.failing)} catches", flush=True)
        yield outcome


if __name__ == "__main__":
    main()
