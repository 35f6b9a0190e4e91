"""The pool as two tables of numbers: one with a row for each file, and one with a row for each passage."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from posixpath import dirname, splitext
from statistics import median
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from caretd_index.embeddings.nearness import Nearness
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.search.bm25 import MAX_SCORE, Column
from caretd_index.search.bodies import FUNCTION_KINDS, body_of, code_features
from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.search.names import MAJOR_KINDS, Overlaps, owner_of, parts_in
from caretd_index.search.query import Form, Zone
from caretd_index.search.retrieval import CandidatePool
from caretd_index.workers.pacing import finish
from caretd_parsers.model.facts import TYPE_KINDS

Table = dict[str, Column]

_MINOR_CREDIT = 0.5
_CONTINUATION_CREDIT = 0.8
_STATIC_MODEL_TRUST = 0.15  # its cosines add little to the words
_TYPICAL_OF = 10
_NAMED_FOR_ITS_FOLDER = ("__init__", "index", "mod")
# A question with one of these words is after such files.
_ASKING_FOR = {
    Purpose.TEST: {"test", "spec", "fixtur"},
    Purpose.EXAMPLE: {"exampl", "sampl", "demo", "benchmark"},
    Purpose.PROSE: {"doc", "readm", "guid"},
    Purpose.CHANGELOG: {"changelog", "releas"},
}
_DECLARED_PARTS: WeakKeyDictionary[Document, frozenset[str]] = WeakKeyDictionary()


class Features(NamedTuple):
    """The numbers by which a pool's files and passages are ranked."""

    form: Form
    of_files: Table
    of_passages: Table
    starts: NDArray[np.intp]  # each file's first passage
    functions: NDArray[np.intp]  # the passages of one function share a number
    subjects: list[Definition | None]  # of each passage, the symbol that matches best

    @property
    def file_of_passage(self) -> NDArray[np.intp]:
        return self.starts.searchsorted(np.arange(len(self.functions)), "right") - 1


async def features_of(pool: CandidatePool, nearness: Nearness | None) -> Features:
    """The pool must not be empty."""
    words = np.append(pool.scores.of_chunks, 0)[pool.rows]
    cosines = await _cosines(pool.passages, words, nearness)
    reader = _FeatureReader(pool)
    described = await finish(map(reader.of_passage, pool.passages))
    subjects = [subject for subject, _ in described]
    passages = _table([row for _, row in described]) | {"words": words, "cosine": cosines}
    starts = np.flatnonzero([True, *(a.document is not b.document for a, b in pairwise(pool.passages))])
    files = _table(await finish(map(reader.of_file, pool.documents)))
    files["words"] = np.append(pool.scores.of_files, 0)[pool.files]
    if pool.query.is_report:
        passages["title_words"] = np.append(pool.scores.of_chunks_by_title, 0)[pool.rows]
        files["title_words"] = np.append(pool.scores.of_files_by_title, 0)[pool.files]
        for table, name in ((passages, "text_in_name"), (files, "text_in_path")):
            if name in table:
                table[name] /= table[name].max() or 1
        files |= _related_files(pool, files["words"])
        passages |= _rare_words(pool, starts)
        passages |= code_features(pool, await finish(map(body_of, pool.passages)), passages)
        for name in ("branches", "code_share"):
            files[f"mean_{name}"] = np.add.reduceat(passages[name], starts) / np.diff(starts, append=len(words))
    files["cosine"] = _mean_of_best(passages["cosine"], starts)
    for name in ("words", "title_words", "title_in_name", "text_in_name", "code_words", "called_by_named"):
        if name in passages:
            files[f"best_{name}"] = np.maximum.reduceat(passages[name], starts)
    is_new = (a is None or a != b or a.symbol.kind not in FUNCTION_KINDS for a, b in pairwise(subjects))
    return Features(pool.query.form, files, passages, starts, np.cumsum([0, *is_new]), subjects)


def _mean_of_best(column: Column, starts: NDArray[np.intp]) -> Column:
    """Of each file's three best passages. One that it lacks counts as a little worse than its worst."""
    values = column.tolist()
    groups = (sorted(values[start:end], reverse=True) for start, end in pairwise([*starts.tolist(), len(values)]))
    return np.array([sum([*group, 0.8 * group[-1], 0.8 * group[-1]][:3]) / 3 for group in groups])


