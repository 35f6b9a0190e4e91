"""Follows one relation from some symbols, to any depth and through cycles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.references.outgoing import references_from
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty, LibraryName, Target, is_stub
from caretd_index.references.uses import UseSearch
from caretd_index.semantics.facade import Local, Semantics
from caretd_index.semantics.values import Site
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role

Direction = Literal["subtypes", "supertypes", "callers", "callees"]
Place = tuple[Document, int, int, int]  # a line, a column and a length


class Reached(NamedTuple):
    """A symbol that a walk has come to, and how."""

    symbol: Definition | Document  # a document stands for the code at its top level
    depth: int
    certainty: Certainty  # that of the weakest step on the way
    source: Target  # the step before
    places: tuple[Place, ...] = ()  # of the calls

    @property
    def document(self) -> Document:
        return self.symbol if isinstance(self.symbol, Document) else self.symbol.document


class Walk:
    """A traversal of the call or type hierarchy that visits each symbol once."""

    def __init__(self, semantics: Semantics, direction: Direction) -> None:
        self.reached: dict[Definition | Document, Reached] = {}
        self.unresolved_calls = 0  # whose receivers are unknown, and whose names are common
        self._semantics, self._direction, self._relatives = semantics, direction, Relatives(semantics)

    def run(self, targets: Sequence[Target], depth: int) -> Iterator[None]:
        """Breadth first, so each symbol is reached at its least depth."""
        frontier: dict[Target, Certainty] = dict.fromkeys(targets, Certainty.EXACT)
        followed = set(frontier)
        for level in range(1, depth + 1):
            found: dict[Definition | Document, Reached] = {}
            for source, so_far in frontier.items():
                for step in self._steps_from(source):
                    if step and (symbol := self._with_code(step.symbol)) not in self.reached:
                        certainty = max(so_far, step.certainty)
                        self._keep_surest(found, step._replace(symbol=symbol, depth=level, certainty=certainty))
                    yield None
            self.reached |= found
            frontier = {s: r.certainty for s, r in found.items() if isinstance(s, Definition) and s not in followed}
            followed.update(frontier)
            if not frontier:
                break

    def _with_code(self, symbol: Definition | Document) -> Definition | Document:
        """A prototype or an overload's stub gives way to the declaration that has the body."""
        if isinstance(symbol, Document) or not is_stub(symbol):
            return symbol
        return next((each for each in self._semantics.declarations_of(symbol) if not is_stub(each)), symbol)

    def _as_declared(self, source: Definition | LibraryName) -> Definition | LibraryName:
        """A body outside its class is overridden by way of its prototype."""
        return self._semantics.canonical(source) if isinstance(source, Definition) else source

    @staticmethod
    def _keep_surest(found: dict[Definition | Document, Reached], step: Reached) -> None:
        earlier = found.get(step.symbol)
        if earlier and earlier.source == step.source:
            step = step._replace(certainty=min(earlier.certainty, step.certainty), places=earlier.places + step.places)
        if earlier is None or earlier.source == step.source or step.certainty < earlier.certainty:
            found[step.symbol] = step

    def _steps_from(self, source: Target) -> Iterator[Reached | None]:
        if self._direction == "callers":
            yield from self._callers(source)
        elif self._direction == "subtypes" and not isinstance(source, Local):
            yield from (
                each and Reached(each.definition, 0, each.certainty, source)
                for each in self._relatives.subtypes(self._as_declared(source))
            )
        elif isinstance(source, Local | LibraryName):
            return
        elif self._direction == "supertypes":
            yield from (
                each and Reached(each.definition, 0, each.certainty, source)
                for each in self._relatives.supertypes(self._semantics.canonical(source))
            )
        else:
            yield from self._callees(source)

    def _callers(self, source: Target) -> Iterator[Reached | None]:
        """A function that is passed on is as good as called."""
        is_type = isinstance(source, Definition) and source.symbol.kind in TYPE_KINDS
        for use in UseSearch(self._relatives, [source]).uses():
            if use and (use.role is Role.CALL or (use.role in (Role.READ, Role.WRITE) and not is_type)):
                place = use.document, use.line, use.column, use.length
                yield Reached(use.container or use.document, 0, use.certainty, source, (place,))
            else:
                yield None

    def _callees(self, source: Definition) -> Iterator[Reached | None]:
        semantics = self._semantics
        for body in semantics.declarations_of(source):
            document, symbol = body.document, body.symbol
            for occurrence, callee, certainty in references_from(
                semantics, document, symbol.start, symbol.end, (Role.CALL, Role.READ)
            ):
                is_called = occurrence.role is Role.CALL
                self.unresolved_calls += callee is None and is_called
                if callee and (is_called or callee.symbol.kind in (*CALLABLE_KINDS, Kind.PROPERTY)):
                    places = ((document, occurrence.line, occurrence.column, occurrence.length),)
                    site = Site(document, occurrence.line, occurrence.column)
                    run = (
                        semantics.constructors(site, callee, occurrence.expression)
                        if callee.symbol.kind in TYPE_KINDS
                        else ()
                    )
                    yield from (
                        Reached(each, 0, certainty, source, places) for each in (callee, *map(semantics.canonical, run))
                    )
                    if certainty is Certainty.EXACT and callee.symbol.kind is Kind.METHOD:
                        yield from self._dispatched(callee, source, places)

    def _dispatched(
        self, method: Definition, source: Definition, places: tuple[Place, ...]
    ) -> Iterator[Reached | None]:
        methods = [method]
        for each in methods:
            for override in self._relatives.subtypes(each):
                if override and override.definition not in methods:
                    methods.append(override.definition)
                    yield Reached(override.definition, 0, Certainty.DISPATCH, source, places)
                yield None
