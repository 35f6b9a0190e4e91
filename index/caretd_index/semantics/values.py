"""What an expression can stand for. A result is a tuple of these, since there may be several answers."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from caretd_index.indexing.document import Definition, Document
from caretd_parsers.model.expressions import Record

_MAX_VALUES = 8


class Site(NamedTuple):
    """Where an expression stands. With no column, it sees whatever is in scope anywhere on the line."""

    document: Document
    line: int
    column: int | None = None

    @property
    def is_in_template(self) -> bool:
        return self.document.is_in_template(self.line, self.column or 0)


class Gap(Enum):
    """Why resolution could not tell."""

    UNTYPED = auto()  # the receiver
    LIBRARY = auto()  # the receiver comes from one that is not read
    NO_SUCH_MEMBER = auto()
    UNDECLARED = auto()
    IMPORT = auto()  # it could not be followed
    AMBIGUOUS = auto()
    CIRCULAR = auto()
    LIMIT = auto()
    SYNTAX = auto()
    ROUTE = auto()  # it is a request or a URL, which may be for another server
    TEMPLATE = auto()  # what the template is given is not known
    MODEL = auto()  # what the query is about is not known
    CONVENTION = auto()  # it matches a framework's rule, which nothing proves to apply


class Unknown(Struct, frozen=True, cache_hash=True):
    """A value whose type could not be inferred, with the reason."""

    gap: Gap


class Instance(Struct, frozen=True, cache_hash=True):
    """A value of a type that we have the declaration of."""

    type: Definition
    arguments: tuple[Values, ...] = ()


class Foreign(Struct, frozen=True, cache_hash=True):
    """A value of a type that is not ours, such as a built-in list. Its arguments may be ours."""

    name: str  # "" where not even that is known
    arguments: tuple[Values, ...] = ()
    path: str = ""  # of the type, in its library


class Shape(Struct, frozen=True, cache_hash=True):
    """A value of a type that has keys but no name."""

    record: Record
    site: Site


class Declared(Struct, frozen=True, cache_hash=True):
    """A class, function or namespace itself. For a method, `receiver` is the instance that declares it."""

    definition: Definition
    receiver: Instance | None = None
    subject: Instance | None = None  # the instance that it was reached through: what `Self` means


class Module(Struct, frozen=True, cache_hash=True):
    """A module, known by the specifier with which a file imports it."""

    importer: Document
    specifier: str


class External(Struct, frozen=True, cache_hash=True):
    """A built-in, or something in a library that is not read: known by its path alone."""

    path: str
    module: Module | None = None  # the path as a module, since a longer one may lead back into the workspace
    steps: int = 0  # how many members away from its import it is


class BoundMember(Struct, frozen=True, gc=False):
    """A member, with the instance that declares it and how many steps of inheritance away that is."""

    definition: Definition
    holder: Instance | None = None
    distance: int = 0


Value = Instance | Foreign | Shape | Declared | Module | External | Unknown
Values = tuple[Value, ...]  # empty for the null value
Entity = Definition | Module | External | Unknown  # what a name can mean at the top of a file

UNTYPED: Values = (Unknown(Gap.UNTYPED),)
FROM_LIBRARY: Values = (Unknown(Gap.LIBRARY),)


def distinct(values: Iterable[Value]) -> Values:
    found = tuple(dict.fromkeys(values))
    return found if len(found) <= _MAX_VALUES else (*found[:_MAX_VALUES], Unknown(Gap.LIMIT))


def known(values: Values) -> Values:
    return tuple([value for value in values if type(value) is not Unknown])


def is_ours(values: Values) -> bool:
    """Whether a type of the workspace may be among them, or inside one."""
    return any(
        any(map(is_ours, value.arguments)) if isinstance(value, Foreign) else not isinstance(value, External)
        for value in values
    )
