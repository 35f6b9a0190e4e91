"""How often the context holds the library's declaration that the hidden code uses."""

from __future__ import annotations

import argparse
import os
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.libraries.cases import KINDS, Case, cases_of
from benchmarks.libraries.projects import PROJECTS, Project
from benchmarks.recall.suite import squeeze
from benchmarks.server import Server

_MAX_TRIES = 5


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.libraries", description=__doc__)
    parser.add_argument("projects", nargs="*", default=list(PROJECTS), help=", ".join(PROJECTS))
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--misses", action="store_true", help="list them")
    flags = parser.parse_args()
    for name in flags.projects:
        _measure(PROJECTS[name], flags.budget, flags.misses)


def _measure(project: Project, budget: int, lists_misses: bool) -> None:
    project.ensure_installed()
    cases = cases_of(project)
    os.environ.update(project.variables)
    with tempfile.TemporaryDirectory() as home, Server(project.root, project.language, Path(home)) as server:
        server.wait_until_ready()
        hits = [_is_met(server, case, budget) for case in cases]
    by_kind = {kind: [hit for hit, case in zip(hits, cases, strict=True) if case.kind == kind] for kind in KINDS}
    figures = "  ".join(f"{kind} {sum(each)}/{len(each)}" for kind, each in by_kind.items())
    print(f"{project.name:<17} {project.language:<11} {figures}  all {100 * mean(hits):.1f}%", flush=True)
    for case in (case for hit, case in zip(hits, cases, strict=True) if lists_misses and not hit):
        typed, (file, declared) = case.cursor(project.root).lines[case.row].strip(), case.gold[0]
        print(f"  {case.kind} {case.path}:{case.row + 1} {typed} -> {'/'.join(Path(file).parts[-3:])} {declared[:50]}")


def _is_met(server: Server, case: Case, budget: int) -> bool:
    """An answer that says that it is incomplete, as on a busy machine, is asked for again."""
    client, cursor = server.client, case.cursor(server.client.root)
    client.open(case.path, server.language, cursor.text)
    asked = {"mode": "completion", "budget": budget, "excludeSources": ["cursor"]}
    for _ in range(_MAX_TRIES):
        answer = client.request("caretd/context", client.place(case.path, case.row, case.column) | asked)
        if answer["complete"]:
            break
    client.close(case.path)
    return any(
        str(client.root / item.get("path", "")) == file and declared in squeeze(item["text"])
        for item in answer["items"]
        for file, declared in case.gold
    )


if __name__ == "__main__":
    main()
