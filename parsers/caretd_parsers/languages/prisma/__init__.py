from __future__ import annotations

from functools import partial

from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Language
from caretd_parsers.model.facts import Kind
from caretd_parsers.syntax.schemas import SchemaRule, read_schema

_RULES = (
    SchemaRule(Kind.CLASS, r"(?:model|type|view)\s+(?P<name>\w+)", (None,)),
    SchemaRule(Kind.ENUM, r"enum\s+(?P<name>\w+)", (None,)),
    SchemaRule(Kind.CONSTANT, r"(?P<name>\w+)", (Kind.ENUM,)),
    SchemaRule(Kind.FIELD, r"(?P<name>\w+)\s+(?P<type>\w+)", (Kind.CLASS,)),
)

LANGUAGE = Language(
    name="prisma",
    family="prisma",
    line_comment="//",
    suffixes=(".prisma",),
    is_data=True,
    compose=partial(read_schema, _RULES, r"\n"),
    grammar=Grammar(module="", queries=()),
)
