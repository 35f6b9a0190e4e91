"""`search`: the passages that best match the request's query."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from caretd.answers.candidate import Candidate, Excerpt, Size
from caretd.features.search.excerpts import excerpts_of, under_headers
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.bm25 import words_in
from caretd_index.search.engine import SearchPage, search
from caretd_index.search.query import read_query
from caretd_index.search.ranking import Hit
from caretd_parsers.model.facts import CALLABLE_KINDS

if TYPE_CHECKING:
    from caretd_index.embeddings.service import Embeddings

_MAX_HITS = {False: 20, True: 40}  # for a question, and for a report
_WHOLE_FUNCTIONS = 3
_MAX_NAMED, _MIN_NAMED = 4, 0.3
_MAX_WHOLE_FUNCTION = {False: 120, True: 60}  # lines. A report has more places that may be the one
_PART_WORTH = 0.8


async def offer_search(snapshot: Snapshot, text: str, semantic: Embeddings | None) -> list[Candidate]:
    """Best first. In what is said to a model, quotes are a hint and do not have to match."""
    query = replace(read_query(text), phrases=())
    found = await search(snapshot, query, SearchPage(_MAX_HITS[query.is_report]), semantic)
    excerpts = excerpts_of(found, is_code_wanted=query.is_report)
    whole = map(partial(_with_whole_function, _MAX_WHOLE_FUNCTION[query.is_report]), excerpts, found.hits)
    return [*islice(whole, _WHOLE_FUNCTIONS), *excerpts[_WHOLE_FUNCTIONS:]]


async def offer_named(snapshot: Snapshot, words: str, semantic: Embeddings | None) -> list[Candidate]:
    """Beside the code that a question is about, a hit must be named by its words. A report keeps its best hits."""
    query = replace(read_query(words), phrases=())
    found = await search(snapshot, query, SearchPage(_MAX_HITS[False]), semantic)
    wanted, offers = set(words_in(words)), list[Candidate]()
    for excerpt, hit in zip(excerpts_of(found), found.hits, strict=True):
        name = hit.passage.holder.symbol.qualified_name if hit.passage.holder else ""
        named = wanted & {*words_in(name), *words_in(excerpt.focus.symbol if excerpt.focus else "")}
        share = 0.5 if query.is_report else len(named) / len(wanted) if wanted else 0
        if share >= _MIN_NAMED and len(offers) < _MAX_NAMED:
            offers.append(replace(excerpt, score=excerpt.score * share))
    return offers


def _with_whole_function(max_lines: int, excerpt: Excerpt, hit: Hit) -> Excerpt:
    """Where the hit is a part of one."""
    holder, (start, end) = hit.passage.holder, excerpt.sizes[-1].spans[-1]
    if holder is None or holder.symbol.kind not in CALLABLE_KINDS:
        return excerpt
    span = min(start, holder.symbol.start), max(end, holder.symbol.end)
    if span == (start, end) or span[1] - span[0] > max_lines:
        return excerpt
    parts = (size._replace(worth=size.worth * _PART_WORTH) for size in excerpt.sizes)
    return replace(excerpt, sizes=(*parts, Size("full", under_headers(excerpt.document, span))))
