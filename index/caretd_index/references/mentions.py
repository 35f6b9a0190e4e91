"""Accounts for each line that holds a word and is no use: a namesake if resolution showed that, or else a mention."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from caretd_index.indexing.document import Definition, Document, SymbolId
from caretd_index.indexing.file_cache import CacheReader
from caretd_index.indexing.occurrences import lines_holding
from caretd_index.indexing.purposes import Purpose, is_prose, purpose_of
from caretd_index.references.targets import LibraryName, Target, documents_of
from caretd_index.references.uses import Use
from caretd_index.references.xrefs import CrossReferences, Xref
from caretd_index.semantics.facade import Local
from caretd_index.vfs.gate import NESTED
from caretd_index.vfs.grep import grep
from caretd_index.vfs.reasons import Reason
from caretd_index.workers.pacing import finish
from caretd_parsers import language_of
from caretd_parsers.model.expressions import Keyword, Member, named_by
from caretd_parsers.syntax.lexing import Lexical

_TAG = re.compile(r"\{[{%!]|<[%?]|[$*#]\{|@\w")


class Relevance(IntEnum):
    """How likely a mention is to break when its symbol changes, the likeliest first."""

    CODE = 0  # also strings, templates and settings
    TEST = 1
    GENERATED = 2  # also what is too large to index
    PROSE = 3  # also comments


class Mention(NamedTuple):
    """A word that stands where no resolution judged it."""

    relevance: Relevance
    path: str
    line: int
    column: int
    length: int
    kind: Lexical
    text: str  # of its line, masked; empty where that is too long to mask
    document: Document | None  # None in a file that is not indexed

    @property
    def may_be_code(self) -> bool:
        return self.relevance is not Relevance.PROSE

    @property
    def may_be_call(self) -> bool:
        """In code that is not resolved, or inside a template's tag."""
        is_in_tag = self.kind is Lexical.TEXT and _TAG.search(self.text, 0, self.column) is not None
        return self.may_be_code and (self.kind is Lexical.CODE or is_in_tag or not self.text or _is_unparsed_code(self))


class Namesake(NamedTuple):
    """A word that means something else."""

    document: Document
    line: int
    column: int
    length: int


class Mentions(NamedTuple):
    """One entry for each line, and the files that could not be searched."""

    found: Sequence[Mention] = ()
    namesakes: Sequence[Namesake] = ()
    unsearched: Mapping[str, Reason] = {}  # the cause, by path

    @property
    def is_cut_short(self) -> bool:
        return any(cause != NESTED for cause in self.unsearched.values())

    def documents(self) -> set[Document]:
        return {mention.document for mention in self.found if mention.document}

    def without(self, others: Collection[tuple[Document, int, int]]) -> Mentions:
        """A line on which the word stands only at some of these places is a namesake."""
        found, namesakes = [], list(self.namesakes)
        for each in self.found:
            word = re.escape(each.text[each.column : each.column + each.length])
            columns = (match.start() for match in re.finditer(rf"(?<!\w){word}(?!\w)", each.text))
            if each.document and others and all((each.document, each.line, at) in others for at in columns):
                namesakes.append(Namesake(each.document, each.line, each.column, each.length))
            else:
                found.append(each)
        return self._replace(found=found, namesakes=namesakes)

    def in_unread_code(self) -> Mentions:
        """Those in source files that are not indexed, which may declare anything."""
        unread = [each for each in self.found if each.document is None and _is_source(each.path)]
        return Mentions(unread, (), self.unsearched)


async def find_mentions(
    xrefs: CrossReferences, words: Sequence[str], targets: Sequence[Target], uses: Collection[Use]
) -> Mentions:
    snapshot = xrefs.semantics.snapshot
    if not words:
        return Mentions()
    judge = _Judge(xrefs, targets, uses)
    await finish(step for word in words for step in judge.read(word))
    skipped = [path for path in snapshot.coverage.skipped if not snapshot.document(path)]
    matches, unread = await asyncio.to_thread(grep, snapshot.coverage.root, skipped, words) if skipped else ([], {})
    for path, line, column, length, text in matches:
        relevance = Relevance.PROSE if is_prose(path) else Relevance.GENERATED
        kind = Lexical.CODE if _is_source(path) else Lexical.TEXT
        judge.mentions.append(Mention(relevance, path, line, column, length, kind, text, None))
    judge.mentions.sort(key=lambda mention: mention[:3])
    return Mentions(judge.mentions, judge.namesakes, {**snapshot.coverage.unlisted, **unread})


class _Verdicts(NamedTuple):
    """What each line of one file that holds a word is, unless it turns out to be a use."""

    xrefs: tuple[Xref, ...] | None  # on which they rest
    declared: Collection[SymbolId]
    mentions: Sequence[Mention]
    namesakes: Sequence[Namesake]
    lines: Sequence[int]


