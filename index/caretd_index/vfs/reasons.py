"""Why a file is refused, skipped or doubtful. The server puts these into words."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import NamedTuple


class Cause(StrEnum):
    """A kind of reason."""

    # The gate or the scan does not let it in.
    OUTSIDE = auto()
    IGNORED = auto()
    DENIED = auto()
    LINK = auto()
    NESTED = auto()
    RULES_UNREAD = auto()
    RULES_TOO_LARGE = auto()
    NOT_A_FILE = auto()
    BAD_NAME = auto()
    TOO_DEEP = auto()
    TOO_MANY_FILES = auto()
    HOME_FOLDER = auto()
    GONE = auto()
    # Its content is not indexed.
    BINARY = auto()
    TOO_LARGE = auto()
    LONG_LINE = auto()
    MINIFIED = auto()
    GENERATED = auto()
    LARGE_GENERATED = auto()
    LARGE_DATA = auto()
    LARGE_NOTEBOOK = auto()
    BAD_NOTEBOOK = auto()
    BAD_ARCHIVE = auto()
    OPEN_AS_JSON = auto()
    NOT_INDEXED = auto()
    UNREADABLE = auto()
    PARSER_FAILED = auto()
    INDEXER_FAILED = auto()
    # It is indexed, though perhaps not as it is meant.
    BROKEN_MANIFEST = auto()
    GUESSED_ENCODING = auto()
    LAGGING = auto()
    # A search of its text stopped short.
    TOO_LARGE_TO_SEARCH = auto()
    TOO_MANY_MATCHES = auto()
    # It has changed, in a way that a comparison of two texts does not show.
    MODE = auto()
    SUBMODULE = auto()
    FILTERED = auto()
    NOT_IN_CLONE = auto()
    MISFIT = auto()

    @property
    def is_transient(self) -> bool:
        """Whether it may pass while the file stays as it is."""
        return self in (Cause.UNREADABLE, Cause.PARSER_FAILED, Cause.INDEXER_FAILED)


class Reason(NamedTuple):
    """A cause, with what is particular to one file."""

    cause: Cause
    detail: str = ""  # a limit, a name, or the message of the system or of a library
    inner: Reason | None = None  # what is wrong with the file that `detail` names
