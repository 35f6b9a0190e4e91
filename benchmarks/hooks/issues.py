"""Bug reports of Multi-SWE-bench (ByteDance Seed, CC0), each asked at its own commit."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.hooks.asking import answer_to
from benchmarks.localize.issues import changed_lines
from benchmarks.search.served import git, served

_MAX_FILES = 3


class Issue(NamedTuple):
    commit: str
    text: str
    changed: dict[str, set[int]]  # the lines that the fix replaced, or added something after


class Shown(NamedTuple):
    tokens: int
    has_file: bool
    has_line: bool


def issues_in(file: Path) -> list[Issue]:
    """Those whose fix changes one to three source files. The pull request's own text would give the answer away."""
    rows = sorted(map(json.loads, filter(None, file.read_text("utf-8").split("\n"))), key=lambda row: row["number"])
    issues = (
        Issue(
            row["base"]["sha"],
            "\n\n".join(f"{issue['title']}\n{issue['body'] or ''}" for issue in row["resolved_issues"]),
            _changed_lines(row["fix_patch"]),
        )
        for row in rows
    )
    return [issue for issue in issues if 0 < len(issue.changed) <= _MAX_FILES]


def outcomes(issues: list[Issue], repository: Path) -> Iterator[Shown]:
    """An issue whose commit the clone lacks is left out."""
    with tempfile.TemporaryDirectory() as scratch:
        git(Path(scratch), "clone", "-qs", "--no-checkout", str(repository.resolve()), "tree")
        with served(root := Path(scratch, "tree"), None, None) as client:
            for commit, text, changed in issues:
                if subprocess.run(["git", "-C", root, "checkout", "-qf", commit], capture_output=True).returncode:
                    continue
                client.request("caretd/_flush", {})
                answer = answer_to(client, text)
                items = [item for item in answer["items"] if item.get("path") in changed]
                lines = ((item["path"], line) for item in items for span in item["lines"] for line in range(*span))
                yield Shown(answer["tokens"], bool(items), any(line in changed[path] for path, line in lines))


def _changed_lines(patch: str) -> dict[str, set[int]]:
    changed: dict[str, set[int]] = {}
    for path, line, _ in changed_lines(patch):
        changed.setdefault(path, set()).add(line)
    return changed
