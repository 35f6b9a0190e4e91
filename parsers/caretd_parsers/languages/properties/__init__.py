from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Key, Language
from caretd_parsers.model.facts import NO_PARENT, FileFacts, Kind, Symbol
from caretd_parsers.syntax.chunking import line_chunks
from caretd_parsers.syntax.outlines import MAX_OUTER_KEYS

_KEY = re.compile(r"[ \t]*([^\s#!=:][^\s=:]*)")
_MAX_SIGNATURE_LENGTH = 100


def _keys(language: Language, text: str) -> Iterator[Key]:
    lines, start = text.split("\n"), 0
    while start < len(lines):
        end, found = start + 1, _KEY.match(lines[start])
        while found and end < len(lines) and lines[end - 1].endswith("\\"):
            end += 1
        if found:
            yield Key(found[1], found[1], start, found.start(1), end)
        start = end


def _outline(language: Language, text: str) -> FileFacts:
    lines, keys = text.split("\n"), list(islice(_keys(language, text), MAX_OUTER_KEYS + 1))
    symbols = (
        Symbol(name, Kind.KEY, name, NO_PARENT, at, end, at, column, at, at + 1, lines[at][:_MAX_SIGNATURE_LENGTH])
        for name, _, at, column, end in keys[:MAX_OUTER_KEYS]
    )
    is_abridged = len(keys) > MAX_OUTER_KEYS
    return FileFacts(language.name, symbols=tuple(symbols), chunks=line_chunks(lines), is_abridged=is_abridged)


LANGUAGE = Language(
    name="properties",
    family="properties",
    line_comment="#",
    suffixes=(".properties",),
    editor_ids=("java-properties", "jproperties"),
    is_data=True,
    compose=_outline,
    list_keys=_keys,
    grammar=Grammar(module="", queries=()),
)
