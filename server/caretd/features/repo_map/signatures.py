"""The repository's central signatures: for `caretd/repoMap`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from caretd.answers.ranked import layout_of, pack_ranked, with_remark
from caretd.answers.result import Packed
from caretd.config.settings import Config
from caretd.features.repo_map.candidates import PATIENCE, excerpts_of
from caretd.features.repo_map.overview import overview_lines
from caretd_index.ide import Analysis

MAX_SIGNATURES = 3000

_OVERVIEW_SHARE = 0.3  # of the budget, at most
_FEWEST_TOKENS_EACH = 8
_SPARE_SIGNATURES = 40  # short ones fill the last of the room


async def map_context(
    analysis: Analysis, focus: Sequence[str], budget: int, config: Config, format: str = "markdown"
) -> Packed:
    """The overview, unless there is a focus, and then an item for each file, the most central first."""
    most = min(MAX_SIGNATURES, budget // _FEWEST_TOKENS_EACH + _SPARE_SIGNATURES)
    ranking = await analysis.central_definitions(focus, most, None if analysis.is_complete else PATIENCE)
    excerpts, layout = await excerpts_of(ranking.best), layout_of(format, config, analysis.prefix)

    async def pack(room: int) -> tuple[Packed, str]:
        packed = await pack_ranked(excerpts, room, layout, by_file=True)
        shown = len(excerpts) - len(packed.dropped) - packed.unlisted
        shown += sum(dropped.cause == "repeat" for dropped in packed.dropped)
        advice = "a focus gives others" if shown >= MAX_SIGNATURES else "a larger budget or a focus gives others"
        return packed, f"{shown} of {ranking.total} signatures; {advice}" if shown < ranking.total else ""

    opening = ""
    for line in await overview_lines(analysis) if not focus else ():
        if layout.count(longer := opening + layout.renderer.remark(line)) > _OVERVIEW_SHARE * budget:
            break
        opening = longer
    packed = await with_remark(pack, budget - layout.count(opening), layout)
    if (tokens := layout.count(opening + packed.text)) <= budget:
        packed = replace(packed, text=opening + packed.text, tokens=tokens)
    return replace(packed, total=ranking.total, is_whole=ranking.is_whole)
