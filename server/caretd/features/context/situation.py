"""What is being typed at the cursor, read from the text alone."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from caretd.answers.ranges import Point
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Site
from caretd_parsers import Language
from caretd_parsers.model.expressions import Expression
from caretd_parsers.syntax.unfinished import NEWLINE, Bracket, ExpressionReader, is_name, open_brackets

SituationKind = Literal["call", "member", "line", "expression", "comment"]

_PARTIAL_WORD = re.compile(r"(?<![\w$])[\w$]*\Z")
_MAX_LINES_READ = 120
_BEFORE_A_LITERAL = frozenset({",", ":", "=", "?", "return"})


class OpenCall(NamedTuple):
    """A call whose arguments the cursor is in."""

    callee: Expression
    argument: int  # which one the cursor is in


@dataclass(frozen=True, slots=True)
class Situation:
    """The cursor, and the unfinished code before it."""

    kind: SituationKind
    document: Document
    position: Point
    enclosing: Definition | None
    partial: str = ""  # the word that the cursor is at the end of
    receiver: Expression | None = None
    calls: tuple[OpenCall, ...] = ()  # the innermost first

    @property
    def site(self) -> Site:
        """Where names are looked up: the cursor's line, or the last one of the function that it is about to extend."""
        line = self.position.line
        return Site(self.document, min(line, self.enclosing.symbol.end - 1) if self.enclosing else line)

    def moved_to(self, document: Document) -> Situation:
        """`document` declares the same symbols."""
        return replace(
            self, document=document, enclosing=self.enclosing and Definition(document, self.enclosing.number)
        )


def situation_at(document: Document, position: Point) -> Situation:
    line, column = position
    typed = document.line(line)[:column]
    partial = match[0] if (match := _PARTIAL_WORD.search(typed)) else ""
    enclosing, language = _enclosing(document, position), document.language
    if language is None or not language.line_comment or typed.lstrip().startswith((language.line_comment, "* ")):
        return Situation("comment", document, position, enclosing, partial)

    first = max(document.chunk_start(max(line - 1, 0)), line - _MAX_LINES_READ)
    start = max(document.offset(first), document.code_start(line, column))
    stack = open_brackets(language, document.text[start : document.offset(line, column - len(partial))])
    calls, items = _open_calls(language, stack), stack[-1].items
    reader = ExpressionReader(language)
    if (dot := reader.member_operator_before(items, len(items))) is not None:
        return Situation("member", document, position, enclosing, partial, reader.receiver_before(items, dot), calls)
    kind: SituationKind = "call" if calls else "expression" if typed.removesuffix(partial).strip() else "line"
    return Situation(kind, document, position, enclosing, partial, calls=calls)


def _open_calls(language: Language, stack: list[Bracket]) -> tuple[OpenCall, ...]:
    calls = []
    for outer, bracket in zip(stack[-2::-1], stack[:0:-1], strict=True):
        before = [item for item in outer.items[-3:] if item != NEWLINE][-1:]
        if bracket.opener == "{" and not (
            not before or (isinstance(before[0], str) and before[0] in _BEFORE_A_LITERAL)
        ):
            # A block ends the search, unless it is `Type{` with a list of fields inside.
            name = before[0]
            if not (is_name(name) and str(name)[0].isupper() and _lists_fields(outer, bracket)):
                break
        elif bracket.opener != "(":
            continue
        callee = ExpressionReader(language).callee_before(outer.items, len(outer.items))
        if callee:
            calls.append(OpenCall(callee, bracket.items.count(",")))
    return tuple(calls)


def _lists_fields(outer: Bracket, bracket: Bracket) -> bool:
    line = outer.items[len(outer.items) - [*outer.items[::-1], NEWLINE].index(NEWLINE) :]
    inside = [item for item in bracket.items if item != NEWLINE]
    is_value = any(item in ("=", ":=", "&", "return") for item in line) or outer.opener == "("
    return is_value and "if" not in line and "for" not in line and ";" not in inside


def _enclosing(document: Document, position: Point) -> Definition | None:
    """On a blank line after a block that has no closing bracket, the indentation says whether it goes on."""
    line, column = position
    inside = document.enclosing(line)
    if document.line(line).strip():
        return inside
    above = next((at for at in reversed(range(max(0, line - 20), line)) if document.line(at).strip()), line)
    candidate = None if document.line(above).rstrip().endswith("}") else document.enclosing(above)
    while candidate and candidate != inside:
        header = document.line(candidate.symbol.signature_start)
        if column > len(header) - len(header.lstrip()):
            return candidate
        candidate = candidate.parent
    return inside
