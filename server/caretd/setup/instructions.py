"""The files that each host reads instructions from.

Several hosts read CLAUDE.md only where there is no AGENTS.md, and Claude Code does the reverse. So creating either file
can hide the user's other one. Each host also has a file that it reads besides all others, which hides nothing.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from caretd.setup.hosts import NAME, Host
from caretd.setup.steps import SetupError, settings_in

_FALLBACKS = ("CLAUDE.md", "CONTEXT.md", "AGENT.md")  # OpenCode 1 reads the first two, and Continue the outer two
_ALWAYS = "---\nalwaysApply: true\n---\n"
_EVERYWHERE = '---\napplyTo: "**"\n---\n'


class InstructionFile(NamedTuple):
    """A file whose text a host gives to its model."""

    path: Path
    root: Path | None = None  # of the project that it belongs to, if it is not the user's
    front_matter: str = ""
    listed_in: tuple[Path, ...] = ()  # the host reads it only if one of these settings files names it

    @property
    def name(self) -> str:
        return self.path.relative_to(self.root).as_posix() if self.root else str(self.path)

    @property
    def target(self) -> Path:
        return Path(os.path.realpath(self.path))

    def may_be_written(self) -> bool:
        """A repository's link must not lead the text elsewhere."""
        return not self.root or (self.target.is_relative_to(self.root) and self.target.suffix in (".md", ".mdc"))


class Instructions:
    """The instruction files of one project and its user."""

    def __init__(self, root: Path, hosts: dict[str, Host]) -> None:
        def own(path: str, front_matter: str = "") -> InstructionFile:
            return InstructionFile(root / path, root, front_matter)

        self._root, self._codex = root, hosts["codex"]
        self.shared = own("AGENTS.md")
        opencode = hosts["opencode"]
        opencode_settings = tuple(dict.fromkeys(table.file for table in opencode.merged))
        codex = [InstructionFile(self._codex.folder / name) for name in ("AGENTS.override.md", "AGENTS.md")]
        # In order of preference. The last of each hides nothing.
        self._files = {
            "claude": [own("CLAUDE.md"), own(f".claude/rules/{NAME}.md")],
            "codex": [own("AGENTS.override.md"), self.shared, *codex],
            "cursor": [self.shared, own(f".cursor/rules/{NAME}.mdc", _ALWAYS)],
            "gemini": [own("GEMINI.md")],
            "opencode": [self.shared, InstructionFile(opencode.folder / f"{NAME}.md", listed_in=opencode_settings)],
            "vscode": [self.shared, own(f".github/instructions/{NAME}.instructions.md", _EVERYWHERE)],
            "continue": [self.shared, own(f".continue/rules/{NAME}.md", _ALWAYS)],
        }

    def all(self) -> list[InstructionFile]:
        return [file for files in self._files.values() for file in files]

    def read_by(self, host: str) -> list[InstructionFile]:
        return self._files[host]

    def file_for(self, host: str, *, may_share: bool) -> InstructionFile:
        """The first that exists, or else the last. AGENTS.md counts as existing if `may_share`, and only then."""
        *preferred, last = self._files[host]
        return next((file for file in preferred if (may_share if file == self.shared else file.path.is_file())), last)

    def has_fallbacks(self) -> bool:
        """Whether a host that starts somewhere in the project reads a file only for want of an AGENTS.md."""
        names = {*_FALLBACKS, *self._fallbacks_of_codex()}
        for folder, subfolders, files in os.walk(self._root):
            if names.intersection(files):
                return True
            subfolders[:] = [
                each
                for each in subfolders
                if not (
                    each.startswith(".") or each == "node_modules" or os.path.exists(Path(folder, each, "pyvenv.cfg"))
                )
            ]
        # OpenCode 1 also looks upward, as far as the repository's top.
        for parent, below in zip(self._root.parents, (self._root, *self._root.parents), strict=False):
            if os.path.lexists(below / ".git"):
                break
            if any(os.path.isfile(parent / name) for name in _FALLBACKS):
                return True
        return False

    def _fallbacks_of_codex(self) -> list[str]:
        with suppress(SetupError, OSError, TypeError):  # Codex cannot use such settings either
            return [str(name) for name in settings_in(self._codex.table.file).get("project_doc_fallback_filenames", ())]
        return []
