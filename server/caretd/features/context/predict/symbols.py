"""Weighs the symbols of a pool: first all of them on cheap evidence, then the best on how well they fit the code."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain, count, islice
from math import log1p
from typing import NamedTuple

import numpy as np

from caretd.features.context.predict.company import company_of
from caretd.features.context.predict.continuations import Continuations
from caretd.features.context.predict.model import Column, FeatureTable
from caretd.features.context.predict.nearby import NearbyCode
from caretd.features.context.predict.pool import AccessPath, SymbolPool
from caretd.features.context.predict.related_files import RelatedFiles
from caretd.features.context.weights import DOUBT_AT_THE_END
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.text.terms import IDENTIFIER, Field, parts_of
from caretd_parsers.model.bindings import Binding
from caretd_parsers.model.expressions import Expression, names_in
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind, Parameter, Symbol

SHORTLIST = 90

# In a function that is still being written, an unused import may as well be meant for a later line.
_BY_IMPORT = ("imported", "unused_import", "few_unused")

_Words = frozenset[str]


class Evidence(NamedTuple):
    """The ranked symbols, with the features that gave their chances."""

    ranked: dict[Definition, str]  # the whole pool with its names, by the cheap evidence
    paths: dict[Definition, AccessPath]  # for all of those
    chances: dict[Definition, float]  # for the best of them
    table: FeatureTable  # a row for each chance


def weigh(
    pool: SymbolPool, around: NearbyCode, similar: Continuations, weights: Mapping[str, float], seen: Mapping[str, int]
) -> Evidence:
    """`seen` counts the names that follow the cursor's receiver in other files."""
    snapshot = around.semantics.snapshot
    symbols = [definition.symbol for definition in pool.definitions]
    names = [symbol.name for symbol in symbols]
    kinds = [symbol.kind for symbol in symbols]
    is_data = _column([kind not in CALLABLE_KINDS and kind not in TYPE_KINDS for kind in kinds])
    namesakes = _column([snapshot.namesakes(name) for name in names]).clip(min=1)
    references = snapshot.counts(Field.REFERENCE, names)
    uses = references.astype(float)
    if len(data := np.flatnonzero(is_data)):
        uses[data] = snapshot.counts(Field.MENTION, [names[at] for at in data]) / 4
    own = around.document
    is_own = _column([definition.document is own for definition in pool.definitions])

    table = pool.table(uses / namesakes)
    table.columns.update(company_of(snapshot, own.path, names, references, similar.lookalikes))
    table.columns.update(_of_homes(pool.definitions, around, similar.lookalikes.related))
    table.columns.update(_of_words(names, around))
    table.columns.update(
        bias=np.ones(table.size),
        uses=np.log1p(uses / namesakes),
        never_used=(uses == 0).astype(float),
        common_name=np.log(namesakes),
        data=is_data,
        type=_column([kind in TYPE_KINDS for kind in kinds]),
        not_constructible=_column([kind in TYPE_KINDS and kind is not Kind.CLASS for kind in kinds]),
        constructor=_column([kind is Kind.CONSTRUCTOR for kind in kinds]),
        private=_column([symbol.private for symbol in symbols]) * (1 - is_own),
        same_file=is_own,
        used_here=_column([name in around.called for name in names]),
        comes_next=np.log1p(200 * _column([similar.next_calls.get(name, 0) for name in names])),
        in_similar_code=np.log1p(3 * _column([similar.nearby_calls.get(name, 0) for name in names])),
        seen_on_receiver=np.log1p(_column([seen.get(name, 0) for name in names])),
    )
    if not around.below:
        table.columns.update(
            {f"{name}_at_the_end": table.columns[name] for name in _BY_IMPORT if name in table.columns}
        )

    order = np.argsort(-table.strengths(weights), kind="stable")
    if pool.reachable_count is not None:  # in a small workspace, these would share the chance for lack of rivals
        is_baseless = (uses == 0) & (table.columns["words_in_sight"] + table.columns["rare_words_on_topic"] == 0)
        order = order[(order < pool.reachable_count) | ~is_baseless[order]]
    ranked = {pool.definitions[at]: names[at] for at in order.tolist()}
    shortlist, table = list(islice(ranked, SHORTLIST)), table.rows(order[:SHORTLIST])
    table.columns.update(_fit(shortlist, around))
    if pool.reachable_count is not None and not around.below:
        table = table._replace(doubt=DOUBT_AT_THE_END)
    chances = dict(zip(shortlist, table.chances(weights).tolist(), strict=True))
    return Evidence(ranked, pool.strongest_paths(weights), chances, table)


