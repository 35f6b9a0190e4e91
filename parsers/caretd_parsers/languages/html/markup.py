"""Finds the tags, attributes and expressions of HTML and of the template languages that extend it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from caretd_parsers.syntax.regions import Span

_TAG_NAME = re.compile(r"[^\s/>{]+")
_ATTRIBUTE = re.compile(r"""[\s/]*(?:(?P<end>>|(?=<)|\Z)|(?P<name>[^\s=>/{"'<]+)(?P<equals>\s*=\s*)?|(?=\{)|.)""", re.S)
_BARE_VALUE = re.compile(r"(?:[^\s>/]|/(?!>))*")
_BRACKET = re.compile(
    r"""[(\[{]|[)\]}]|,|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|/\*.*?\*/|(?<=\s)//[^\n]*""",
    re.S,
)
_RAW = ("script", "style")
_MAX_EXPRESSION_LENGTH = 20_000  # so that many open braces do not each cost a pass over the file


class Attribute(NamedTuple):
    """An attribute of a tag, with the expressions in its value."""

    name: str  # "" for `{value}` alone
    start: int
    value: Span | None  # without its quotes or braces
    expressions: tuple[Span, ...] = ()  # in braces


class Tag(NamedTuple):
    """A start tag, with its attributes."""

    name: str
    start: int
    end: int
    attributes: tuple[Attribute, ...] = ()
    is_empty: bool = False
    content: Span | None = None  # of a script or a style

    def value_of(self, text: str, name: str) -> str:
        return next((text[slice(*each.value)] for each in self.attributes if each.name == name and each.value), "")


class EndTag(NamedTuple):
    """A closing tag."""

    name: str
    start: int
    end: int


def scan(text: str, opener: str, start: int = 0) -> Iterator[Tag | EndTag | Span]:
    """A span is an expression among the text. `opener` is what begins one: `{{`, `{` or nothing."""
    pattern = re.compile(r"<!--|</?(?=[A-Za-z])" + (f"|{re.escape(opener)}" if opener else ""))
    while found := pattern.search(text, start):
        if found[0] == "<!--":
            start = _find(text, "-->", found.end())
        elif found[0] == opener:
            end = _end_of_mustache(text, found.end()) if opener == "{{" else _end_of_braces(text, found.end())
            yield Span(found.end(), end)
            start = end
        elif found[0] == "</":
            name = _name_at(text, found.end())
            start = found.end() + len(name)
            yield EndTag(name, found.start(), start)
        else:
            yield (tag := _tag(text, found.start(), has_braces=opener == "{"))
            start = tag.content.end if tag.content else tag.end


def split_at_commas(text: str, span: Span) -> list[Span]:
    cuts = [at for at, mark in _outermost(text, *span) if mark == ","]
    return list(map(Span, [span.start, *(at + 1 for at in cuts)], [*cuts, span.end]))


def _tag(text: str, start: int, has_braces: bool) -> Tag:
    name, attributes = _name_at(text, start + 1), []
    at = start + 1 + len(name)
    while (found := _ATTRIBUTE.match(text, at)) and found["end"] is None:
        at = found.end()
        if found["equals"] or (not found["name"] and has_braces and text.startswith("{", at)):
            value, expressions, after = _value(text, at, has_braces)
            attributes.append(
                Attribute(found["name"] or "", found.start("name") if found["name"] else at, value, expressions)
            )
            at = after
        elif found["name"]:
            attributes.append(Attribute(found["name"], found.start("name"), None))
        else:
            at += text.startswith("{", at)
    end = found.end() if found else at
    is_empty, content = text.startswith("/>", end - 2), None
    if name.lower() in _RAW and not is_empty:
        closing = re.compile(f"</{name}", re.IGNORECASE).search(text, end)
        content = Span(end, closing.start() if closing else len(text))
    return Tag(name, start, end, tuple(attributes), is_empty, content)


def _value(text: str, start: int, has_braces: bool) -> tuple[Span, tuple[Span, ...], int]:
    """The value, the expressions in it, and where it ends."""
    quote = text[start : start + 1]
    if has_braces and quote == "{":
        value = Span(start + 1, _end_of_braces(text, start + 1))
        return value, (value,), min(value.end + 1, len(text))
    if quote not in ('"', "'"):
        bare = _BARE_VALUE.match(text, start)
        end = bare.end() if bare else start
        return Span(start, end), (), end
    expressions, end = [], _find(text, quote, at := start + 1)
    while has_braces and (brace := text.find("{", at, end)) >= 0:
        expressions.append(Span(brace + 1, at := _end_of_braces(text, brace + 1)))
        end = _find(text, quote, at)
    return Span(start + 1, end), tuple(expressions), min(end + 1, len(text))


def _end_of_mustache(text: str, start: int) -> int:
    end = text.find("}}", start, start + _MAX_EXPRESSION_LENGTH)
    return end if end >= 0 and text.find("{{", start, end) < 0 else _find(text, "\n", start)


def _end_of_braces(text: str, start: int) -> int:
    """One that is still being typed ends with its line."""
    marks = _outermost(text, start, start + _MAX_EXPRESSION_LENGTH)
    return next((at for at, mark in marks if mark == "}"), None) or _find(text, "\n", start)


def _outermost(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """The commas and closing braces that no bracket from `start` on encloses."""
    opened: list[str] = []
    for found in _BRACKET.finditer(text, start, end):
        mark = found[0]
        if mark in "([{":
            opened.append(mark)
        elif (mark == "}" and "{" not in opened) or (mark == "," and not opened):
            yield found.start(), mark
        elif mark in ")]}" and opened:
            opened.pop()


def _name_at(text: str, start: int) -> str:
    return found[0] if (found := _TAG_NAME.match(text, start)) else ""


def _find(text: str, wanted: str, start: int) -> int:
    return at if (at := text.find(wanted, start)) >= 0 else len(text)
