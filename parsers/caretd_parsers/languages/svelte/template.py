"""Svelte's blocks and directives."""

from __future__ import annotations

import re

from caretd_parsers.languages.html.markup import Attribute, Tag, split_at_commas
from caretd_parsers.languages.html.templates import BracedTemplate
from caretd_parsers.syntax.regions import Span

_BLOCK = re.compile(r"\s*([#:/@])(else\s+if|\w+)|\s*(?=(?:const|let)\s)")
_EACH = re.compile(r"(.*)\sas\s+(.+?)(?:\s*\((.*)\))?\s*", re.DOTALL)
_AWAIT = re.compile(r"(.*?)(?:\s(then|catch)\b(.*))?", re.DOTALL)
_NAME_FUNCTIONS = ("use", "transition", "in", "out", "animate")
_HAVE_SHORTHANDS = ("bind", "class", "style")


class SvelteTemplate(BracedTemplate):
    """Reads the code out of a Svelte component's markup."""

    def __init__(self, text: str) -> None:
        self._awaited: list[Span] = []
        super().__init__(text)

    def element(self, tag: Tag) -> None:
        super().element(tag)
        for name, start, value, _ in tag.attributes:
            if name.startswith("let:"):
                self.parameters(value or Span(start + len("let:"), start + len(name)), start)

    def attribute(self, attribute: Attribute) -> None:
        directive, colon, name = attribute.name.partition("|")[0].partition(":")
        if colon and (directive in _NAME_FUNCTIONS or (directive in _HAVE_SHORTHANDS and not attribute.value)):
            start = attribute.start + len(directive) + 1
            if "." in name:
                self.expression(Span(start, start + len(name)))
            else:
                self.mention(name, start)
        if not attribute.name.startswith("let:"):
            super().attribute(attribute)

    def interpolation(self, span: Span) -> None:
        block = _BLOCK.match(self.text, *span)
        if block is None or (block[1] == "/" and self.text[block.end() : span.end].strip()):
            self.expression(span)
            return
        mark, word, rest = block[1], block[2], Span(block.end(), span.end)
        if mark == "/":
            self.end(f"#{word}", span.end)
            del self._awaited[len(self._awaited) - (word == "await") :]
        elif mark == "#":
            self.begin(f"#{word}")
            self._start_block(word, rest)
        elif word in ("then", "catch"):
            self._settle(word, rest)
        elif word in ("const", None):
            self.code.add("const " if word else "", span.start)
            self.code.copy(rest)
            self.code.add("\n;", span.end)
        else:
            self.expression(rest)

    def _start_block(self, word: str, rest: Span) -> None:
        if word == "each" and (each := _EACH.fullmatch(self.text, *rest)):
            self.loop(split_at_commas(self.text, Span(*each.span(2))), Span(*each.span(1)), rest.start, each.end(2))
            if each[3]:
                self.expression(Span(*each.span(3)))
        elif word == "await" and (awaited := _AWAIT.fullmatch(self.text, *rest)):
            self._awaited.append(Span(*awaited.span(1)))
            self.expression(self._awaited[-1])
            if awaited[2]:
                self._settle(awaited[2], Span(*awaited.span(3)))
        elif word == "snippet":
            self.code.add("function ", rest.start)
            self.code.copy(rest)
            self.open_scope("", rest.end)
        else:
            self.expression(rest)
            self.open_scope("", rest.end)

    def _settle(self, word: str, pattern: Span) -> None:
        self.end("#await", pattern.start)
        self.begin("#await")
        if self.read(pattern).strip():
            self.open_scope("", pattern.start)
            self.code.add("const ", pattern.start)
            self.code.copy(pattern)
            promise = self.read(self._awaited[-1]) if word == "then" and self._awaited else "undefined"
            self.code.add(f" = await ({promise});\n", pattern.end)