class _Judge:
    def __init__(self, xrefs: CrossReferences, targets: Sequence[Target], uses: Collection[Use]) -> None:
        self.mentions: list[Mention] = []
        self.namesakes: list[Namesake] = []
        self._xrefs, self._snapshot = xrefs, xrefs.semantics.snapshot
        self._families = {each.language.family for each in documents_of(targets) if each.language}
        self._is_of_library = any(isinstance(target, LibraryName) for target in targets)
        self._ids = {xrefs.semantics.canonical(each).id for each in targets if isinstance(each, Definition)}
        self._has_broken_manifests = self._snapshot.coverage.has_broken_manifests
        self._declared: set[SymbolId] = set()  # by the lines that are being judged
        self._settled: dict[Document, set[int]] = {}  # the lines that are accounted for
        declared = (_place_of(each) for each in targets if not isinstance(each, LibraryName))
        for document, line in (*((use.document, use.line) for use in uses), *declared):
            self._settled.setdefault(document, set()).add(line)

    def read(self, word: str) -> Iterator[None]:
        pattern = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
        reader = yield from self._xrefs.reader()
        for document, lines in lines_holding(self._snapshot, word):
            settled = self._settled.setdefault(document, set())
            if not settled.issuperset(lines):
                is_code = document.language and (self._is_of_library or document.language.family in self._families)
                xrefs = (yield from self._xrefs.of(document, word)) if is_code else None
                verdicts = self._verdicts(reader, document, lines, pattern, xrefs)
                self.mentions += [each for each in verdicts.mentions if each.line not in settled]
                self.namesakes += [each for each in verdicts.namesakes if each.line not in settled]
                settled.update(verdicts.lines)
            yield None

    def _verdicts(
        self,
        reader: CacheReader[Any],
        document: Document,
        lines: Sequence[int],
        word: re.Pattern[str],
        xrefs: tuple[Xref, ...] | None,
    ) -> _Verdicts:
        """Those of a file that declares no target are the same for all, so they are kept with its cross-references."""
        if self._has_broken_manifests:
            return self._judge_all(document, lines, word, xrefs)
        question = word, xrefs is None
        kept: _Verdicts | None = reader.get(document, question)
        if kept is None or kept.xrefs is not xrefs or not self._ids.isdisjoint(kept.declared):
            with self._xrefs.semantics.tracking() as reads:
                kept = self._judge_all(document, lines, word, xrefs)
            if self._ids.isdisjoint(kept.declared):
                reader.put(document, question, kept, reads.dependencies())
        return kept

    def _judge_all(
        self, document: Document, lines: Sequence[int], word: re.Pattern[str], xrefs: tuple[Xref, ...] | None
    ) -> _Verdicts:
        known = None if xrefs is None else {(each.line, each.column): each for each in xrefs}
        self._declared = set()
        judged = [each for line in lines if (each := self._judge(document, line, word, known))]
        mentions = [each for each in judged if isinstance(each, Mention)]
        namesakes = [each for each in judged if isinstance(each, Namesake)]
        return _Verdicts(xrefs, tuple(self._declared), mentions, namesakes, [each.line for each in judged])

    def _judge(
        self, document: Document, line: int, word: re.Pattern[str], xrefs: Mapping[tuple[int, int], Xref] | None
    ) -> Mention | Namesake | None:
        """None if the line does not hold the word."""
        text, other = document.line(line), None
        for found in word.finditer(text):
            column, length = found.start(), len(found[0])
            if xrefs is None or not self._means_another(document, line, found, xrefs.get((line, column))):
                kind = Lexical.CODE if xrefs and (line, column) in xrefs else document.lexical_at(line, column)
                return Mention(
                    _relevance(document, line, kind), document.path, line, column, length, kind, text, document
                )
            other = other or Namesake(document, line, column, length)
        return other

    def _declares_another(self, symbol: SymbolId | None) -> bool:
        """A further declaration of a target is worth seeing."""
        self._declared.update([symbol] if symbol else ())
        return symbol not in self._ids

    def _means_another(self, document: Document, line: int, found: re.Match[str], xref: Xref | None) -> bool:
        column, name = found.start(), found[0]
        if xref is None:
            if declared := document.declared_at(line, column, name):
                return self._declares_another(self._xrefs.semantics.canonical(declared).id)
            is_variable = found.string[column - 1 : column] == "$" and document.lexical_at(line, column) is Lexical.CODE
            return is_variable or any(
                (b.line, b.column) == (line, column) for b in document.facts.bindings.by_name()[name]
            )
        resolved, named = xref.resolved, named_by(xref.expression)
        if resolved.symbols or resolved.is_local:
            return self._declares_another(xref.declares)
        if isinstance(named, Keyword) or self._has_broken_manifests:
            return False  # as in an ORM's `Q(isbn=1)`, or after an import that may have been led astray
        return not (isinstance(named, Member) and (resolved.gap or not resolved.external))


def _place_of(target: Definition | Local) -> tuple[Document, int]:
    return target.document, target.symbol.line if isinstance(target, Definition) else target.binding.line


def _relevance(document: Document, line: int, kind: Lexical) -> Relevance:
    purpose = purpose_of(document)
    is_remark = kind is Lexical.COMMENT or (kind is Lexical.STRING and _is_in_docstring(document, line))
    if is_remark or purpose in (Purpose.PROSE, Purpose.CHANGELOG):
        return Relevance.PROSE
    return {Purpose.GENERATED: Relevance.GENERATED, Purpose.TEST: Relevance.TEST}.get(purpose, Relevance.CODE)


def _is_in_docstring(document: Document, line: int) -> bool:
    around = document.enclosing(line)
    if around is None or not around.symbol.line < around.symbol.doc_line <= line:
        return False
    above = "".join(document.lines(around.symbol.signature_end, line))
    quotes = (above + document.line(line)).lstrip(" \tr")[:3]
    return quotes in ('"""', "'''") and above.count(quotes) < 2


def _is_unparsed_code(mention: Mention) -> bool:
    return mention.kind is Lexical.TEXT and mention.text.startswith("(", mention.column + mention.length)


def _is_source(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.is_program
