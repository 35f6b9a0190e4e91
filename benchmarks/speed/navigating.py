"""The rows about references, outlines, reading and impact."""

from __future__ import annotations

import random
import re
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.figures import percentile
from benchmarks.lsp_client import Json, LspClient
from benchmarks.server import Server
from benchmarks.speed.bench import Bench, spread
from benchmarks.speed.report import Figure
from benchmarks.speed.workspace import build_workspace, commit_all, git

_FILES = 200
_CHANGES, _LARGE_CHANGES = 60, 5
_FILES_IN_A_LARGE_CHANGE = 10
_RETURN = re.compile(r"^( +)return ", re.MULTILINE)
_LAST_PARAMETER = re.compile(r"def \w+\([^()=*\n]+(?=\))")
_COMMON_NAME = "assertRaises"  # Python's own tests call it some 8,000 times
_JOB = """class Job{0}:
    def prepare(self, other):
        return other.finish({0})

    def finish(self, value):
        return self.prepare(value)
"""


def references(bench: Bench) -> Iterator[Figure]:
    """One symbol from each of some files, drawn at random."""
    client, chance = bench.server.client, random.Random(0)
    paths = chance.sample(list(bench.workspace.line_counts), _FILES)
    outlining, places = [], []
    for path in paths:
        milliseconds, outline = _timed(client, "caretd/outline", {"textDocument": {"uri": client.uri(path)}})
        outlining.append(milliseconds)
        if outline.get("symbols"):
            start = chance.choice(outline["symbols"])["selectionRange"]["start"]
            places.append(client.place(path, start["line"], start["character"]))
    yield _p95("outline", "A file's outline", outlining, 30)
    yield _p95("read", "Reading a symbol", [_timed(client, "caretd/read", place)[0] for place in places], 30)
    times = [_timed(client, "caretd/references", place)[0] for place in places]
    yield Figure(
        "resolving", "Every use of a symbol, the first time, p95", percentile(times, 95), "ms", details=spread(times)
    )
    answers = [_timed(client, "caretd/references", place) for place in places]
    yield _p95("references", "The same, cached", [milliseconds for milliseconds, _ in answers], 100)
    if shutil.which("rg"):
        names = [answer["targets"][0]["name"] for _, answer in answers if answer.get("targets")]
        times = [_rg_milliseconds(bench.workspace.root, name) for name in names]
        yield Figure("rg", "`rg -wn` for the same names, p95", percentile(times, 95), "ms", details=spread(times))
    milliseconds, answer = _timed(client, "caretd/references", {"name": _COMMON_NAME})
    label = f"A name with {answer['total']:,} uses"
    yield Figure("common", label, milliseconds, "ms", answer["total"] / 5, "1 s for 5,000")


def impact(bench: Bench) -> Iterator[Figure]:
    """Each change gives a function of Sphinx a further parameter or statement. The request follows the save at once."""
    workspace, chance = bench.new_workspace(), random.Random(0)
    git(workspace.root, "init")
    commit_all(workspace.root)
    with bench.start_and_settle(workspace) as server:

        def times(method: str, changes: int, files: int) -> Iterator[float]:
            for number in range(changes):
                originals = change_files(
                    workspace.root, workspace.own_paths, files, chance, is_breaking=number % 2 == 1
                )
                yield _timed(server.client, method, {})[0]
                for file, text in originals.items():
                    file.write_text(text)
                _timed(server.client, "caretd/repoMap", {})  # the map catches up, as it would at rest

        yield _p95("check", "The check of a one-file change", list(times("caretd/check", _CHANGES, 1)), 150)
        yield _p95("impact", "The impact of a one-file change", list(times("caretd/impact", _CHANGES, 1)), 500)
        large = list(times("caretd/impact", _LARGE_CHANGES, _FILES_IN_A_LARGE_CHANGE))
        yield Figure("large impact", "The impact of a ten-file change, p50", percentile(large, 50), "ms")


def change_files(
    root: Path, paths: Sequence[str], count: int, chance: random.Random, *, is_breaking: bool
) -> dict[Path, str]:
    """It returns the texts that they had."""
    originals: dict[Path, str] = {}
    pattern, change = (_LAST_PARAMETER, r"\g<0>, added") if is_breaking else (_RETURN, r"\1print()\n\g<0>")
    for file in (root / path for path in chance.sample(paths, len(paths))):
        if len(originals) < count and (places := list(pattern.finditer(text := file.read_text()))):
            originals[file], found = text, chance.choice(places)
            file.write_text(text[: found.start()] + found.expand(change) + text[found.end() :])
    return originals


def impact_growth(bench: Bench) -> Iterator[Figure]:
    """New files whose classes all share two method names, which is the worst case for a search by name."""
    times = []
    for count in (30, 300):
        root = build_workspace(bench.new_folder() / "workspace", 0).root
        git(root, "init")
        commit_all(root)
        for number in range(count):
            (root / f"job_{number}.py").write_text(_JOB.format(number))
        with Server(root, "python", bench.new_folder()) as server:
            server.wait_until_ready()
            _timed(server.client, "caretd/repoMap", {})  # impact waits for the map's graph
            times.append(_timed(server.client, "caretd/impact", {})[0])
    label = "The impact of 300 new files, against 30"
    yield Figure("growth", label, times[1] / times[0], "x", 10, details={"30": times[0], "300": times[1]})


def _rg_milliseconds(root: Path, name: str) -> float:
    started = time.perf_counter()
    subprocess.run(["rg", "-wnF", "--", name, "."], cwd=root, capture_output=True, check=False)
    return (time.perf_counter() - started) * 1000


def _timed(client: LspClient, method: str, params: Json) -> tuple[float, Json]:
    """Some of the library's test files are unreadable by design, and get an error."""
    started = time.perf_counter()
    reply = client.reply_to(client.send_request(method, params))
    return (time.perf_counter() - started) * 1000, reply.get("result") or {}


def _p95(key: str, label: str, times: list[float], limit: float) -> Figure:
    return Figure(key, f"{label}, p95", percentile(times, 95), "ms", limit, details=spread(times))
