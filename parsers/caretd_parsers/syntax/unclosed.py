"""Finds the strings and brackets that were left open, from the text and its indentation alone."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from caretd_parsers.grammar.language import Language
from caretd_parsers.syntax.lexing import long_delimiters, token_pattern

CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Opening(NamedTuple):
    """A bracket or quote that has not been closed."""

    line: int
    column: int
    closer: str
    indent: int  # of the statement that it belongs to


@dataclass(slots=True)
class Scan:
    """The brackets and quotes of a text, and where each line's code ends."""

    brackets: list[Opening]  # in the order of the text
    quotes: list[Opening]  # of strings that should have ended with their line
    code_ends: dict[int, int]  # by line, the column where a comment starts
    inside_literals: set[int]  # lines whose indentation means nothing


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def may_be_unbalanced(text: str) -> bool:
    """Far cheaper than `scan`, and clears most files whose errors are only gaps in the grammar."""
    return text.count('"') % 2 == 1 or any(text.count(a) != text.count(b) for a, b in CLOSERS.items())


def open_literal(language: Language, text: str) -> Opening | None:
    """A long string or block comment without its end.

    An extra quote swaps inside and outside for the rest of the file, so the one that is left over is seldom the one
    at fault. That is the first whose supposed end looks like the start of a string.
    """
    grammar = language.grammar
    is_odd = any(text.count(quote) % 2 for quote in grammar.long_quotes)
    opener, closer = grammar.block_comment or ("", "")
    if not is_odd and text.rfind(opener) <= text.rfind(closer):
        return None
    first_suspect = None
    for token in token_pattern(language).finditer(text):
        if token.lastgroup == "long" and first_suspect is None and _ends_like_a_start(language, text, token):
            first_suspect = token
        elif token.lastgroup == "open_long":
            closer = dict(long_delimiters(language))[token[0]]
            culprit = first_suspect if first_suspect and first_suspect[0].startswith(closer) else token
            start = culprit.start()
            return Opening(text.count("\n", 0, start), start - text.rfind("\n", 0, start) - 1, closer, 0)
    return None


def scan(language: Language, text: str, lines: Sequence[str]) -> Scan:
    found = Scan([], [], {}, set())
    brackets = list(_brackets(language, text, found))
    counts = Counter(bracket for bracket, _, _ in brackets)
    excess = {closer: counts[opener] - counts[closer] for opener, closer in CLOSERS.items()}
    stack: list[Opening] = []
    current_line, indent = -1, 0
    for bracket, line, column in brackets:
        if line != current_line:
            current_line, indent = line, indent_of(lines[line])
        if bracket in CLOSERS:
            stack.append(Opening(line, column, CLOSERS[bracket], indent))
            continue
        starts_line = column == indent_of(lines[line])
        while stack and excess[stack[-1].closer] > 0 and _passes_over(stack, bracket, column if starts_line else None):
            found.brackets.append(stack.pop())
            excess[found.brackets[-1].closer] -= 1
        if stack and stack[-1].closer == bracket:
            indent = min(indent, stack.pop().indent)
    found.brackets = sorted(found.brackets + stack)
    return found


def _passes_over(stack: list[Opening], closer: str, indent: int | None) -> bool:
    """Whether `closer` is meant for a bracket further out than the innermost."""
    if stack[-1].closer != closer:
        return True
    if indent is None or stack[-1].indent <= indent:
        return False
    return any(outer.closer == closer and outer.indent == indent for outer in stack[-4:])


def _brackets(language: Language, text: str, found: Scan) -> Iterator[tuple[str, int, int]]:
    """Each bracket in the code, with its line and column. Notes the comments and strings on the way."""
    line, line_start, position = 0, 0, 0
    for token in token_pattern(language).finditer(text):
        start, kind = token.start(), token.lastgroup
        if breaks := text.count("\n", position, start):
            line, line_start = line + breaks, text.rfind("\n", position, start) + 1
        position = start
        if kind == "bracket":
            yield token[0], line, start - line_start
        elif kind == "comment":
            found.code_ends[line] = start - line_start
        elif kind == "open_short":
            found.quotes.append(Opening(line, start - line_start, token[0][0], 0))
        elif kind == "long":
            found.inside_literals.update(range(line + 1, line + 1 + token[0].count("\n")))


def _ends_like_a_start(language: Language, text: str, token: re.Match[str]) -> bool:
    quote = next((quote for quote in language.grammar.long_quotes if token[0].startswith(quote)), None)
    if quote is None or "\n" not in token[0]:
        return False
    following = text[token.end() : token.end() + 1]
    *earlier, before = token[0][: -len(quote)].split("\n")
    if following.isalpha() or following == "$" or before.endswith(("= ", "(", "return ")):
        return True
    return not before.strip() and earlier[-1].endswith(":") and indent_of(earlier[-1]) < len(before)
