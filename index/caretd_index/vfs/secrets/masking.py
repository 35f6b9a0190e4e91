"""Hides secrets in literals, comments and plain text. Code is never changed, and nothing moves."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate

from msgspec.structs import replace

from caretd_index.vfs.secrets.assigned_secrets import FileStyle, assigned_secrets, style_of
from caretd_index.vfs.secrets.token_shapes import shaped_secrets
from caretd_parsers import language_named
from caretd_parsers.model.facts import CALLABLE_KINDS, FileFacts
from caretd_parsers.syntax.lexing import Lexical, Literals

Mask = tuple[int, int]  # a start and an end offset, within one line

_LABEL = "REDACTED"


def parse_masked(path: str, text: str, parse: Callable[[str], FileFacts]) -> tuple[str, FileFacts]:
    """The masked text and its facts. The real text is parsed first, since its facts say what is code."""
    facts = parse(text)
    masks = _masks_in(text, _Code(text, facts), style_of(path))
    if not masks:
        return text, facts
    text = masked(text, masks)
    return text, replace(parse(text), masks=masks)  # signatures and docs quote the text


def mask_plain_text(text: str) -> str:
    """For text in no language, such as a question or a log."""
    return masked(text, _masks_in(text, _Code(text, FileFacts("")), FileStyle.OTHER))


def masked(text: str, masks: Sequence[Mask]) -> str:
    pieces, done = [], 0
    for start, end in masks:
        pieces += [text[done:start], (_LABEL if end - start >= len(_LABEL) else "").ljust(end - start, "_")]
        done = end
    return "".join([*pieces, text[done:]]) if masks else text


def shows_mask(answer: str, text: str, masks: Sequence[Mask]) -> bool:
    """Whether an answer quotes one of the masks of a text, or the start of one."""
    return any(text[max(start - 1, 0) : min(end, start + len(_LABEL))] in answer for start, end in masks)


class _Code:
    """Tells the code of a text from the rest."""

    def __init__(self, text: str, facts: FileFacts) -> None:
        language = language_named(facts.language)
        self._text, self._facts = text, facts
        # In a shell script, as in settings, a bare word is a string.
        self._language = language if language and language.is_program and language.family != "bash" else None
        self._offset = self._line = 0
        self._literals: dict[int, Literals] = {}

    def has_name_in(self, start: int, end: int) -> bool:
        """Spans must come in the order of the text."""
        self._line += self._text.count("\n", self._offset, start)
        self._offset, line, facts = start, self._line, self._facts
        rows = facts.occurrences.between(line, line + 1)
        names = [*zip(rows["column"].tolist(), rows["length"].tolist(), strict=True), *self._declared.get(line, ())]
        first = start - self._text.rfind("\n", 0, start) - 1 if names else 0
        return any(column < first + end - start and first < column + length for column, length in names)

    def is_text(self, offset: int) -> bool:
        if self._facts.regions and not self._is_in_region(offset):
            return True
        language = language_named(self._facts.regions[0].language) if self._facts.regions else self._language
        if language is None:
            return True
        at = bisect_right(self._borders, offset)
        start, end = self._borders[at - 1 : at + 1]
        if start not in self._literals:
            self._literals[start] = Literals(language, self._text[start:end])
        return self._literals[start].at(offset - start) is not Lexical.CODE

    def _is_in_region(self, offset: int) -> bool:
        column = offset - self._text.rfind("\n", 0, offset) - 1
        return self._facts.region_at(self._text.count("\n", 0, offset), column) is not None

    @cached_property
    def _borders(self) -> list[int]:
        """Offsets that lie in no literal, so that only the text between two is read: where functions begin."""
        starts, facts = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))], self._facts
        symbols = () if facts.regions or facts.has_errors else facts.symbols
        functions = (each for each in symbols if each.kind in CALLABLE_KINDS and not each.local)
        names = ((starts[each.line], starts[each.line] + each.column) for each in functions)
        # A doc comment may declare a function too, but not at the start of its line.
        return sorted({0, starts[-1], *(name for line, name in names if self._text[line:name].lstrip()[:1].isalpha())})

    @cached_property
    def _declared(self) -> dict[int, list[tuple[int, int]]]:
        """The column and length of each symbol's name, by line. A key of settings is no code."""
        names: dict[int, list[tuple[int, int]]] = {}
        for symbol in self._facts.symbols if self._language else ():
            names.setdefault(symbol.line, []).append((symbol.column, len(symbol.name)))
        return names


def _masks_in(text: str, code: _Code, style: FileStyle) -> tuple[Mask, ...]:
    assigned = assigned_secrets(text, style)
    literal = ((start, end) for start, end, is_quoted in assigned if is_quoted or code.is_text(start))
    return _merged(span for span in sorted([*shaped_secrets(text), *literal]) if not code.has_name_in(*span))


def _merged(spans: Iterable[Mask]) -> tuple[Mask, ...]:
    merged: list[Mask] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
