"""Places in a text. Lines and columns count from 0, columns in code points."""

from __future__ import annotations

from typing import NamedTuple


class Point(NamedTuple):
    """A line and a column."""

    line: int
    column: int


class Range(NamedTuple):
    """The text between two points."""

    start: Point
    end: Point
