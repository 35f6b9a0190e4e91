"""Finds occurrences: a name's postings give its lines, and each file's facts say which of those hold code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import IDENTIFIER, Field
from caretd_parsers.model.occurrences import Occurrence, Role


def lines_with(snapshot: Snapshot, name: str) -> list[tuple[Document, list[int]]]:
    """The lines that may hold the name, by path."""
    word = max(IDENTIFIER.findall(name), key=len, default="")
    hits = snapshot.find(Field.MENTION, [word])
    places = np.unique(hits.files.astype(np.uint64) << np.uint64(32) | hits.places)
    lines: dict[int, list[int]] = {}
    for place in places.tolist():
        lines.setdefault(place >> 32, []).append(place & 0xFFFFFFFF)
    found = ((snapshot.numbered(file), numbers) for file, numbers in lines.items())
    return sorted((entry for entry in found if entry[0].language), key=lambda entry: entry[0].path)


def occurrences_of(document: Document, name: str, lines: Sequence[int]) -> Iterator[Occurrence]:
    """`lines` are in order."""
    occurrences = document.facts.occurrences
    rows = occurrences.between(lines[0], lines[-1] + 1)
    rows = rows[rows["length"] == len(name)]
    for row, text in zip(rows.tolist(), document.names_of(rows), strict=True):
        if text == name:
            yield occurrences.unpacked(row)


def unread_mentions(document: Document, name: str, lines: Sequence[int]) -> Iterator[Occurrence]:
    """The name on lines that did not parse, where it may be code that has no occurrence."""
    facts = document.facts
    if not facts.has_errors:
        return
    word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    for line in lines if not facts.error_lines else sorted(set(facts.error_lines).intersection(lines)):
        taken = set(facts.occurrences.between(line, line + 1)["column"].tolist())
        taken.update(b.column for b in facts.bindings_between(line, line + 1))
        for found in word.finditer(document.line(line)):
            if found.start() not in taken and not document.declared_at(line, found.start(), name):
                yield Occurrence(line, found.start(), len(name), Role.READ, None)


def occurrences_in(document: Document, start: int, end: int) -> Iterator[Occurrence]:
    occurrences = document.facts.occurrences
    return map(occurrences.unpacked, occurrences.between(start, end).tolist())


def occurrences_at(document: Document, line: int, column: int) -> list[Occurrence]:
    """`{ a }` has two: a key and a value."""
    found = [
        each for each in occurrences_in(document, line, line + 1) if each.column <= column <= each.column + each.length
    ]
    return sorted(found, key=lambda each: (-each.column, each.expression is not None))
