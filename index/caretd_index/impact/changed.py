"""What differs between two versions of a file: its symbols, imports and keys, compared token by token."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from caretd_index.git.changes import FileChange
from caretd_index.indexing.document import Definition, Document
from caretd_parsers.model.bindings import COLUMN_BITS, END_OF_FILE
from caretd_parsers.model.facts import CALLABLE_KINDS, NO_PARENT, Import, Kind
from caretd_parsers.syntax.tokens import CLOSE, OPEN, Token

_VALUE_KINDS = frozenset({Kind.VARIABLE, Kind.CONSTANT, Kind.FIELD, Kind.KEY})
_LAYOUT = re.compile(r"[\s(),;]")
_KEYED_LINES = re.compile(
    r"(?:\.(?:properties|ini|cfg|conf)|requirements[\w.-]*\.(?:txt|in)|constraints\.txt|go\.mod)$"
)
_LINE_KEY = re.compile(r"^[ \t]*(?:require )?(\w[\w./@-]*)(.*)", re.MULTILINE)


class Change(StrEnum):
    """How something differs, the most disruptive first."""

    REMOVED = "removed"
    SIGNATURE = "signature"
    BODY = "body"
    ADDED = "added"


class Changed(NamedTuple):
    """A symbol that differs."""

    definition: Definition  # in the old version, if it is removed
    change: Change
    before: Definition | None = None


class ImportChange(NamedTuple):
    """A name that is no longer imported, newly imported, or imported from elsewhere (`Change.BODY`)."""

    name: str
    change: Change


class FileReport(NamedTuple):
    """All that differs in one file."""

    document: Document  # the new version, unless it is removed
    change: Change | None  # None where only its comments or its layout differ
    symbols: Sequence[Changed] = ()
    imports: Sequence[ImportChange] = ()
    keys: Sequence[tuple[str, Change]] = ()  # of settings and manifests
    differs_outside: bool = False  # of its symbols, imports and keys


def compare(file: FileChange) -> FileReport:
    old, new = file.old, file.new
    if old is None or new is None:
        document, change = (new, Change.ADDED) if new else (old, Change.REMOVED)
        assert document
        symbols = [Changed(each, change) for each in _symbols_of(document) if each.symbol.kind is not Kind.KEY]
        return FileReport(document, change, symbols, differs_outside=not symbols)
    before, after = _Code(old, file.old_tokens), _Code(new, file.new_tokens)
    if before.between(0, END_OF_FILE) == after.between(0, END_OF_FILE):
        return FileReport(new, None)
    changed = list(_changed_symbols(before, after))
    symbols = [each for each in changed if each.definition.symbol.kind is not Kind.KEY]
    keys = list(_outermost_keys(changed)) or list(_changed_lines(old, new))
    imports, is_keyed = list(_changed_imports(old, new)), _KEYED_LINES.search(new.path) and keys
    differs_outside = not is_keyed and before.own(None) != after.own(None)
    is_reordered = not (changed or imports or keys or differs_outside)  # its imports or its symbols
    is_harmless = is_reordered and [each.id for each in _symbols_of(old)] == [each.id for each in _symbols_of(new)]
    return FileReport(
        new,
        None if is_harmless else Change.BODY,
        symbols,
        imports,
        keys,
        differs_outside or (is_reordered and not is_harmless),
    )


class _Code:
    """The tokens of one version."""

    def __init__(self, document: Document, tokens: Sequence[Token]) -> None:
        self.document = document
        self._positions, self._hashes = [position for position, _ in tokens], [hash for _, hash in tokens]
        self._names = sorted(self._position(each.line, each.column) for each in document.facts.symbols)

    def between(self, start: int, end: int) -> list[int]:
        """Without the marks at either end, which belong to whatever stands around it."""
        first, last = bisect_left(self._positions, start), bisect_left(self._positions, end)
        while first < last and self._hashes[first] in (OPEN, CLOSE):
            first += 1
        while first < last and self._hashes[last - 1] == CLOSE:
            last -= 1
        return self._hashes[first:last]

    def own(self, definition: Definition | None) -> list[int]:
        """Without those of the symbols inside it. `None` stands for the file, whose imports are left out too."""
        start, end = self.span(definition) if definition else (0, END_OF_FILE)
        inner = self.document.children(definition.number if definition else NO_PARENT)
        is_whole = definition is not None and definition.symbol.kind in CALLABLE_KINDS
        spans = [] if is_whole else [self.span(each) for each in inner if each.symbol.kind is not Kind.HEADING]
        imports = () if definition else self.document.facts.imports
        spans += ((each.start << COLUMN_BITS, each.end << COLUMN_BITS) for each in imports)
        hashes: list[int] = []
        for first, last in sorted(spans):
            hashes, start = [*hashes, *self.between(start, first)] if start < first else hashes, max(start, last)
        return hashes + self.between(start, end)

    def span(self, definition: Definition) -> tuple[int, int]:
        """Its lines, but from name to name where other symbols share them."""
        symbol, names = definition.symbol, self._names
        start, end = symbol.start << COLUMN_BITS, symbol.end << COLUMN_BITS
        at = bisect_left(names, name := self._position(symbol.line, symbol.column))
        following = at + 1 + _count_inside(definition)
        is_last = (
            following >= len(names) or names[following] < end - (1 << COLUMN_BITS) or symbol.kind in CALLABLE_KINDS
        )
        return name if at and names[at - 1] >= start else start, end if is_last else min(end, names[following])

    def _position(self, line: int, column: int) -> int:
        return line << COLUMN_BITS | len(self.document.line(line)[:column].encode(errors="replace"))


def _count_inside(definition: Definition) -> int:
    return sum(1 + _count_inside(child) for child in definition.children)


def _symbols_of(document: Document) -> list[Definition]:
    return [Definition(document, at) for at, each in enumerate(document.facts.symbols) if each.kind is not Kind.HEADING]


def _changed_symbols(old: _Code, new: _Code) -> Iterator[Changed]:
    """In the order of the new version, and then what is removed."""
    earlier_by_name, later_by_name = _by_name(old.document), _by_name(new.document)
    found: list[Changed] = []
    removed = [
        each for name, definitions in earlier_by_name.items() if name not in later_by_name for each in definitions
    ]
    for name, definitions in later_by_name.items():
        earlier = earlier_by_name.get(name, [])
        # Overloads are paired by their signatures first, and what is left in its order.
        same = {each: _take(earlier, _header(each)) for each in definitions}
        for definition in definitions:
            before = same[definition] or (earlier.pop(0) if earlier else None)
            if before is None:
                found.append(Changed(definition, Change.ADDED))
            elif _shape(before) != _shape(definition):
                found.append(Changed(definition, Change.SIGNATURE, before))
            elif old.between(*old.span(before)) != new.between(*new.span(definition)) and old.own(before) != new.own(
                definition
            ):
                found.append(Changed(definition, Change.BODY if same[definition] else Change.SIGNATURE, before))
        removed += earlier
    yield from sorted(found, key=lambda changed: changed.definition.number)
    yield from (Changed(definition, Change.REMOVED) for definition in sorted(removed, key=lambda each: each.number))


def _by_name(document: Document) -> dict[tuple[str, bool], list[Definition]]:
    groups: dict[tuple[str, bool], list[Definition]] = {}
    for each in _symbols_of(document):
        groups.setdefault((each.symbol.qualified_name, each.symbol.kind is Kind.EXTENSION), []).append(each)
    return groups


def _take(definitions: list[Definition], header: object) -> Definition | None:
    found = next((definition for definition in definitions if _header(definition) == header), None)
    if found:
        definitions.remove(found)
    return found


def _shape(definition: Definition) -> object:
    symbol = definition.symbol
    return symbol.kind, symbol.static, symbol.private, symbol.type, symbol.bases, symbol.parameters


def _header(definition: Definition) -> object:
    """What its users depend on. A variable's signature holds its value, which is its body."""
    symbol = definition.symbol
    return _shape(definition), "" if symbol.kind in _VALUE_KINDS else _LAYOUT.sub("", symbol.signature).replace(
        "'", '"'
    )