def _of_homes(definitions: list[Definition], around: NearbyCode, related: RelatedFiles) -> dict[str, Column]:
    numbers: dict[Document, int] = {}
    home = np.array([numbers.setdefault(definition.document, len(numbers)) for definition in definitions], np.intp)
    own, imported, tables = around.document.path, set(around.imported_paths), around.semantics.snapshot.tables
    folder, in_test = own.rpartition("/")[0], is_test(own)
    paths = [document.path for document in numbers]
    files = [0 if document.root.is_library else tables.number_of(document.path) for document in numbers]
    folders = [path.rpartition("/")[0] for path in paths]
    columns = {
        "same_folder": _column([each == folder for each in folders]),
        "in_test": _column([is_test(path) and not in_test for path in paths]),
        "home_imported": _column([path in imported for path in paths]),
        "home_is_related": related.strength_of(np.array(files, np.int64)),
    }
    return {feature: column[home] for feature, column in columns.items()}


def _of_words(names: list[str], around: NearbyCode) -> dict[str, Column]:
    """How much of each name the code around the cursor says already. A rare word counts for more."""
    snapshot, parts = around.semantics.snapshot, list(map(parts_of, names))
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    word = np.fromiter(map(numbers.__getitem__, chain.from_iterable(parts)), np.intp)
    owner = np.arange(len(names)).repeat(list(map(len, parts)))
    rarity = np.log((snapshot.tables.chunk_count + 20) / (snapshot.counts(Field.WORD, numbers) + 5))[word].clip(min=0)
    mass = np.bincount(owner, rarity, len(names)) + 1

    def said(weights: Mapping[str, float]) -> Column:
        by_word = np.zeros(len(numbers))
        for part in weights.keys() & numbers.keys():
            by_word[numbers[part]] = weights[part]
        return np.bincount(owner, rarity * by_word[word], len(names)).astype(float)

    function = parts_of(around.function.symbol.name) if around.function else ()
    in_file = {part for name in around.nearby_words for part in parts_of(name)}
    on_topic, in_sight = said(around.topic), said(dict.fromkeys(in_file, 1))
    return {
        "words_nearby": said(around.word_weights) / mass,
        "words_of_function": said(dict.fromkeys(function, 1)) / mass,
        "words_of_intent": said(dict.fromkeys(around.intent, 1)) / mass,
        "words_of_subject": said(dict.fromkeys(around.subject, 1)) / mass,
        "words_in_sight": in_sight / mass,
        "rare_words_on_topic": np.log1p(on_topic),
        "rare_words_out_of_sight": np.log1p((mass - 1 - in_sight).clip(min=0)),
    }


def _fit(definitions: list[Definition], around: NearbyCode) -> dict[str, Column]:
    function = around.function.symbol if around.function else None
    missing = {part for name in around.undefined for part in parts_of(name)}
    at_hand = {part for binding in around.locals for part in _words_of(binding)}
    spare = {part for b in around.locals if b.name in around.unused_locals for part in _words_of(b)}
    returns = _type_words(function.type) if function else frozenset()
    hint = {part for name in around.unused_imports for part in parts_of(name)}
    topic = around.topic
    rows = []
    for definition in definitions:
        symbol = definition.symbol
        parts, about, result, parameters = _profile(symbol)
        size = len(parts) + 0.5
        matched = sum(not parameter.isdisjoint(at_hand) for parameter in parameters)
        rows.append((
            sum(topic.get(part, 0) for part in about) / (len(about) + 2),
            symbol.name in around.above or symbol.name in around.below,
            len(missing & parts) / size,
            not missing.isdisjoint(result),
            bool(returns) and returns == result,
            log1p(matched),
            log1p(len(parameters) - matched),
            any(not parameter.isdisjoint(spare) for parameter in parameters),
            bool(result) and result <= hint,
            bool(result),
            symbol.static,
            matched / (len(parameters) + 0.5),
            sum(topic.get(part, 0) for part in result) / (len(result) + 1),
        ))  # fmt: skip
    features = (
        "doc_on_topic", "named_nearby", "words_of_missing", "returns_missing", "returns_same",
        "arguments_at_hand", "arguments_lacking", "takes_unused_local", "returns_unused_import", "has_result",
        "static", "share_at_hand", "result_on_topic",
    )  # fmt: skip
    return dict(zip(features, np.array(rows, float).reshape(-1, len(features)).T, strict=True))


@lru_cache(maxsize=4096)
def _profile(symbol: Symbol) -> tuple[_Words, _Words, _Words, tuple[_Words, ...]]:
    """The words of its name, of its doc line, of its result, and of each parameter that a call must give."""
    parameters = tuple(_words_of(each) for each in symbol.parameters if not each.optional)
    return _words(symbol.name), _words(symbol.doc), _type_words(symbol.type) - {"void", "none", "error"}, parameters


def _words_of(variable: Binding | Parameter) -> frozenset[str]:
    return _words(variable.name) | _type_words(variable.type)


@lru_cache(maxsize=8192)
def _type_words(type: Expression | None) -> frozenset[str]:
    return _words(" ".join(name for name in names_in(type) if not name.startswith("<")))


@lru_cache(maxsize=8192)
def _words(text: str) -> frozenset[str]:
    return frozenset(part for identifier in IDENTIFIER.findall(text) for part in parts_of(identifier))


def _column(values: list[bool] | list[int] | list[float]) -> Column:
    return np.array(values, float)
