"""The one rule for derived values: each notes what it has read, and is stale once any of that would differ.

A value reads keys, which are names and the keys of `document.py`, and it asks queries, such as where an import leads.
An edit inside a body changes no key, unless the function's result or a field is inferred from what it assigns.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct, structs

from caretd_index.indexing.document import Definition, Document, keys_of_symbol
from caretd_parsers.grammar.resolution import Typing
from caretd_parsers.model.bindings import COLUMN_BITS, END_OF_FILE, Binding, Origin
from caretd_parsers.model.expressions import Member, Name, last_name, path_of
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind, Symbol

LAYOUT = "\nlayout"  # changes with the set of files and their manifests, and then each query is asked again


def stars_of(path: str) -> str:
    """The key for what a file imports without naming it."""
    return f"\nstars {path}"


def body_of(path: str, symbol: Symbol) -> str:
    """The key for what a symbol returns or is assigned."""
    return f"\nbody {path} {symbol.name}"


class Query(Struct, frozen=True, eq=False, gc=False):
    """A question about a snapshot that has no key, and the answer that it got."""

    ask: Callable[..., object]  # takes a snapshot and the arguments
    arguments: tuple[object, ...]
    answer: Any

    def holds(self, snapshot: object) -> bool:
        return bool(self.ask(snapshot, *self.arguments) == self.answer)


class Dependencies(NamedTuple):
    """All that one derived value has read."""

    keys: tuple[str, ...]
    queries: tuple[Query, ...]

    def hold(self, snapshot: object, changed: set[str]) -> bool:
        """`changed` is from `changed_keys`."""
        if not changed.isdisjoint(self.keys):
            return False
        return LAYOUT not in changed or all(query.holds(snapshot) for query in self.queries)


@lru_cache(maxsize=2)  # each cache asks about the same save
def changed_keys(old: Document | None, new: Document | None) -> frozenset[str]:
    """The keys under which two versions of a file differ. A declaration that has only moved is no change."""
    changed = frozenset(key for key, _ in _offers(old) ^ _offers(new))
    return changed.union(_changed_bodies(old, new)) if old and new else changed


def sources_of(definition: Definition) -> list[Binding]:
    """The bindings from which a symbol with no declared type gets its value: what it returns, or is assigned."""
    document, symbol = definition.document, definition.symbol
    by_name = document.facts.bindings.by_name()
    if symbol.kind is Kind.FIELD:
        holder = definition.parent or document.enclosing(symbol.line)
        start, end = (holder.symbol.start, holder.symbol.end) if holder else (0, 0)
        return [each for each in by_name[symbol.name] if each.origin is Origin.FIELD and start <= each.line < end]
    if symbol.kind in (Kind.VARIABLE, Kind.CONSTANT) and definition.parent is None:
        named = by_name[symbol.name]
        assigned = (each for each in named if each.origin is Origin.ASSIGNMENT)
        return [
            a for a in assigned if not any(b.declares and b.scope_start <= a.visible_from < b.scope_end for b in named)
        ]
    results = (each for each in by_name[""] if symbol.start <= each.line < symbol.end)
    return [each for each in results if document.enclosing(each.line, each.column) == definition]


def _offers(document: Document | None) -> set[tuple[str, Hashable]]:
    if document is None:
        return set()
    facts, offers, seen = document.facts, set[tuple[str, Hashable]](), Counter[str]()
    for symbol in facts.symbols:
        seen[symbol.name] += 1
        shape = (
            (facts.language, facts.package, symbol.qualified_name, seen[symbol.name], symbol.kind, symbol.owner),
            (symbol.static, symbol.private, symbol.local, symbol.signature.partition("(")[0]),
            (symbol.type, symbol.value, symbol.bases, symbol.parameters, symbol.type_parameters),
            (
                symbol.base_kinds,
                symbol.excluded,
                symbol.is_abstract,
                symbol.is_alias,
                tuple(map(last_name, symbol.decorators)),
            ),
        )
        # Whoever has found a type may have gone through all of its members, without asking for them by name.
        holders = (*symbol.qualified_name.split(".")[-2:-1], *document.folded_keys(symbol))
        offers.update((key, shape) for key in (*keys_of_symbol(symbol), *holders))
    for statement in facts.imports:
        inside = document.enclosing(statement.start)
        shape_of_import = statement.module, statement.name, inside and inside.symbol.qualified_name
        offers.add((statement.alias or stars_of(document.path), shape_of_import))
        if document.rules.typing is Typing.STRUCTURAL:  # the alias of a Go import is only a guess
            offers.add((stars_of(document.path), shape_of_import))
    return offers


def _changed_bodies(old: Document, new: Document) -> Iterator[str]:
    outermost = [
        [(b.name, b.type, b.value) for b in d.facts.bindings if b.scope_end == END_OF_FILE] for d in (old, new)
    ]
    for number, symbol in enumerate(new.facts.symbols):
        if not symbol.type and (before := old.definition(new.id_of(number))):
            after = Definition(new, number)
            may_differ = outermost[0] != outermost[1] or _code_around(before) != _code_around(after)
            if may_differ and _slice_of(before) != _slice_of(after):
                yield body_of(new.path, symbol)


def _code_around(definition: Definition) -> str:
    """All the lines that may bind what its value comes from, but for those at the file's top level."""
    document, symbol = definition.document, definition.symbol
    if symbol.kind not in CALLABLE_KINDS or symbol.local or (definition.parent and definition.parent.symbol.local):
        return document.text
    return document.text[document.offset(symbol.start) : document.offset(min(symbol.end, document.line_count))]


def _slice_of(definition: Definition) -> Hashable:
    """All the bindings that a symbol's value may come from, without their places but in their order."""
    document, symbol = definition.document, definition.symbol
    by_name, found = document.facts.bindings.by_name(), sources_of(definition)
    pending = [(symbol.value, symbol.line), *((each.value, each.line) for each in found)]
    for value, line in pending:
        for binding in (binding for name in _names_in(value) for binding in by_name[name]):
            if binding.scope_start >> COLUMN_BITS <= line <= binding.scope_end >> COLUMN_BITS and binding not in found:
                found.append(binding)
                pending.append((binding.value, binding.line))
    ranks = {place: rank for rank, place in enumerate(sorted({at for each in found for at in _places_of(each)}))}
    lines = sorted({each.line for each in found})
    indents = [*map(document.least_indent, lines, lines), *map(document.least_indent, lines, lines[1:])]
    shapes = ((b.name, b.origin, b.type, b.value, b.is_conditional, *map(ranks.get, _places_of(b))) for b in found)
    return (*shapes, *indents)


def _places_of(binding: Binding) -> Sequence[int]:
    above = ((binding.line - lines) << COLUMN_BITS for span in binding.reaches_above for lines in span)
    own = binding.line << COLUMN_BITS | binding.column
    return own, binding.scope_start, binding.visible_from, binding.scope_end, *above


def _names_in(expression: object) -> Iterator[str]:
    """Also each path of names, since a type test may be about one."""
    if isinstance(expression, Name):
        yield expression.name
    elif isinstance(expression, Struct | tuple):
        if path := ".".join(path_of(expression)) if isinstance(expression, Member) else "":
            yield path
        for part in expression if isinstance(expression, tuple) else structs.astuple(expression):
            yield from _names_in(part)
