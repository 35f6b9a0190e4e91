from __future__ import annotations

from functools import partial

from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Language
from caretd_parsers.model.facts import Kind
from caretd_parsers.syntax.schemas import SchemaRule, read_schema

_FIELD = (
    r"(?!option\b)(?:(?:repeated|optional|required)\s+)?(?:map\s*<\w+,\s*)?(?P<type>[\w.]++)[\s>]+(?P<name>\w+)\s*="
)
_RULES = (
    SchemaRule(Kind.CLASS, r"message\s+(?P<name>\w+)\s*$", (None, Kind.CLASS)),
    SchemaRule(Kind.ENUM, r"enum\s+(?P<name>\w+)\s*$", (None, Kind.CLASS)),
    SchemaRule(Kind.INTERFACE, r"service\s+(?P<name>\w+)", (None,)),
    SchemaRule(Kind.METHOD, r"rpc\s+(?P<name>\w+)", (Kind.INTERFACE,)),
    SchemaRule(Kind.CONSTANT, r"(?P<name>\w+)\s*=", (Kind.ENUM,)),
    SchemaRule(Kind.FIELD, _FIELD, (Kind.CLASS,)),
)

LANGUAGE = Language(
    name="protobuf",
    family="protobuf",
    line_comment="//",
    suffixes=(".proto",),
    editor_ids=("proto", "proto3"),
    is_data=True,
    compose=partial(read_schema, _RULES, ";"),
    grammar=Grammar(module="", queries=()),
)
