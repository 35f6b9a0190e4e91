from caretd.config.settings import Config
from caretd.features.search.passages import search_context
from caretd_index.ide import Analysis
from caretd_index.search.engine import SearchPage, search
from caretd_index.search.query import read_query


async def paths(snapshot, query, semantic=None, **page):
    found = await search(snapshot, read_query(query), SearchPage(**page), semantic)
    return [hit.passage.document.path for hit in found.hits]


async def answer(snapshot, query, budget=100_000, format="markdown", **page):
    return await search_context(Analysis(snapshot), query, SearchPage(**page), budget, Config(), None, format)


def opened(item):
    """The path, the symbol and the text of the place to open."""
    line, start, end, symbol = item.focus
    return item.document.path, symbol, item.document.line(line)[start:end]
