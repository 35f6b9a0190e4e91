"""The places that list the siblings of a new field or case, and not the new one: a form, a serializer, a `switch`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from caretd_index.impact.changed import Change, Changed, FileReport
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import documents_with
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import Field
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.facts import TYPE_KINDS, Kind

MAX_ADDITIONS = 10
MAX_FILES = 60  # that are read for each, those with the most siblings first

_QUOTED_WORD = re.compile(r"""["'](\w+)["']""")
_MIGRATION = re.compile(r"(^|/)(migrat(e|ions?)|alembic)/")
_ENOUGH = 5  # siblings, however many there are
_MAX_GAP = 12  # lines between two siblings of one list


class SiblingList(NamedTuple):
    """A place that names several members of a type, but not its new one."""

    document: Document
    line: int  # of the first
    added: str  # its qualified name
    listed: int
    siblings: int


class _Addition(NamedTuple):
    name: str
    holder: str
    siblings: Sequence[str]
    is_case: bool
    declared: Definition  # what declares them all


def sibling_lists(snapshot: Snapshot, files: Sequence[FileReport]) -> Iterator[SiblingList | None]:
    changed = [each for file in files for each in file.symbols]
    added = {each.definition for each in changed if each.change is Change.ADDED}
    additions = [addition for each in changed for addition in _additions(each, added) if len(addition.siblings) > 1]
    for addition in additions[:MAX_ADDITIONS]:
        for document in _candidates(snapshot, addition):
            yield from _lists_in(document, addition)
            yield None


def _additions(changed: Changed, added: set[Definition]) -> Iterator[_Addition]:
    definition, symbol = changed.definition, changed.definition.symbol
    if symbol.kind is Kind.ALIAS and changed.before:  # a union of strings
        old, new = (_QUOTED_WORD.findall(_text_of(each)) for each in (changed.before, definition))
        yield from (_Addition(each, symbol.name, old, True, definition) for each in new if each not in old)
    if changed.change is not Change.ADDED or symbol.kind not in (Kind.FIELD, Kind.CONSTANT):
        return
    if (parent := definition.parent) and parent not in added and parent.symbol.kind in TYPE_KINDS:
        names = [each.symbol.name for each in parent.children if each.symbol.kind is symbol.kind and each not in added]
        is_case = symbol.kind is Kind.CONSTANT or symbol.name.isupper()
        alike = [each for each in dict.fromkeys(names) if each.isupper() == symbol.name.isupper()]
        yield _Addition(symbol.name, parent.symbol.name, alike, is_case, parent)
    elif parent is None and symbol.kind is Kind.CONSTANT and symbol.type and definition.document.rules.is_static:
        group = (each for each in definition.document.children() if each not in added)  # as Go writes an enum
        names = [
            each.symbol.name for each in group if (each.symbol.kind, each.symbol.type) == (symbol.kind, symbol.type)
        ]
        types = definition.document.named(last_name(symbol.type))
        yield from (_Addition(symbol.name, each.symbol.name, names, True, each) for each in types[:1])


def _candidates(snapshot: Snapshot, addition: _Addition) -> list[Document]:
    """Fields have common names, so their file must name their type too, in any letter case."""
    hits = snapshot.find(Field.MENTION, addition.siblings)
    pairs = np.unique(hits.files.astype(np.int64) << 32 | hits.which)
    files, counts = np.unique(pairs >> 32, return_counts=True)
    naming = {each for word in (addition.holder, addition.holder.lower()) for each in documents_with(snapshot, word)}
    enough = (at for at in np.argsort(-counts, kind="stable") if counts[at] >= _least(addition))
    documents = (snapshot.numbered(int(files[at])) for at in enough)
    return [
        each
        for each in documents
        if each in naming or (addition.is_case and each.language is addition.declared.document.language)
        if purpose_of(each) in (Purpose.SOURCE, Purpose.UNPARSED) and not _MIGRATION.search(each.path)
    ][:MAX_FILES]


def _least(addition: _Addition) -> int:
    count = len(addition.siblings)
    return min(count, _ENOUGH, max(2 if addition.is_case else 3, (count + 1) // 2))


def _lists_in(document: Document, addition: _Addition) -> Iterator[SiblingList]:
    words = "|".join(map(re.escape, addition.siblings))
    # A function that merely reads some fields is no list. One that quotes them, or has them as keys, is.
    listing = rf"""(?:["':]|^[ \t]*|[({{,][ \t]*)({words})(?:["']|(?=\??[ \t]*[:=,][^=]))"""
    pattern = re.compile(rf"\b({words})\b" if addition.is_case else listing, re.MULTILINE)
    own, runs = addition.declared, list[list[tuple[int, str]]]()
    for line, text in enumerate(document.text.split("\n")):
        for found in pattern.finditer(text + "\n"):
            declared = document.declared_at(line, found.start(1), found[1])
            is_own = (
                declared.parent in (own, None)
                if declared
                else own.symbol.kind is Kind.ALIAS and document.enclosing(line) == own
            )
            if document is own.document and is_own:
                continue
            is_near = (
                runs
                and line - runs[-1][-1][0] <= _MAX_GAP
                and _holder(document, line) == _holder(document, runs[-1][-1][0])
            )
            runs += [] if is_near else [[]]
            runs[-1].append((line, found[1]))
    new = re.compile(rf"\b{re.escape(addition.name)}\b")
    for run in runs:
        listed, first, last = len({name for _, name in run}), run[0][0], run[-1][0]
        holder = _holder(document, first)
        start, end = (holder.symbol.start, holder.symbol.end) if holder else (first - _MAX_GAP, last + _MAX_GAP)
        others = (
            text
            for at, text in enumerate(document.lines(max(start, 0), end), max(start, 0))
            if not _declares(addition, document, at)
        )
        if listed >= _least(addition) and not any(map(new.search, others)):
            yield SiblingList(document, first, f"{addition.holder}.{addition.name}", listed, len(addition.siblings))


def _holder(document: Document, line: int) -> Definition | None:
    """The function or type around a line, so that the fields of a form count as one list."""
    around = document.enclosing(line)
    while around and around.parent and around.symbol.kind in (Kind.FIELD, Kind.CONSTANT, Kind.KEY):
        around = around.parent
    return around


def _declares(addition: _Addition, document: Document, line: int) -> bool:
    return document is addition.declared.document and any(
        each.symbol.line == line for each in document.named(addition.name)
    )


def _text_of(definition: Definition) -> str:
    return "\n".join(definition.document.lines(definition.symbol.start, definition.symbol.end))
