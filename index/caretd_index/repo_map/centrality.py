"""PageRank over files, whose rank then flows to the symbols that they refer to."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.repo_map.graph import links_by_file
from caretd_index.repo_map.links import NO_LINKS, Links, links_of, symbol_id
from caretd_index.semantics.facade import Semantics
from caretd_index.workers.pacing import finish

_DAMPING = 0.6  # low, or rank drains into the few helpers that everything ends in
_STEPS = 12
_FOCUS_SHARE = 0.7
_MAX_BUFFERS = 8  # others count as they were saved
_SIDELINE = 0.1  # what tests, examples and generated code count for
_LEAST_OUTFLOW = 3.0  # a file with few links does not pass them all of its rank
_FOCUS_DECLARATIONS = 0.3  # the part of a focus file's rank that goes to what it declares


class Central(NamedTuple):
    """A symbol with its rank and the number of files that use it."""

    definition: Definition
    score: float  # 1 for the first
    users: int  # how many other files refer to it


class Ranking(NamedTuple):
    """The most central symbols, and whether all files' links were known."""

    best: list[Central]
    total: int  # how many symbols have a rank
    is_whole: bool  # false if the graph was still being built


async def central_definitions(
    snapshot: Snapshot, focus: Sequence[str], most: int, patience: float | None = None
) -> Ranking:
    """Best first. `focus` holds paths of files or folders. After `patience` seconds, the graph is used as it is."""
    saved, is_whole = await links_by_file(snapshot.tables, patience)
    links = dict(saved)
    wanted, folders = set(focus), tuple(path.rstrip("/") + "/" for path in focus)
    unsaved = [d for d in snapshot.buffers.values() if d.language and not snapshot.is_saved(d)]
    chosen = sorted(unsaved, key=lambda d: (d.path not in wanted, d.path))[:_MAX_BUFFERS]
    await finish(_link(Semantics(snapshot.without_libraries()), chosen, links))
    documents = sorted((document for document in snapshot.documents() if document.language), key=lambda d: d.path)
    if not documents:
        return Ranking([], 0, is_whole)
    is_focus = np.array([d.path in wanted or d.path.startswith(folders) for d in documents], np.bool_)
    numbers = np.array([snapshot.tables.number_of(document.path) for document in documents])
    standing = np.array(
        [1 if purpose_of(document) is Purpose.SOURCE else _SIDELINE for document in documents], np.float64
    )
    rows = [links.get(document.path, NO_LINKS) for document in documents]
    ranked, total = await asyncio.to_thread(_rank_symbols, rows, numbers, standing, is_focus, most)
    return Ranking(_still_declared(snapshot, ranked), total, is_whole)


def _link(semantics: Semantics, documents: list[Document], links: dict[str, Links]) -> Iterator[None]:
    for document in documents:
        links[document.path] = yield from links_of(semantics, document)


def _rank_symbols(
    rows: list[Links], numbers: NDArray[np.int64], standing: NDArray[np.float64], is_focus: NDArray[np.bool_], most: int
) -> tuple[list[tuple[int, float, int]], int]:
    """The best symbols' ids, scores and numbers of users, and how many have a score."""
    sources = np.repeat(np.arange(len(rows)), [len(row.symbols) for row in rows])
    symbols, weights = np.concatenate([row.symbols for row in rows]), np.concatenate([row.weights for row in rows])
    order = np.argsort(numbers)
    targets = order[np.searchsorted(numbers[order], symbols >> 32).clip(max=len(rows) - 1)]
    weights = weights * (numbers[targets] == symbols >> 32) * np.where(is_focus, 1, standing)[targets]
    is_outward = sources != targets
    shares = weights / np.bincount(sources, weights, len(rows)).clip(min=_LEAST_OUTFLOW)[sources]

    start = standing / standing.sum()
    if is_focus.any():
        start = (1 - _FOCUS_SHARE) * start + _FOCUS_SHARE * is_focus / is_focus.sum()
    rank, outward = start, shares * is_outward
    for _ in range(_STEPS):
        rank = start + _DAMPING * np.bincount(targets, rank[sources] * outward, len(rows))

    own = weights * ~is_outward * is_focus[sources]
    shares += _FOCUS_DECLARATIONS * own / np.bincount(sources, own, len(rows)).clip(min=1e-9)[sources]
    distinct, which = np.unique(symbols, return_inverse=True)
    scores, users = np.bincount(which, rank[sources] * shares), np.bincount(which, is_outward).astype(np.int64)
    best = np.argsort(-scores, kind="stable")[:most]
    ranked = zip(distinct[best].tolist(), scores[best].tolist(), users[best].tolist(), strict=True)
    return list(ranked), int(np.count_nonzero(scores))


def _still_declared(snapshot: Snapshot, ranked: list[tuple[int, float, int]]) -> list[Central]:
    """Signatures come from the view as it is now, whatever version of a file the graph was built from."""
    by_document: dict[Document, dict[int, int]] = {}
    found: list[Central] = []
    for symbol, score, users in ranked:
        if score and (document := snapshot.document(snapshot.tables.path_of(symbol >> 32))):
            if document not in by_document:
                numbers = reversed(range(len(document.facts.symbols)))  # of overloads, the first
                by_document[document] = {symbol_id(snapshot.tables, document.id_of(n)): n for n in numbers}
            if (number := by_document[document].get(symbol)) is not None:
                found.append(Central(Definition(document, number), score, users))
    return [entry._replace(score=entry.score / found[0].score) for entry in found]
