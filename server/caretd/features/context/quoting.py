"""How much of its question a context quotes. A long report must leave room for the code that answers it."""

from __future__ import annotations

from collections.abc import Callable

from caretd.answers.counting import Count
from caretd.answers.render import Renderer
from caretd.answers.result import Dropped
from caretd_index.search.logs import condensing
from caretd_index.workers.pacing import with_pauses

_MAX_SHARE, _CONDENSED_SHARE = 1 / 2, 1 / 3  # of the budget
_MIN_CONDENSED = 150  # tokens. Fewer would not say what is asked


async def quote_question(
    question: str, asking: Callable[[str], Renderer], count: Count, budget: int
) -> tuple[Renderer | None, list[Dropped]]:
    """The renderer that quotes it, if one fits the budget, and a note of what is left out."""
    tokens = count((whole := asking(question)).render(()))
    room = max(_MIN_CONDENSED, int(_CONDENSED_SHARE * budget))
    if question and tokens > max(_MAX_SHARE * budget, 2 * _MIN_CONDENSED):
        condensed, _ = await with_pauses(condensing(question, len(question) * room // tokens))
        kept = count((shorter := asking(condensed)).render(()))
        if condensed.strip() and kept < tokens and kept <= budget:
            why = "a part of the question; dropped: it would take over half of the budget"
            return shorter, [Dropped("history", why, 1.0, tokens - kept)]
    if tokens <= budget:
        return whole, []
    why = "the question; dropped: it alone is over the budget"
    return None, [Dropped("history", why, 1.0, tokens)] if question else []
