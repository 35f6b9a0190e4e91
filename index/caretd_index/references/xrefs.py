"""Cross-references: the occurrences of a name in a file, resolved once and kept until what they depend on changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any
from weakref import WeakKeyDictionary

from msgspec import Struct

from caretd_index.indexing.document import Definition, Document, SymbolId, extending
from caretd_index.indexing.file_cache import CacheReader, FileCache
from caretd_index.indexing.occurrences import occurrences_of, unread_mentions
from caretd_index.indexing.tables import Tables
from caretd_index.semantics.facade import Resolution, Semantics
from caretd_index.semantics.names.scoping import is_super
from caretd_index.semantics.values import Gap, Site
from caretd_index.workers.pacing import Sliced
from caretd_parsers.model.expressions import Call, Expression, Keyword, Member, last_name, named_by
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Occurrence, Role

MAX_CACHED = 40_000  # pairs of a file and a name, of about a kilobyte each

_MAX_COMPARED = 100
_CACHES: WeakKeyDictionary[Tables, FileCache[Any]] = WeakKeyDictionary()


class Resolved(Struct, frozen=True, cache_hash=True, gc=False):
    """A `Resolution` that outlasts its documents. Each id is that of a canonical declaration."""

    symbols: tuple[SymbolId, ...] = ()
    guesses: tuple[SymbolId, ...] = ()
    constructors: tuple[SymbolId, ...] = ()  # and call operators, which a call of a type or a value may run
    external: tuple[str, ...] = ()
    gap: Gap | None = None
    is_local: bool = False
    through_super: SymbolId | None = None  # the class in which it is asked of `super`, and so of no sibling


class Xref(Struct, frozen=True, gc=False):
    """One occurrence, with what it means."""

    line: int
    column: int
    length: int
    role: Role
    resolved: Resolved
    expression: Expression | None  # kept where the name is not known to mean a symbol
    declares: SymbolId | None  # the symbol that it is a declaration of, and so no use of

    @property
    def occurrence(self) -> Occurrence:
        return Occurrence(self.line, self.column, self.length, self.role, self.expression)


class Base(Struct, frozen=True, gc=False):
    """What a type names as one of its bases."""

    subtype: SymbolId
    resolved: Resolved


class CrossReferences:
    """The cross-references of one snapshot. Those into libraries are not kept, since libraries come and go."""

    def __init__(self, semantics: Semantics) -> None:
        self.semantics, self._snapshot = semantics, semantics.snapshot
        is_shared = self._snapshot.installed is None and self._snapshot.is_actual
        self._cache = cache_of(self._snapshot.tables) if is_shared else FileCache()
        self._reader: CacheReader[Any] | None = None

    def reader(self) -> Sliced[CacheReader[Any]]:
        """Also for what is derived from a file's cross-references."""
        self._reader = self._reader or (yield from self._cache.reader(self._snapshot))
        return self._reader

    def of(self, document: Document, name: str) -> Sliced[tuple[Xref, ...]]:
        """In the order of the text."""
        reader = yield from self.reader()
        xrefs: tuple[Xref, ...] | None = reader.get(document, name)
        if xrefs is None:
            found: list[Xref] = []
            with self.semantics.tracking() as reads:
                for occurrence in occurrences_of(document, name):
                    found.append(self.resolve(document, occurrence))
                    yield None
            unread = Resolved(gap=Gap.SYNTAX)
            found += (Xref(*each[:4], unread, None, None) for each in unread_mentions(document, name))
            reader.put(document, name, xrefs := tuple(found), reads.dependencies())
        return xrefs

    def bases(self, document: Document, name: str) -> Sliced[tuple[Base, ...]]:
        """Those that the file's types write with this name."""
        reader = yield from self.reader()
        bases: tuple[Base, ...] | None = reader.get(document, key := extending(name))
        if bases is None:
            with self.semantics.tracking() as reads:
                bases = tuple(base for block in document.named(key) for base in self._bases_of(block, name))
            reader.put(document, key, bases, reads.dependencies())
        return bases

    def _bases_of(self, block: Definition, name: str) -> Iterator[Base]:
        semantics, symbol = self.semantics, block.symbol
        subtype = semantics.canonical(
            (semantics.extended_type(block) if symbol.kind is Kind.EXTENSION else None) or block
        ).id
        for written in (written for written in symbol.bases if last_name(written) == name):
            found = semantics.resolve_expression(
                Site(block.document, symbol.line, symbol.column), written, Role.INHERIT
            )
            meant = tuple(each for each in self._ids(found.definitions) if each != subtype)
            yield Base(subtype, Resolved(meant, external=found.external, gap=found.gap))

    def resolve(self, document: Document, occurrence: Occurrence) -> Xref:
        """One alone, and afresh."""
        semantics, name = self.semantics, document.name_of(occurrence)
        line, column, length, role, expression = occurrence
        declared = document.declared_at(line, column, name)
        if declared and declared.symbol.owner and declared.symbol.kind in CALLABLE_KINDS:  # `void Bowl::fire() {`
            return Xref(line, column, length, role, Resolved(), None, semantics.canonical(declared).id)
        found, site = semantics.resolve(document, occurrence), Site(document, line, column)
        run = semantics.run_by(site, expression, found) if role is Role.CALL or isinstance(expression, Call) else ()
        ids = self._ids(found.definitions), self._ids(found.guesses), self._ids(run)
        resolved = Resolved(*ids, found.external, found.gap, bool(found.locals), self._through_super(site, expression))
        kept = expression if _is_open(found, expression) or resolved.through_super else None
        role = Role.INHERIT if _is_base(document, occurrence, name) else role
        return Xref(line, column, length, role, resolved, kept, self._declaration(declared, role))

    def _ids(self, definitions: Iterable[Definition]) -> tuple[SymbolId, ...]:
        return tuple(dict.fromkeys([self.semantics.canonical(each).id for each in definitions]))

    def _declaration(self, declared: Definition | None, role: Role) -> SymbolId | None:
        if declared is None or declared.symbol.kind is Kind.EXTENSION:
            return None
        canonical = self.semantics.canonical(declared)
        is_assignment = declared.symbol.kind not in CALLABLE_KINDS | TYPE_KINDS and role is Role.WRITE
        return None if is_assignment and canonical != declared else canonical.id

    def _through_super(self, site: Site, expression: Expression | None) -> SymbolId | None:
        if not (isinstance(named := named_by(expression), Member) and is_super(site.document, named.base)):
            return None
        own = self.semantics.own_instance(site)
        return self.semantics.canonical(own.type).id if own else None


def cache_of(tables: Tables) -> FileCache[Any]:
    if tables not in _CACHES:
        _CACHES[tables] = FileCache(MAX_CACHED, _MAX_COMPARED)
    return _CACHES[tables]


def _is_open(found: Resolution, expression: Expression | None) -> bool:
    return bool(found.gap or not (found.definitions or found.external) or isinstance(expression, Keyword))


def _is_base(document: Document, occurrence: Occurrence, name: str) -> bool:
    if occurrence.role in (Role.WRITE, Role.IMPORT) or not document.is_filed_under(extending(name)):
        return False
    subtype = document.enclosing(occurrence.line, occurrence.column)
    return subtype is not None and name in map(last_name, subtype.symbol.bases)
