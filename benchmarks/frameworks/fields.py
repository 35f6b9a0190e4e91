"""Renames fields of a Django project's models, one at a time and by the exact uses alone, and runs its tests."""

from __future__ import annotations

import argparse
import random
import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks.figures import positive, print_row
from benchmarks.lsp_client import Json
from benchmarks.server import Server
from benchmarks.speed.workspace import git

_FIELD = re.compile(r"    (\w+) = models\.(?:\w+Field|ForeignKey)\(")
_FRAME = re.compile(r'File "([^"]+)", line (\d+)')
_FAILURE = re.compile(r"^(?:ERROR|FAIL): .*", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.frameworks.fields", description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone to spare")
    parser.add_argument("command", help="runs the project's checks and tests, with tables made from the models")
    parser.add_argument("--renames", type=positive, default=10)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    root = flags.clone.resolve()
    fields = [
        (path.relative_to(root).as_posix(), row, found[1])
        for path in sorted(root.rglob("models.py"))
        for row, line in enumerate(path.read_text("utf-8").split("\n"))
        if (found := _FIELD.match(line))
    ]
    known = set(_FAILURE.findall(_run(flags.command, root)))
    print_row("field", ["edits", "to review", "failures", "left", "unlisted"])
    with tempfile.TemporaryDirectory() as home, Server(root, "", Path(home)) as server:
        for path, row, name in random.Random(flags.seed).sample(fields, flags.renames):
            server.wait_until_ready()
            plan = server.client.request("caretd/rename", server.client.place(path, row, 4) | {"newName": f"{name}_zz"})
            subprocess.run(["git", "apply"], cwd=root, input=plan["diff"].encode(), check=True)
            _report(root, name, plan, _run(flags.command, root), known)
            git(root, "reset", "--hard")


def _run(command: str, root: Path) -> str:
    run = subprocess.run(command, shell=True, cwd=root, capture_output=True, text=True, check=False)
    return (
        run.stdout + run.stderr + "\nERROR: no test ran" * (not re.search(r"^Ran \d+ tests", run.stderr, re.MULTILINE))
    )


def _report(root: Path, name: str, plan: Json, output: str, known: set[str]) -> None:
    """A leftover is a line of a failure's traceback that still has the old name."""
    has_name = re.compile(rf"(?<![^\W_]){name}(?!_zz|[^\W_])").search
    frames = {(Path(path), int(line) - 1) for path, line in _FRAME.findall(output)}
    left = {
        (path.relative_to(root).as_posix(), row)
        for path, row in frames
        if path.is_relative_to(root) and has_name(path.read_text("utf-8").split("\n")[row])
    }
    reviewed = {(each["path"], each["range"]["start"]["line"]) for each in plan["review"]}
    edits, failures = sum(map(len, plan["edit"]["changes"].values())), set(_FAILURE.findall(output)) - known
    print_row(name, [edits, len(reviewed), len(failures), len(left), len(left - reviewed)])
    for path, row in sorted(left)[:5]:
        print(f"    {path}:{row + 1}{'' if (path, row) in reviewed else ' (not in review)'}")


if __name__ == "__main__":
    main()
