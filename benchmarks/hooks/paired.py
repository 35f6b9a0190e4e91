"""Runs each task with and without caretd, in a real assistant with your own key, and compares the two.

    python -m benchmarks.hooks.paired claude tasks.jsonl --repeats 3

Each line of the file is `{"repository": FOLDER, "revision": REVISION, "prompt": TEXT, "check": COMMAND}`. A task is
solved if `check` succeeds afterwards. The agent runs commands without asking, so use a container.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from benchmarks.figures import positive, print_row
from benchmarks.lsp_client import Json
from benchmarks.search.served import git, json_lines
from benchmarks.server import caretd_command

_COMMANDS = {
    "claude": [
        "claude",
        "--output-format",
        "json",
        "--allowedTools",
        "Read,Edit,Write,Grep,Glob,Bash,mcp__caretd",
        "-p",
    ],
    "codex": ["codex", "exec", "--json", "--dangerously-bypass-hook-trust", "-s", "danger-full-access"],
}
# These would lead a run to the user's own settings, which may have caretd in them.
_SETTINGS = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME")


class Run(NamedTuple):
    solved: bool
    tokens_in: int  # with those that were cached
    tokens_out: int
    seconds: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("host", choices=_COMMANDS)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--repeats", type=positive, default=1)
    parser.add_argument("--flag", action="append", default=[], help="for the host, as in --flag=--model=NAME")
    parser.add_argument("--timeout", type=positive, default=1800, help="seconds for one run")
    flags = parser.parse_args()
    command = [*_COMMANDS[flags.host], *flags.flag]
    pairs = []
    print_row("", ["solved", "tokens in", "out", "seconds"])
    for number, task in enumerate(json_lines(flags.tasks) * flags.repeats):
        # The second run may find the provider's cache warm, so the order alternates.
        runs = {arm: _run(command, task, flags.timeout, has_caretd=arm) for arm in (number % 2 == 1, number % 2 == 0)}
        pairs.append((runs[False], runs[True]))
        for label, run in zip(("without", "with"), pairs[-1], strict=True):
            print_row(f"{number + 1} {label}", [int(run.solved), *run[1:]])
    _print_differences(pairs)


def _run(command: Sequence[str], task: Json, timeout: int, *, has_caretd: bool) -> Run:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, tree = Path(scratch, "home"), Path(scratch, "tree")
        home.mkdir()
        git(home, "clone", "-qs", "--no-checkout", os.path.abspath(task["repository"]), str(tree))
        git(tree, "checkout", "-q", task["revision"])
        variables = {name: value for name, value in os.environ.items() if name not in _SETTINGS} | {"HOME": str(home)}

        def run(words: Sequence[str], *, check: bool = True) -> str:
            given = {"cwd": tree, "env": variables, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
            return subprocess.run(words, text=True, timeout=timeout, check=check, **given).stdout

        if has_caretd:
            run([*caretd_command(), "setup", "--yes", command[0]])
            run([*caretd_command(), "index"])
        started, output = time.monotonic(), ""
        with suppress(subprocess.TimeoutExpired):
            output = run([*command, task["prompt"]], check=False)
        seconds = time.monotonic() - started
        run([*caretd_command(), "stop"], check=False)
        is_solved = subprocess.run(task["check"], shell=True, cwd=tree, stdout=sys.stderr).returncode == 0
    return Run(is_solved, *_tokens_in(output), seconds)


def _tokens_in(output: str) -> tuple[int, int]:
    """A run that reports none would look like a saving."""
    usages = [
        usage for line in output.splitlines() if line.startswith("{") and (usage := json.loads(line).get("usage"))
    ]
    names = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    if not (tokens_in := sum(usage.get(name, 0) for usage in usages for name in names)):
        raise SystemExit(f"the host reported no tokens; check its key and --timeout. It printed: {output[-500:]}")
    return tokens_in, sum(usage["output_tokens"] for usage in usages)


def _print_differences(pairs: Sequence[tuple[Run, Run]]) -> None:
    columns = [[float(b[at] - a[at]) for a, b in pairs] for at in range(len(Run._fields))]
    print_row("with - without", map(fmean, columns))
    print_row("standard error", [stdev(each) / len(each) ** 0.5 if each[1:] else None for each in columns])


if __name__ == "__main__":
    main()
