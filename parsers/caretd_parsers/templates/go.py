"""Go's `text/template` and `html/template`."""

from __future__ import annotations

import re

from caretd_parsers.grammar.builtins import words
from caretd_parsers.model.expressions import Element, Expression, Name
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.names import STRING, WHOLE, TemplateName, TemplateReader

DEFINITION = re.compile(r'\{\{-?\s*(?:define|block)\s+"([^"\n]+)"')

_ACTION = re.compile(
    r"\{\{-?\s*(?:/\*.*?\*/\s*-?\}\}|(?P<word>(?:else )?[a-z]+\b)?(?P<rest>.*?)(?:-?\}\}|\Z))", re.DOTALL
)
_TOKEN = re.compile(rf"{STRING}|`[^`]*+`|(?<![\w)])(?:(?P<root>\$\w*|(?=\.))|(?P<function>[^\W\d]\w*))|(?<=\))(?=\.)")
_VARIABLES = re.compile(r"\s*(\$\w+)(?:\s*,\s*(\$\w+))?\s*:?=")
_QUOTED = re.compile(r'\s*"([^"\n]+)"')
_OPENING = words("if range with define block")
_KEYWORDS = _OPENING | {"template", "else", "end", "else if", "else with", "break", "continue"}


def read_go(text: str) -> list[TemplateName]:
    reader = TemplateReader(text)
    for action in (each for each in _ACTION.finditer(text) if each["rest"] is not None):
        word = action["word"] if action["word"] in _KEYWORDS else ""
        start, end = action.start("rest" if word or not action["word"] else "word"), action.end("rest")
        if word == "end" or word.startswith("else"):
            reader.close_scope()
        declared = _VARIABLES.match(text, start, end)
        value = _read_pipeline(reader, declared.end() if declared else start, end)
        value = Element(value, 1) if word == "range" else value
        if word in _OPENING or word.startswith("else"):
            moves_dot = word in ("range", "with", "else with")
            reader.scopes.append({WHOLE: value} if moves_dot else {WHOLE: Name(WHOLE)} if word == "define" else {})
        if declared:
            reader.scopes[-1].update({declared[1]: None, declared[2] or declared[1]: value})
        if word == "template" and (quoted := _QUOTED.match(text, start, end)):
            reader.note(Referent.TEMPLATE, quoted.start(1), quoted[1], {WHOLE: value})
    return reader.with_addresses()


def _read_pipeline(reader: TemplateReader, at: int, end: int) -> Expression | None:
    """Its value, if it is one chain."""
    values: list[Expression | None] = []
    while token := _TOKEN.search(reader.text, at, end):
        at, root = token.end(), token["root"]
        if token["function"]:
            reader.note(Referent.FILTER, token.start(), token["function"])
            values.append(None)
        elif root is not None or not token[0]:
            value = None if root is None else Name(WHOLE) if root == "$" else reader.variable(root or WHOLE)
            value, at = reader.read_steps(value, at, end)
            values.append(value)
            at += at == token.start()
    return values[0] if len(values) == 1 else None
