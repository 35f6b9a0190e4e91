"""One version of one file, saved or in a buffer, with its facts. Never changed, so it is compared by identity."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from caretd_index.indexing.analysis import CALL_OR_TYPE, line_starts_of, names_at, postings_of
from caretd_index.indexing.relations import related_name, relating
from caretd_index.storage.postings import Segment
from caretd_index.storage.records import Bodies, Summary
from caretd_index.text.tokens import count_lines
from caretd_index.vfs.roots import WORKSPACE, FileId, SourceRoot
from caretd_parsers import Language, language_named
from caretd_parsers.grammar.resolution import ResolutionRules
from caretd_parsers.model.bindings import COLUMN_BITS, END_OF_FILE
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, NO_PARENT, TYPE_KINDS, FileFacts, Kind, Symbol
from caretd_parsers.model.occurrences import Occurrence, Rows
from caretd_parsers.syntax.lexing import Lexical, Literals

IMPLIED = -1  # the number of a definition that is not among its document's symbols

_GENERATED_HEADER = re.compile(r"@generated|do not edit|auto-?generated|automatically generated", re.IGNORECASE)
_HEADER_LENGTH = 600
_FEW_CHILDREN = 32
_NO_RULES = ResolutionRules()
_FOLDED_KINDS = TYPE_KINDS | CALLABLE_KINDS
_KINDS_WITH_KEYS = (Kind.KEY, Kind.EXTENSION)


def owned_by(type_name: str) -> str:
    """The key of the members that are declared outside a type."""
    return f"\nin {type_name}"


def extending(type_name: str) -> str:
    """The key of the types that name this one as a base."""
    return f"\nextends {type_name}"


def adding_to(type_name: str) -> str:
    """The key of a type's extensions. Looking among its namesakes would unpack all their files."""
    return f"\nadds to {type_name}"


def renaming(name: str) -> str:
    """The key of the files that import or export this name under another."""
    return f"\nrenames {name}"


def keyed(name: str) -> str:
    """The key of the keys in settings and styles. They are no namesakes of any symbol in code."""
    return f"\nkey {name}"


def spelt_like(folded: str) -> str:
    """The key of the files that declare a name in any letter case, in a language where that does not matter."""
    return f"\nspelt {folded}"


def is_plain_name(key: str) -> bool:
    return not key.startswith("\n")


def keys_of_symbol(symbol: Symbol) -> Iterator[str]:
    yield keyed(symbol.name) if symbol.kind is Kind.KEY else symbol.name
    if symbol.kind is Kind.EXTENSION:
        yield adding_to(symbol.name)
    if symbol.owner:
        yield owned_by(symbol.owner)
    if symbol.is_alias:
        yield renaming(last_name(symbol.value))
    if symbol.kind is Kind.FIELD and (model := related_name(symbol)):
        yield relating(model)
    if symbol.bases:
        yield from {extending(last_name(base)) for base in symbol.bases}


class SymbolId(NamedTuple):
    """Names a symbol in every version of its file that still declares it."""

    path: str
    qualified_name: str
    disambiguator: int  # its place among the file's symbols of that qualified name, such as overloads


