"""Every line that holds a text exactly as it is written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from caretd_index.indexing.document import Document
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.scope import Scope
from caretd_index.text.terms import Field

# The first and last words of a phrase may be parts of longer identifiers, which the postings would not find.
_WHOLE_IDENTIFIER = re.compile(r"(?<=\W)[^\W\d]\w*+(?=\W)")


def phrase_lines(snapshot: Snapshot, phrases: Sequence[str], scope: Scope) -> dict[Document, list[int]]:
    """The lines of the first phrase, in the passages that hold all of the others too."""
    found = {}
    for document in _files_with(snapshot, phrases):
        if document not in scope or not document.summary.chunks:
            continue
        lines = list(lines_with(document, phrases[0]))
        for phrase in phrases[1:]:
            passages = {Passage.at(document, line) for line in lines_with(document, phrase)}
            lines = [line for line in lines if Passage.at(document, line) in passages]
        if lines:
            found[document] = lines
    return found


def _files_with(snapshot: Snapshot, phrases: Sequence[str]) -> list[Document]:
    documents: Iterable[Document] = snapshot.documents()
    if identifiers := [name for phrase in phrases for name in _WHOLE_IDENTIFIER.findall(phrase)]:
        rarest = identifiers[snapshot.counts(Field.MENTION, identifiers).argmin()]
        documents = map(snapshot.numbered, np.unique(snapshot.find(Field.MENTION, [rarest]).files).tolist())
    return [document for document in documents if all(phrase in document.text for phrase in phrases)]


def lines_with(document: Document, phrase: str) -> Iterator[int]:
    text, line, start = document.text, 0, 0
    while (at := text.find(phrase, start)) >= 0:
        line += text.count("\n", start, at)
        yield line
        if (start := text.find("\n", at)) < 0:
            return
