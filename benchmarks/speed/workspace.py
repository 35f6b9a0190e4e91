"""The workspace that is timed: Sphinx with its recall cases, grown to size with Python's standard library."""

from __future__ import annotations

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpora import copy_standard_library
from benchmarks.recall.suite import Case, load_suite

LANGUAGE = "python"

_LIBRARY_MILLIONS = 0.85
_COMPOUND_NAME = re.compile(rb"\b(?:def|class) (_?[A-Za-z0-9]+_\w*[a-z0-9]|[A-Z][a-z]+[A-Z]\w*)\b")
_WORD = re.compile(rb"\w+")
_SUFFIX_SLOT = b"\0\0suffix\0\0"


@dataclass(frozen=True)
class Workspace:
    root: Path
    cases: list[Case]
    line_counts: dict[str, int]  # by path, in order

    @property
    def lines(self) -> int:
        return sum(self.line_counts.values())

    @property
    def own_paths(self) -> list[str]:
        """Sphinx's files. The library's tests include some that no tool can read."""
        return [path for path in self.line_counts if path.startswith("sphinx/")]


def build_workspace(root: Path, millions: float) -> Workspace:
    suite = load_suite("sphinx")
    suite.write(root)
    copies = round(millions / _LIBRARY_MILLIONS)
    if copies:
        copy_standard_library(root / "cpython")
    if copies > 1:
        _write_renamed_copies(root / "cpython", copies - 1)
    counts = {path.relative_to(root).as_posix(): path.read_bytes().count(b"\n") for path in root.rglob("*.py")}
    return Workspace(root, suite.cases, dict(sorted(counts.items())))


def with_function(source: bytes, name: str) -> bytes:
    return source + f"\n\ndef {name}(value):\n    return value\n".encode()


def save(path: Path, content: bytes) -> None:
    """By rename, as most editors do."""
    draft = path.with_name(path.name + "~")
    draft.write_bytes(content)
    draft.replace(path)


def commit_all(root: Path) -> None:
    git(root, "add", "--all")
    git(root, "commit", "--message=Measure a checkout")


def git(root: Path, *arguments: str) -> None:
    settings = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
    subprocess.run(["git", *settings, *arguments], cwd=root, env=environment, check=True, capture_output=True)


def _write_renamed_copies(library: Path, count: int) -> None:
    """Plain copies would share content hashes and a vocabulary, and so flatter any index.

    Each copy gets its own spelling of every compound name that the library declares. Short names such as `read` stay
    common to all, as they are among real projects.
    """
    sources = {path.relative_to(library): path.read_bytes() for path in library.rglob("*.py")}
    declared = {name for source in sources.values() for name in _COMPOUND_NAME.findall(source)}
    for path, source in sources.items():
        template = _WORD.sub(lambda word: word[0] + _SUFFIX_SLOT if word[0] in declared else word[0], source)
        for number in range(2, count + 2):
            target = library.with_name(f"{library.name}{number}") / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(template.replace(_SUFFIX_SLOT, b"%d" % number) + b"\n# Copy %d\n" % number)
