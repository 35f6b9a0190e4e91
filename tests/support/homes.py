"""Runs a command as a user with a scratch home and an environment that holds nothing else."""

import os
import subprocess
from pathlib import Path

from tests.support.lsp import CARETD


class Home:
    def __init__(self, folder, path="", wrapper=()):
        self.folder, self.project, self._wrapper = folder / "home", folder / "project", wrapper
        (self.project / ".git").mkdir(parents=True)
        self.folder.mkdir()
        self.variables = {"HOME": str(self.folder), "PATH": path or os.devnull}

    def write(self, path, content):
        file = Path(os.path.normpath(self.folder / path))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def files(self):
        return {file: file.read_bytes() for file in self.folder.parent.rglob("*") if file.is_file()}

    def run(self, *command, answers=""):
        return subprocess.run(
            [*self._wrapper, *command], cwd=self.project, env=self.variables, input=answers, capture_output=True,
            encoding="utf-8", timeout=300,
        )  # fmt: skip

    def setup(self, *arguments, answers="", status=0):
        run = self.run(*CARETD, "setup", *arguments, answers=answers)
        assert run.returncode == status, run.stderr
        return run.stdout + run.stderr
