"""The whole `caretd hook` process, from its start to its end, in a million lines."""

from __future__ import annotations

import json
import random
import re
import subprocess
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import percentile, print_row
from benchmarks.hooks.asking import chatter
from benchmarks.lsp_client import Json
from benchmarks.server import caretd_command, caretd_environment
from benchmarks.speed.workspace import build_workspace

_EACH = 40
_SETTLING_SECONDS = 15  # after which the daemon has packed its files away, as it has when a user comes back
_FUNCTION = re.compile(r"^def ([a-z]\w*_\w+)\(.*\n\s+\"\"\"(.{30,})", re.MULTILINE)


def measure() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root, variables = Path(scratch, "tree").resolve(), caretd_environment(Path(scratch))
        workspace = build_workspace(root, 1)
        (root / "caretd.toml").touch()

        def run(*words: str, given: str = "") -> str:
            command = [*caretd_command(), *words]
            return subprocess.run(command, cwd=root, env=variables, input=given, text=True, capture_output=True).stdout

        run("index")
        time.sleep(_SETTLING_SECONDS)
        times: defaultdict[tuple[str, bool], list[float]] = defaultdict(list)
        for label, fields in _events(root, list(workspace.line_counts)):
            payload = json.dumps({"session_id": uuid.uuid4().hex, "cwd": str(root)} | fields)
            started = time.perf_counter()
            speaks = bool(run("hook", "claude", given=payload))
            for key in (label, "all"):
                times[key, speaks].append(1000 * (time.perf_counter() - started))
        run("stop")
    print_row(f"{workspace.lines:,} lines", ["runs", "p50 ms", "p95 ms"])
    for (label, speaks), each in sorted(times.items(), key=lambda entry: (entry[0][1], entry[0][0] == "all")):
        print_row(
            f"{label}, {'speaks' if speaks else 'silent'}", [len(each), percentile(each, 50), percentile(each, 95)]
        )


def _events(root: Path, paths: list[str]) -> Iterator[tuple[str, Json]]:
    """Each event is about another function, so that no answer is a cached one."""

    def tool(name: str, given: Json, result: object = "") -> Json:
        return {"hook_event_name": "PostToolUse", "tool_name": name, "tool_input": given, "tool_response": result}

    def prompt(text: str) -> Json:
        return {"hook_event_name": "UserPromptSubmit", "prompt": text}

    chance = random.Random(0)
    texts = {path: (root / path).read_text("utf-8", "replace") for path in paths if "test" not in path}
    functions = iter(chance.sample([(p, f) for p, text in texts.items() for f in _FUNCTION.finditer(text)], 5 * _EACH))
    for small_talk in chance.sample(chatter("held_out"), _EACH):
        yield "chatter", prompt(small_talk)
        yield "command", tool("Bash", {"command": "ls"})
        yield "start", {"hook_event_name": "SessionStart", "source": "startup"}
        yield "name", prompt(f"Why does {next(functions)[1][1]} fail?")
        yield "description", prompt(f"Where do we {next(functions)[1][2].lower()}")

        name = next(functions)[1][1]
        hits = subprocess.run(["grep", "-rnw", name, "."], cwd=root, capture_output=True).stdout.decode(
            errors="replace"
        )
        yield "grep", tool("Bash", {"command": f"grep -rnw {name} ."}, {"stdout": hits})

        path, found = next(functions)
        line = texts[path].count("\n", 0, found.end()) + 2
        error = f'Traceback (most recent call last):\n  File "{root / path}", line {line}, in {found[1]}\nKeyError: 1'
        yield "failure", tool("Bash", {"command": "pytest"}) | {"hook_event_name": "PostToolUseFailure", "error": error}

        path, found = next(functions)
        old, new = f"def {found[1]}(", f"def {found[1]}_renamed("
        for before, after in ((old, new), (new, old)):  # the second mends what the first has broken
            original = (root / path).read_text("utf-8")
            (root / path).write_text(original.replace(before, after, 1), "utf-8")
            given = {"file_path": str(root / path), "old_string": before, "new_string": after}
            yield "edit", tool("Edit", given, {"originalFile": original})
