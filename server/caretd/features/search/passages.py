"""A page of passages for a query: for `caretd/search`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from caretd.answers.candidate import Excerpt
from caretd.answers.errors import BadRequestError
from caretd.answers.ranked import MeasuredFormat, layout_of, lines_shown, pack_ranked, with_remark
from caretd.answers.render.renderer import one_line
from caretd.answers.result import Packed
from caretd.config.settings import Config
from caretd.features.search.excerpts import excerpts_of
from caretd.features.wording import mentions_in_brief
from caretd_index.ide import Analysis, Subject
from caretd_index.search.engine import SearchPage
from caretd_index.search.query import SearchQuery, read_query

if TYPE_CHECKING:
    from caretd_index.embeddings.service import Embeddings

_MAX_NAME = 200


async def search_context(
    analysis: Analysis,
    text: str,
    page: SearchPage,
    budget: int,
    config: Config,
    semantic: Embeddings | None,
    format: str = "markdown",
) -> Packed:
    """Best first. If there are more, the text says so, or where it has no room for that, a warning does."""
    if not text.strip():
        raise BadRequestError("query: give some words or a name to search for")
    query = read_query(text)
    found = await analysis.search(query, page, semantic)
    layout, excerpts = layout_of(format, config, analysis.prefix), excerpts_of(found)
    if not found.total:
        return replace(
            await pack_ranked((), budget, layout), total=0, warnings=await _why_none(analysis, text, query, page)
        )

    async def pack(room: int) -> tuple[Packed, str]:
        packed, shown = await _unbroken(excerpts, room, layout)
        return packed, _what_is_left(page, shown, len(excerpts), found.total)

    return replace(await with_remark(pack, budget, layout), total=found.total)


async def _unbroken(excerpts: Sequence[Excerpt], budget: int, layout: MeasuredFormat) -> tuple[Packed, int]:
    """The first so many, with none skipped, so that the next page can start where this one ends."""
    while True:
        packed = await pack_ranked(excerpts, budget, layout)
        lines = lines_shown(packed)
        is_shown = [bool(each.focus and (each.document, each.focus.line) in lines) for each in excerpts]
        shown = [*is_shown, False].index(False)
        if not any(is_shown[shown:]):
            return packed, shown
        excerpts = excerpts[:shown]


def _what_is_left(page: SearchPage, shown: int, offered: int, total: int) -> str:
    following = page.offset + shown
    if offered and not shown:
        return f"0 of {total} matches; the next needs a larger budget"
    if following < total:
        return f"{shown} of {total} matches; offset={following} gives more"
    return f"{shown} of {total} matches; there are no more" if page.offset else ""


async def _why_none(analysis: Analysis, text: str, query: SearchQuery, page: SearchPage) -> tuple[str, ...]:
    """With what to try next."""
    if not page.scope.is_everything:
        if not analysis.has_files_in(page):
            return ("No indexed file fits the paths and the language that were given.",)
        if elsewhere := (await analysis.search(query, SearchPage(1), None)).total:
            return (f"Nothing matches in these paths and this language. Without them there are {elsewhere} matches.",)
    targets, _, mentions = await analysis.references(Subject(text.strip().strip('"')[:_MAX_NAME]))
    advice = "Try other words, or the map for an overview."
    if query.phrases:
        advice = "Nothing has the quoted text as written. Without quotes, its words and format strings match too."
    elif targets.alternatives:
        advice = f"Did you mean {', '.join(f'`{one_line(each)}`' for each in targets.alternatives)}?"
    return (
        advice if query.phrases else f"No indexed file matches. {advice}",
        *mentions_in_brief(analysis.prefix, mentions),
    )
