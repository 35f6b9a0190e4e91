"""`search`: the passages that best match the request's query."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import structs

from caretd.answers.candidate import Candidate, Excerpt, Size
from caretd.features.search.excerpts import excerpts_of, under_headers
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.bm25 import words_in
from caretd_index.search.engine import SearchPage, SearchResults, search
from caretd_index.search.query import SearchQuery, read_query
from caretd_index.search.ranking import Hit
from caretd_parsers.model.facts import CALLABLE_KINDS

if TYPE_CHECKING:
    from caretd_index.embeddings.service import Embeddings

_MAX_HITS = {False: 20, True: 40}  # for a question, and for a report
_WHOLE_FUNCTIONS = 3
_MAX_NAMED, _MIN_NAMED = 4, 0.3
_MAX_WHOLE_FUNCTION = {False: 120, True: 60}  # lines. A report has more places that may be the one
_TOGETHER, _TOGETHER_FOR_WHOLE = 2, 3  # words
_WHOLE_ANYWAY, _MAX_SHOWN_WHOLE, _MAX_SHOWN_ANYWAY = 1, 6, 14  # hits
_PART_WORTH = 0.8


async def offer_search(snapshot: Snapshot, text: str, semantic: Embeddings | None) -> list[Candidate]:
    """Best first."""
    return [*_all_of(*await _search(snapshot, text, semantic))]


async def offer_described(snapshot: Snapshot, text: str, names: str, semantic: Embeddings | None) -> list[Candidate]:
    """For a text that may be a remark about the cursor. A hit earns its room by having the text's words together."""
    query, found = await _search(snapshot, text, semantic)
    wanted, offers = _parts_of(names), list[Candidate]()
    for rank, (excerpt, hit) in enumerate(zip(_all_of(query, found), found.hits, strict=True)):
        together = len(wanted & _parts_in_hit(hit))
        has_the_words = rank < _MAX_SHOWN_WHOLE and together >= min(_TOGETHER_FOR_WHOLE, len(wanted))
        if query.is_report or rank < _WHOLE_ANYWAY or has_the_words:
            offers.append(excerpt)
        elif together >= _TOGETHER or rank < _MAX_SHOWN_ANYWAY:
            offers.append(structs.replace(excerpt, sizes=excerpt.sizes[:1]))
    return offers


async def offer_named(snapshot: Snapshot, names: str, semantic: Embeddings | None) -> list[Candidate]:
    """Beside the code that a question is about, a hit must be named by its words. A report keeps its best hits."""
    query, found = await _search(snapshot, names, semantic)
    if query.is_report:
        return [structs.replace(excerpt, score=excerpt.score / 2) for excerpt in excerpts_of(found)[:_MAX_NAMED]]
    return _named_by(_parts_of(names), found)


async def _search(snapshot: Snapshot, text: str, semantic: Embeddings | None) -> tuple[SearchQuery, SearchResults]:
    """In what is said to a model, quotes are a hint and do not have to match."""
    query = replace(read_query(text), phrases=())
    return query, await search(snapshot, query, SearchPage(_MAX_HITS[query.is_report]), semantic)


def _all_of(query: SearchQuery, found: SearchResults) -> list[Excerpt]:
    excerpts = excerpts_of(found, is_code_wanted=query.is_report)
    whole = map(partial(_with_whole_function, _MAX_WHOLE_FUNCTION[query.is_report]), excerpts, found.hits)
    return [*islice(whole, _WHOLE_FUNCTIONS), *excerpts[_WHOLE_FUNCTIONS:]]


def _named_by(wanted: set[str], found: SearchResults) -> list[Candidate]:
    """A hit is shown whole if it has all of the words, and one of them in its name. Others get a few lines."""
    offers: list[Candidate] = []
    for excerpt, hit in zip(excerpts_of(found), found.hits, strict=True):
        holder = hit.passage.holder.symbol.qualified_name if hit.passage.holder else ""
        share = len(wanted & _parts_of(f"{holder} {excerpt.focus.symbol if excerpt.focus else ''}")) / (
            len(wanted) or 1
        )
        if share >= _MIN_NAMED and len(offers) < _MAX_NAMED:
            is_whole = wanted <= _parts_in_hit(hit) and len(offers) < len(wanted)
            offers.append(
                structs.replace(excerpt, score=excerpt.score * share, sizes=excerpt.sizes[: None if is_whole else 1])
            )
    return offers


def _parts_of(text: str) -> set[str]:
    return {word for word in words_in(text) if "_" not in word}


def _parts_in_hit(hit: Hit) -> set[str]:
    return _parts_of(f"{hit.passage.document.path} {hit.passage.text}")


def _with_whole_function(max_lines: int, excerpt: Excerpt, hit: Hit) -> Excerpt:
    """Where the hit is a part of one."""
    holder, (start, end) = hit.passage.holder, excerpt.sizes[-1].spans[-1]
    if holder is None or holder.symbol.kind not in CALLABLE_KINDS:
        return excerpt
    span = min(start, holder.symbol.start), max(end, holder.symbol.end)
    if span == (start, end) or span[1] - span[0] > max_lines:
        return excerpt
    parts = (size._replace(worth=size.worth * _PART_WORTH) for size in excerpt.sizes)
    return structs.replace(excerpt, sizes=(*parts, Size("full", under_headers(excerpt.document, span))))