def _outermost_keys(changed: Sequence[Changed]) -> Iterator[tuple[str, Change]]:
    whole = {each.definition for each in changed if each.change in (Change.ADDED, Change.REMOVED)}
    for definition, change, _ in changed:
        if definition.symbol.kind is Kind.KEY and definition.parent not in whole:
            yield definition.symbol.qualified_name, change


def _changed_lines(old: Document, new: Document) -> Iterator[tuple[str, Change]]:
    """Of settings and manifests that have no grammar, and a key at the start of each line."""
    if _KEYED_LINES.search(new.path):
        yield from _differences(
            *([(key, "".join(rest.split())) for key, rest in _LINE_KEY.findall(d.text)] for d in (old, new))
        )


def _changed_imports(old: Document, new: Document) -> Iterator[ImportChange]:
    def named(imports: Sequence[Import]) -> list[tuple[str, str]]:
        return [(each.alias or each.module, f"{each.module} {each.name}") for each in imports]

    return map(ImportChange._make, _differences(named(old.facts.imports), named(new.facts.imports)))


def _differences(old: Iterable[tuple[str, str]], new: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Change]]:
    """Of two sets of names with their values."""
    before, after = set(old), set(new)
    earlier, later = {name for name, _ in before}, {name for name, _ in after}
    for name in sorted({name for name, _ in before ^ after}):
        yield name, Change.ADDED if name not in earlier else Change.BODY if name in later else Change.REMOVED
