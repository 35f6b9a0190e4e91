"""The text of some lines of a document, and where such lines may begin and end."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence, Set

from caretd.answers.ranges import Point
from caretd.answers.result import Span
from caretd_index.indexing.document import Document

ELISION = "..."

_LEAVES_OPEN = re.compile(r"(?:[(\[,\\=.]|&&|\|\||=>|\s[-+*/|&?]|\sand|\sor)$")
_CARRIES_ON = re.compile(r"[)\]?]|\.[^.]|&&|\|\||[-+|:] |(?:and|or) ")
_MAX_STATEMENT_LENGTH = 25


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    runs: list[Span] = []
    for start, end in sorted(spans):
        if runs and start <= runs[-1][1]:
            runs[-1] = (runs[-1][0], max(end, runs[-1][1]))
        else:
            runs.append((start, end))
    return tuple(runs)


def runs_of(lines: Set[int]) -> tuple[Span, ...]:
    starts, ends = (line for line in lines if line - 1 not in lines), (n + 1 for n in lines if n + 1 not in lines)
    return tuple(zip(sorted(starts), sorted(ends), strict=True))


def text_of(document: Document, spans: Sequence[Span]) -> str:
    """`spans` are merged. A line of dots, indented like what it stands for, marks each gap that holds code."""
    lines: list[str] = []
    for at, (start, end) in enumerate(spans):
        if at:
            lines += _elision(document, spans[at - 1][1], start)
        lines += document.lines(start, end)
    return "\n".join(lines)


def split_at(document: Document, spans: Sequence[Span], position: Point) -> tuple[str, str]:
    """The text of `spans` before and after a position that lies in one of them."""
    before = [(start, min(end, position.line + 1)) for start, end in spans if start <= position.line]
    cut = len(text_of(document, before)) - len(document.line(position.line)[position.column :])
    text = text_of(document, spans)
    return text[:cut], text[cut:]


def whole_statements(document: Document, start: int, end: int) -> Span | None:
    """The lines grown to statement borders and trimmed of blanks. None inside a very long statement or string."""
    start, end = max(start, 0), min(end, document.line_count)
    while start < end and not document.line(start).strip():
        start += 1
    while start < end and not document.line(end - 1).strip():
        end -= 1
    if start >= end:
        return None
    first = next((at for at in range(start, start - _MAX_STATEMENT_LENGTH, -1) if is_border(document, at)), None)
    last = next((at for at in range(end, end + _MAX_STATEMENT_LENGTH) if is_border(document, at)), None)
    return None if first is None or last is None else (first, last)


def is_border(document: Document, line: int) -> bool:
    """Whether a statement can end just above this line, judged from the text alone."""
    if not 0 < line < document.line_count or document.language is None:
        return True
    above = document.line(line - 1).strip()
    if above.startswith(document.language.line_comment):
        return True
    if _LEAVES_OPEN.search(above) and not above.endswith(ELISION):
        return False
    below = document.line(line).lstrip()
    if _CARRIES_ON.match(below) or below.startswith(("* ", "*/")):
        return False
    if above.endswith("{") and below.rstrip().endswith(","):  # a literal, not a block
        return False
    return document.text.count('"""', document.offset(document.chunk_start(line)), document.offset(line)) % 2 == 0


def _elision(document: Document, start: int, end: int) -> list[str]:
    for number in range(start, end):
        line = document.line(number)
        if code := line.lstrip():
            return [line[: len(line) - len(code)] + ELISION]
    return []
