"""Schemas of blocks in braces, such as Protobuf's and Prisma's, whose declarations each begin a statement."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from caretd_parsers.grammar.language import Language
from caretd_parsers.lowering.comments import comment_start, first_prose
from caretd_parsers.model.expressions import chain_of
from caretd_parsers.model.facts import NO_PARENT, FileFacts, Kind, Symbol
from caretd_parsers.syntax.chunking import line_chunks
from caretd_parsers.syntax.places import Places

_SKIPPED = r"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_MAX_SIGNATURE_LENGTH = 200


class SchemaRule(NamedTuple):
    """One sort of declaration. Its pattern has the group `name`, and may have `type`."""

    kind: Kind
    pattern: str
    inside: tuple[Kind | None, ...]  # the kinds of what may hold it. None is the file


def read_schema(rules: Sequence[SchemaRule], separators: str, language: Language, text: str) -> FileFacts:
    """`separators` end a statement, as braces do."""
    lines, places = text.split("\n"), Places(text)
    code = re.sub(_SKIPPED, lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    symbols: list[Symbol] = []
    blocks = [NO_PARENT]  # one that declares nothing, such as a `oneof`, repeats the one around it
    for statement in re.finditer(rf"\s*+([^{{}}{separators}]*+)(.?)", code, re.DOTALL):
        parent, closer = blocks[-1], statement[2]
        around = symbols[parent].kind if parent != NO_PARENT else None
        for kind, pattern, _ in (rule for rule in rules if around in rule.inside):
            if found := re.compile(pattern).match(code, *statement.span(1)):
                (line, column), start = places.of(found.start("name")), places.of(found.start())[0]
                end, name = places.of(statement.start() + len(statement[0].rstrip()))[0] + 1, found["name"]
                signature = " ".join(text[slice(*statement.span(1))].split())[:_MAX_SIGNATURE_LENGTH]
                first = comment_start(language, lines, start)
                qualified = name if parent == NO_PARENT else f"{symbols[parent].qualified_name}.{name}"
                place = start, end, line, column, start, end
                type = chain_of(filter(None, (found.groupdict().get("type") or "").split(".")))
                doc = first_prose(lines[first:start], first)
                symbols.append(Symbol(name, kind, qualified, parent, *place, signature, *doc, type))
                parent = len(symbols) - 1
                break
        if closer == "{":
            blocks.append(parent)
        elif closer == "}" and len(blocks) > 1 and (closed := blocks.pop()) != blocks[-1]:
            symbols[closed] = replace(symbols[closed], end=places.of(statement.end() - 1)[0] + 1)
    package = re.search(r"^[ \t]*package\s+([\w.]+)", code, re.MULTILINE)
    return FileFacts(language.name, package[1] if package else "", tuple(symbols), chunks=line_chunks(lines))
