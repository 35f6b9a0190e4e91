"""Parses one edited declaration alone, so that a keystroke costs the same in a file of any length.

It serves edits that keep the number of lines and declare nothing new, which most keystrokes are. The saved declaration
is parsed alone too. If that does not give the facts which it has in its file, the file is reparsed instead.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from caretd_parsers.grammar.language import Language
from caretd_parsers.lowering.comments import comment_start
from caretd_parsers.lowering.fields import merit
from caretd_parsers.model.bindings import COLUMN_BITS, Binding
from caretd_parsers.model.facts import CONTAINER_KINDS, NO_PARENT, Chunk, FileFacts, Import, Kind, Symbol
from caretd_parsers.model.occurrences import Occurrence
from caretd_parsers.syntax.chunking import MAX_LINES

_START = attrgetter("start")


class _Part(NamedTuple):
    """The facts of a fragment's own lines, numbered as in the file."""

    symbols: list[Symbol]
    imports: list[Import]
    bindings: list[Binding]
    chunk_lines: list[tuple[int, int]]
    error_lines: list[int]


class Fragment:
    """A declaration with the headers of the types around it, cut out of one version of its file."""

    def __init__(self, language: Language, lines: Sequence[str], facts: FileFacts, number: int) -> None:
        """`number` is the declaration's place among the symbols."""
        symbol, grammar = facts.symbols[number], language.grammar
        self.start, self.end = comment_start(language, lines, symbol.start), symbol.end
        self.editable = range(symbol.start, symbol.end)
        self._facts, self._number = facts, number
        self._above: list[str] = []
        self._below: list[str] = []
        while symbol.parent != NO_PARENT:
            symbol = facts.symbols[symbol.parent]
            self._above[:0] = lines[symbol.start : symbol.signature_end]
            self._below += [] if grammar.block_opener else [lines[symbol.end - 1]]
        self._above[:0] = filter(None, [grammar.prologue])
        self._shift = self.start - len(self._above)
        self._before: _Part | None = None
        self._numbers: dict[tuple[int, int], int] = {}

    @property
    def offset(self) -> int:
        """Where the declaration starts in the result of `text`."""
        return sum(len(line) + 1 for line in self._above)

    @property
    def is_checked(self) -> bool:
        return self._before is not None

    def text(self, lines: Sequence[str]) -> str:
        """What to parse, given the lines of the whole file."""
        return "\n".join([*self._above, *lines[self.start : self.end], *self._below, ""])

    def check(self, alone: FileFacts) -> bool:
        """Whether the unedited declaration reads alone as it does in its file."""
        facts, part = self._facts, self._part_of(alone)
        inside = ((number, each) for number, each in enumerate(facts.symbols) if self.start <= each.start < self.end)
        self._numbers = {(symbol.line, symbol.column): number for number, symbol in inside}
        places = {(symbol.line, symbol.column) for symbol in part.symbols} if part else set()
        if (
            part
            and places >= self._numbers.keys()
            and part.error_lines == [line for line in facts.error_lines if self.start <= line < self.end]
            and part.bindings == facts.bindings.between(self.start, self.end)
            and _occurrences(alone, self.start - self._shift, self.end - self._shift, self._shift)
            == _occurrences(facts, self.start, self.end, 0)
        ):
            self._before = part
        return self.is_checked

    def patched(self, alone: FileFacts) -> FileFacts | None:
        """The file's facts with those of the edited declaration. None if the edit may reach beyond it."""
        facts, before, part = self._facts, self._before, self._part_of(alone)
        other_errors = [line for line in facts.error_lines if not self.start <= line < self.end]
        # An error elsewhere may be the other half of one in here.
        if not (before and part) or part.imports != before.imports or (part.error_lines and other_errors):
            return None
        symbols = self._symbols(before.symbols, part.symbols)
        has_members = any(symbol.local for symbol in part.symbols)  # chunks are then cut along those
        if symbols is None or (has_members and part.chunk_lines != before.chunk_lines):
            return None
        error_lines = tuple(sorted([*other_errors, *part.error_lines]))
        return replace(
            facts,
            symbols=symbols,
            bindings=facts.bindings.with_lines(self.start, self.end, part.bindings),
            occurrences=facts.occurrences.with_lines_from(alone.occurrences, self.start, self.end, self._shift),
            chunks=facts.chunks if part.chunk_lines == before.chunk_lines else self._chunks(part.chunk_lines),
            has_errors=bool(error_lines),
            error_lines=error_lines,
        )

    def _part_of(self, alone: FileFacts) -> _Part | None:
        """None unless the declaration still fills its lines, and all that it binds ends with it."""
        start, end, shift = self.start - self._shift, self.end - self._shift, self._shift
        symbols = [symbol.moved(shift, symbol.parent) for symbol in alone.symbols if start <= symbol.start < end]
        bindings = alone.bindings.between(start, end)
        own = self._facts.symbols[self._number]
        if (
            not any((symbol.start, symbol.end, symbol.name) == (own.start, own.end, own.name) for symbol in symbols)
            or any(not start <= line < end for line in alone.error_lines)
            or any(each.scope_end > end << COLUMN_BITS or each.scope_start < start << COLUMN_BITS for each in bindings)
        ):
            return None
        chunks = alone.chunks if end - start > MAX_LINES else ()
        return _Part(
            symbols,
            [each for each in alone.imports if start <= each.start < end],
            [binding.moved(shift) for binding in bindings],
            [(chunk.start + shift, chunk.end + shift) for chunk in chunks if start <= chunk.start < end],
            [line + shift for line in alone.error_lines],
        )

    def _symbols(self, before: list[Symbol], after: list[Symbol]) -> tuple[Symbol, ...] | None:
        """A field may take another value, as long as the same assignment of the class still stands for it."""
        symbols = self._facts.symbols
        if list(map(_role, before)) != list(map(_role, after)):
            return None
        for old, new in zip(before, after, strict=True):
            if old != new and (number := self._numbers.get((old.line, old.column))) is not None:
                if replace(old, parent=symbols[number].parent) != symbols[number]:
                    return None
                symbols = (*symbols[:number], replace(new, parent=symbols[number].parent), *symbols[number + 1 :])
        return symbols

    def _chunks(self, lines: list[tuple[int, int]]) -> tuple[Chunk, ...]:
        chunks = self._facts.chunks
        first, last = (bisect_left(chunks, line, key=_START) for line in (self.start, self.end))
        return (*chunks[:first], *(Chunk(*span, self._number) for span in lines), *chunks[last:])