class Document:
    """One version of one file: its path, text and facts."""

    def __init__(self, path: str, text: str, facts: FileFacts, root: SourceRoot = WORKSPACE) -> None:
        """`text` ends its lines with "\\n"."""
        self.path = path
        self.text = text
        language = language_named(facts.language)
        self.facts = language.name_after_path(facts, path, text) if language and language.name_after_path else facts
        self.root = root

    def __repr__(self) -> str:
        return f"Document({self.path!r})"

    @property
    def file(self) -> FileId:
        return FileId(self.root, self.path)

    def path_under(self, prefix: str) -> str:
        """See `Snapshot.prefix`. The path of a library outside the workspace is absolute, and needs none."""
        return self.path if self.root.folder else prefix + self.path

    @cached_property
    def language(self) -> Language | None:
        """None where there is no code to resolve, as in settings or in a page without scripts."""
        language = language_named(self.summary.language)
        return None if language and language.is_data and not self.summary.has_regions else language

    @property
    def rules(self) -> ResolutionRules:
        return self.language.rules if self.language else _NO_RULES

    @cached_property
    def summary(self) -> Summary:
        facts, is_marked = self.facts, _GENERATED_HEADER.search(self.text, 0, _HEADER_LENGTH) is not None
        sizes = self.text.count("\n") + 1, len(facts.symbols), len(facts.chunks)
        return Summary(facts.language, facts.package, *sizes, bool(facts.regions), is_marked, facts.masks)

    @cached_property
    def bodies(self) -> Bodies | FileFacts:
        """For a look into a file whose symbols may never be wanted."""
        return self.facts

    @property
    def line_count(self) -> int:
        return self.summary.lines

    def line(self, number: int) -> str:
        return self.text[self._line_starts[number] : self._line_starts[number + 1] - 1]

    def lines(self, start: int, end: int) -> list[str]:
        """The lines of `start..end` that exist."""
        starts = self._line_starts
        start, end = max(start, 0), min(end, len(starts) - 1)
        return self.text[starts[start] : starts[end] - 1].split("\n") if start < end else []

    def with_lines(self, start: int, end: int, text: str, facts: FileFacts) -> Document:
        """These lines have another text, of as many lines. In `facts`, symbols and imports keep their lines."""
        first, last = self.offset(start), self.offset(end) - 1
        changed = Document(self.path, "".join([self.text[:first], text, self.text[last:]]), facts, self.root)
        starts = np.frombuffer(self._line_starts, np.uint32).astype(np.int64)
        starts[end:] += len(text) - (last - first)
        starts[start:end] = line_starts_of(text)[:-1] + first
        changed._line_starts = array("I", starts.astype(np.uint32).tobytes())
        changed._by_name, changed._by_parent, changed._bounds = self._by_name, self._by_parent, self._bounds
        changed.top_level_imports = self.top_level_imports
        if first > _HEADER_LENGTH:
            changed.summary = replace(self.summary, chunks=len(facts.chunks), masks=facts.masks)
        return changed

    def least_indent(self, first: int, last: int) -> int:
        """Among the lines from `first` to `last` that are not blank."""
        indents = (len(line) - len(line.lstrip()) for line in self.lines(first, last + 1) if line.strip())
        return min(indents, default=0)

    def offset(self, line: int, column: int = 0) -> int:
        return self._line_starts[line] + column

    def tokens(self, start: int, end: int) -> int:
        """What these lines cost in the default encoding, to within about one token. Few lines are ever asked for."""
        if (count := self._token_counts.get((start, end))) is None:
            count = self._token_counts[start, end] = count_lines(self.lines(start, end))
        return count

    def chunk_start(self, line: int) -> int:
        """The nearest line at or above this one where the parser saw a statement begin."""
        at = bisect_right(self.bodies.chunks, line, key=attrgetter("start"))
        return self.bodies.chunks[at - 1].start if at else 0

    def code_start(self, line: int, column: int) -> int:
        """The offset at which the script or the template's expression around this place begins."""
        region = self.facts.region_at(line, column)
        return self.offset(*divmod(region.start, 1 << COLUMN_BITS)) if region else 0

    def lexical_at(self, line: int, column: int) -> Lexical:
        """Whether a place lies in code, a string or a comment. Only its chunk is read, and only once."""
        region = self.facts.region_at(line, column) if self.summary.has_regions else None
        language = language_named(region.language) if region else self.language
        if language is None or not language.is_program or (self.summary.has_regions and not region):
            return Lexical.TEXT
        chunks = self.facts.chunks
        at = bisect_right(chunks, line, key=lambda chunk: chunk.start)
        start = max(self.offset(chunks[at - 1].start if at else 0), self.code_start(line, column))
        if start not in self._literals:
            end = self.offset(chunks[at].start) if at < len(chunks) else len(self.text)
            self._literals[start] = Literals(language, self.text[start:end])
        return self._literals[start].at(self.offset(line, column) - start)

    def is_in_template(self, line: int, column: int) -> bool:
        """Of a component: anywhere but in its scripts."""
        if not (self.language and self.language.has_components):
            return False
        region = self.facts.region_at(line, column)
        return region is None or region.is_in_template

    def filing_keys(self) -> Collection[str]:
        """Its symbols' names, and the other keys by which the workspace finds it."""
        return {key for symbol in self.facts.symbols for key in keys_of_symbol(symbol)} | self._other_keys

    def is_filed_under(self, key: str) -> bool:
        return key in self._by_name or (not is_plain_name(key) and key in self._other_keys)

    def folded_keys(self, symbol: Symbol) -> Sequence[str]:
        folded = self.rules.folded(symbol.name) if symbol.kind in _FOLDED_KINDS else None
        return (spelt_like(folded),) if folded else ()

    def name_of(self, occurrence: Occurrence) -> str:
        start = self.offset(occurrence.line, occurrence.column)
        return self.text[start : start + occurrence.length]

    def names_of(self, rows: Rows) -> list[str]:
        return names_at(self.text, np.frombuffer(self._line_starts, np.uint32), rows)

    @cached_property
    def called_names(self) -> set[str]:
        """Those that it calls, constructs or uses as types."""
        return set(self.names_of(self.bodies.occurrences.in_roles(CALL_OR_TYPE)))

    def declared_at(self, line: int, column: int, name: str) -> Definition | None:
        return next((d for d in self.named(name) if (d.symbol.line, d.symbol.column) == (line, column)), None)

    def named(self, name: str) -> list[Definition]:
        return [Definition(self, index) for index in self._by_name.get(name, ())]

    def definition(self, id: SymbolId) -> Definition | None:
        numbers = self._by_qualified_name.get(id.qualified_name, ())
        return Definition(self, numbers[id.disambiguator]) if id.disambiguator < len(numbers) else None

    def id_of(self, number: int) -> SymbolId:
        name = self.facts.symbols[number].qualified_name
        return SymbolId(self.path, name, self._by_qualified_name[name].index(number))

    def children(self, parent: int = NO_PARENT) -> list[Definition]:
        return [Definition(self, index) for index in self._by_parent.get(parent, ())]

    def enclosing(self, line: int, column: int | None = None) -> Definition | None:
        """The innermost symbol whose lines hold `line`. The column tells symbols on one line apart."""
        symbols, found = self.facts.symbols, NO_PARENT
        position = line, END_OF_FILE if column is None else column
        while True:
            # A field that is set inside a method is its sibling, and the method is what holds the line.
            best, longest = NO_PARENT, 0
            for index in self._children_near(found, line):
                symbol = symbols[index]
                if symbol.start <= line < symbol.end:
                    size, has_begun = symbol.end - symbol.start, (symbol.line, symbol.column) <= position
                    follows = size == longest and has_begun and column is not None and symbol.kind is not Kind.FIELD
                    if (size > longest or follows) and (has_begun or not symbol.local):
                        best, longest = index, size
            if best == NO_PARENT:
                return None if found == NO_PARENT else Definition(self, found)
            found = best

    def numbers_around(self, line: int) -> list[int]:
        """Of all the symbols whose lines hold this one, outermost first."""
        symbols, found = self.facts.symbols, [NO_PARENT]
        for parent in found:
            found += [at for at in self._children_near(parent, line) if symbols[at].start <= line < symbols[at].end]
        return found[1:]

    @cached_property
    def top_level_imports(self) -> Collection[tuple[int, int]]:
        """The lines of each import statement that stands in no symbol."""
        spans = dict.fromkeys((each.start, each.end) for each in self.facts.imports if each.module)
        return [span for span in spans if not self.enclosing(span[0])]

    @cached_property
    def own_postings(self) -> Segment:
        """For a buffer, which the workspace's postings do not cover. Its file number is 0."""
        return Segment.of({0: postings_of(self.text, self.facts)})

    def _children_near(self, parent: int, line: int) -> Sequence[int]:
        """All that hold the line, and few others."""
        children = self._by_parent.get(parent, ())
        if len(children) <= _FEW_CHILDREN:
            return children
        if parent not in self._bounds:
            symbols = [self.facts.symbols[index] for index in children]
            starts = list(accumulate((symbol.start for symbol in reversed(symbols)), min))[::-1]
            self._bounds[parent] = starts, list(accumulate((symbol.end for symbol in symbols), max))
        starts, ends = self._bounds[parent]
        return children[bisect_right(ends, line) : bisect_right(starts, line)]

    @cached_property
    def _bounds(self) -> dict[int, tuple[list[int], list[int]]]:
        """For each child of a parent, the first line of those from it on, and the last end of those up to it."""
        return {}

    @cached_property
    def _token_counts(self) -> dict[tuple[int, int], int]:
        return {}

    @cached_property
    def _literals(self) -> dict[int, Literals]:
        return {}

    @cached_property
    def _line_starts(self) -> array[int]:
        return array("I", line_starts_of(self.text).tobytes())

    @cached_property
    def _other_keys(self) -> set[str]:
        whole = "default" if self.language and self.language.modules.default_exports else ""
        renamed = (s.name or whole for s in self.facts.imports if s.alias and s.alias != s.name)
        folded = (key for symbol in self.facts.symbols for key in self.folded_keys(symbol))
        return {*(renaming(name) for name in renamed if name), *(folded if self.rules.folded("A") else ())}

    @cached_property
    def _by_name(self) -> dict[str, tuple[int, ...]]:
        groups: dict[str, tuple[int, ...]] = {}
        for index, symbol in enumerate(self.facts.symbols):
            is_plain = not (symbol.owner or symbol.bases or symbol.is_alias or symbol.kind in _KINDS_WITH_KEYS)
            is_plain = is_plain and not (symbol.kind is Kind.FIELD and symbol.value)
            for name in (symbol.name,) if is_plain else keys_of_symbol(symbol):  # the first is far quicker
                groups[name] = (*groups[name], index) if name in groups else (index,)
        return groups

    @cached_property
    def _by_qualified_name(self) -> dict[str, tuple[int, ...]]:
        groups: dict[str, tuple[int, ...]] = {}
        for index, symbol in enumerate(self.facts.symbols):
            groups[symbol.qualified_name] = (*groups.get(symbol.qualified_name, ()), index)
        return groups

    @cached_property
    def _by_parent(self) -> dict[int, list[int]]:
        groups: dict[int, list[int]] = {}
        for index, symbol in enumerate(self.facts.symbols):
            groups.setdefault(symbol.parent, []).append(index)
        return groups


class Definition(Struct, frozen=True, cache_hash=True, gc=False):
    """A symbol, with the document that declares it."""

    document: Document
    number: int

    @property
    def symbol(self) -> Symbol:
        return self.document.facts.symbols[self.number]

    @property
    def id(self) -> SymbolId:
        return self.document.id_of(self.number)

    @property
    def parent(self) -> Definition | None:
        parent = self.symbol.parent
        return None if parent == NO_PARENT else Definition(self.document, parent)

    @property
    def children(self) -> list[Definition]:
        return self.document.children(self.number)

    def __repr__(self) -> str:
        return f"{self.document.path}:{self.symbol.qualified_name}"
