"""What set-up does: it runs a host's own command, or rewrites a file. Each step can be shown before it is taken."""

from __future__ import annotations

import codecs
import os
import shlex
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Callable, Mapping
from difflib import unified_diff
from pathlib import Path
from typing import Any, NamedTuple

from caretd_parsers.languages.javascript.manifests import parse_manifest

_COMMAND_SECONDS = 120


class SetupError(Exception):
    """Its message names the file or command, and the cause."""


class Command(NamedTuple):
    """A host's own command that set-up will run."""

    words: tuple[str, ...]

    def __str__(self) -> str:
        return f"run {shlex.join(self.words)}"

    def take(self) -> None:
        """In an empty folder, so that the host reads no project's settings."""
        try:
            with tempfile.TemporaryDirectory() as empty:
                run = subprocess.run(
                    self.words, cwd=empty, stdin=subprocess.DEVNULL, capture_output=True, timeout=_COMMAND_SECONDS
                )
        except subprocess.TimeoutExpired:
            raise SetupError(f"{self.words[0]} did not finish in {_COMMAND_SECONDS} s") from None
        if run.returncode:
            raise SetupError(f"{self.words[0]} failed: {(run.stderr or run.stdout).decode(errors='replace').strip()}")


class Rewrite(NamedTuple):
    """A change to a file that set-up will make."""

    file: Path
    old: str
    new: str  # empty to delete the file
    inside: Path | None = None  # the folders inside this one go with their last file

    def __str__(self) -> str:
        """With no lines of context, which could hold another server's key."""
        lines = list(unified_diff(self.old.splitlines(), self.new.splitlines(), n=0, lineterm=""))[2:]
        verb = "change" if self.old and self.new else "create" if self.new else "delete"
        return "\n".join([f"{verb} {self.file}", *(f"  {line}" for line in lines if not line.startswith("@@"))])

    def take(self) -> None:
        """Through a link, and with the file's own line ends, byte order mark and permissions."""
        if text_of(self.file) != self.old:
            raise SetupError(f"{self.file} has changed meanwhile; run this again")
        file = self.file.resolve()
        if not (self.new or self.file.is_symlink()):
            file.unlink()
            for folder in file.parents:
                if self.inside in folder.parents and not any(folder.iterdir()):
                    folder.rmdir()
            return
        saved = file.read_bytes() if file.exists() else b""
        encoding = "utf-8-sig" if saved.startswith(codecs.BOM_UTF8) else "utf-8"
        file.parent.mkdir(parents=True, exist_ok=True)
        staged = file.with_name(f"{file.name}.{os.getpid()}.new")
        with staged.open("x", encoding=encoding, newline="\r\n" if b"\r\n" in saved else "\n") as stream:
            if file.exists():
                shutil.copymode(file, staged)
            stream.write(self.new)
        staged.replace(file)


Step = Command | Rewrite
Plan = Callable[[], list[Step]]  # worked out when its turn comes, from the files as they are then


def text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise SetupError(f"{file} is not UTF-8") from None


def settings_in(file: Path) -> Mapping[str, Any]:
    """From TOML, or JSON with comments."""
    try:
        return (tomllib.loads if file.suffix == ".toml" else parse_manifest)(text_of(file))
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{file} does not parse, so it is left alone: {error}") from None
