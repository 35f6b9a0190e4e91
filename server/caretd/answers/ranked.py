"""Packs a list that is already in order, and says what was left out of it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from caretd.answers.candidate import Candidate
from caretd.answers.costs import Costs
from caretd.answers.counting import Count, counter_for
from caretd.answers.pack import Packer, by_source_and_file, size_count
from caretd.answers.render import Renderer, Scene, renderer_for
from caretd.answers.result import Packed
from caretd.answers.selection import Group, Selection
from caretd.config.modes import Mode
from caretd.config.settings import Config
from caretd_index.indexing.document import Document
from caretd_index.workers.pacing import Sliced, with_pauses


class MeasuredFormat(NamedTuple):
    """A format with the token counter that measures it."""

    renderer: Renderer
    count: Count


def layout_of(format: str, config: Config, prefix: str) -> MeasuredFormat:
    return MeasuredFormat(renderer_for(format, Mode(), config, Scene(prefix=prefix)), counter_for(None, config)[1])


async def pack_ranked(
    candidates: Sequence[Candidate], budget: int, layout: MeasuredFormat, *, by_file: bool = False
) -> Packed:
    """An item for each candidate, or each file, in the order given, each at the largest size that fits."""

    def choose(selection: Selection) -> Sliced[list[Group]]:
        for candidate in candidates:
            for size in reversed(range(size_count(candidate))):
                selection.take(candidate, size)
            yield
        return list(selection.groups.values())

    packer = Packer(candidates, budget, layout.renderer, Costs(*layout), 0)
    return await with_pauses(packer.fit(choose, by_source_and_file if by_file else id))


async def with_remark(
    pack: Callable[[int], Awaitable[tuple[Packed, str]]], budget: int, layout: MeasuredFormat
) -> Packed:
    """`pack` fills a budget and says what it left out. That ends the text, or is a warning where it cannot."""
    reserved = 0
    while True:
        packed, sentence = await pack(budget - reserved)
        remark = layout.renderer.remark(sentence) if sentence else ""
        if not remark or layout.count(remark) > budget // 2:
            return replace(packed, warnings=(sentence,) if sentence else ())
        if (tokens := layout.count(packed.text + remark)) <= budget:
            return replace(packed, text=packed.text + remark, tokens=tokens)
        reserved = max(reserved + tokens - budget, layout.count(remark))


def lines_shown(packed: Packed) -> set[tuple[Document | None, int]]:
    return {(item.document, line) for item in packed.items for span in item.spans for line in range(*span)}
