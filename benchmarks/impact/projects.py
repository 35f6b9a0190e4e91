"""Projects with fast test suites: how to break one of their functions, and which test files then fail."""

from __future__ import annotations

import ast
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

_SECONDS = 60


class Break(NamedTuple):
    path: str
    name: str
    line: int  # that `statement` is put before
    statement: str


class Project(Protocol):
    language: str
    root: Path

    def test_files(self) -> set[str]: ...

    def breaks(self) -> Iterator[Break]: ...

    def failing(self, files: Sequence[str], *, stops: bool = False) -> set[str]:
        """They run in this order. With `stops`, the run ends at the first failure."""


class PythonProject:
    """Its package lies in `src` or at the top, and pytest runs `tests`."""

    language = "python"

    def __init__(self, root: Path) -> None:
        self.root = root

    def test_files(self) -> set[str]:
        return _paths(self.root, "tests/**/test_*.py")

    def breaks(self) -> Iterator[Break]:
        packages = {each.partition("/")[0] for each in _paths(self.root, "*/__init__.py")} - {"tests", "benchmarks"}
        for path in sorted(each for top in {"src", *packages} for each in _paths(self.root, f"{top}/**/*.py")):
            for node in ast.walk(ast.parse((self.root / path).read_text())):
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    first = node.body[0]
                    is_stub = isinstance(first, ast.Expr) and ast.unparse(first) == "..."
                    if first.lineno > node.lineno and not is_stub:
                        line = min(each.lineno for each in (first, *getattr(first, "decorator_list", ()))) - 1
                        yield Break(path, node.name, line, " " * first.col_offset + "raise RuntimeError")

    def failing(self, files: Sequence[str], *, stops: bool = False) -> set[str]:
        flags = [*["-x"] * stops, "-q", "--tb=no", "-rfE", "-p", "no:cacheprovider", "--continue-on-collection-errors"]
        variables = os.environ | {
            "PYTHONPATH": "src",
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(self.root.parent / "bytecode"),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        run = _run([sys.executable, "-m", "pytest", "--assert=plain", *flags, *files], self.root, env=variables)
        failed = set(re.findall(r"^(?:FAILED|ERROR) (\S+?\.py)", run.stdout, re.MULTILINE)) if run else set()
        # It may also hang, or fail to import its configuration.
        return failed or (set(files) if run is None or run.returncode else set())


class GoProject:
    """One package, with no dependencies."""

    language = "go"

    def __init__(self, root: Path) -> None:
        self.root = root

    def test_files(self) -> set[str]:
        return {path for path in _paths(self.root, "*_test.go") if self._tests_in(path)}

    def breaks(self) -> Iterator[Break]:
        for path in sorted(_paths(self.root, "*.go") - _paths(self.root, "*_test.go")):
            for number, line in enumerate((self.root / path).read_text().split("\n")):
                if found := re.match(r"func (?:\([^)]*\) )?(\w+)\(.*\{$", line):
                    yield Break(path, found[1], number + 1, '\tpanic("broken")')

    def failing(self, files: Sequence[str], *, stops: bool = False) -> set[str]:
        """A panic ends the whole run, so each file's tests run apart."""
        program = self.root.parent / "suite"
        subprocess.run(["go", "test", "-c", "-vet=off", "-o", program], cwd=self.root, check=True)
        patterns = ((path, f"^({'|'.join(self._tests_in(path))})$") for path in files)
        runs = ((path, _run([str(program), "-test.run", pattern], self.root)) for path, pattern in patterns)
        return set(islice((path for path, run in runs if run is None or run.returncode), 1 if stops else None))

    def _tests_in(self, path: str) -> list[str]:
        return re.findall(r"^func ((?:Test|Example)\w*)\(", (self.root / path).read_text(), re.MULTILINE)


def _paths(root: Path, pattern: str) -> set[str]:
    return {path.relative_to(root).as_posix() for path in root.glob(pattern)}


def _run(command: list[str], root: Path, env: dict[str, str] | None = None) -> subprocess.CompletedProcess[str] | None:
    with suppress(subprocess.TimeoutExpired):
        return subprocess.run(
            command,
            cwd=root,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_SECONDS,
        )
    return None
