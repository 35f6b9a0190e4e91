"""The patterns of one file in gitignore's syntax, matched byte by byte as git does.

A repository chooses these patterns, so none may backtrack: each wildcard but the last takes its first fit and keeps it.
"""

from __future__ import annotations

import codecs
import re
import string
import sys
from collections.abc import Iterable

_NAMES_IGNORE_CASE = sys.platform in ("darwin", "win32")  # git's default there
_UP_TO_TRAILING_SPACES = re.compile(rb"(?:\\.?|[^\\ ]| ++(?!\Z))*+", re.S)
_TOKEN = re.compile(rb"\*+|\\.|\[[!^]?+\]?+(?:\[:\w*:\]|\\.|[^]\\])*+\]|[^[\\]|(?P<broken>.).*", re.S)
_MEMBER = re.compile(rb"\[:(\w*):\]|\\?(.)(?:-\\?(.))?", re.S)
_CLASSES = {
    b"alnum": string.ascii_letters + string.digits,
    b"alpha": string.ascii_letters,
    b"blank": " \t",
    b"cntrl": "".join(map(chr, [*range(32), 127])),
    b"digit": string.digits,
    b"graph": string.printable[:94],
    b"lower": string.ascii_lowercase,
    b"print": string.printable[:95],
    b"punct": string.punctuation,
    b"space": " \t\n\r",
    b"upper": string.ascii_uppercase,
    b"xdigit": string.hexdigits,
}
_NOTHING = rb"(?!)"


class IgnoreRules:
    """The patterns of one ignore file, of which the last match decides."""

    def __init__(self, lines: Iterable[str | bytes], *, ignore_case: bool = _NAMES_IGNORE_CASE) -> None:
        self._rules: list[tuple[re.Pattern[bytes], bool, bool, bool]] = []
        for line in (_UP_TO_TRAILING_SPACES.findall(_encoded(line))[0] for line in lines):
            pattern = line.removeprefix(b"!").removesuffix(b"/")
            if pattern and not line.startswith(b"#"):
                expression = re.compile(_translate(pattern.removeprefix(b"/")), re.S | (re.I if ignore_case else 0))
                self._rules.append((expression, b"/" in pattern, line.endswith(b"/"), not line.startswith(b"!")))
        self._rules.reverse()

    def __bool__(self) -> bool:
        return bool(self._rules)

    def ignores(self, path: str, is_folder: bool) -> bool | None:
        """What the last matching line says about this very path, whatever holds for its parents."""
        whole = _encoded(path) + b"/"
        name = whole[whole.rfind(b"/", 0, -1) + 1 :]
        for pattern, is_anchored, folders_only, verdict in self._rules:
            if (is_folder or not folders_only) and pattern.fullmatch(whole if is_anchored else name):
                return verdict
        return None


def lines_as_git_reads(data: bytes) -> list[bytes]:
    """Git knows no encoding here, and a NUL ends a line's text. So of a line in UTF-16, one letter counts at most."""
    return [line.removesuffix(b"\r").partition(b"\0")[0] for line in data.removeprefix(codecs.BOM_UTF8).split(b"\n")]


def _encoded(text: str | bytes) -> bytes:
    return text.encode("utf-8", "replace") if isinstance(text, str) else text


def _translate(pattern: bytes) -> bytes:
    """An expression for a path with a slash after each name."""
    names: list[list[bytes]] = [[]]
    for token in _TOKEN.finditer(pattern):
        if token["broken"]:
            return _NOTHING
        if token[0] in (b"/", rb"\/"):
            names.append([])
        else:
            names[-1].append(token[0])
    runs = [b""]
    for tokens in names:
        if len(tokens) == 1 and tokens[0].startswith(b"**"):
            runs.append(b"")
        else:
            runs[-1] += _translate_name(tokens)
    return _joined([*runs[:-1], runs[-1] or rb"[^/]++/"], rb"(?:[^/]++/)*")


def _translate_name(tokens: list[bytes]) -> bytes:
    runs = [b""]
    for token in tokens:
        if token.startswith(b"*"):
            runs.append(b"")
        elif token.startswith(b"["):
            runs[-1] += _translate_set(token[1:-1])
        else:
            runs[-1] += b"[^/]" if token == b"?" else re.escape(token[-1:])
    return _joined(runs, b"[^/]*") + b"/"


def _translate_set(inside: bytes) -> bytes:
    is_negated = inside.startswith((b"!", b"^"))
    members: set[int] = set()
    for member in _MEMBER.finditer(inside[is_negated:]):
        name, first, last = member.groups()
        if first:
            members.update(first, range(first[0], (last or first)[0] + 1))
        elif name in _CLASSES:
            members.update(_CLASSES[name].encode())
        else:
            return _NOTHING
    listed = re.escape(bytes(sorted(members)))
    return b"[^/%b]" % listed if is_negated else b"(?!/)[%b]" % listed


def _joined(runs: list[bytes], wildcard: bytes) -> bytes:
    inner = b"".join(b"(?>%b?%b)" % (wildcard, run) for run in runs[1:-1])
    return runs[0] + inner + (wildcard + runs[-1] if len(runs) > 1 else b"")
