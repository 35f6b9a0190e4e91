"""After a failed command: the project's functions at the frames in its output."""

from __future__ import annotations

from dataclasses import replace

from caretd.answers.candidate import Excerpt, focus_on_line
from caretd.features.hooks.quoting import Offer
from caretd.features.hooks.windows import sizes_around
from caretd_index.ide import Definition, Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.frames import StackFrame
from caretd_index.search.logs import LineKind, kind_of
from caretd_index.search.matches import MatchKind
from caretd_index.search.places import match_places
from caretd_index.search.query import read_query
from caretd_parsers.model.facts import CALLABLE_KINDS

_MAX_FUNCTIONS = 3
_FRAMES = (MatchKind.PLACE, MatchKind.INNERMOST_FRAME, MatchKind.FRAME)
_ELSEWHERE = frozenset({"site-packages", "dist-packages", "node_modules", ".cargo", "gems", "rustc"})
_SHOWN_ALREADY = 0.8  # of a function's lines, as in pytest's long tracebacks
_INNERMOST, _DECAY = 0.9, 0.85


def offer_for_failure(snapshot: Snapshot, output: str, *, has_failed: bool) -> Offer:
    """Where the exit status is not known, the output must show a failure."""
    query = read_query(output)
    if not has_failed and not any(kind_of(line) is LineKind.FAILURE for line in query.text.splitlines()):
        return Offer("the output shows no failure")
    root = tuple(part for part in snapshot.coverage.root.replace("\\", "/").split("/") if part)
    frames = tuple(frame for frame in query.frames if frame.line is not None and _may_be_ours(frame, root))
    matches = [each for each in match_places(snapshot, replace(query, frames=frames)) if each.kind in _FRAMES]
    places: dict[Definition, tuple[Document, int]] = {}
    for match in sorted(matches, key=lambda match: (_FRAMES.index(match.kind), -match.strength)):
        function = match.document.enclosing(match.line)
        if function and function.symbol.kind in CALLABLE_KINDS:
            places.setdefault(function, (match.document, match.line))
    excerpts = [
        Excerpt(
            "definition",
            f"a frame is at line {line + 1}",
            _INNERMOST * _DECAY**at,
            document,
            sizes_around(document, line),
            focus_on_line(document, line),
        )
        for at, (function, (document, line)) in enumerate(list(places.items())[:_MAX_FUNCTIONS])
        if not _is_in(output, function)
    ]
    none = "the output shows those functions already" if places else "no frame lies in a function of the project"
    why = "the output has frames in the project" if excerpts else none
    return Offer(why, "the project's functions at the failing frames", excerpts, shows_reasons=True)


def _may_be_ours(frame: StackFrame, root: tuple[str, ...]) -> bool:
    """A library may have a file whose path ends like one of the project's."""
    inside = frame.path[len(root) :] if frame.path[: len(root)] == root else frame.path
    return _ELSEWHERE.isdisjoint(inside)


def _is_in(output: str, function: Definition) -> bool:
    lines = [line.strip() for line in function.document.lines(function.symbol.start, function.symbol.end)]
    lines = list(filter(None, lines))
    return sum(line in output for line in lines) >= _SHOWN_ALREADY * len(lines)
