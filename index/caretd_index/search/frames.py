"""Stack frames and paths, as a text writes them. `places` finds them in the workspace."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from caretd_index.text.terms import IDENTIFIER

_PATH_CHARACTER = r"[\w.@+/\\\[\]-]"
_PLACE = re.compile(
    rf"(?<!{_PATH_CHARACTER})(?P<path>{_PATH_CHARACTER}+(?:\.[A-Za-z]\w{{0,9}}(?![\w/\\])|file(?=:\d)))"
    r"(?:(?:\"?,? line |:line |:|#L|\((?=\d+[,)]))(?P<line>[0-9]{1,9})(?::\d+)?)?"
)
_FUNCTION_AFTER = re.compile(r"\)?[,:]? in (?P<name>[\w<>.]+)(?:\(|\s*$)")  # Python, pytest, IPython
_RUBY_FUNCTION = re.compile(r":in [`'](?P<name>[^']+)'")
_FUNCTION_BEFORE = re.compile(r"\s*at (?:async |new )?(?P<name>[^\s(]+)(?: \[as \w+\])? ?\(")  # JavaScript, Java, C#
_BROWSER_FUNCTION = re.compile(r"\s*(?P<name>[\w$./<*]*)@(?=\w+://|/)")
_FUNCTION_ABOVE = re.compile(
    r"\s*\d+: +(?:0x\w+ - )?(?P<rust>\S.*)|\s*(?:created by )?(?P<go>\S+?)(?:\([^()]*\)| in goroutine .*)?$"
)
_ALONE = re.compile(r"\s+(?:at )?(?:\S+:)?")  # all that stands before the path of a frame without a function
_ARROW = re.compile(r"-*> *(?P<line>[0-9]{1,9}) (?P<source>.*)")  # IPython's mark on the line that ran
_NEW_TRACE = re.compile(r"\s*(?:Traceback \(|Caused by: )")
_LINES_TO_AN_ARROW = 8


@dataclass(frozen=True, slots=True)
class StackFrame:
    """One frame of a stack trace, or one path that a text names."""

    path: tuple[str, ...]  # its folders and name; empty when only the function is given
    line: int | None = None  # from 0
    function: tuple[str, ...] = ()  # with its qualifiers first
    source: str = ""  # the line's code, where the trace quotes it
    trace: int | None = None  # which trace it is part of; None for a path that is only mentioned
    depth: int = 0  # the lowest in a trace is the innermost
    row: int = 0  # of the text


def read_frames(lines: Sequence[str]) -> list[StackFrame]:
    frames: list[StackFrame] = []
    trace = 0
    for row, text in enumerate(lines):
        trace += _NEW_TRACE.match(text) is not None
        before = _FUNCTION_BEFORE.match(text) or _BROWSER_FUNCTION.match(text)
        places = list(_PLACE.finditer(text[before.end() :] if before else text))
        if before:
            place = next((place for place in places if place["line"]), None)
            function = _names_in(before["name"])
            if place or len(function) > 1:
                frames.append(StackFrame(*_where(place), function, "", trace, row, row))
        else:
            frames += (_frame_at(lines, row, place, trace) for place in places)
    return frames


def _frame_at(lines: Sequence[str], row: int, place: re.Match[str], trace: int) -> StackFrame:
    text, (path, line) = lines[row], _where(place)
    if after := _RUBY_FUNCTION.match(text, place.end()):
        return StackFrame(path, line, _names_in(after["name"]), "", trace, row, row)
    after = _FUNCTION_AFTER.match(text, place.end())
    if line is not None and text.lstrip().startswith('File "'):
        return StackFrame(
            path, line, _names_in(after["name"]) if after else (), _source_under(lines, row), trace, -row, row
        )
    if after:
        arrow = next(filter(None, map(_ARROW.match, lines[row + 1 : row + _LINES_TO_AN_ARROW])), None)
        if arrow or line is not None:
            line, source = (int(arrow["line"]) - 1, arrow["source"].strip()) if arrow else (line, "")
            return StackFrame(
                path, line, _names_in(after["name"]), source or _source_under(lines, row), trace, -row, row
            )
    if line is not None and _ALONE.fullmatch(text, 0, place.start()):
        above = _FUNCTION_ABOVE.match(lines[row - 1]) if row and path[-1].endswith((".go", ".rs")) else None
        return StackFrame(path, line, _names_in(above["rust"] or above["go"]) if above else (), "", trace, row, row)
    return StackFrame(path, line, row=row)


def _where(place: re.Match[str] | None) -> tuple[tuple[str, ...], int | None]:
    if place is None:
        return (), None
    path = place["path"] if "]" in place["path"] else place["path"].lstrip("[")
    parts = tuple(part for part in re.split(r"[/\\]", path) if part.strip("."))
    return parts, max(0, int(place["line"]) - 1) if place["line"] else None


def _names_in(function: str) -> tuple[str, ...]:
    return () if function == "<module>" else tuple(IDENTIFIER.findall(function))


def _source_under(lines: Sequence[str], row: int) -> str:
    below = lines[row + 1] if row + 1 < len(lines) else ""
    return below.strip() if below[:1].isspace() and not below.lstrip().startswith('File "') else ""
