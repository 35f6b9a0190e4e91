"""Reads a type that no tree describes: one in a comment or a string, or in code that is still being typed."""

from __future__ import annotations

import re
from functools import lru_cache

from caretd_parsers.lowering.rules import either
from caretd_parsers.model.expressions import LIST, MAP, TUPLE, Expression, Generic, built_in, chain_of

_TOKEN = re.compile(r"::|[\w$]+|[^\s'\"]")
_SEPARATORS = frozenset({".", "::", "\\"})
_CLOSERS = {"(": ")", "[": "]", "<": ">", "{": "}"}
_ENDS = frozenset({*_CLOSERS.values(), ",", ";", ":", "|", "=", ""})
_MAX_DEPTH = 12


@lru_cache(maxsize=2048)
def read_type_text(text: str) -> Expression | None:
    return _TypeText(text).union(0)


class _TypeText:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(text)[::-1]

    def union(self, depth: int) -> Expression | None:
        options = [self._term(depth)]
        while self._accept("|", "&"):
            options.append(self._term(depth))
        return either(filter(None, options))

    def _term(self, depth: int) -> Expression | None:
        while self._peek() not in _ENDS and not (self._is_word() or self._peek() in _CLOSERS):
            self._tokens.pop()
        if self._peek() in _ENDS or depth > _MAX_DEPTH:
            return None
        type = self._primary(self._tokens.pop(), depth + 1)
        while True:
            if self._tokens[-2:] == ["]", "["]:
                del self._tokens[-2:]
                type = built_in(LIST, type)
            elif not self._accept("?", "!", "*", "const"):
                return type

    def _primary(self, token: str, depth: int) -> Expression | None:
        if token in _CLOSERS:
            inner = self._list(_CLOSERS[token], depth)
            if len(inner) == 1 and token in "(<":
                return inner[0]
            return built_in(MAP if token == "{" else LIST if len(inner) == 1 else TUPLE, *inner)
        path = [token]
        while self._accept(*_SEPARATORS) and self._is_word():
            path.append(self._tokens.pop())
        if self._peek() in ("<", "[") and self._tokens[-2:] != ["]", "["]:
            return Generic(chain_of(path), self._list(_CLOSERS[self._tokens.pop()], depth))
        # A word before another qualifies it, as `const` and `struct` do.
        return self._term(depth) if self._is_word() and self._peek() != "const" else chain_of(path)

    def _list(self, closer: str, depth: int) -> tuple[Expression, ...]:
        items = []
        while self._tokens and not self._accept(closer):
            before = len(self._tokens)
            item = self.union(depth)
            if self._accept(":", "="):  # what came before was a label
                continue
            if item:
                items.append(item)
            if not self._accept(",", ";") and len(self._tokens) == before:
                self._tokens.pop()
        return tuple(items)

    def _is_word(self) -> bool:
        first = self._peek()[:1]
        return first.isalnum() or first in ("_", "$")

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _accept(self, *tokens: str) -> bool:
        if self._peek() in tokens:
            self._tokens.pop()
            return True
        return False
