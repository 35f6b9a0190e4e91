"""Reads a query as what it is: a name, a question, or a report with a title, prose, code, errors and frames."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from caretd_index.search.frames import StackFrame, read_frames
from caretd_index.search.logs import LineKind, kind_of, opens_a_failure, without_decoration
from caretd_index.text.terms import IDENTIFIER

_MAX_QUESTION = 200  # characters outside quotes
_MAX_LINE_LENGTH = 2000  # a longer one is read in pieces
_FEW_WORDS = 8
_MAX_REMARK_WORDS = 25  # above a log. With more, the words are the report, and the log is its evidence
_FAILURES_AS_TITLE = 4
_ROWS_ABOVE_A_FAILURE = 5  # Go prints a test's messages before its verdict

QUALIFIED = re.compile(rf"{IDENTIFIER.pattern}(?:(?:\.|::|#|->){IDENTIFIER.pattern})*")
_LOOKS_LIKE_CODE = re.compile(r"[_.:#>]|.[A-Z][a-z]|[a-z][A-Z]")
_KEYWORD = re.compile(r"^(?:class|def|fn|func|function|interface|struct|type|enum|trait)\s+(?=\S+$)")
_PHRASE = re.compile(r'(?<![\w"\\])"((?:\\"|[^"\n])+)"(?!\w)')
_TRACED_PATH = re.compile(r'File "[^"\n]{1,500}", line \d')
_ARTICLE = re.compile(r"\b(?:an?|the) ", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.?!] ")
_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*$")
_PATH = re.compile(r"(?<!\S)[^\s/]*+/[^\s:]*")
_ADDRESS = re.compile(r"\bhttps?://\S+")
_ERROR = re.compile(r"(?:Error|Exception|Warning|\b(?i:error|warning|panic|fatal)(?:\[\w+\])?): +\S|panicked at ")
_TRACE_HEADING = re.compile(r"\s*(?:Traceback \(|During handling of|The above exception|goroutine \d|stack backtrace)")
_STATEMENT = re.compile(r"\s*(?:>>> |\$ |(?:import|class|def|return|use|fn|func|let|const) |from \S+ import )")
_CALL_OR_ASSIGNMENT = re.compile(r"\w[(\[]|\w ?:?= ?[^=\s]")
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]+[,.:;?!]?(?!\S)")


class Zone(StrEnum):
    """The part of a report that a line is in."""

    TITLE = "title"  # all of a short query
    PROSE = "prose"
    CODE = "code"
    ERROR = "error"
    LOG = "log"


class Form(Enum):
    """What kind of text a query is."""

    TOPIC = auto()  # a name, or a subject such as "shell completion": several files may be about it
    ACTION = auto()  # what one function does, as in "split a header into its parts"
    REPORT = auto()


class QueryLine(NamedTuple):
    """One line of a query, with its zone."""

    zone: Zone
    text: str


class QueryName(NamedTuple):
    """A name that a query spells out, with its zone."""

    parts: tuple[str, ...]  # with its qualifiers first
    zone: Zone


@dataclass(frozen=True)
class SearchQuery:
    """A query, split into lines, names, frames and phrases."""

    text: str
    lines: tuple[QueryLine, ...]
    names: tuple[QueryName, ...]  # what is written as code
    frames: tuple[StackFrame, ...]
    phrases: tuple[str, ...]  # quoted in a short query. A report's quotes are its author's, and ask for nothing
    is_name: bool  # one name and nothing else
    is_report: bool
    is_log: bool = False  # a report that is mostly the output of a failed run

    @cached_property
    def form(self) -> Form:
        if self.is_report:
            return Form.REPORT
        return Form.ACTION if _ARTICLE.search(self.text) and not self.text.lower().startswith("how ") else Form.TOPIC

    @cached_property
    def title(self) -> str:
        return self.written_in(Zone.TITLE)

    @property
    def says_little_else(self) -> bool:
        """Then the frame, message or literal that it holds is what is wanted, and not just a clue."""
        words = len(_PLAIN_WORD.findall(self.written_in(Zone.TITLE, Zone.PROSE)))
        return not self.is_report or (words <= _FEW_WORDS and not self.is_log)

    @property
    def quotes_within_a_line(self) -> bool:
        return len(IDENTIFIER.findall(_PHRASE.sub("", self.text))) > 1

    def written_in(self, *zones: Zone) -> str:
        return "\n".join(line.text for line in self.lines if line.zone in zones)


def read_query(text: str) -> SearchQuery:
    text = text.encode("utf-8", "replace").decode().strip()
    if "\n" in text or "\x1b" in text:
        text = without_decoration(text).strip()
    rows = [row[at : at + _MAX_LINE_LENGTH] for row in text.splitlines() for at in range(0, len(row), _MAX_LINE_LENGTH)]
    frames = tuple(read_frames(rows))
    if len(text.splitlines()) > 1 or len(_PHRASE.sub("", text)) > _MAX_QUESTION:
        return _read_report(text, rows, frames)
    bare = _KEYWORD.sub("", text).strip("`").removesuffix("()")
    is_name = QUALIFIED.fullmatch(bare) is not None
    lines = (QueryLine(Zone.TITLE, bare if is_name else text),)
    names = (QueryName(tuple(IDENTIFIER.findall(bare)), Zone.TITLE),) if is_name else _names_in(lines)
    quoted = (phrase.replace('\\"', '"') for phrase in _PHRASE.findall(_TRACED_PATH.sub("", text)))
    return SearchQuery(text, lines, names, frames, tuple(dict.fromkeys(quoted)), is_name, is_report=False)


def _read_report(text: str, rows: Sequence[str], frames: Sequence[StackFrame]) -> SearchQuery:
    """A log has no title of its own, so its first failures stand for one."""
    kinds = [kind_of(row.rstrip()) for row in rows]
    frames = tuple(frame for frame in frames if kinds[frame.row] is not LineKind.PROGRESS)
    start = next(
        (at for at, row in enumerate(rows) if kinds[at] is LineKind.PROGRESS or opens_a_failure(row.rstrip())),
        len(rows),
    )
    failures = [at for at in range(start, len(rows)) if kinds[at] is LineKind.FAILURE]
    zoned = {at: line for at, line in _zoned(rows, frames) if kinds[at] is not LineKind.PROGRESS}
    is_log = bool(failures) and len(_PLAIN_WORD.findall(" ".join(rows[:start]))) <= _MAX_REMARK_WORDS
    if is_log:
        lines = list(_with_title([line for at, line in zoned.items() if at < start]))
        headings = list(dict.fromkeys(rows[at][:_MAX_QUESTION] for at in failures))[:_FAILURES_AS_TITLE]
        lines += (QueryLine(Zone.TITLE, _PATH.sub("", heading)) for heading in headings)
        printed = Zone.PROSE if any(map(_FENCE.match, rows[:start])) else Zone.LOG  # a fence shows where it ends
        lines += (
            QueryLine(Zone.ERROR if kinds[at] is LineKind.FAILURE else printed if zone is Zone.PROSE else zone, row)
            for at, (zone, row) in zoned.items()
            if at >= start
        )
        frames = tuple(frame for frame in frames if not start <= frame.row < failures[0] - _ROWS_ABOVE_A_FAILURE)
    else:
        lines = list(_with_title(list(zoned.values())))
    return SearchQuery(text, tuple(lines), _names_in(lines), frames, (), is_name=False, is_report=True, is_log=is_log)


def _zoned(rows: Sequence[str], frames: Sequence[StackFrame]) -> Iterator[tuple[int, QueryLine]]:
    """Each with the number of its row."""
    traced = {frame.row: frame for frame in frames if frame.trace is not None}
    quoted_by_frames = {frame.source for frame in traced.values()}
    is_fenced = is_comment = False
    for number, row in enumerate(rows):
        is_comment = is_comment or (not is_fenced and row.lstrip().startswith("<!--"))
        if is_comment:  # the instructions of an issue template
            is_comment = "-->" not in row
        elif _FENCE.match(row):
            is_fenced = not is_fenced
        elif frame := traced.get(number):
            yield number, QueryLine(Zone.LOG, " ".join([*frame.path[-1:], *frame.function]))
        elif row.strip() in quoted_by_frames or (number + 1 in traced and not row.strip().count(" ")):
            yield number, QueryLine(Zone.LOG, row)
        elif not _TRACE_HEADING.match(row):
            text = _ADDRESS.sub(lambda address: address[0].rpartition("/")[2], row)
            yield number, QueryLine(_zone_of(row, is_fenced), text)


def _zone_of(row: str, is_fenced: bool) -> Zone:
    if _ERROR.search(row):
        return Zone.ERROR
    is_wordy = not is_fenced and 2 * len(_PLAIN_WORD.findall(row)) > len(row.split())
    if _STATEMENT.match(row) or (not is_wordy and _CALL_OR_ASSIGNMENT.search(row)):
        return Zone.CODE
    return Zone.LOG if is_fenced else Zone.PROSE


def _with_title(lines: list[QueryLine]) -> Iterator[QueryLine]:
    """The first line is the title, or its first sentence if it is long."""
    if lines and lines[0].zone is not Zone.LOG:
        zone, text = lines.pop(0)
        sentence = _SENTENCE_END.search(text, 0, _MAX_QUESTION) if len(text) > _MAX_QUESTION else None
        end = sentence.end() if sentence else text.find(" ", _MAX_QUESTION) % (len(text) + 1)
        yield QueryLine(Zone.TITLE, text[:end])
        yield QueryLine(zone, text if zone is Zone.ERROR else text[end:])
    yield from lines


def _names_in(lines: Sequence[QueryLine]) -> tuple[QueryName, ...]:
    names = (
        QueryName(tuple(IDENTIFIER.findall(match[0])), zone)
        for zone, text in lines
        if zone is not Zone.LOG
        for match in QUALIFIED.finditer(text)
        if _LOOKS_LIKE_CODE.search(match[0]) or text.startswith(("(", "`"), match.end())
    )
    return tuple(dict.fromkeys(names))
