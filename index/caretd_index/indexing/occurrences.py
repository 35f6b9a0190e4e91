"""Finds occurrences: a name's postings give its lines, and each file's facts say which of those hold code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import IDENTIFIER, Field
from caretd_parsers.model.occurrences import Occurrence, Role


def lines_holding(snapshot: Snapshot, word: str) -> list[tuple[Document, Sequence[int]]]:
    """The lines of any file that may hold the word, by path. The postings have no numbers and no operators."""
    if not _longest_word(word):
        found = (document for document in snapshot.documents() if word in document.text)
        return sorted(((each, range(each.line_count)) for each in found), key=lambda entry: entry[0].path)
    hits = snapshot.find(Field.MENTION, [_longest_word(word)])
    places = np.unique(hits.files.astype(np.uint64) << np.uint64(32) | hits.places)
    files, starts = np.unique(places >> np.uint64(32), return_index=True)
    lines, bounds = (places & np.uint64(0xFFFFFFFF)).tolist(), pairwise([*starts.tolist(), len(places)])
    by_file = ((snapshot.numbered(file), lines[a:b]) for file, (a, b) in zip(files.tolist(), bounds, strict=True))
    return sorted(by_file, key=lambda entry: entry[0].path)


def lines_with(snapshot: Snapshot, name: str) -> list[tuple[Document, Sequence[int]]]:
    """Those of `lines_holding` that are in source files."""
    return [entry for entry in lines_holding(snapshot, name) if entry[0].language] if _longest_word(name) else []


def documents_with(snapshot: Snapshot, name: str) -> list[Document]:
    """Those that may hold the name, by path. Where letter case does not matter, in any."""
    word, folded = _longest_word(name), _longest_word(name).lower()
    hits = snapshot.find(Field.MENTION, [word] if folded == word else [word, folded])
    as_written = set(np.unique(hits.files[hits.which == 0]).tolist())
    documents = ((file, snapshot.numbered(file)) for file in np.unique(hits.files).tolist())
    found = (document for file, document in documents if file in as_written or document.rules.folded(name))
    return sorted(found, key=lambda document: document.path)


def occurrences_of(document: Document, name: str, lines: Sequence[int] = ()) -> Iterator[Occurrence]:
    """In the whole file, or from the first of `lines` to the last."""
    occurrences, fold = document.facts.occurrences, document.rules.folded
    rows = occurrences.between(lines[0], lines[-1] + 1) if lines else occurrences.rows
    rows, folded = rows[rows["length"] == len(name)], fold(name)
    for at, text in enumerate(document.names_of(rows)):
        if text == name or (folded and fold(text) == folded):
            yield occurrences.unpacked(rows[at].item())


def unread_mentions(document: Document, name: str) -> Iterator[Occurrence]:
    """The name on lines that did not parse, where it may be code that has no occurrence."""
    facts = document.facts
    if not facts.has_errors:
        return
    word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    for line in facts.error_lines or range(document.line_count):
        for found in word.finditer(document.line(line)) if line < document.line_count else ():
            taken = {*facts.occurrences.between(line, line + 1)["column"].tolist()}
            taken.update(binding.column for binding in facts.bindings.between(line, line + 1))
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


def _longest_word(name: str) -> str:
    return max(IDENTIFIER.findall(name), key=len, default="")
