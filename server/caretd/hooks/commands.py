"""What a shell command does, as far as its words show: whether it only reads, and which name it greps for."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

MAX_COMMAND_LENGTH = 4000  # a longer one is a script

_GREPS = ("rg", "grep", "egrep", "fgrep", "ag", "ack", "ugrep")
_READERS = (
    *_GREPS, "awk", "cat", "cd", "cut", "diff", "echo", "find", "git", "head", "less", "ls", "nl", "printf", "pwd",
    "sed", "sort", "tail", "true", "uniq", "wc", "caretd",
)  # fmt: skip
_SEPARATORS = ";&|\n()"
_REDIRECTION = re.compile(r"(?<!\S)[12&]?>>?\s*(?:&[12]|/dev/null)")
_LETTERS_WITH_A_VALUE = "ABCMTdefgjmt"
_FLAGS_WITH_A_VALUE = (
    "--after-context", "--before-context", "--context", "--exclude", "--exclude-dir", "--glob", "--iglob", "--include",
    "--max-count", "--max-depth", "--regexp", "--sort", "--type", "--type-not",
)  # fmt: skip
_NAME = re.compile(
    r"(?:\\b|\\<|\^|\\s[*+]|\\?\.| )*"
    r"(?:(?:async|class|const|def|enum|export|fn|fun|func|function|interface|new|pub|struct|trait|type)(?: |\\s[*+]?))*"
    r"(?:\\b)?(?P<name>[A-Za-z_]\w{2,})"
    r"(?:\\b|\\>|\\s\*|\\?\(|\[\(\])*"
)


class NameSearch(NamedTuple):
    """A grep for one name."""

    name: str
    paths: list[str]  # where it looks


class _Step(NamedTuple):
    program: str
    arguments: list[str]
    is_piped: bool


def name_in_pattern(pattern: str) -> str:
    """Also `\\btotal\\b`, `def total` and `\\.total\\(`. Empty for any other pattern."""
    found = _NAME.fullmatch(pattern) if len(pattern) < MAX_COMMAND_LENGTH else None
    return found["name"] if found else ""


def only_reads(command: str) -> bool:
    """Then any traceback in its output is a file's text."""
    steps = list(_steps(command))
    return bool(steps) and all(step.program in _READERS for step in steps)


def search_in(command: str, folder: str) -> NameSearch | None:
    for program, arguments, is_piped in _steps(command):
        if program == "cd" and arguments:
            folder = os.path.join(folder, os.path.expanduser(arguments[0]))
        elif program == "git" and arguments[:1] == ["grep"]:
            program, arguments = "grep", arguments[1:]
        if program in _GREPS and not is_piped:
            patterns, paths = _operands(arguments)
            if len(patterns) == 1 and (name := name_in_pattern(patterns[0])):
                return NameSearch(name, [os.path.join(folder, os.path.expanduser(path)) for path in paths or ["."]])
    return None


def _steps(command: str) -> Iterator[_Step]:
    words: list[str] = []
    lexer = shlex.shlex(_REDIRECTION.sub("", command), posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    with suppress(ValueError):  # a quote is left open
        words = [*lexer, ";"] if len(command) <= MAX_COMMAND_LENGTH else []
    step, is_piped = list[str](), False
    for word in words:
        if word.strip(_SEPARATORS) or not word:
            step += [] if not step and "=" in word else [word]
        elif step:
            program = os.path.basename(step[0])
            if program in ("bash", "sh", "zsh") and step[1:2] in (["-c"], ["-lc"]) and step[2:]:
                yield from _steps(step[2])
            elif program == "xargs":  # it gives files to the command that follows its own flags
                rest = [each for at, each in enumerate(step) if any(w[:1].isalpha() for w in step[1 : at + 1])]
                yield _Step(rest[0] if rest else "echo", rest[1:], False)
            else:
                yield _Step(program, step[1:], is_piped)
            step, is_piped = [], word == "|"


def _operands(arguments: list[str]) -> tuple[list[str], list[str]]:
    """A grep's patterns, and its paths."""
    patterns, plain, rest = [], [], iter(arguments)
    for word in rest:
        if word in ("-v", "--invert-match", "--files"):
            return [], []
        if word in _FLAGS_WITH_A_VALUE or (re.fullmatch(r"-[A-Za-z]+", word) and word[-1] in _LETTERS_WITH_A_VALUE):
            # In `-tjava` or `-tcpp` the value is attached.
            value = "" if re.fullmatch(r"-[tT]\w{2,}", word) else next(rest, "")
            patterns += [value] * (word == "--regexp" or (word[1] != "-" and word[-1] == "e" and bool(value)))
        elif not word.startswith("-"):
            plain.append(word)
    return (patterns, plain) if patterns else (plain[:1], plain[1:])