def _rare_words(pool: CandidatePool, starts: NDArray[np.intp]) -> Table:
    """Against the best passage of any source file, and against the best of its own."""
    scores = np.append(pool.words.of_chunks_within_files(), 0)[pool.rows]
    best = np.maximum.reduceat(scores, starts)
    best_source = best[[purpose_of(document) is Purpose.SOURCE for document in pool.documents]].max(initial=0)
    best_of_own = best.repeat(np.diff(starts, append=len(scores)))
    return {
        "rare_words": (scores / (best_source or 1)).clip(max=MAX_SCORE),
        "rare_words_in_file": scores / np.where(best_of_own, best_of_own, 1),
    }


def _related_files(pool: CandidatePool, words: Column) -> Table:
    """How well the other files of its folder match, and the tests and pages that are named after it."""
    subjects = [frozenset(parts_in(_module_of(document)[-1])) - {"test", "spec"} for document in pool.documents]
    folders = [dirname(document.path) for document in pool.documents]
    by_folder: dict[str, list[float]] = defaultdict(lambda: [0.0])
    by_subject: dict[frozenset[str], float] = {}
    for document, folder, subject, score in zip(pool.documents, folders, subjects, words.tolist(), strict=True):
        if purpose_of(document) is Purpose.SOURCE:
            by_folder[folder].append(score)
        elif subject:
            by_subject[subject] = max(score, by_subject.get(subject, 0))
    return {
        "folder_words": np.array([sum(sorted(by_folder[folder])[-3:]) / 3 for folder in folders]),
        "namesake_words": np.array([by_subject.get(subject, 0.0) for subject in subjects]),
    }


def _module_of(document: Document) -> list[str]:
    steps = splitext(document.path)[0].split("/")
    return steps[:-1] if steps[-1] in _NAMED_FOR_ITS_FOLDER and len(steps) > 1 else steps


def _table(rows: Sequence[Mapping[str, float]]) -> Table:
    columns: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(rows))
    for at, row in enumerate(rows):
        for name, value in row.items():
            columns[name][at] = value
    return {name: np.array(column, np.float64) for name, column in columns.items()}