def fragment_at(language: Language, lines: Sequence[str], facts: FileFacts, line: int) -> Fragment | None:
    """Of the outermost function or variable around the line, if that has its lines to itself."""
    if language.compose or not (language.is_program and language.grammar.is_spliced):
        return None
    for number, symbol in enumerate(facts.symbols):
        if symbol.start <= line < symbol.end and symbol.kind not in CONTAINER_KINDS:
            is_apart = (
                facts.symbols[symbol.parent].signature_end <= symbol.start
                if symbol.parent != NO_PARENT
                else not lines[symbol.start][:1].isspace()  # otherwise it stands in a block, which may be a loop
            )
            has_members = any(each.parent == number and not each.local for each in facts.symbols[number : number + 2])
            return Fragment(language, lines, facts, number) if is_apart and not has_members else None
    return None


def _role(symbol: Symbol) -> tuple[object, ...]:
    """All by which a document files a symbol, cuts chunks or chooses among a field's assignments."""
    rank = merit(symbol) if symbol.kind is Kind.FIELD else symbol.value if symbol.is_alias else None
    return symbol.qualified_name, symbol.kind, symbol.parent, symbol.start, symbol.end, symbol.owner, symbol.bases, rank


def _occurrences(facts: FileFacts, start: int, end: int, shift: int) -> list[Occurrence]:
    rows = facts.occurrences.between(start, end).tolist()
    return [facts.occurrences.unpacked((line + shift, *rest)) for line, *rest in rows]
