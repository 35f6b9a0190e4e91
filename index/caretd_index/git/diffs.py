"""Reads a unified diff, with git's extensions: combined diffs, renames, copies, modes, quoted paths and colour."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from caretd_index.git.changes import NoChangesError
from caretd_index.text.escapes import COLOUR
from caretd_index.vfs.reading import normalised

_MAX_HEADER = 10_000  # characters, for two paths
_COLOURED_HEADER = re.compile(rf"^{COLOUR.pattern}(?:diff|---) ", re.MULTILINE)
_START = re.compile(r"diff --(git|cc|combined) (.+)")
_MOVED = re.compile(r"(rename|copy) (from|to) (.+)")
_MODE = re.compile(r"(new file mode |deleted file mode |new mode |index \S+ |mode [\d,]+\.\.)([0-7]{6})\b")
_BINARY = re.compile(r"Binary files (?:(?>(.+?) and )(.+) )?differ$|GIT binary patch")
_HUNK = re.compile(r"@@+ ((?:-\d{1,9}(?:,\d{1,9})? )+\+\d{1,9}(?:,\d{1,9})?) @@")
_NO_FILE = re.compile(r"/dev/null|.*\t19(?:69-12-31|70-01-01) ")  # `diff -N` dates a missing file to the epoch
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_ESCAPED = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))


class Side(NamedTuple):
    """The lines that a hunk has before or after the change, and the number of the first, from 0."""

    start: int
    lines: list[str]


@dataclass
class Patch:
    """What a diff says of one file. Against several parents, it is the change from the first."""

    source: str = ""  # "" for a new file
    target: str = ""  # "" for one that is deleted
    is_exact: bool = False  # the paths count from the repository's top, and are not just two versions' names
    is_copy: bool = False
    is_binary: bool = False
    mode: int = 0
    has_new_mode: bool = False
    hunks: list[tuple[Side, Side]] = field(default_factory=list)


def patches_in(diff: str) -> list[Patch]:
    """Whatever stands between them, such as a commit's message, is passed over."""
    diff = normalised(diff.removeprefix("\ufeff"))
    lines = (COLOUR.sub("", diff) if _COLOURED_HEADER.search(diff) else diff).removesuffix("\n").split("\n")
    patches, at, header = list[Patch](), 0, None  # `header` is the patch whose git header is being read
    while at < len(lines):
        line, at = lines[at], at + 1
        if start := _START.fullmatch(line[:_MAX_HEADER]):
            path = _path_in(start[2]) if start[1] == "git" else unquoted(start[2])
            patches.append(header := Patch(path, path, is_exact=bool(path)))
        elif line.startswith("--- ") and "".join(lines[at : at + 1]).startswith("+++ "):
            _name(patches, header, line[4:], lines[at][4:])
            header = None
        elif binary := _BINARY.match(line):
            _name(patches, header, *binary.groups(""))
            patches[-1].is_binary, header = True, None
        elif patches and not header and (hunk := _HUNK.match(line)):
            at = _read_hunk(patches[-1], hunk[1], lines, at)
        elif header and (moved := _MOVED.fullmatch(line)):
            setattr(header, "source" if moved[2] == "from" else "target", unquoted(moved[3]))
            header.is_exact, header.is_copy = True, moved[1] == "copy"
        elif header and (mode := _MODE.match(line)):
            header.mode = int(mode[2], 8)
            header.has_new_mode |= mode[1].startswith(("new mode", "mode"))
            header.source = "" if mode[1] == "new file mode " else header.source
            header.target = "" if mode[1] == "deleted file mode " else header.target
        elif not line:
            header = None
    if not (patches := [patch for patch in patches if patch.source or patch.target]) and diff.strip():
        raise NoChangesError("it is not a unified diff: no file is named in it")
    return patches


def unquoted(name: str) -> str:
    """Git quotes an unusual path as C does, byte by byte."""

    def meant(escape: re.Match[bytes]) -> bytes:
        return bytes([int(escape[1], 8) if escape[1][1:] else _ESCAPED.get(escape[1][0], escape[1][0])])

    is_quoted = len(name) > 1 and name[0] == name[-1] == '"'
    return _ESCAPE.sub(meant, name[1:-1].encode(errors="replace")).decode(errors="replace") if is_quoted else name


def _path_in(names: str) -> str:
    """Of a header's two names, which may hold spaces. It is "" unless they differ by their prefixes at most."""
    for at in (at for at, character in enumerate(names) if character == " "):
        source, target = names[:at], names[at + 1 :]
        if source == target:
            return unquoted(source)
        if "/" in target and source.partition("/")[2] == target.partition("/")[2]:
            return unquoted(target).partition("/")[2]
    return ""


def _name(patches: list[Patch], header: Patch | None, *names: str) -> None:
    source, target = ("" if _NO_FILE.match(name) else unquoted(name.partition("\t")[0]) for name in names)
    if header is None:
        patches.append(Patch(source, target))
    elif not header.is_exact:
        header.source, header.target = source, target


def _read_hunk(patch: Patch, ranges: str, lines: list[str], at: int) -> int:
    """Returns the number of the line after it. A line has one mark for each parent."""
    starts, left = ([int(f"{each[1:]},1".split(",")[part]) for each in ranges.split()] for part in (0, 1))
    old, new = (Side(starts[side] - bool(left[side]), []) for side in (0, -1))
    parents = len(left) - 1
    while any(left) and at < len(lines):
        (marks, text), at = (lines[at][:parents].ljust(parents), lines[at][parents:].removeprefix("\ufeff")), at + 1
        if marks.startswith("\\"):  # no newline at the end
            continue
        is_in = [*(mark == ("-" if "-" in marks else " ") for mark in marks), "-" not in marks]
        left = [count - is_there for count, is_there in zip(left, is_in, strict=True)]
        if marks.strip(" +-") or min(left) < 0:
            raise NoChangesError(f"it is not a unified diff: line {at} does not fit its hunk's header")
        old.lines.extend([text] * is_in[0])
        new.lines.extend([text] * is_in[-1])
    if len(set(left)) > 1:  # blank lines of context may have been trimmed
        raise NoChangesError("it is not a unified diff: its last hunk is cut short")
    patch.hunks.append((old, new))
    return at