class _FeatureReader:
    def __init__(self, pool: CandidatePool) -> None:
        query = self._query = pool.query
        self._title = Overlaps(pool.words.weights_in(query.title))
        self._text = Overlaps(pool.words.weights) if query.is_report else self._title
        self._matches = pool.matches
        self._in_file: dict[Document, list[QueryMatch]] = defaultdict(list)
        for passage, matches in pool.matches.items():
            self._in_file[passage.document] += matches
        self._named = {part for name in query.names for part in name.parts}
        self._modules = {pair for name in query.names if name.zone is not Zone.CODE for pair in pairwise(name.parts)}
        self._imported = {pair for name in query.names if name.zone is Zone.CODE for pair in pairwise(name.parts)}
        asked = set() if query.is_report else pool.words.weights.keys()
        self._asked_for = {purpose for purpose, words in _ASKING_FOR.items() if words & asked}

    def of_passage(self, passage: Passage) -> tuple[Definition | None, dict[str, float]]:
        subject = self._subject_of(passage)
        return subject, self._about(passage, subject)

    def _subject_of(self, passage: Passage) -> Definition | None:
        named = [match for match in self._matches.get(passage, ()) if match.kind is MatchKind.THE_NAME]
        if named:
            return max(named, key=lambda match: match.strength).definition

        def fit(definition: Definition) -> float:
            overlap = self._text.of(definition.symbol.name)
            credit = 1 if definition.symbol.kind in MAJOR_KINDS else _MINOR_CREDIT
            return credit * overlap.of_query * (1 + overlap.of_name)

        holder = passage.holder
        return max([*([holder] if holder else []), *passage.declared], key=fit, default=None)

    def _about(self, passage: Passage, subject: Definition | None) -> dict[str, float]:
        row = _strengths(self._matches.get(passage, ()))
        row["size"] = math.log((passage.chunk.end - passage.chunk.start) / 20)
        if subject is None:
            return row | {"outside_symbols": 1}
        symbol, owner = subject.symbol, owner_of(subject)
        is_declared = passage.chunk.start <= symbol.line < passage.chunk.end
        credit = (1 if symbol.kind in MAJOR_KINDS else _MINOR_CREDIT) * (1 if is_declared else _CONTINUATION_CREDIT)
        in_title = self._title.of(symbol.name)
        row |= {
            "title_in_name": credit * in_title.of_query,
            "name_from_title": credit * in_title.of_name,
            "title_in_owner": self._title.share(self._title.of(owner).found, without=in_title.found),
            "owner_named": owner in self._named,
            "function": symbol.kind in FUNCTION_KINDS,
            "type": symbol.kind in TYPE_KINDS and is_declared,
            "continuation": not is_declared,
        }
        if self._query.is_report:
            in_text = self._text.of(symbol.name)
            row["length"] = math.log1p((symbol.end - symbol.start) / 20) * (symbol.kind in FUNCTION_KINDS)
            row |= {"text_in_name": credit * in_text.of_query, "name_from_text": credit * in_text.of_name}
            if not is_declared:  # what names a function means all of it
                start = self._matches.get(Passage.at(passage.document, symbol.line), ())
                row |= _strengths(match for match in start if match.definition == subject)
        return row

    def of_file(self, document: Document) -> dict[str, float]:
        *folders, stem = _module_of(document)
        in_stem, in_folders = self._title.of(stem), self._title.of("/".join(folders))
        matches, purpose = self._in_file.get(document, ()), purpose_of(document)
        row = _strengths(matches) | {
            "title_in_stem": in_stem.of_query,
            "stem_from_title": in_stem.of_name,
            "title_in_folders": self._title.share(in_folders.found, without=in_stem.found),
            "stem_named": stem in self._named,
            "size": math.log(len(document.facts.chunks) / 15),
            "depth": math.log(1 + len(folders)),
        }
        if purpose is not Purpose.SOURCE and purpose not in self._asked_for:
            row[f"is_{purpose}"] = 1
        if self._query.is_report:
            module = (*folders[-1:], stem)
            row |= {
                "text_in_path": self._text.of(document.path).of_query,
                "stem_from_text": self._text.of(stem).of_name,
                "module_named": module in self._modules,
                "module_in_code": module in self._imported,
            }
        elif self._query.is_name:
            named = (
                match.definition.symbol for match in matches if match.kind is MatchKind.THE_NAME and match.definition
            )
            row["named_lines"] = math.log1p(max((symbol.end - symbol.start for symbol in named), default=0)) / 4
        else:
            row["title_in_symbols"] = self._title.share(dict.fromkeys(self._title.among(_declared_parts(document)), 1))
            row["stem_leads"] = not in_stem.found.keys().isdisjoint(parts_in(self._query.title)[:2])
            if self._query.form is Form.ACTION:
                row |= {f"{name}_for_action": row[name] for name in ("size", "stem_from_title")}
        return row


def _strengths(matches: Iterable[QueryMatch]) -> dict[str, float]:
    """For each way of matching: the strongest, and a little for the others."""
    groups: dict[MatchKind, list[float]] = {}
    for match in matches:
        groups.setdefault(match.kind, []).append(match.strength)
    return {
        f"via_{kind}": max(each)
        + (kind not in (MatchKind.PLACE, MatchKind.THE_NAME, MatchKind.THE_TEXT))
        * math.log1p(sum(each) - max(each))
        / 2
        for kind, each in groups.items()
    }


def _declared_parts(document: Document) -> frozenset[str]:
    if document not in _DECLARED_PARTS:
        names = {symbol.name for symbol in document.facts.symbols if symbol.kind in MAJOR_KINDS}
        _DECLARED_PARTS[document] = frozenset(part for name in names for part in parts_in(name))
    return _DECLARED_PARTS[document]


async def _cosines(passages: Sequence[Passage], words: Column, nearness: Nearness | None) -> Column:
    """Scaled by how far they can be trusted. A passage without a vector gets what is typical of the best by words."""
    cosines = await nearness.of(passages) if nearness else {}
    if nearness is None or not cosines:
        return np.zeros(len(passages))
    trust = nearness.coverage * (_STATIC_MODEL_TRUST if nearness.is_static else 1)
    typical = median([cosines[passages[at]] for at in np.argsort(-words) if passages[at] in cosines][:_TYPICAL_OF])
    return np.array([trust * cosines.get(passage, typical) for passage in passages])
