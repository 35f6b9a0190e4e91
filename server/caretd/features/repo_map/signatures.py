"""The repository's central signatures: for `caretd/repoMap`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from caretd.answers.ranked import layout_of, pack_ranked, with_remark
from caretd.answers.result import Packed
from caretd.config.settings import Config
from caretd.features.repo_map.candidates import PATIENCE, excerpts_of
from caretd_index.ide import Analysis

MAX_SIGNATURES = 3000

_FEWEST_TOKENS_EACH = 8
_SPARE_SIGNATURES = 40  # short ones fill the last of the room


async def map_context(
    analysis: Analysis, focus: Sequence[str], budget: int, config: Config, format: str = "markdown"
) -> Packed:
    """An item for each file, the most central first. `focus` holds paths of files or folders."""
    most = min(MAX_SIGNATURES, budget // _FEWEST_TOKENS_EACH + _SPARE_SIGNATURES)
    ranking = await analysis.central_definitions(focus, most, None if analysis.is_complete else PATIENCE)
    excerpts, layout = await excerpts_of(ranking.best), layout_of(format, config, analysis.prefix)

    async def pack(room: int) -> tuple[Packed, str]:
        packed = await pack_ranked(excerpts, room, layout, by_file=True)
        shown = len(excerpts) - len(packed.dropped) - packed.unlisted
        shown += sum(dropped.cause == "repeat" for dropped in packed.dropped)
        advice = "a focus gives others" if shown >= MAX_SIGNATURES else "a larger budget or a focus gives others"
        return packed, f"{shown} of {ranking.total} signatures; {advice}" if shown < ranking.total else ""

    return replace(await with_remark(pack, budget, layout), total=ranking.total, is_whole=ranking.is_whole)
