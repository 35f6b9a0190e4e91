"""Condenses the output of a test run or a CI job to its failures, in time linear in its size."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from caretd_index.text.escapes import ESCAPE
from caretd_index.workers.pacing import Sliced

GAP = "[…]"  # stands for the lines that are left out

_BLOCK = 4096  # characters that are read between two pauses
_MAX_LINE_LENGTH = 400  # a longer line is read in pieces
_MAX_CANDIDATES = 1500  # lines near failures that are weighed, from each end of a log
_MAX_ALIKE = 3  # lines that differ only in their numbers
_LINES_BEFORE, _LINES_AFTER = 3, 10  # around a failure
_MAX_LINES_TO_A_FRAME = 60  # pytest lists a whole function above each
_MAX_OWN_SHARE = 0.5  # of the result, for what the asker wrote above the log, if the failures need the rest
_LOG_SHARE = 0.4  # of a text's lines that a program clearly printed, from which it is a log

_TIME = r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_PREFIX = re.compile(
    rf"^(?:\ufeff|(?:[^\t\n]{{1,200}}\t){{2}}\ufeff?(?=\d{{4}}-)"  # the job and the step, from `gh run view`
    rf"|(?:\[{_TIME}\]|{_TIME}(?: \d\d[OE]\+?)?)(?: |$)"  # GitLab adds the stream's number
    r"|#\d+ \d+\.\d+ |\w[\w.]*[-_][\w.-]*\d +\| "  # Docker's build step, and Compose's service
    r"|[@\w./-]+:(?:test|build|lint)[\w:-]*: |[\w./-]+ (?:test|build|lint): "  # Turborepo's and pnpm's package
    r")++",
    re.MULTILINE,
)
_PIECE = re.compile(rf".{{1,{_MAX_LINE_LENGTH}}}(?!\S)|.{{{_MAX_LINE_LENGTH}}}")
_PROGRESS = re.compile(
    r"\s*+(?:(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL|RUNS|RUN(?= +v\d)|[✓✔√○↓]|--- (?:PASS|SKIP):|=== (?:RUN|PAUSE|CONT|NAME)"
    r"|\[(?:INFO|DEBUG|gw\d+| +OK +| RUN +| *\d+%|\d+/\d+)\]|go: downloading|remote:|Get:\d+)(?:\s|$)"
    r"|ok(?: \d|\s\s)|test result: ok|(?:INFO|DEBUG)(?::| [ \[]| \S+[.:]\S)|\[command\]|Requirement already"
    r"|(?:Compiling|Checking|Download(?:ing|ed)|Collecting) \S+(?: v\d| \(|$)|Finished .* in \d|Running .*\(target/"
    r"|##\[(?!error)|=+ test session starts|> (?:\S+@\S+ \S|Task )|\? +\S+\s+\[no test|running \d+ tests?$"
    r"|section_(?:start|end):|\[…\]$|[\w+/=]{60,}$)"
)
_PASSED = re.compile(r" (?:PASSED|SKIPPED|XFAIL|\.\.\. (?:ok|ignored|skipped)\b|\[ *\d+%\]$|\.{10} )")
# Every failure has one of these in lower case. Few lines do, and looking for them is many times quicker.
_FAILURE_HINT = re.compile(r"fail|err|exception|fatal|panic|trace|fault|not |caused|race|e  |___|----|[●✕✗✘×]")
_FAILURE = re.compile(
    r"\b(?:FAIL(?:ED|URES?)?|ERRORS?|FATAL|Traceback \(|panicked at|Segmentation fault"
    r"|[1-9]\d* (?:failed|failing|errors?))\b"
    r"|(?:Error|Exception|Failure)(?::(?!:)|$| \[)|\b(?:error|panic|[Ff]atal)(?:\[\w+\]| [A-Z]+\d+| error)?:(?!:)"
    r"|^\s*(?:E {2,}\S|[●✕✗✘×] |not ok\b|##\[error|npm (?:ERR!|error)|Caused by: |WARNING: DATA RACE|---- .* ----$)"
    r"|[Aa]ssertion.{0,60} failed|^_{3,} \S.* _{3,}$|\.{5}Failed$|: (?:command )?not found$|Execution failed"
)
_FAILURE_HEADING = re.compile(r"\s*(?:(?:--- )?FAIL(?:ED)?[:\s]|[=_]{3,} \S.* [=_]{3,}$|[●❯] |\[ERROR\] |##\[error)")
_FAILED = re.compile(r" FAIL(?:ED|URE)\b")
_FRAME = re.compile(r'\.[A-Za-z]\w{0,9}(?::|", line |:line |\()\d|^\s+at \S+ ?\(')
_NUMBER = re.compile(r"\d[\da-fx]*")


class LineKind(Enum):
    """What a line of a program's output tells."""

    FAILURE = auto()
    FRAME = auto()  # it has a `path:line`
    PROGRESS = auto()  # a test that passed, a download, a step's banner
    OTHER = auto()


class Condensed(NamedTuple):
    """The lines that are kept of a text, in their order."""

    text: str
    is_log: bool  # most of the original was a program's output


class _LogLine(NamedTuple):
    number: int
    text: str
    failure: int  # which of the log's failures it belongs to
    cost: float  # how little it is needed beside that failure's own line


def without_decoration(text: str) -> str:
    """Without colour codes, and without the timestamps and names that CI puts before each line."""
    return _PREFIX.sub("", ESCAPE.sub("", text).replace("\r\n", "\n").replace("\r", "\n"))


