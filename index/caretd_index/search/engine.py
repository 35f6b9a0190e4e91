"""One search, start to end."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from caretd_index.indexing.document import Document
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.features import features_of
from caretd_index.search.literals import phrase_lines
from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.search.query import SearchQuery, Zone
from caretd_index.search.ranking import Hit, rank, split_off_copies
from caretd_index.search.retrieval import CandidatePool, retrieve
from caretd_index.search.scope import SearchScope

if TYPE_CHECKING:
    from caretd_index.embeddings.service import Embeddings

_NEAREST = 40
_MAX_EMBEDDED = 2000
_CHECKED_FOR_COPIES = 16
_RANKED_PHRASE_LINES = 80
_LINES_AROUND_A_PHRASE = 1
_RERANKED = 16
_RANK_OFFSET = 3
_UNRANKED = 2.0  # log-odds below the last hit that was ranked


@dataclass(frozen=True, slots=True)
class SearchPage:
    """Which of a query's hits are wanted."""

    limit: int = 10
    offset: int = 0
    per_file: int | None = None
    scope: SearchScope = field(default_factory=SearchScope)


class SearchResults(NamedTuple):
    """The hits of one search, with the number that there were and the weights that ranked them."""

    hits: list[Hit]  # best first
    total: int  # on all pages
    weights: Mapping[str, float]  # of the query's words


class _Ranking(NamedTuple):
    hits: Iterator[Hit]  # made only as far as they are read
    counts: Counter[Document]
    weights: Mapping[str, float]


async def search(
    snapshot: Snapshot, query: SearchQuery, page: SearchPage, semantic: Embeddings | None = None
) -> SearchResults:
    """The order of the hits does not depend on the page."""
    ranking = await _by_phrases(snapshot, query, page.scope) if query.phrases else None
    ranking = ranking or await _by_relevance(snapshot, replace(query, phrases=()), page.scope, semantic)
    hits, counts = ranking.hits, list(ranking.counts.values())
    if (most := page.per_file) is not None:
        hits, counts = _first_of_each_file(hits, most), [min(count, most) for count in counts]
    wanted = list(islice(hits, page.offset, page.offset + page.limit)) if page.offset < sum(counts) else []
    return SearchResults(wanted, sum(counts), ranking.weights)


async def _by_relevance(
    snapshot: Snapshot, query: SearchQuery, scope: SearchScope, semantic: Embeddings | None
) -> _Ranking:
    retrieved = await retrieve(snapshot, query, scope)
    said = query.written_in(Zone.TITLE, Zone.PROSE, Zone.ERROR)[:_MAX_EMBEDDED]
    nearness = await semantic.nearness(snapshot, said, _NEAREST, scope) if semantic and said else None
    pool = CandidatePool(retrieved, nearness.nearest if nearness else ())
    if not pool.passages:
        return _Ranking(iter(()), Counter(), {})
    ranked = rank(pool, await features_of(pool, nearness))
    best, copies = split_off_copies(islice(ranked, _CHECKED_FOR_COPIES))
    counts = pool.counts()
    counts.subtract(hit.passage.document for hit in copies)
    is_certain = query.is_name or any(match.kind in (MatchKind.PLACE, MatchKind.THE_TEXT) for match in best[0].matches)
    passages = [hit.passage for hit in best[:_RERANKED]]
    if semantic and not (is_certain or query.is_report) and (relevance := await semantic.relevance(said, passages)):
        best[:_RERANKED] = _reordered(best[:_RERANKED], relevance)
    return _Ranking(_followed_by(chain(best, ranked), map(Hit, pool.the_rest())), counts, pool.words.weights)


async def _by_phrases(snapshot: Snapshot, query: SearchQuery, scope: SearchScope) -> _Ranking | None:
    """A hit for each line. None if the quotes are part of a pasted message, as in `unknown flag "x"`."""
    lines = phrase_lines(snapshot, query.phrases, scope)
    if not lines:
        matches = (await retrieve(snapshot, query, scope)).matches if query.quotes_within_a_line else {}
        is_message = any(match.kind is MatchKind.THE_TEXT and not match.origin for match in chain(*matches.values()))
        return None if is_message else _Ranking(iter(()), Counter(), {})

    retrieved = await retrieve(snapshot, query, scope.narrowed_to(lines))
    estimate = dict(zip(retrieved.scores.words.documents, retrieved.scores.of_files.tolist(), strict=True))
    documents = sorted(lines, key=lambda d: (purpose_of(d) is not Purpose.SOURCE, -estimate.get(d, 0), d.path))
    hits = (hit for document in documents for hit in _line_hits(document, lines[document], query.phrases))
    first: dict[Passage, list[Hit]] = {}
    for hit in islice(hits, _RANKED_PHRASE_LINES):
        first.setdefault(hit.passage, []).append(hit)
    pool = CandidatePool(retrieved, first)
    features = await features_of(pool, None)
    ranked = (
        replace(hit, score=passage.score) for passage in rank(pool, features) for hit in first.get(passage.passage, ())
    )
    return _Ranking(_followed_by(ranked, hits), Counter({d: len(found) for d, found in lines.items()}), {})


def _line_hits(document: Document, lines: Sequence[int], phrases: Sequence[str]) -> Iterator[Hit]:
    """Neighbours share out the lines between them."""
    for at, line in enumerate(lines):
        match = QueryMatch(MatchKind.PHRASE, 1, document, line, origin=phrases[0])
        chunk = match.passage.chunk
        reach = _LINES_AROUND_A_PHRASE if len(phrases) == 1 else chunk.end - chunk.start
        start = max(line - reach, chunk.start, (lines[at - 1] + line) // 2 + 1 if at else 0)
        end = min(line + 1 + reach, chunk.end, (line + lines[at + 1]) // 2 + 1 if at + 1 < len(lines) else chunk.end)
        yield Hit(match.passage, matches=(match,), signals=(), around_phrase=(min(start, line), max(end, line + 1)))


def _followed_by(ranked: Iterable[Hit], rest: Iterable[Hit]) -> Iterator[Hit]:
    score = 0.0
    for hit in ranked:
        score = hit.score
        yield hit
    yield from (replace(hit, score=score - _UNRANKED) for hit in rest)


def _first_of_each_file(hits: Iterable[Hit], most: int) -> Iterator[Hit]:
    seen: Counter[Document] = Counter()
    for hit in hits:
        seen[hit.passage.document] += 1
        if seen[hit.passage.document] <= most:
            yield hit


def _reordered(hits: list[Hit], relevance: list[float]) -> list[Hit]:
    """The cross-encoder's order counts as much as ours: it reads more closely, but cannot tell a test from source."""
    theirs = {at: place for place, at in enumerate(sorted(range(len(hits)), key=lambda at: -relevance[at]))}
    order = sorted(range(len(hits)), key=lambda at: -1 / (_RANK_OFFSET + at) - 1 / (_RANK_OFFSET + theirs[at]))
    return [
        replace(hits[at], score=hit.score, signals=(*hits[at].signals, f"the cross-encoder (#{theirs[at] + 1})"))
        for at, hit in zip(order, hits, strict=True)
    ]
