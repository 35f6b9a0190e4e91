"""Reads the expression before a cursor. It stops in mid-air, so it is read from the right, and without a tree."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache

from caretd_parsers.grammar.language import Language
from caretd_parsers.lowering.type_text import read_type_text
from caretd_parsers.model.expressions import Call, Either, Expression, Generic, Index, Member, Name, Typed, Unwrapped

TEXT = '""'  # stands for any string literal
NEWLINE = "\n"

_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_ALTERNATIVES = frozenset({"or", "||", "??", "?:", "else", ":"})
_WITHIN_TYPE_ARGUMENTS = frozenset({",", ".", "::", "?", "|", "*", "&", "extends", TEXT})
_MAX_CHAIN_LENGTH = 24


@dataclass(slots=True)
class Bracket:
    """An open bracket, and the items that follow it so far."""

    opener: str
    items: list[str | Bracket] = field(default_factory=list)

    def __str__(self) -> str:
        return self.opener + spell(self.items) + next(c for c, o in _OPENER_OF.items() if o == self.opener)


Items = list[str | Bracket]


def open_brackets(language: Language, text: str) -> list[Bracket]:
    """The text as tokens nested in brackets: the outermost level, then each bracket that is still open at its end."""
    stack = [Bracket("")]
    for token in _lexer(language).findall(text):
        if token in ("(", "[", "{"):
            stack.append(Bracket(token))
        elif token in _OPENER_OF:
            # A bracket that was never closed ends with the one around it.
            depth = next((at for at in reversed(range(len(stack))) if stack[at].opener == _OPENER_OF[token]), 0)
            if depth:
                stack[depth - 1].items.append(stack[depth])
                del stack[depth:]
        elif len(token) > 1 and token[0] in "\"'`":
            stack[-1].items.append(TEXT)
        elif token:
            stack[-1].items.append(token)
    return stack


@lru_cache(maxsize=8192)
def read_expression(language: Language, text: str) -> Expression | None:
    return ExpressionReader(language).value_of(open_brackets(language, text)[0].items)


def is_name(item: str | Bracket) -> bool:
    return isinstance(item, str) and (item[0].isalpha() or item[0] in "_$@#") and item not in ("@", "#")


def spell(items: Items) -> str:
    return " ".join(map(str, items))


class ExpressionReader:
    """A right-to-left parser of the text before a cursor."""

    def __init__(self, language: Language) -> None:
        self._operators = language.member_operators
        self._keywords = language.keywords - language.self_names - language.super_names
        self._steps = 0

    def value_of(self, items: Items) -> Expression | None:
        """A whole expression, with its casts and alternatives."""
        items = [item for item in items if item != NEWLINE]
        if "if" in items[1:] and "else" in items[items.index("if") :]:
            items = items[: items.index("if")] + items[items.index("else", items.index("if")) :]
        cuts = [at for at, item in enumerate(items) if self._is_alternative(item)]
        parts = [items[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(items)], strict=True)]
        options = tuple(option for part in parts[:4] if (option := self._operand(part)))
        return options[0] if len(options) == 1 else Either(options) if options else None

    def ending(self, items: Items, end: int) -> Expression | None:
        """The chain of names, calls and subscripts that ends just before `items[end]`."""
        self._steps += 1
        if end and items[end - 1] in ("!", "!!", "?") and self._steps <= 8 * _MAX_CHAIN_LENGTH:
            return Unwrapped(self.ending(items, end - 1))
        if not end or self._steps > 8 * _MAX_CHAIN_LENGTH:
            return None
        last = items[end - 1]
        if isinstance(last, Bracket):
            return self._bracketed(items, end - 1, last)
        if not is_name(last) and not (last.isdigit() and items[end - 2 : end - 1] == ["."]):  # a tuple's field
            return None
        if (dot := self.member_operator_before(items, end - 1)) is not None:
            receiver = self.receiver_before(items, dot)
            if receiver is None and items[dot] == "::" and (not dot or str(items[dot - 1]) in ("=", ",", NEWLINE)):
                return Name(last)  # `::Shop`, from the top
            return Unwrapped(receiver) if last == "await" else Member(receiver, last)
        return None if last in self._keywords else Name(last)

    def receiver_before(self, items: Items, operator: int) -> Expression | None:
        receiver = self.callee_before(items, _before_newlines(items, operator))
        return receiver and (Unwrapped(receiver) if items[operator] == "->" else receiver)

    def callee_before(self, items: Items, end: int) -> Expression | None:
        """What a bracket that opens at `items[end]` applies to, with any type arguments between the two."""
        start = _before_type_arguments(items, end)
        type_arguments = _split(items[start + 1 : end - 1]) if start < end else []
        if type_arguments and items[start - 1] == "::":
            start -= 1
        callee = self.ending(items, start)
        types = tuple(read_type_text(spell(argument)) for argument in type_arguments)
        return Generic(callee, types) if callee and types else callee

    def member_operator_before(self, items: Items, end: int) -> int | None:
        at = _before_newlines(items, end) - 1
        return at if at >= 0 and isinstance(items[at], str) and items[at] in self._operators else None

    def _is_alternative(self, item: str | Bracket) -> bool:
        return isinstance(item, str) and item in _ALTERNATIVES and item not in self._operators

    def _operand(self, items: Items) -> Expression | None:
        if "as" in items[1:]:
            at = len(items) - items[::-1].index("as")
            return self._operand(items[: at - 1]) if items[at:] == ["const"] else _typed(items[at:])
        first = items[0] if len(items) > 1 else None
        if isinstance(first, Bracket) and first.opener == "(" and (is_name(items[1]) or isinstance(items[1], Bracket)):
            return _typed(first.items)
        value = self.ending(items, len(items))
        return Unwrapped(value) if items[:1] == ["await"] else value

    def _bracketed(self, items: Items, at: int, bracket: Bracket) -> Expression | None:
        if at and items[at - 1] in (".", "?."):
            if bracket.opener == "(" and items[at - 1] == ".":
                return _typed(bracket.items)  # Go's type assertion
            at -= 1
        if bracket.opener == "[":
            return Index(self.ending(items, at))
        callee = self.callee_before(items, at)
        if callee is None:
            return self.value_of(bracket.items) if bracket.opener == "(" else None
        arguments = _split(bracket.items) if bracket.opener == "(" and bracket.items else []
        return Call(callee, tuple(map(self.value_of, arguments)))


@cache
def _lexer(language: Language) -> re.Pattern[str]:
    """Its one group is empty for a comment."""
    line_comment = language.line_comment
    comment = re.escape(line_comment) + r"[^\n]*" if line_comment else r"(?!)"
    if line_comment == "//":
        comment += r"|/\*[\s\S]*?\*/"
    string = r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`'''
    if "'" not in language.grammar.quotes:  # then it holds one character, or starts a lifetime
        comment += r"|'\w+\b(?!')"
    safe_access = "".join(f"{re.escape(each)}|" for each in ("?.", "&.") if each in language.member_operators)
    return re.compile(rf"{comment}|({string}|[@#]?[\w$]+|\.\.+|{safe_access}->|=>|::|\|\||&&|\?[?:]|!!|[:=!<>]=|\n|\S)")


def _typed(items: Items) -> Typed:
    return Typed(read_type_text(spell(items)))


def _before_newlines(items: Items, end: int) -> int:
    while end and items[end - 1] == NEWLINE:
        end -= 1
    return end


def _before_type_arguments(items: Items, end: int) -> int:
    depth = 0
    for at in reversed(range(max(1, end - 2 * _MAX_CHAIN_LENGTH), end)):
        item = items[at]
        depth += (item == ">") - (item == "<")
        if not depth:
            return at if item == "<" else end
        if isinstance(item, str) and not (is_name(item) or item in _WITHIN_TYPE_ARGUMENTS or item in "<>"):
            break
    return end


def _split(items: Items) -> list[Items]:
    parts: list[Items] = [[]]
    for item in items:
        if item == "," and parts[-1].count("<") <= parts[-1].count(">"):
            parts.append([])
        else:
            parts[-1].append(item)
    return parts
