"""A link is a reference that a framework makes. What it leads to may be a symbol that no parser lists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caretd_index.indexing.document import IMPLIED, Definition, Document, SymbolId
from caretd_index.semantics.values import Gap
from caretd_parsers.model.facts import NO_PARENT, Kind, Symbol
from caretd_parsers.model.occurrences import Role
from caretd_parsers.model.terms import Referent

Lines = tuple[Document, Sequence[int]]  # in order


class Implied(Definition, frozen=True):
    """A route, a template, a variable of the environment or the like. Its qualified name holds for all files."""

    own: Symbol
    referent: Referent

    @property
    def symbol(self) -> Symbol:
        return self.own

    @property
    def id(self) -> SymbolId:
        return SymbolId(f"\n{self.referent.name}", self.own.qualified_name, 0)

    @property
    def children(self) -> list[Definition]:
        return []


def implied(
    referent: Referent, kind: Kind, document: Document, place: tuple[int, int], name: str, whole: str = "", end: int = 0
) -> Implied:
    """`whole` is its qualified name, and `end` the first line after it."""
    line, column = place
    lines = line, max(end, line + 1), line, column, line, line + 1
    symbol = Symbol(name, kind, whole or name, NO_PARENT, *lines, document.line(line).strip())
    return Implied(document, IMPLIED, symbol, referent)


class Link(NamedTuple):
    """One name at one place. With a gap and no targets, it may mean any symbol of its name that its linker serves."""

    document: Document
    line: int
    column: int
    name: str
    referent: Referent
    targets: tuple[Definition, ...]
    gap: Gap | None = None  # why it is only possible
    role: Role = Role.READ
    written_length: int = 0  # where it is not written as its name

    @property
    def length(self) -> int:
        return self.written_length or len(self.name)

    @property
    def is_broken(self) -> bool:
        """Whether a rule proves what sort of thing it names, and the workspace has no such thing."""
        return not (self.targets or self.gap)


def gap_among(targets: Sequence[Definition], is_proven: bool = True) -> Gap | None:
    return Gap.AMBIGUOUS if len(targets) > 1 else None if is_proven else Gap.CONVENTION


class Expectation(NamedTuple):
    """A symbol that a framework takes at a cursor."""

    definition: Definition
    referent: Referent
