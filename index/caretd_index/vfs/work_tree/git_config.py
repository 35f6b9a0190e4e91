"""Reads git's configuration as git does, with `include` and `includeIf`. Git itself is never run."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from caretd_index.vfs.ignore import IgnoreRules
from caretd_index.vfs.reading import UnreadableError, read_text
from caretd_index.vfs.unwatched import UnwatchedFiles

Setting = tuple[str, str]  # `section.subsection.key`, of which only the subsection keeps its case; and the value

_MAX_INCLUDE_DEPTH = 10
_MAX_FILES = 100
_ENTRY = re.compile(
    r"""\[(?P<section>[\w.-]+)(?:[ \t]+"(?P<subsection>(?:\\.|[^"\\\n])*+)")?\]
    | (?P<key>[A-Za-z][\w-]*+)[ \t]*(?:=(?P<value>(?:\\.|"(?:\\.|[^"\\\n])*+"|[^"\\\n\#;])*+))?
    | [\#;][^\n]*""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"\n": "", "n": "\n", "t": "\t", "b": "\b"}
_HAS_REMOTE = "hasconfig:remote.*.url:"


class GitConfig:
    """What holds for one repository, or for none."""

    def __init__(
        self, top: Path, git_folder: Path | None, common_folder: Path | None, unwatched: UnwatchedFiles
    ) -> None:
        self._top, self._git_folder, self._common_folder, self._unwatched = top, git_folder, common_folder, unwatched
        self._files_left = _MAX_FILES
        self._users = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
        files = [self._users / "config", Path(os.path.expanduser("~/.gitconfig"))]
        if chosen := os.environ.get("GIT_CONFIG_GLOBAL"):
            files = [Path(chosen)]
        if not os.environ.get("GIT_CONFIG_NOSYSTEM"):
            files.insert(0, Path(os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig")))
        self._outer = [setting for file in files for setting in self._settings(file, lambda _: True)]
        self._own = list(self._settings(common_folder / "config", self._is_own)) if common_folder else []
        if git_folder and self.is_true("extensions.worktreeconfig"):
            self._own += self._settings(git_folder / "config.worktree", self._is_own)

    def get_all(self, key: str) -> list[str]:
        return [value for name, value in (*self._outer, *self._own) if name == key]

    def get(self, key: str, default: str = "") -> str:
        return [default, *self.get_all(key)][-1]

    def is_true(self, key: str, default: bool = False) -> bool:
        return self.get(key, str(default)).lower() not in ("false", "no", "off", "0", "")

    def named_file(self, key: str, usual_name: str) -> Path | None:
        """The repository's own configuration may have come in an archive, so it names nothing outside."""
        names = [str(self._users / usual_name), *(value for name, value in self._outer if name == key)]
        names += (value for name, value in self._own if name == key and self._is_own(self._path_of(value)))
        return Path(os.path.realpath(self._path_of(names[-1]))) if names[-1] else None

    def _path_of(self, value: str) -> Path:
        return self._top / os.path.expanduser(value)

    def _is_own(self, file: Path) -> bool:
        real = Path(os.path.realpath(file))
        return real.is_relative_to(self._top) or real.is_relative_to(self._common_folder or self._top)

    def _settings(self, file: Path, may_read: Callable[[Path], bool], depth: int = 0) -> Iterator[Setting]:
        self._files_left -= 1
        if depth > _MAX_INCLUDE_DEPTH or self._files_left < 0 or not may_read(file):
            return
        for key, value in settings_in(Path(os.path.realpath(self._unwatched.note(file)))):
            condition = key.removeprefix("includeif.").removesuffix(".path")
            if key == "include.path" or (key == f"includeif.{condition}.path" and self._holds(condition, file)):
                yield from self._settings(file.parent / os.path.expanduser(value), may_read, depth + 1)
            else:
                yield key, value

    def _holds(self, condition: str, file: Path) -> bool:
        kind, _, pattern = condition.partition(":")
        if self._git_folder is None or self._common_folder is None:
            return False
        if kind == "onbranch":
            branch = re.match(r"ref: *refs/heads/(.+)", text_of(self._unwatched.note(self._git_folder / "HEAD")))
            return bool(branch and _matches(pattern, branch[1]))
        if condition.startswith(_HAS_REMOTE):
            urls = (
                url for key, url in settings_in(self._common_folder / "config") if re.fullmatch(r"remote\..*\.url", key)
            )
            return any(_matches(condition.removeprefix(_HAS_REMOTE), url) for url in urls)
        if pattern.startswith(("./", "~/")):
            base = os.path.realpath(file).rpartition(os.sep)[0] if pattern[0] == "." else os.path.expanduser("~")
            pattern = re.sub(r"[\[*?]", r"\\\g<0>", Path(os.path.realpath(base)).as_posix()) + pattern[1:]
        elif not os.path.isabs(pattern):
            pattern = f"**/{pattern}"
        return kind in ("gitdir", "gitdir/i") and _matches(pattern, self._git_folder.as_posix(), kind == "gitdir/i")


def settings_in(file: Path) -> Iterator[Setting]:
    """Those of this file alone."""
    section = ""
    for entry in _ENTRY.finditer(text_of(file)):
        if entry["section"]:
            inner = "" if entry["subsection"] is None else "." + re.sub(r"\\(.)", r"\1", entry["subsection"])
            section = entry["section"].lower() + inner
        elif entry["key"]:
            written = "true" if entry["value"] is None else entry["value"].strip()
            value = re.sub(r'(?s)\\(.)|"', lambda found: _ESCAPES.get(found[1], found[1] or ""), written)
            yield f"{section}.{entry['key'].lower()}", value


def text_of(file: Path) -> str:
    with suppress(FileNotFoundError, UnreadableError):
        return read_text(file)
    return ""


def _matches(pattern: str, path: str, ignore_case: bool = False) -> bool:
    whole = "/" + pattern.lstrip("/") + "**" * pattern.endswith("/")
    return bool(IgnoreRules([whole], ignore_case=ignore_case).ignores(path.lstrip("/"), is_folder=False))
