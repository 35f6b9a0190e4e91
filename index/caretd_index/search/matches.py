"""One piece of evidence: something in the query points at a line."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.passage import Passage


class MatchKind(StrEnum):
    """How a match was found. The most telling come first."""

    PHRASE = "phrase"
    PLACE = "place"  # the `path:line` or the innermost frame, in a query that says little else
    THE_NAME = "the_name"  # the query is this symbol's name
    THE_TEXT = "the_text"  # a message or a literal, in a query that says little else
    MESSAGE = "message"  # a format string that makes a message in the query
    INNERMOST_FRAME = "innermost_frame"
    FRAME = "frame"
    LITERAL = "literal"  # a piece of the query stands on this line as written
    NAME_IN_TITLE = "name_in_title"
    NAME_IN_PROSE = "name_in_prose"
    NAME_IN_CODE = "name_in_code"
    PATH = "path"
    WORDS_AS_NAME = "words_as_name"  # `parse_header` for "parse header lines"
    USED_BY_NAMED = "used_by_named"
    USED_BY_MATCH = "used_by_match"
    TESTED = "tested"
    DOCUMENTED = "documented"


class QueryMatch(NamedTuple):
    """A line that some part of the query points at, with how strongly."""

    kind: MatchKind
    strength: float  # up to 1
    document: Document
    line: int
    definition: Definition | None = None  # if the line is its declaration
    origin: str = ""  # the symbol or file that leads here

    @staticmethod
    def of(kind: MatchKind, strength: float, definition: Definition, origin: str = "") -> QueryMatch:
        return QueryMatch(kind, strength, definition.document, definition.symbol.line, definition, origin)

    @property
    def passage(self) -> Passage:
        return Passage.at(self.document, self.line)
