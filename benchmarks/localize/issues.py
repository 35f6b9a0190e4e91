"""Issues in languages other than Python, from Multi-SWE-bench, each with the lines that its fix changed."""

from __future__ import annotations

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.search.suites import Lines
from caretd_index.indexing.purposes import is_test

_MAX_FILES = 3
_MAX_TEXT = 50_000
_CODE = re.compile(r"\.(c|h|cc|cpp|hpp|rs|go|java|js|mjs|ts|tsx)$")
_NO_PRODUCT = re.compile(r"(^|/)(examples?|benches)/")
_HUNK = re.compile(r"@@ -(\d+)")


class Issue(NamedTuple):
    project: str
    tree: Path  # it is removed when the next issue is read
    text: str
    changed: list[Lines]


def load_issues(dataset: Path, clones: str) -> Iterator[Issue]:
    """`dataset` is one repository's file. `clones` is its git folder, with {} for OWNER+NAME."""
    for row in map(json.loads, dataset.read_text("utf-8").strip().split("\n")):
        changed = list(changed_lines(row["fix_patch"]))
        if 1 <= len({lines.path for lines in changed}) <= _MAX_FILES:
            project = f"{row['org']}+{row['repo']}"
            text = "\n\n".join(f"{issue['title']}\n{issue['body'] or ''}" for issue in row["resolved_issues"])
            with tempfile.TemporaryDirectory() as tree:
                command = ["git", "-C", clones.format(project), "archive", row["base"]["sha"]]
                if (archive := subprocess.run(command, capture_output=True, check=False)).returncode == 0:
                    subprocess.run(["tar", "-x", "-C", tree], input=archive.stdout, check=True)
                    yield Issue(project, Path(tree), text[:_MAX_TEXT], changed)


def changed_lines(patch: str) -> Iterator[Lines]:
    """In the source files that existed: each line that was replaced, or that something was added after."""
    path, row = "", 0
    for line in patch.split("\n"):
        if line.startswith(("diff --git", "--- a/")):
            path = line.removeprefix("--- a/").strip() if line[0] == "-" else ""
            path = path if _CODE.search(path) and not (is_test(path) or _NO_PRODUCT.search(path)) else ""
        elif hunk := _HUNK.match(line):
            row = int(hunk[1]) - 1
        elif path and line.startswith(("-", "+")) and not line.startswith("+++"):
            at = row if line[0] == "-" else max(row - 1, 0)
            yield Lines(path, at, at + 1)
            row += line[0] == "-"
        else:
            row += line.startswith(" ")