def kind_of(line: str) -> LineKind:
    if _PROGRESS.match(line) or _PASSED.search(line):  # a test that passes may have an error in its name
        return LineKind.FAILURE if _FAILED.search(line) else LineKind.PROGRESS
    if _FAILURE_HINT.search(line.lower()) and _FAILURE.search(line):
        return LineKind.FAILURE
    return LineKind.FRAME if _FRAME.search(line) else LineKind.OTHER


def opens_a_failure(line: str) -> bool:
    """As a test runner does, and no person who writes a report."""
    return _FAILURE_HEADING.match(line) is not None


def condensing(text: str, max_length: int) -> Sliced[Condensed]:
    """Keeps the opening, the end, and the failures with their frames and messages: the first and last ones first."""
    reader = _LogReader(max_length)
    for block in _blocks(text):
        reader.read(block)
        yield
    kept: dict[int, str] = {}
    room = max_length - len(GAP)
    for number, line, *_ in reader.by_need():
        cost = len(line) + 1 + (len(GAP) + 1) * (1 - (number - 1 in kept) - (number + 1 in kept))
        if number not in kept and cost <= room:
            kept[number], room = line, room - cost
    lines = [f"{GAP}\n{kept[n]}" if n and n - 1 not in kept else kept[n] for n in sorted(kept)]
    ending = [] if reader.count - 1 in kept else [GAP]
    return Condensed("\n".join([*lines, *ending]), reader.printed >= _LOG_SHARE * reader.count)


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + _BLOCK
        if end < len(text):
            end = text.rfind("\n", start, end) + 1 or text.rfind(" ", start, end) + 1 or end
        yield text[start:end]
        start = end


class _LogReader:
    """Holds a bounded number of lines, however long the log is."""

    def __init__(self, max_length: int) -> None:
        self.count = self.printed = 0  # lines, and those that a program clearly printed
        self._max_length = max_length
        self._opening: list[_LogLine] = []
        self._opening_room = max_length
        self._recent: list[_LogLine] = []
        self._near_failures: list[_LogLine] = []
        self._seen: set[int] = set()
        self._alike: Counter[int] = Counter()
        self._failures = 0
        self._since_failure = self._since_frame = _MAX_LINES_TO_A_FRAME

    def read(self, block: str) -> None:
        plain = without_decoration(block)
        is_decorated = len(plain) < len(block) - block.count("\r")
        lines = [piece.rstrip() for piece in _PIECE.findall(plain) if not piece.isspace()]
        if self._opening_room > 0:
            self._read_opening(block)
        for line in lines:
            kind = LineKind.PROGRESS if self._is_repeat(line) else kind_of(line)
            if kind is not LineKind.PROGRESS:
                self._read_line(line, kind)
            self.printed += is_decorated or kind is not LineKind.OTHER
            self.count += 1
        if len(self._near_failures) > 3 * _MAX_CANDIDATES:
            del self._near_failures[_MAX_CANDIDATES:-_MAX_CANDIDATES]
        del self._recent[:-_LINES_AFTER]

    def _read_opening(self, block: str) -> None:
        """What the asker wrote, up to the first line that a program printed."""
        shapes = Counter[str]()
        for line in (piece.rstrip() for piece in _PIECE.findall(block) if not piece.isspace()):
            shapes[shape := _NUMBER.sub("", line)] += 1
            is_printed = without_decoration(line) != line or kind_of(line) is LineKind.PROGRESS
            if self._opening_room <= 0 or is_printed or (shapes[shape] > _MAX_ALIKE and shape != line):
                self._opening_room = 0
                return
            self._opening_room -= len(line)
            self._opening.append(_LogLine(len(self._opening), line, 0, 0))

    def _is_repeat(self, line: str) -> bool:
        if hash(line) in self._seen:
            return True
        self._seen.add(hash(line))
        self._alike[shape := hash(_NUMBER.sub("", line))] += 1
        return self._alike[shape] > _MAX_ALIKE and not _FRAME.search(line)

    def _read_line(self, text: str, kind: LineKind) -> None:
        """A failure goes on for as long as frames follow it."""
        self._since_failure += 1
        self._since_frame += 1
        if kind is LineKind.FAILURE:
            if self._since_frame > _LINES_BEFORE:
                self._failures += 1
            before = self._recent[-_LINES_BEFORE:]
            self._near_failures += (
                line._replace(failure=self._failures, cost=1 + (len(before) - at) / 2) for at, line in enumerate(before)
            )
            self._since_failure = self._since_frame = 0
        elif kind is LineKind.FRAME and self._since_frame <= _MAX_LINES_TO_A_FRAME:
            self._since_frame = 0
        cost = math.log1p(self._since_failure) / 3 + math.log1p(self._since_frame)
        self._recent.append(line := _LogLine(self.count, text, self._failures, cost))
        if self._since_frame <= _LINES_AFTER:
            self._near_failures.append(line)

    def by_need(self) -> Iterable[_LogLine]:
        """The first failure is often the cause, and the last lines sum up or ask the question."""
        ends = [0]
        for line in self._opening:
            ends.append(ends[-1] + len(line.text) + 1)
        own = max(1, bisect_left(ends, _MAX_OWN_SHARE * self._max_length) - 1)
        sizes, places = Counter(line.failure for line in self._near_failures), Counter[int]()

        def cost(line: _LogLine) -> float:
            places[line.failure] += 1
            in_log = min(line.failure - 1, self._failures - line.failure)
            in_failure = min(places[line.failure], sizes[line.failure] - places[line.failure])
            return line.cost + math.log1p(in_log) + math.log1p(in_failure / _LINES_AFTER)

        last = self._recent[::-1]
        return [*self._opening[:own], *last[:2], *sorted(self._near_failures, key=cost), *last, *self._opening]
