"""The lines that a query's frames and paths mean, though they come from other folders and an older version."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename, splitext
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.frames import StackFrame
from caretd_index.search.literals import lines_with
from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.search.query import SearchQuery
from caretd_index.text.terms import IDENTIFIER

_MAX_FRAMES = 200  # half from each end
_MAX_FILES_OF_A_NAME = 8
_MIN_SOURCE = 6
_DOUBTFUL = 0.4  # only the file's name agrees, not its folder
_EARLIER_TRACE = 0.7
_FAILING_TEST = 0.6
_COMPILED_FROM = {".js": (".ts", ".tsx", ".jsx"), ".mjs": (".mts", ".ts"), ".cjs": (".cts", ".ts")}


class _Location(NamedTuple):
    trust: float
    document: Document
    line: int | None


def match_places(snapshot: Snapshot, query: SearchQuery) -> Iterator[QueryMatch]:
    frames = query.frames
    frames = frames if len(frames) <= _MAX_FRAMES else frames[: _MAX_FRAMES // 2] + frames[-_MAX_FRAMES // 2 :]
    files = _files_by_name(snapshot, frames)
    placed = [(frame, place) for frame in frames for place in _places_of(snapshot, frame, files)]
    traces: dict[int, list[_Location]] = defaultdict(list)
    for frame, place in sorted(placed, key=lambda entry: (-entry[1].trust, entry[0].depth)):
        if frame.trace is not None:
            traces[frame.trace].append(place)
    is_asked_for = query.says_little_else
    if query.is_log:
        yield from _where_it_failed(placed, traces)
    for frame, (trust, document, line) in placed:
        if frame.trace is None:
            yield QueryMatch(MatchKind.PATH, trust, document, line or 0)
            if line is not None or frame.path[-1] == basename(query.text):
                yield QueryMatch(
                    MatchKind.PLACE if is_asked_for and not traces else MatchKind.FRAME, trust, document, line or 0
                )
    for number, trace in traces.items():
        for depth, (trust, document, line) in enumerate(dict.fromkeys(trace)):
            yield QueryMatch(MatchKind.FRAME, trust / (1 + depth / 4), document, line or 0)
            if depth == 0:
                yield QueryMatch(MatchKind.INNERMOST_FRAME, trust, document, line or 0)
            if is_asked_for:
                lateness = 1 if number == max(traces) else _EARLIER_TRACE
                yield QueryMatch(MatchKind.PLACE, lateness / (1 + depth), document, line or 0)


def _where_it_failed(
    placed: Sequence[tuple[StackFrame, _Location]], traces: dict[int, list[_Location]]
) -> Iterator[QueryMatch]:
    """A log's first failing line of source, and its first failing test. More would crowd out what they call."""
    mentioned = (place for frame, place in placed if frame.trace is None and frame.line is not None)
    places = [*(place for trace in sorted(traces) for place in traces[trace]), *mentioned]
    for purpose, strength in ((Purpose.SOURCE, 1.0), (Purpose.TEST, _FAILING_TEST)):
        if place := next((each for each in places if purpose_of(each.document) is purpose), None):
            yield QueryMatch(MatchKind.PLACE, strength * place.trust, place.document, place.line or 0)


def _names_for(frame: StackFrame) -> list[str]:
    stem, suffix = splitext(frame.path[-1])
    return [stem + each for each in (suffix, *_COMPILED_FROM.get(suffix, ()))]


def _files_by_name(snapshot: Snapshot, frames: Sequence[StackFrame]) -> dict[str, list[Document]]:
    files: dict[str, list[Document]] = {name: [] for frame in frames if frame.path for name in _names_for(frame)}
    for document in snapshot.documents() if files else ():
        if (found := files.get(document.path.rpartition("/")[2])) is not None and document.summary.chunks:
            found.append(document)
    return files


def _places_of(snapshot: Snapshot, frame: StackFrame, files: dict[str, list[Document]]) -> list[_Location]:
    """Several, where nothing tells them apart."""
    if not frame.path:
        return _places_by_function(snapshot, frame)
    documents = [document for name in _names_for(frame) for document in files[name]]
    agreement = {document: _agreement(frame, document) for document in documents}
    best = max(agreement.values(), default=None)
    likeliest = sorted((d for d in documents if agreement[d] == best), key=lambda document: document.path)
    found = [place for document in likeliest[:_MAX_FILES_OF_A_NAME] if (place := _place_in(frame, document))]
    return [place._replace(trust=place.trust / len(found)) for place in found]


def _places_by_function(snapshot: Snapshot, frame: StackFrame) -> list[_Location]:
    """A frame without a file must name the type too."""
    for at in reversed(range(1, len(frame.function))):
        owner, name = frame.function[at - 1 : at + 1]
        found = [
            _Location(1, document, definition.symbol.line)
            for document in snapshot.declaring(owner)[:_MAX_FILES_OF_A_NAME]
            for definition in document.named(name)
            if owner in _qualifiers_of(definition)
        ]
        if found:
            return found[:1]
    return []


def _agreement(frame: StackFrame, document: Document) -> tuple[int, int, bool]:
    around = set(IDENTIFIER.findall(f"{document.path} {document.facts.package}"))
    declared = sum(bool(document.named(name)) for name in frame.function[-2:])
    is_whole = document.path == "/".join(frame.path)
    return _shared_folders(frame, document), declared + len(around.intersection(frame.function)), is_whole


def _shared_folders(frame: StackFrame, document: Document) -> int:
    pairs = list(zip(reversed(frame.path[:-1]), reversed(document.path.split("/")[:-1]), strict=False))
    return next((at for at, (theirs, ours) in enumerate(pairs) if theirs != ours), len(pairs))


def _place_in(frame: StackFrame, document: Document) -> _Location | None:
    package = IDENTIFIER.findall(document.facts.package)
    if len(frame.path) == 1 and frame.function and not set(package) <= set(frame.function):
        return None  # Java gives the package in place of the folders
    shared = _shared_folders(frame, document)
    is_same_path = shared == min(len(frame.path) - 1, document.path.count("/"))
    trust = 1 if is_same_path or shared else _DOUBTFUL
    if (line := _confirmed_line(frame, document)) is not None:
        return _Location(trust, document, line)
    if (not is_same_path and (frame.function or not shared)) or (not shared and frame.source):
        return None
    if frame.line is None or basename(document.path) != frame.path[-1]:
        return _Location(trust, document, None)
    return _Location(trust, document, min(frame.line, document.facts.chunks[-1].end - 1))


def _confirmed_line(frame: StackFrame, document: Document) -> int | None:
    """The quoted code and the function's name outlast the line's number."""
    wanted = frame.line or 0
    functions = next(filter(None, map(document.named, reversed(frame.function))), [])
    owners = set(frame.function[:-1])
    functions = [function for function in functions if owners & _qualifiers_of(function)] or functions
    spans = [range(function.symbol.start, function.symbol.end) for function in functions]
    quoted = list(lines_with(document, frame.source)) if len(frame.source) >= _MIN_SOURCE else []
    if quoted := [line for line in quoted if not spans or any(line in span for span in spans)]:
        return min(quoted, key=lambda line: abs(line - wanted))
    if frame.line is not None and any(wanted in span for span in spans):
        return wanted
    return min((function.symbol.line for function in functions), key=lambda line: abs(line - wanted), default=None)


def _qualifiers_of(definition: Definition) -> set[str]:
    return {definition.symbol.owner, *definition.symbol.qualified_name.split(".")[:-1]}
