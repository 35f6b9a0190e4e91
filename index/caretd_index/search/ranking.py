"""Which file, then which passage of it: two log-linear models over the pool's features."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caretd_index.indexing.document import Definition
from caretd_index.indexing.passage import Passage
from caretd_index.search import weights
from caretd_index.search.bm25 import Column
from caretd_index.search.features import Features, Table
from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.search.query import Form
from caretd_index.search.retrieval import CandidatePool

# Log-odds that a file's later hits give up, so that they do not crowd out other files: at once, and as they pile up.
_DIVERSITY = {Form.TOPIC: (2.5, 1.0), Form.ACTION: (0.5, 0.5), Form.REPORT: (0.0, 0.3)}
_SAME_FUNCTION = 3.0
_SIGNALS = {  # the features that a reason names, each from some value up
    "words": ("words", 0),
    "title_in_name": ("its name", 0.15),
    "title_in_stem": ("its file's name", 0.15),
    "cosine": ("meaning", 0.2),
}
_NOTABLE = 0.15
_PRECEDENCE = {kind: place for place, kind in enumerate(MatchKind)}

_WORD = re.compile(r"\w+")
_MAX_COMPARED_LENGTH = 4000
_NEAR_COPY = 0.9  # the Jaccard similarity of two passages' word pairs


@dataclass(frozen=True, slots=True)
class Hit:
    """A ranked passage, with the evidence for it."""

    passage: Passage
    score: float = 0  # log-odds; only the differences mean anything
    subject: Definition | None = None  # the symbol that matches best
    matches: tuple[QueryMatch, ...] = ()
    signals: tuple[str, ...] = ("words",)  # what else it matches by
    copies: int = 0  # near copies of it that are left out
    around_phrase: tuple[int, int] | None = None  # the lines to show, if the hit is one line with a phrase

    @property
    def notable_matches(self) -> list[QueryMatch]:
        """The most telling first."""
        notable = [match for match in self.matches if match.strength >= _NOTABLE or match.definition is None]
        return sorted(notable or self.matches, key=lambda match: (_PRECEDENCE[match.kind], -match.strength))


class RankingModel(NamedTuple):
    """The weights for files, and those for passages."""

    of_files: Mapping[str, float]
    of_passages: Mapping[str, float]


def model_for(form: Form) -> RankingModel:
    if form is Form.REPORT:
        return RankingModel(weights.REPORT_FILES, weights.REPORT_PASSAGES)
    return RankingModel(weights.QUESTION_FILES, weights.QUESTION_PASSAGES)


def rank(pool: CandidatePool, features: Features) -> Iterator[Hit]:
    """Best first."""
    scores = scores_of(features, model_for(features.form))
    files = features.file_of_passage
    columns = {name: column[files] for name, column in features.of_files.items()} | features.of_passages
    notable = {label: columns[name] > least for name, (label, least) in _SIGNALS.items() if name in columns}
    for at in np.argsort(-scores, kind="stable").tolist():
        passage, signals = pool.passages[at], tuple(label for label, holds in notable.items() if holds[at])
        yield Hit(passage, float(scores[at]), features.subjects[at], tuple(pool.matches.get(passage, ())), signals)


def scores_of(features: Features, model: RankingModel) -> Column:
    """A file's best passage has the file's score, and the others fall behind it."""
    files, own = features.file_of_passage, strengths(features.of_passages, model.of_passages)
    own -= _SAME_FUNCTION * (_places_within(features.functions, own) > 0)
    of_files = with_best_passage(features, own)
    place = _places_within(files, own)
    at_once, piling_up = _DIVERSITY[features.form]
    behind = of_files["best_passage"][files] - own + at_once * (place > 0) + piling_up * np.log1p(place)
    scores: Column = strengths(of_files, model.of_files)[files] - behind
    return scores


def with_best_passage(features: Features, own: Column) -> Table:
    best = np.maximum.reduceat(own, features.starts)
    return features.of_files | {"best_passage": best, "best_passage_for_action": best * (features.form is Form.ACTION)}


def strengths(table: Table, fitted: Mapping[str, float]) -> Column:
    weighed = {**fitted, **weights.UNFITTED}
    total: Column = np.sum([weighed.get(name, 0) * table[name] for name in sorted(table)], axis=0)
    return total


def _places_within(groups: NDArray[np.intp], scores: Column) -> NDArray[np.intp]:
    """From 0, by score. `groups` is in order."""
    order = np.lexsort((-scores, groups))
    places = np.empty(len(groups), np.intp)
    places[order] = np.arange(len(groups)) - groups.searchsorted(groups)
    return places


def split_off_copies(hits: Iterable[Hit]) -> tuple[list[Hit], list[Hit]]:
    """Those to keep, and their copies. A place that the query gives is never a copy."""
    kept: list[Hit] = []
    copies: list[Hit] = []
    their_pairs: list[set[tuple[str, str]]] = []
    for hit in hits:
        pairs = set(pairwise(["", *_WORD.findall(hit.passage.text, 0, _MAX_COMPARED_LENGTH), ""]))
        original = next((at for at, other in enumerate(their_pairs) if _is_copy(pairs, other)), None)
        if original is None or any(match.kind in (MatchKind.PLACE, MatchKind.FRAME) for match in hit.matches):
            kept.append(hit)
            their_pairs.append(pairs)
        else:
            copies.append(hit)
            kept[original] = replace(kept[original], copies=kept[original].copies + 1)
    return kept, copies


def _is_copy(one: set[tuple[str, str]], other: set[tuple[str, str]]) -> bool:
    if min(len(one), len(other)) < _NEAR_COPY * max(len(one), len(other)):
        return False
    shared = len(one & other)
    return shared >= _NEAR_COPY * (len(one) + len(other) - shared)
