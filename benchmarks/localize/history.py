"""Reports made from a repository's own history: the message of each fix, asked of a tree from before them all."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.localize.cases import Report, functions_in, saved_functions
from benchmarks.search.served import export, git
from benchmarks.search.suites import Lines
from caretd_index.indexing.purposes import is_test
from caretd_parsers import language_of

_COMMITS = 800
_FEWEST_WORDS = 5
_MAX_FUNCTIONS = 3
_FIX = re.compile(r"\b(fix(es|ed)?|bug|panic|crash)\b", re.IGNORECASE)
_NO_BUG = re.compile(r"\b(typos?|lint(er)?|clippy|docs?|comments?|tests?|chore|ci|build|types)\b", re.IGNORECASE)
_TRAILER = re.compile(r"^[\w-]+-by: .*$", re.IGNORECASE | re.MULTILINE)
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))?", re.MULTILINE)


def reports_from(repository: Path, revision: str, scratch: Path) -> Iterator[Report]:
    """Of the commits up to `revision`, the fixes that change a few functions of one source file, all in that tree."""

    def output(*arguments: str) -> str:
        return git(repository, *arguments).decode("utf-8", "replace")

    base = output("rev-list", "--first-parent", f"--max-count={_COMMITS}", revision).split()[-1]
    tree = export(repository, base, scratch)
    project = output("rev-parse", "--short", revision).strip()
    for entry in output("log", "--no-merges", "--format=%H%n%B%x00", f"{base}..{revision}").split("\0")[:-1]:
        commit, _, message = entry.strip().partition("\n")
        subject, text = message.partition("\n")[0], _TRAILER.sub("", message).strip()
        if not _FIX.search(message) or _NO_BUG.search(subject) or len(text.split()) < _FEWEST_WORDS:
            continue
        changed = output("diff-tree", "-r", "-z", "--no-commit-id", "--name-only", commit).split("\0")
        sources = [path for path in changed if language_of(path) and not (is_test(path) or path.endswith(".md"))]
        if len(sources) != 1 or not (tree / sources[0]).is_file() or not output("ls-tree", f"{commit}^", sources[0]):
            continue
        (path,) = sources
        hunks = _HUNK.findall(output("diff", "--unified=0", f"{commit}^", commit, "--", path))
        spans = [Lines(path, int(first) - 1, int(first) - 1 + max(1, int(count or 1))) for first, count in hunks]
        before = functions_in(path, output("show", f"{commit}^:{path}"))
        functions = {name for name, lines in before if any(map(lines.overlaps, spans))}
        if 0 < len(functions) <= _MAX_FUNCTIONS and functions <= dict(saved_functions(tree, path)).keys():
            yield Report(project, tree, text, sources, sorted(functions))
