"""Dropping filler, and cutting a long text down by whole paragraphs."""

from __future__ import annotations

import re

# Fenced or indented code, and the marks that trimming leaves.
CODE_BLOCK = re.compile(r"^```.*?(?:^```|\Z)|^(?: {4}|\t)(?![ \t]*[-*] )[^\n]*|^\[… [^\n]*", re.MULTILINE | re.DOTALL)

_FILLER_WORDS = re.compile(
    r"\b(?:ok(?:ay)?|k|thanks?|thank you|thx|ty|a lot|so much|very much|great|cool|nice|perfect|awesome|good|sounds|"
    r"got it|i see|makes sense|understood|noted|sure|alright|all right|hm+|lol|ha(?:ha)+|hi|hello|hey|"
    r"you['’]re welcome|no problem|np)\b|"
    r"好的?|嗯|哦|噢|哈|谢谢你?|多谢|感谢|收到|明白了?|知道了|了解|懂了|不客气|你好|辛苦了",
    re.IGNORECASE | re.ASCII,
)
_MAX_FILLER_LENGTH = 60
_TELLING = re.compile(r"[Ee]rror|Exception|ERROR|FAIL|[Ff]ailed|[Ff]atal|panic|TODO|[?？]\s*$|错误|异常|失败")
_UNITS = (("\n\n", "paragraphs"), ("\n", "lines"))
_MARK_LENGTH = 36


def is_filler(text: str) -> bool:
    """Thanks, greetings and acknowledgements, with nothing else."""
    return len(text.strip()) <= _MAX_FILLER_LENGTH and not re.search(r"\w", _FILLER_WORDS.sub("", text))


def trimmed(text: str, longest: int) -> str:
    """At most `longest` characters: both ends first, then errors and questions, then inward from the ends."""
    if len(text) <= longest:
        return text
    text = text.replace("\r\n", "\n").strip("\n")
    for separator, unit in _UNITS:
        if len(parts := text.split(separator)) > 1:
            return _by_parts(parts, separator, unit, longest) if len(text) > longest else text
    half = max(longest - 5, 0) // 2
    return f"{text[:half]} […] {text[len(text) - half :]}" if len(text) > longest else text


def _by_parts(parts: list[str], separator: str, unit: str, longest: int) -> str:
    last = len(parts) - 1

    def urgency(at: int) -> tuple[bool, bool, int]:
        return at not in (0, last), not _TELLING.search(parts[at]), min(at, last - at)

    kept: dict[int, str] = {}
    room = longest - _MARK_LENGTH
    # A part that could never fit is itself trimmed, to the room that the smaller ones leave it.
    giants = [part for part in parts if len(part) > longest // 2]
    allowance = max((room - sum(map(len, parts)) + sum(map(len, giants))) // max(len(giants), 1), longest // 3)
    for at in sorted(range(len(parts)), key=urgency):
        # A part with no kept neighbour splits a gap, and so costs one more mark.
        overhead = len(separator) + _MARK_LENGTH * (0 < at < last and at - 1 not in kept and at + 1 not in kept)
        part = parts[at]
        limit = min(allowance if at else max(allowance, longest // 2), room - overhead)
        if len(part) > longest // 2 and limit >= 2 * _MARK_LENGTH:
            part = trimmed(part, limit)
        if len(part) + overhead <= room:
            kept[at] = part
            room -= len(part) + overhead
    pieces, expected = [], 0
    for at in [*sorted(kept), len(parts)]:
        if gap := at - expected:
            pieces.append(f"[… {gap} {unit if gap > 1 else unit[:-1]} left out]")
        pieces += [kept[at]] if at in kept else []
        expected = at + 1
    return separator.join(pieces)
