"""Renames symbols one at a time, applies each diff with git, and builds the project."""

from __future__ import annotations

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.figures import positive
from benchmarks.lsp_client import Json, LspClient, LspError
from benchmarks.server import Server
from benchmarks.speed.workspace import git

_ERROR = re.compile(r"^(?:vet: )?(?:\./)?([\w./-]+\.\w+)[:(](\d+)(?!.*warning)", re.MULTILINE)
_LEAST_EDITS = 3


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.edits.builds", description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone to spare, which builds as it is")
    parser.add_argument("glob", help="the files whose symbols are drawn, as '*.go'")
    parser.add_argument("build", help="a shell command that fails with lines such as path:line or path(line")
    parser.add_argument("--renames", type=positive, default=30)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    root, chance, outcomes = flags.clone.resolve(), random.Random(flags.seed), Counter[str]()
    subprocess.run(flags.build, shell=True, cwd=root, check=True)
    paths = subprocess.check_output(["git", "ls-files", flags.glob], cwd=root, text=True).splitlines()
    with tempfile.TemporaryDirectory() as home, Server(root, "", Path(home)) as server:
        while outcomes.total() < flags.renames:
            server.wait_until_ready()
            if plan := _draw(server.client, chance.choice(paths), chance):
                outcomes[_outcome(root, plan, flags.build)] += 1
                git(root, "reset", "--hard")
    print(", ".join(f"{number} {outcome}" for outcome, number in outcomes.items()), f"of {flags.renames} renames")


def _draw(client: LspClient, path: str, chance: random.Random) -> Json | None:
    """The plan for one of the file's symbols, unless that is hardly used."""
    symbols = client.request("caretd/outline", {"textDocument": {"uri": client.uri(path)}})["symbols"]
    if not symbols or not (symbol := chance.choice(symbols))["name"].isidentifier():
        return None
    start = symbol["selectionRange"]["start"]
    try:
        plan = client.request(
            "caretd/rename", client.place(path, start["line"], start["character"]) | {"newName": symbol["name"] + "Zz"}
        )
    except LspError as error:
        print(f"Refused: {symbol['name']} in {path}: {error}", flush=True)
        return None
    return plan if sum(map(len, plan["edit"]["changes"].values())) + len(plan["review"]) >= _LEAST_EDITS else None


def _outcome(root: Path, plan: Json, build: str) -> str:
    subprocess.run(
        ["git", "apply", "--index", "--whitespace=nowarn"], cwd=root, input=plan["diff"].encode(), check=True
    )
    run = subprocess.run(build, shell=True, cwd=root, capture_output=True, text=True, check=False)
    if not run.returncode:
        return "build"
    reviewed = {(each["path"], each["range"]["start"]["line"] + 1) for each in plan["review"]}
    errors = {(path, int(line)) for path, line in _ERROR.findall(run.stdout + run.stderr)}
    # javac blames the annotation above a method that overrides nothing.
    unforeseen = {(path, line) for path, line in errors if reviewed.isdisjoint([(path, line), (path, line + 1)])}
    print(
        plan["text"].partition("\n")[0],
        f"{len(errors)} errors, and not in review: {sorted(unforeseen)[:3]}",
        flush=True,
    )
    return "fail elsewhere" if unforeseen or not errors else "fail only at places to review"


if __name__ == "__main__":
    main()
