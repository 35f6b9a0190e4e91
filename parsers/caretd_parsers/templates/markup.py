"""Dialects whose scopes are elements: Thymeleaf's and Angular's."""

from __future__ import annotations

import re
from collections.abc import Callable

from caretd_parsers.grammar.builtins import words
from caretd_parsers.model.expressions import Element, Expression, Name
from caretd_parsers.model.terms import HOLE, Referent
from caretd_parsers.templates.names import WHOLE, TemplateName, TemplateReader

Attribute = tuple[str, int, int]  # its name, and the offsets of its value

_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(?P<closing>/)?(?P<tag>[A-Za-z][\w:-]*+)(?P<attributes>(?:[^<>"']|"[^"]*+"|'[^']*+')*+)>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s="'/]++)\s*=\s*(?:"([^"]*+)"|'([^']*+)')""")
_EMPTY = words("area base br col embed hr img input link meta source track wbr")

_THYMELEAF_WORDS = words("and div eq false ge gt instanceof le lt mod ne new not null or true T")
_EXPRESSION = re.compile(r"([$*#])\{([^{}]*+)\}|@\{(/(?:[^{}()]|\$?\{[^{}]*+\})*+)")
_FRAGMENT = re.compile(r"\s*(?:~\{\s*)?([\w/.-]+)")
_EACH = re.compile(r"\s*(\w+)\s*(?:,\s*(\w+)\s*)?:")
_WITH = re.compile(r"(\w+)\s*=")
_SELECTED = "*"

_ANGULAR_WORDS = words("as else false in let null of then this track trackBy true typeof undefined")
_ANGULAR_TEXT = re.compile(r"\{\{(?P<value>[^{}]*+)\}\}|@(?P<block>(?:else )?\w+)\s*(?:\((?P<head>[^{}@]*)\)\s*)?\{|\}")
_FOR = re.compile(r"\s*(?:let\s+)?(\w+)\s+of\s+([^;]*)")
_ALIAS = re.compile(r"\bas\s+(\w+)")
_INLINE = re.compile(r"\btemplate\s*:\s*`([^`]*)`")


def read_thymeleaf(text: str) -> list[TemplateName]:
    reader = TemplateReader(text, _THYMELEAF_WORDS)
    _walk(reader, 0, len(text), _thymeleaf_element, _thymeleaf_text)
    return reader.with_addresses()


def read_angular(text: str) -> list[TemplateName]:
    """A template's own file, or a component's source with its template inline."""
    reader = TemplateReader(text, _ANGULAR_WORDS)
    for start, end in [each.span(1) for each in _INLINE.finditer(text)] if "@Component" in text else [(0, len(text))]:
        reader.scopes = [dict.fromkeys(re.findall(r"\s(?:#|let-|@let\s+)(\w+)", text[start:end]))]
        _walk(reader, start, end, _angular_element, _angular_text)
    return reader.names


def _walk(
    reader: TemplateReader,
    at: int,
    end: int,
    read_element: Callable[[TemplateReader, list[Attribute]], None],
    read_text: Callable[[TemplateReader, int, int], object],
) -> None:
    opened: dict[str, list[int]] = {}  # for each name, how many scopes there were around each such element
    for found in _MARKUP.finditer(reader.text, at, end):
        read_text(reader, at, found.start())
        at, tag = found.end(), found["tag"]
        if tag and not found["closing"]:
            opened.setdefault(tag, []).append(len(reader.scopes))
            reader.scopes.append({})
            listed = _ATTRIBUTE.finditer(reader.text, *found.span("attributes"))
            read_element(reader, [(each[1], *each.span(each.lastindex or 0)) for each in listed])
        if opened.get(tag) and (found["closing"] or tag in _EMPTY or found["attributes"].endswith("/")):
            del reader.scopes[opened[tag].pop() :]
    read_text(reader, at, end)


def _thymeleaf_element(reader: TemplateReader, attributes: list[Attribute]) -> None:
    own = {name.removeprefix("data-")[3:]: span for name, *span in attributes if re.match(r"th:|data-th-", name)}
    for name in sorted(own, key=lambda name: (name != "each", name not in ("object", "with"))):
        (start, end), scope = own[name], reader.scopes[-1]
        value = _thymeleaf_text(reader, start, end)
        if name == "each" and (each := _EACH.match(reader.text, start, end)):
            scope.update({each[2] or f"{each[1]}Stat": None, each[1]: Element(value)})
        elif name == "object":
            scope[_SELECTED] = value
        elif name == "with":
            variables = _WITH.findall(reader.text, start, end)
            scope.update(dict.fromkeys(variables, None if variables[1:] else value))
        elif name in ("insert", "replace", "include") and (file := _FRAGMENT.match(reader.text, start, end)):
            reader.note(Referent.TEMPLATE, file.start(1), file[1], reader.bound())


def _thymeleaf_text(reader: TemplateReader, start: int, end: int) -> Expression | None:
    values: list[Expression | None] = []
    at = start
    while found := _EXPRESSION.search(reader.text, at, end):
        at = found.end() if found[1] else found.start(3)
        if found[3]:
            path = re.sub(r"(?:__)?\$?\{[^}]*\}(?:__)?", HOLE, found[3])
            reader.note(Referent.REQUEST, found.start(3), path)
        elif found[1] == "#":
            reader.note(Referent.MESSAGE, found.start(2), found[2].partition("(")[0])
        else:
            selected = reader.variable(_SELECTED) or Name(_SELECTED)
            values.append(reader.read(*found.span(2), selected if found[1] == "*" else None))
    return values[0] if len(values) == 1 else None


def _angular_element(reader: TemplateReader, attributes: list[Attribute]) -> None:
    for name, start, end in sorted(attributes, key=lambda each: not each[0].startswith("*")):
        if name.startswith("*"):
            _angular_head(reader, start, end)
        elif name.startswith(("[", "(")):
            _angular_statement(reader, start, end)
        else:
            for value in (each for each in _ANGULAR_TEXT.finditer(reader.text, start, end) if each["value"]):
                reader.read(*value.span("value"), Name(WHOLE))


def _angular_statement(reader: TemplateReader, start: int, end: int) -> None:
    """In `a = b`, `a` is no label."""
    for side in re.compile(r"[^=]+").finditer(reader.text, start, end):
        reader.read(*side.span(), Name(WHOLE))


def _angular_text(reader: TemplateReader, start: int, end: int) -> None:
    for found in _ANGULAR_TEXT.finditer(reader.text, start, end):
        if found["value"]:
            reader.read(*found.span("value"), Name(WHOLE))
        elif found["block"]:
            reader.scopes.append({})
            if found["head"]:
                _angular_head(reader, *found.span("head"))
        elif found[0] == "}":
            reader.close_scope()


def _angular_head(reader: TemplateReader, start: int, end: int) -> None:
    text, scope = reader.text, reader.scopes[-1]
    if loop := _FOR.match(text, start, end):
        scope[loop[1]] = Element(reader.read(*loop.span(2), Name(WHOLE)))
        start = loop.end()
    alias = _ALIAS.search(text, start, end)
    value = reader.read(start, alias.start() if alias else end, Name(WHOLE))
    scope.update({alias[1]: value} if alias else {})
