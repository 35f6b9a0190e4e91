"""Django's templates and Jinja's, which differ too little to be read apart."""

from __future__ import annotations

import re

from caretd_parsers.grammar.builtins import words
from caretd_parsers.model.expressions import Element
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.names import STRING, TemplateName, TemplateReader, Variables

_TAG = re.compile(
    r"\{#.*?(?:#\}|\Z)|\{%-?\s*(comment|raw|verbatim)\b.*?(?:\{%-?\s*end\1|\Z)"
    r"|\{\{(?P<value>.*?)(?:\}\}|\Z)|\{%[-+]?\s*(?P<tag>\w+)(?P<rest>.*?)(?:[-+]?%\}|\Z)",
    re.DOTALL,
)
_KEYWORDS = words("""and as by context count else false if ignore import in is missing none not only or recursive
    reversed trimmed true with without False None True""")
_QUOTED = re.compile(rf"\s*({STRING})")
_URL = re.compile(rf"\b(?:url_for|url)\(\s*({STRING})")
_LOOP = re.compile(r"\s+([\w\s,()]+?)\s+in\s")
_PAIR = re.compile(rf"\b(\w++)\s*=(?!=)\s*((?:{STRING}|[^\s,'\"])+)|(?<!\S)(\S++)\s+as\s+(\w+)")
_SCOPED = words("for with macro call blocktrans blocktranslate")
_NAMING_FILES = words("extends include import from")
_WITHOUT_VALUES = words("block load autoescape templatetag")


def read_jinja(text: str) -> list[TemplateName]:
    reader = TemplateReader(text, _KEYWORDS)
    for tag in _TAG.finditer(text):
        for url in _URL.finditer(text, *tag.span()) if tag.lastgroup else ():
            reader.note(Referent.URL_NAME, url.start(1) + 1, url[1][1:-1])
        if tag["value"]:
            reader.read(*tag.span("value"))
        elif (name := tag["tag"]) and name.startswith("end") and name[3:] in _SCOPED:
            reader.close_scope()
        elif name and not name.startswith("end") and name not in _WITHOUT_VALUES:
            reader.note(Referent.TAG, tag.start("tag"), name)
            _read_tag(reader, name, *tag.span("rest"))
    return reader.with_addresses()


def _read_tag(reader: TemplateReader, name: str, start: int, end: int) -> None:
    text, bound = reader.text, Variables()
    if name == "for" and (loop := _LOOP.match(text, start, end)):
        variables, collection = re.findall(r"\w+", loop[1]), reader.read(loop.end(), end)
        bound = {each: Element(collection, at if variables[1:] else -1) for at, each in enumerate(variables)}
    elif name in ("macro", "call"):
        bound = dict.fromkeys(re.findall(r"\w+", text[start:end].partition("(")[2]))
    elif name == "set":
        target, equals, _ = text[start:end].partition("=")
        value = reader.read(start + len(target) + 1, end) if equals else None
        variables = re.findall(r"\w+", target)
        reader.scopes[-1].update(dict.fromkeys(variables, None if variables[1:] else value))
    else:
        bound = _read_arguments(reader, name, start, end)
    if quoted := _QUOTED.match(text, start, end):
        if name in _NAMING_FILES:
            reader.note(Referent.TEMPLATE, quoted.start(1) + 1, quoted[1][1:-1], reader.bound() | bound)
        elif name == "url":
            reader.note(Referent.URL_NAME, quoted.start(1) + 1, quoted[1][1:-1])
    if name in _SCOPED:
        reader.scopes.append(bound)


def _read_arguments(reader: TemplateReader, name: str, start: int, end: int) -> Variables:
    """Those that have a label. Any tag may also keep its result with `as`."""
    bound, at = Variables(), start
    for pair in _PAIR.finditer(reader.text, start, end):
        reader.read(at, pair.start())
        value, at = reader.read(*pair.span(2 if pair[1] else 3)), pair.end()
        if pair[1] or name in _SCOPED:
            bound[pair[1] or pair[4]] = value
        else:
            reader.scopes[-1][pair[4]] = None
    reader.read(at, end)
    return bound
