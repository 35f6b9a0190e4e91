"""Text of a query that stands in the code: a quoted phrase, a route, a pasted line, or a message's format string."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from caretd_index.indexing.document import Document
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.search.query import QUALIFIED, SearchQuery, Zone
from caretd_index.search.scope import SearchScope
from caretd_index.text.terms import IDENTIFIER, Field

_MAX_LITERALS = 80
_MAX_LINES_CHECKED = {False: 200, True: 40}  # for each literal of a question, and of a report
_MAX_MENTIONS = 3000
_MIN_LITERAL_LENGTH = 6
_DISTINCTIVE_LITERAL = 30
_MAX_PLACES = 12
_QUOTED = re.compile(r"""(?<!\w)(["'`])([^"'`\n]{6,200})\1(?!\w)""")
_ROUTE_OR_FLAG = re.compile(r"(?<![^\s(`])(?:/|--)[\w/{}<>:.-]*[\w}>]")
_MARGIN = re.compile(r"^\s*(?:>>>|\.\.\.|[-+>E]\s|-*> *\d+|\d+\s)?\s*")
_PUNCTUATION = re.compile(r"[^\w\s,'?-]|--")
_IMPORT = re.compile(r"(?:import|from|use|using|#include) ")

_MIN_WORDS = 3
_MIN_MESSAGE_LENGTH = 12  # characters that are not placeholders
_DISTINCTIVE_MESSAGE = 40
_MIN_SHARE = 0.7  # of them, since the wording may have changed
_MAX_VALUE = 300
_MAX_PASSAGE = 6000

_STRING = r"""(?:"(?:[^"\\\n]|\\.|\\\n)++"|(?<![^\Wfrbu])'(?:[^'\\\n]|\\.)++'|`[^`]++`)"""
# Pieces side by side, or with one value added in between.
_JOINED = re.compile(rf"{_STRING}(?:\s*+(?:\+\s*+(?:[\w.()\[\]]++\s*+\+\s*+)?)?[frbu$]?{_STRING})*+")
_PIECE = re.compile(_STRING)
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+#0-9.]*[a-zA-Z]|[$#]?\{[^{}]*\}|\$\w+|\\\([^()]*\)|\\[nt\n]")
_ESCAPE = re.compile(r"\\(.)")

# The first and last words of a phrase may be parts of longer identifiers, which the postings would not find.
_WHOLE_IDENTIFIER = re.compile(r"(?<=\W)[^\W\d]\w*+(?=\W)")


def match_literals(snapshot: Snapshot, query: SearchQuery) -> Iterator[QueryMatch]:
    identifiers = {literal: IDENTIFIER.findall(literal) for literal in _literals_in(query)}
    wanted = list({name for names in identifiers.values() for name in names})
    counts = dict(zip(wanted, snapshot.counts(Field.MENTION, wanted).tolist(), strict=True))
    rarest = {literal: sorted(set(names), key=lambda n: (counts[n], n))[:3] for literal, names in identifiers.items()}
    for literal, names in rarest.items():
        names = [name for name in names if counts[name] <= _MAX_MENTIONS]
        if not names or not (counts[names[0]] or snapshot.buffers):
            continue
        hits = snapshot.find(Field.MENTION, names)
        lines, held = np.unique(hits.files.astype(np.int64) << 32 | hits.places, return_counts=True)
        checked = _source_first(snapshot, lines[held >= len(names)])[: _MAX_LINES_CHECKED[query.is_report]].tolist()
        places = [(snapshot.numbered(place >> 32), place & 0xFFFFFFFF) for place in checked]
        places = [(document, line) for document, line in places if literal in document.line(line)]
        in_source = [place for place in places if purpose_of(place[0]) is Purpose.SOURCE]
        if len(in_source) <= _MAX_PLACES:
            is_sought = not query.is_report and _PUNCTUATION.search(literal)
            kind, notable = (
                (MatchKind.THE_TEXT, 1)
                if is_sought
                else (MatchKind.LITERAL, min(1, len(literal) / _DISTINCTIVE_LITERAL))
            )
            strength = notable / max(1, len(in_source)) ** 0.5
            for document, line in dict.fromkeys([*in_source, *places[:_MAX_PLACES]]):
                yield QueryMatch(kind, strength, document, line, origin=literal)


def _source_first(snapshot: Snapshot, lines: NDArray[np.int64]) -> NDArray[np.int64]:
    """A message stands in every file of translations too, and those must not crowd out the code."""
    files, which = np.unique(lines >> 32, return_inverse=True)
    is_other = np.array([purpose_of(snapshot.numbered(file)) is not Purpose.SOURCE for file in files.tolist()], bool)
    return lines[is_other[which].argsort(kind="stable")]


def _literals_in(query: SearchQuery) -> list[str]:
    said = query.written_in(Zone.TITLE, Zone.PROSE)
    found = [text for _, text in _QUOTED.findall(said)] + _ROUTE_OR_FLAG.findall(said)
    if not query.is_report:
        found.append(query.text)
    pasted = (_MARGIN.sub("", line).rstrip() for line in query.written_in(Zone.CODE).split("\n"))
    found += (line for line in pasted if not _IMPORT.match(line))
    kept = (
        text for text in found if len(text) >= _MIN_LITERAL_LENGTH and not QUALIFIED.fullmatch(text.removesuffix("()"))
    )
    return [] if query.is_name else list(dict.fromkeys(kept))[:_MAX_LITERALS]


def match_messages(query: SearchQuery, passages: Iterable[Passage]) -> Iterator[QueryMatch]:
    said = " ".join(query.text.split())
    if said.count(" ") + 1 < _MIN_WORDS:
        return
    is_asked_for = query.says_little_else
    for passage in passages:
        text = passage.text[:_MAX_PASSAGE]
        for string in _JOINED.finditer(text):
            if string[0].count(" ") + 1 >= _MIN_WORDS and (length := _length_found(string[0], said)):
                line = passage.chunk.start + text.count("\n", 0, string.start())
                strength = min(1, length / min(_DISTINCTIVE_MESSAGE, len(said) * _MIN_SHARE))
                yield QueryMatch(MatchKind.MESSAGE, strength, passage.document, line)
                if is_asked_for and strength >= _MIN_SHARE:
                    yield QueryMatch(MatchKind.THE_TEXT, strength, passage.document, line)


def _length_found(string: str, said: str) -> int:
    """How much of the fixed text is said, in order. 0 if that is too little to tell."""
    pieces = (part for piece in _PIECE.findall(string) for part in _PLACEHOLDER.split(piece[1:-1]))
    fixed = [part for piece in pieces if len(part := " ".join(_ESCAPE.sub(r"\1", piece).split())) > 1]
    found: list[str] = []
    end = 0
    for part in fixed:
        if (at := said.find(part, end, end + len(part) + _MAX_VALUE if sum(map(len, found)) > 8 else None)) >= 0:
            found.append(part)
            end = at + len(part)
    length, words = sum(map(len, found)), sum(len(part.split()) for part in found)
    is_distinctive = length >= max(_MIN_MESSAGE_LENGTH, min(_DISTINCTIVE_MESSAGE, _MIN_SHARE * sum(map(len, fixed))))
    return length if is_distinctive and words >= _MIN_WORDS - (len(fixed) > 1) else 0


def phrase_lines(snapshot: Snapshot, phrases: Sequence[str], scope: SearchScope) -> dict[Document, list[int]]:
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
