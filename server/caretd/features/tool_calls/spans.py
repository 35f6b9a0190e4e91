"""Where the JSON objects of a reply start and end, and which keys and values are written in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_DEPTH = 64

_COMMENT = r"//[^\n]{0,300}+(?![^\n])|/\*(?:[^*]|\*(?!/)){0,300}+\*/"
_FIRST_KEY = r"""["'“][^"'”\n]{0,200}+["'”]?\s*+(?::|\Z)|[\w.-]{1,200}+\s*+:"""
_START = re.compile(rf"\{{\s*+(?:(?:{_COMMENT})\s*+){{0,5}}+(?:\}}|\Z|{_FIRST_KEY})")
_GAP = re.compile(rf"(?:\s|{_COMMENT})*+")
_CLOSING_QUOTE = {'"': '"', "'": "'", "“": "”"}
# A quote that is followed by anything else stands inside its string, unescaped.
_AFTER_STRING = re.compile(r"[\s,:}\]+]|\Z|/[/*]|```|</")
_LETTER = r"""[^\s,:{}\[\]"'`<]"""
_WORD = re.compile(rf"{_LETTER}++(?: ++(?!/){_LETTER}++)*+|.", re.DOTALL)
_END_MARK = re.compile(r"```|</\w|<\|")
_KEY_END = re.compile(r"\s*+:")


class Scalar(NamedTuple):
    """A key or a value as it is written, without its quotes."""

    text: str
    is_quoted: bool


class ObjectSpan(NamedTuple):
    """The extent of one JSON object in a reply."""

    start: int
    end: int
    scalars: list[Scalar]
    structure: str  # the brackets, commas and colons, with each scalar's number in quotes
    unclosed: list[str]  # for each bracket that is left open, outermost first, the bracket and its key
    is_cut: bool  # it ends inside a key or a value, or where one must follow


def spans_in(text: str, start: int = 0) -> Iterator[ObjectSpan]:
    """Only outermost objects, so that a call which is quoted in another's argument is never taken for one."""
    while found := _START.search(text, start):
        yield (span := _span_at(text, found.start()))
        start = span.end


def _span_at(text: str, start: int) -> ObjectSpan:
    scalars: list[Scalar] = []
    marks: list[str] = []
    unclosed: list[str] = []
    end, last = start, ""  # the last mark, or "value"
    while (at := _skip(_GAP, text, end)) < len(text) and not _END_MARK.match(text, at):
        mark = text[at]
        marks.append(mark if mark in "{}[],:" else f'"{len(scalars)}"')
        if mark in _CLOSING_QUOTE:
            if (close := _closing_quote(text, at)) is None:
                return ObjectSpan(start, len(text), scalars, "", unclosed, True)
            scalars.append(Scalar(text[at + 1 : close], True))
            end, last = close + 1, "value"
        elif mark in "{}[],:":
            if mark in "{[":
                unclosed.append(mark + (scalars[-1].text if last == ":" and scalars else ""))
            elif mark in "}]":
                if mark == "]" and unclosed[-1][0] == "{":  # a list of calls ends, and the last lacks a brace
                    marks.pop()
                    break
                unclosed.pop()
            end, last = at + 1, mark if mark not in "}]" else "value"
            if not unclosed or len(unclosed) > MAX_DEPTH:
                return ObjectSpan(start, len(text) if unclosed else end, scalars, " ".join(marks), unclosed, False)
        else:
            word_end = _skip(_WORD, text, at)
            if last == "value" and "\n" in text[end:at] and not _KEY_END.match(text, word_end):
                marks.pop()
                break  # prose goes on after an object that was never closed
            scalars.append(Scalar(text[at:word_end], False))
            end, last = word_end, "value"
    # A number at the very end may have lost digits, and a word letters.
    ends_in_word = last == "value" and text[end - 1] not in "}]\"'”" and not text[end:].strip()
    return ObjectSpan(start, end, scalars, " ".join(marks), unclosed, last != "value" or ends_in_word)


def _closing_quote(text: str, opening: int) -> int | None:
    quote, at, inner = _CLOSING_QUOTE[text[opening]], opening + 1, 0
    while at < len(text):
        if text[at] == quote:
            if _AFTER_STRING.match(text, at + 1) and inner % 2 == 0:
                return at
            inner += quote == '"'  # these come in pairs, unlike apostrophes
        at += 2 if text[at] == "\\" else 1
    return None


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at
