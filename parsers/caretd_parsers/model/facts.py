"""What a parser learns about one file: plain, frozen records that cross process borders as msgpack.

Lines and columns count from 0, columns in code points, and every `start`..`end` pair is half-open.
"""

from __future__ import annotations

from bisect import bisect_right
from enum import IntEnum, StrEnum

import msgspec
from msgspec import Struct

from caretd_parsers.model.bindings import COLUMN_BITS, Bindings
from caretd_parsers.model.expressions import Expression, Member
from caretd_parsers.model.occurrences import Occurrences

NO_PARENT = -1
NO_LINE = -1


class Kind(StrEnum):
    """What sort of declaration a symbol is."""

    CLASS = "class"  # also structs, records and objects
    INTERFACE = "interface"  # also traits and protocols
    ENUM = "enum"
    ALIAS = "alias"  # another name for `Symbol.type`
    EXTENSION = "extension"  # a block that adds members to the type of its name: Rust's `impl`, Swift's `extension`
    NAMESPACE = "namespace"
    FUNCTION = "function"
    METHOD = "method"
    CONSTRUCTOR = "constructor"
    PROPERTY = "property"  # written as a method, read as a field
    FIELD = "field"
    VARIABLE = "variable"
    CONSTANT = "constant"  # also enum members
    HEADING = "heading"
    KEY = "key"  # of settings; also a style's selector, and a table's column
    ROUTE = "route"  # also a URL's name. These two are implied by a framework, and no parser lists them
    TEMPLATE = "template"


TYPE_KINDS = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.ENUM, Kind.ALIAS})
CALLABLE_KINDS = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR})
CONTAINER_KINDS = frozenset({Kind.CLASS, Kind.INTERFACE, Kind.ENUM, Kind.NAMESPACE, Kind.EXTENSION})


class BaseKind(IntEnum):
    """How a type takes on a base. Members are looked for in this order, and in the last of several mixins first."""

    PREPENDED = 0  # before the type's own members
    MIXIN = 1
    EXTENDED = 2
    IMPLEMENTED = 3
    CLASS_MIXIN = 4  # for the class itself, and not for its instances: Ruby's `extend`


class Passing(IntEnum):
    """How a caller may give a parameter its argument."""

    EITHER = 0
    BY_POSITION = 1
    BY_NAME = 2


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    """A parameter of a function, or a type parameter."""

    name: str
    type: Expression | None = None
    optional: bool = False
    variadic: bool = False
    label: str = ""  # what a caller must write before it, where the language has such a rule
    passing: Passing = Passing.EITHER


class Symbol(Struct, frozen=True, array_like=True, gc=False):
    """A declaration that other code can name. A variable or function inside a function is a `Binding` instead."""

    name: str
    kind: Kind
    qualified_name: str  # within the file, joined by dots: `Store.fetch`
    parent: int  # index of the symbol that it belongs to; always lower than its own
    start: int  # with decorators and annotations, without leading comments
    end: int
    line: int  # where the name stands
    column: int
    signature_start: int  # the header's whole lines: no decorators, nothing after the line that opens the body
    signature_end: int
    signature: str  # the header on one line
    doc: str = ""  # the first line of prose in its docstring or leading comment
    doc_line: int = NO_LINE
    type: Expression | None = None  # declared type, return type or alias target
    value: Expression | None = None  # the initialiser
    bases: tuple[Expression, ...] = ()  # extended, implemented, mixed in or embedded
    parameters: tuple[Parameter, ...] = ()
    type_parameters: tuple[Parameter, ...] = ()  # `type` is the bound
    owner: str = ""  # the type of a member that is declared outside it: `func (s *Store) Get`, `void Store::get`
    static: bool = False
    private: bool = False  # other modules are not meant to use it
    local: bool = False  # a type that is declared inside a function
    decorators: tuple[Expression, ...] = ()  # also annotations and attributes: each a name, or a call of one
    base_kinds: tuple[BaseKind, ...] = ()  # one for each base, in languages with mixins
    excluded: tuple[Member, ...] = ()  # the members of its mixins that it leaves out
    is_abstract: bool = False  # a function without a body
    is_alias: bool = False  # another name for the method that `value` calls

    def moved(self, shift: int, parent: int) -> Symbol:
        """So many lines further down, under the symbol of that index."""
        if not shift and parent == self.parent:
            return self
        return msgspec.structs.replace(
            self,
            parent=parent,
            start=self.start + shift,
            end=self.end + shift,
            line=self.line + shift,
            signature_start=self.signature_start + shift,
            signature_end=self.signature_end + shift,
            doc_line=NO_LINE if self.doc_line == NO_LINE else self.doc_line + shift,
        )


class Import(Struct, frozen=True, array_like=True, gc=False):
    """One name that an import statement binds or passes on.

    `import a.b as c` is ("a.b", "", "c"); `from .a import b` is (".a", "b", "b"); `from a import *` and
    `#include "a"` are ("a", "*", ""). An empty `module` means this file: `export default Store` is
    ("", "Store", "default") and `export { a as b }` is ("", "a", "b").
    """

    module: str
    name: str  # "" for the module itself, "*" for all its names
    alias: str  # the name that it goes by here
    start: int
    end: int


class Chunk(Struct, frozen=True, array_like=True, gc=False):
    """A run of whole statements. A file's chunks are in order, never overlap, and cover every non-blank line."""

    start: int
    end: int
    symbol: int = NO_PARENT  # the symbol that it holds, or holds a part of


class Region(Struct, frozen=True, array_like=True, gc=False):
    """Code in another language than the text around it: a script, or one expression of a template."""

    language: str
    start: int  # positions
    end: int
    is_in_template: bool = False


class FileFacts(Struct, frozen=True, array_like=True, gc=False):
    """All that was read from one version of a file."""

    language: str  # "" for plain text
    package: str = ""  # the package or namespace that the file declares
    symbols: tuple[Symbol, ...] = ()
    imports: tuple[Import, ...] = ()
    bindings: Bindings = Bindings()
    occurrences: Occurrences = Occurrences()
    chunks: tuple[Chunk, ...] = ()
    has_errors: bool = False
    error_lines: tuple[int, ...] = ()  # where the text was repaired, or still does not parse
    regions: tuple[Region, ...] = ()  # in order; none where the whole file is in one language
    is_abridged: bool = False  # it has more keys than `symbols` lists
    masks: tuple[tuple[int, int], ...] = ()  # the offsets between which a secret was hidden before this parse

    def region_at(self, line: int, column: int) -> Region | None:
        position = line << COLUMN_BITS | column
        at = bisect_right(self.regions, position, key=lambda region: region.start)
        return self.regions[at - 1] if at and position <= self.regions[at - 1].end else None
