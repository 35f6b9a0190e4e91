"""A request for context. Lines and columns count from 0, columns in code points; paths are the workspace's."""

from __future__ import annotations

from dataclasses import dataclass

from caretd.answers.pack import MAX_DROPPED
from caretd.answers.ranges import Point, Range
from caretd.config.modes import Source


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A problem that the editor reports."""

    path: str
    line: int
    message: str
    severity: int = 1  # as in LSP: 1 is an error, 4 a hint


@dataclass(frozen=True, slots=True)
class Pin:
    """A file, or some of its lines, that the user wants in every answer."""

    path: str
    lines: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class ToolSchema:
    """A tool that the model may call."""

    name: str
    description: str = ""
    schema: str = ""  # JSON


@dataclass(frozen=True, slots=True)
class ContextRequest:
    """What a client has asked for, after validation."""

    path: str | None = None
    position: Point | None = None  # inside the document
    selection: Range | None = None
    query: str = ""
    mode: str = "auto"
    budget: int | None = None  # None leaves it to `window`, and then to the configuration
    window: int | None = None  # the model's whole window, of which `reserve` is kept for its answer
    reserve: float | None = None
    encoding: str | None = None
    format: str | None = None
    exclude_sources: frozenset[Source] = frozenset()
    session_id: str | None = None
    deadline: float | None = None  # on the clock of `time.monotonic`
    follows_typing: bool = False
    diagnostics: tuple[Diagnostic, ...] = ()
    pins: tuple[Pin, ...] = ()
    tools: tuple[ToolSchema, ...] = ()
    most_dropped: int = MAX_DROPPED
