"""At a session's start: what the project is, in a few lines."""

from __future__ import annotations

from caretd.answers.candidate import Note
from caretd.features.hooks.quoting import Offer
from caretd.features.repo_map.overview import overview_lines
from caretd_index.ide import Analysis
from caretd_index.indexing.snapshot import Snapshot

_FIRST, _DECAY = 0.9, 0.95


async def offer_for_start(snapshot: Snapshot) -> Offer:
    lines = await overview_lines(Analysis(snapshot))
    notes = [Note("project", "the overview", _FIRST * _DECAY**at, (line,)) for at, line in enumerate(lines)]
    why = "the session has started" if notes else "the project has no code"
    return Offer(why, "an overview of this project", notes, "`caretd map` has the rest.")
