"""The results of planning a rename."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.references.mentions import Mentions
from caretd_index.references.targets import Target
from caretd_index.semantics.facade import Local
from caretd_index.semantics.values import Gap

Renamed = Definition | Local


class Replacement(NamedTuple):
    """New text for a stretch of one line."""

    line: int
    column: int
    length: int
    text: str


class Doubt(Enum):
    """Why a place is left for review."""

    POSSIBLE = auto()
    OTHER_SPELLING = auto()
    SHARED_IMPORT = auto()
    NOTEBOOK = auto()
    MAY_OVERRIDE = auto()
    SAME_SHAPE = auto()
    STORED = auto()
    CALLED_BY_NAME = auto()
    NAMES_ITS_FILE = auto()


class Review(NamedTuple):
    """A place in code that the edits may not be right for."""

    document: Document
    line: int
    column: int
    length: int
    doubt: Doubt
    gap: Gap | None = None


class Objection(Enum):
    """Why a rename is refused."""

    INVALID = auto()
    KEYWORD = auto()
    SAME_NAME = auto()
    CLASH = auto()
    HIDES = auto()  # from the other packages that use it
    LIBRARY = auto()
    OVERRIDES_LIBRARY = auto()
    UNNAMED = auto()
    NOT_CODE = auto()
    SEVERAL = auto()


class Refusal(NamedTuple):
    """An objection, with the symbols or the place that it is about."""

    objection: Objection
    symbols: Sequence[Target] = ()
    place: tuple[Document, int] | None = None


class RenamePlan(NamedTuple):
    """All that a rename changes, and all that it leaves alone but may affect."""

    renamed: Sequence[Renamed] = ()  # with their overrides
    edits: Mapping[Document, Sequence[Replacement]] = {}  # each file's in the order of its text
    moves: Mapping[str, str] = {}  # new paths by old
    review: Sequence[Review] = ()
    mentions: Mentions = Mentions()
    refusal: Refusal | None = None
