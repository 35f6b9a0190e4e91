"""Fills a pool with what the cursor's file does not import yet, but may be about to."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest

import numpy as np

from caretd.features.context.predict.continuations import Continuations
from caretd.features.context.predict.nearby import NearbyCode
from caretd.features.context.predict.pool import SymbolPool
from caretd.features.context.predict.related_files import is_same_family
from caretd.features.context.predict.tally import Tally, distinct, rarest_within
from caretd_index.indexing.analysis import WEIGHT_BITS
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.values import BoundMember
from caretd_index.text.terms import Field
from caretd_parsers.model.facts import Kind

_MAX_RELATED_FILES = 10
_MAX_RELATED_NAMES = 50
_MAX_NAMESAKES = 2
_MAX_IMPORTED_FILES = 16
_MAX_FILES_ON_TOPIC = 6
_MAX_FROM_A_FILE = 40
_MAX_WORD_POSTINGS = 3000
_CALLED_KINDS = (Kind.FUNCTION, Kind.CLASS)


def add_unimported(pool: SymbolPool, around: NearbyCode, similar: Continuations) -> None:
    snapshot, own = around.semantics.snapshot, around.document
    pool.reachable_count = len(pool.definitions)
    related = similar.lookalikes.related.closest(_MAX_RELATED_FILES)
    _add_used_by_related(pool, around, related, similar)
    imported = [document for path in around.imported_paths if (document := snapshot.document(path))]
    for document in imported[:_MAX_IMPORTED_FILES]:
        pool.add(_offered_by(document), "declared beside what this file imports", beside_import=1)
    for document, strength in _files_on_topic(around):
        pool.add(_offered_by(document), "in a file with the words of the code here", on_topic=1, topic=strength)
    for document, _ in related[:4]:
        if not is_test(document.path) or is_test(own.path):
            pool.add(_offered_by(document), "declared in a file that has much in common with this one", in_related=1)


def _add_used_by_related(
    pool: SymbolPool, around: NearbyCode, related: list[tuple[Document, float]], similar: Continuations
) -> None:
    snapshot = around.semantics.snapshot
    votes: defaultdict[str, float] = defaultdict(float, {n: 2 * v for n, v in similar.nearby_calls.items()})
    for document, strength in related:
        for name in document.called_names:
            votes[name] += strength
    new = votes.keys() - {definition.symbol.name for definition in pool.definitions} - around.called
    declared = [name for name in sorted(new) if 0 < snapshot.namesakes(name) <= _MAX_NAMESAKES]
    found = (
        BoundMember(definition)
        for name in nlargest(_MAX_RELATED_NAMES, declared, key=votes.__getitem__)
        for definition in around.semantics.definitions(name)
        if is_same_family(definition.document, around.document.language)
    )
    pool.add(found, "used in files that have much in common with this one", used_by_related=1)


def _files_on_topic(around: NearbyCode) -> Iterator[tuple[Document, float]]:
    """Those with a passage that holds the rare words of the function's name, its comments and the nearby code."""
    snapshot, weights = around.semantics.snapshot, around.topic
    words = list(weights)
    counts = snapshot.counts(Field.WORD, words)
    chosen = rarest_within(counts, _MAX_WORD_POSTINGS)
    hits = snapshot.find(Field.WORD, [words[at] for at in chosen], skip=around.document.path)
    worth = np.array([weights[words[at]] * math.log(1 + snapshot.tables.chunk_count / counts[at]) for at in chosen])
    pairs = distinct(hits.files.astype(np.int64) << 32 | hits.places >> WEIGHT_BITS << 12 | hits.which)
    files: dict[int, float] = {}
    for chunk, strength in Tally.of(pairs >> 12, worth[pairs & 0xFFF]).scaled().ranked(8 * _MAX_FILES_ON_TOPIC):
        document = snapshot.numbered(file := chunk >> 20)
        if file not in files and is_same_family(document, around.document.language) and not is_test(document.path):
            files[file] = strength
            yield document, strength
        if len(files) == _MAX_FILES_ON_TOPIC:
            break


def _offered_by(document: Document) -> list[BoundMember]:
    """What another file can call after one import: functions, classes and their static methods."""
    numbers = [
        number
        for number, symbol in enumerate(document.facts.symbols)
        if (symbol.kind in _CALLED_KINDS if symbol.parent < 0 else symbol.static and symbol.kind is Kind.METHOD)
        and not (symbol.private or symbol.owner or symbol.local)
    ]
    return [BoundMember(Definition(document, number)) for number in numbers[:_MAX_FROM_A_FILE]]
