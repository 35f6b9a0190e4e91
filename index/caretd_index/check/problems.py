"""The results of a check."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document


class Fault(Enum):
    """What is wrong at a place."""

    UNDECLARED = auto()
    NO_MODULE = auto()
    NOT_EXPORTED = auto()
    NO_MEMBER = auto()
    NO_ROUTE = auto()
    NO_TEMPLATE = auto()
    MISSING_ARGUMENT = auto()
    SPARE_ARGUMENT = auto()
    UNKNOWN_KEYWORD = auto()
    NO_OVERLOAD = auto()
    UNIMPLEMENTED = auto()
    SYNTAX = auto()


class Problem(NamedTuple):
    """A place that a change has broken."""

    document: Document
    line: int
    column: int
    length: int
    fault: Fault
    name: str = ""  # of what is missing or does not fit
    owner: str = ""  # the module, type or function that this is about
    cause: Definition | None = None  # in its old version, if it is gone


class Checked(NamedTuple):
    """The problems of a change, and how far they were looked for."""

    problems: Sequence[Problem]  # by path and line
    changed: int  # source files
    unparsed: Sequence[str]  # the changed ones whose names are not judged, since they do not parse
    languages: Mapping[str, bool]  # of the others, each with whether its new code is judged too
    doubts: int  # uses of a removed name that something unseen may make right
    is_cut_short: bool

    def documents(self) -> set[Document]:
        return {each.document for each in self.problems}
