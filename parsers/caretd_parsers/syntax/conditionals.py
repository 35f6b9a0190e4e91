"""`#if` may cut through any construct, which no grammar follows. Without the directives, all branches read as code."""

from __future__ import annotations

import re

_DIRECTIVE = re.compile(rb"#[ \t]*(if|el|endif)(?:\\\n|/(?![/*])|[^\n/])*")
_MAX_PART_LINES = 12  # lines; in a longer branch, an odd bracket is more likely in a comment
_ALL_BUT_LINE_ENDS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blank(source: bytearray, start: int, end: int) -> None:
    source[start:end] = source[start:end].translate(_ALL_BUT_LINE_ENDS)


def blanked(found: re.Match[bytes]) -> bytes:
    """The match without its last group, or without anything if it has none."""
    text, (start, end) = bytearray(found[0]), found.span(found.lastindex or 0)
    blank(text, start - found.start(), end - found.start())
    return bytes(text)


def mask_conditionals(source: bytes) -> bytes:
    """A later branch goes too when it is only a part of a statement, since it stands in for the first."""
    if b"endif" not in source:
        return source
    masked = bytearray(source)
    alternatives: list[int | None] = []  # for each open `#if`, where its current branch starts, unless it is the first
    for directive in _DIRECTIVE.finditer(source):
        start, end = directive.span()
        if source[source.rfind(b"\n", 0, start) + 1 : start].strip():
            continue
        blank(masked, start, end)
        if directive[1] != b"if" and alternatives:
            branch = alternatives.pop()
            if branch is not None and not _is_whole(masked[branch:start]):
                blank(masked, branch, start)
        if directive[1] != b"endif":
            alternatives.append(end if directive[1] == b"el" else None)
    return bytes(masked)


def _is_whole(branch: bytearray) -> bool:
    if branch.count(b"\n") > _MAX_PART_LINES:
        return True
    if branch.strip() == b";" or branch.count(b"{") != branch.count(b"}") or branch.count(b"(") != branch.count(b")"):
        return False
    return any(mark in branch for mark in (b";", b"}", b"#"))
