"""Tells strings and comments from code by a language's lexical rules, with no tree."""

from __future__ import annotations

import re
from bisect import bisect_right
from enum import StrEnum
from functools import cache

from caretd_parsers.grammar.language import Language


class Lexical(StrEnum):
    """What kind of text a place lies in."""

    CODE = "code"
    STRING = "string"
    COMMENT = "comment"
    TEXT = "text"  # prose, settings, and any file in no known programming language


class Literals:
    """The strings and comments of one text. Heredocs and other rare forms of string pass for code."""

    def __init__(self, language: Language, text: str) -> None:
        opener = language.grammar.block_comment[0] if language.grammar.block_comment else None
        self.spans: list[tuple[int, int, Lexical]] = []
        for token in token_pattern(language).finditer(text):
            kind = token.lastgroup
            if kind not in ("bracket", "open_long"):
                is_comment = kind == "comment" or (opener and text.startswith(opener, token.start()))
                self.spans.append((*token.span(), Lexical.COMMENT if is_comment else Lexical.STRING))

    def at(self, offset: int) -> Lexical:
        before = bisect_right(self.spans, offset, key=lambda span: span[0]) - 1
        return self.spans[before][2] if before >= 0 and offset < self.spans[before][1] else Lexical.CODE


def long_delimiters(language: Language) -> list[tuple[str, str]]:
    block = language.grammar.block_comment
    return [(quote, quote) for quote in language.grammar.long_quotes] + ([block] if block else [])


@cache
def token_pattern(language: Language) -> re.Pattern[str]:
    grammar = language.grammar
    delimiters = [(re.escape(opener), re.escape(closer)) for opener, closer in long_delimiters(language)]
    kinds = {
        "bracket": [r"[()\[\]{}]"],
        "other": [grammar.other_literals] if grammar.other_literals else [],
        "long": [rf"{a}(?:\\.|[^\\])*?{b}" if a == b else f"{a}.*?{b}" for a, b in delimiters],
        "open_long": [opener for opener, _ in delimiters],
        "comment": [re.escape(language.line_comment) + r"[^\n]*"] if language.line_comment else [],
        "short": [rf"{quote}(?:\\.|[^\\\n{quote}])*+{quote}" for quote in grammar.quotes],
        # After a letter it is an apostrophe in markup, unless the letter is a prefix, as in f"...
        "open_short": [rf"(?<!\w\w){quote}[^\n]*" for quote in grammar.quotes],
    }
    return re.compile("|".join(f"(?P<{kind}>{'|'.join(forms)})" for kind, forms in kinds.items() if forms), re.DOTALL)
