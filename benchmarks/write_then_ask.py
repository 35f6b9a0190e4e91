"""Changes files and asks a real server at once. Counts the stale answers that claim to be complete."""

from __future__ import annotations

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from benchmarks.figures import percentile, positive
from benchmarks.lsp_client import LspClient
from benchmarks.server import caretd_environment
from caretd.cli import main as command
from caretd_index.indexing.loading.workspace import Workspace
from caretd_index.vfs.watching import watcher

WATCHERS = ("native", "polling", "tree")  # the last is that of macOS and Windows

_RULE_FILES = (".gitignore", ".caretdignore", ".git/info/exclude")
_MAX_CALLERS = 30


class Writer:
    """Changes a workspace at random, and knows which functions then call `shared`."""

    def __init__(self, root: Path, seed: int, bystanders: int) -> None:
        self._root, self._random, self._number = root, random.Random(seed), 0
        self._callers: dict[str, str] = {}  # by path
        self._ignored = dict.fromkeys(_RULE_FILES, "")
        self._write("base.py", "def shared(): ...\n")
        self._write(".git/info/exclude", "")
        for number in range(bystanders):
            self._write(f"rest/{number // 10}/unit{number}.py", f"def unit{number}(): ...\n")

    def callers(self) -> set[tuple[str, str]]:
        return {(path, name) for path, name in self._callers.items() if path not in self._ignored.values()}

    def change(self) -> None:
        self._number += 1
        if len(self._callers) < 3:
            return self._write_caller(f"src/top{self._number}/first.py")
        root, path, new = self._root, self._random.choice(sorted(self._callers)), f"new{self._number}"
        folder = path.rpartition("/")[0]
        match self._random.randrange(8) if len(self._callers) < _MAX_CALLERS else 5:
            case 0:
                self._write_caller(f"{folder}/{new}.py")
            case 1:
                self._write_caller(f"src/{new}/deep/er/{new}.py")
            case 2:
                self._write_caller(path)
            case 3:
                (root / path).rename(root / folder / f"{new}.py")
                self._callers[f"{folder}/{new}.py"] = self._callers.pop(path)
            case 4:
                (root / folder).rename(root / "src" / new)
                self._callers = {p.replace(f"{folder}/", f"src/{new}/"): name for p, name in self._callers.items()}
            case 5:
                (root / path).unlink()
                del self._callers[path]
            case 6 if self._random.random() < 0.3:
                shutil.rmtree(root / folder)
                self._callers = {p: name for p, name in self._callers.items() if not p.startswith(f"{folder}/")}
            case _:
                self._ignored[rules := self._random.choice(_RULE_FILES)] = path
                self._write(rules, f"/{path}\n")
        return None

    def _write_caller(self, path: str) -> None:
        self._callers[path] = name = f"caller_{self._number:06}"  # so that an edit keeps the size
        self._write(path, f"import base\n\ndef {name}():\n    base.shared()\n")

    def _write(self, path: str, text: str) -> None:
        (self._root / path).parent.mkdir(parents=True, exist_ok=True)
        (self._root / path).write_text(text)


def run_rounds(scratch: Path, kind: str, rounds: int, seed: int, bystanders: int) -> Counter[str]:
    """How many answers were `fresh`, `incomplete`, or `stale` and marked complete."""
    writer, verdicts = Writer(root := scratch / "workspace", seed, bystanders), Counter[str]()
    environment = caretd_environment(scratch) | {"PYTHONPATH": str(Path(__file__).parent.parent)}
    client = LspClient([sys.executable, "-m", __spec__.name, "--serve", kind], root, environment)
    try:
        client.wait_until_ready()
        for _ in range(rounds):
            writer.change()
            answer = client.request("caretd/references", {"name": "shared", "limit": 1000})
            is_fresh = {(each["path"], each["container"]) for each in answer["references"]} == writer.callers()
            verdicts["incomplete" if not answer["complete"] else "fresh" if is_fresh else "stale"] += 1
    finally:
        client.shutdown()
    return verdicts


async def _idle_milliseconds(root: Path) -> list[float]:
    """What a request spends on looking for writes when there are none."""
    workspace, times = Workspace(root, None), []
    try:
        await workspace.wait_until_ready()
        for _ in range(100):
            started = time.perf_counter()
            await workspace.catch_up()
            times.append(1000 * (time.perf_counter() - started))
    finally:
        await workspace.close()
    return times


@contextmanager
def _watching(kind: str) -> Iterator[None]:
    effect = {"native": watcher._watches_for, "tree": watcher.TreeWatch, "polling": OSError("no watches are left")}
    with patch.object(watcher, "_watches_for", side_effect=effect[kind]):
        yield


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.write_then_ask", description=__doc__)
    parser.add_argument("--rounds", type=positive, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--files", type=positive, default=1000, help="that never change (default: 1000)")
    parser.add_argument("--serve", choices=WATCHERS, help=argparse.SUPPRESS)
    flags = parser.parse_args()
    if flags.serve:
        with _watching(flags.serve):
            sys.exit(command.main(["lsp", "--no-daemon"]))
    print("| Watcher | Fresh | Incomplete | Stale, marked complete | Cost with no change, p50 / p95 |")
    print("|---|---|---|---|---|")
    for kind in WATCHERS:
        with tempfile.TemporaryDirectory() as folder, _watching(kind):
            verdicts = run_rounds(scratch := Path(folder).resolve(), kind, flags.rounds, flags.seed, flags.files)
            times = asyncio.run(_idle_milliseconds(scratch / "workspace"))
        cost = f"{percentile(times, 50):.2f} / {percentile(times, 95):.2f} ms"
        print(f"| {kind} | {verdicts['fresh']} | {verdicts['incomplete']} | {verdicts['stale']} | {cost} |", flush=True)


if __name__ == "__main__":
    main()
