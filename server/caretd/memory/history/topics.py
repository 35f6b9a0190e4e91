"""Which task a turn belongs to, judged by the words that it shares with earlier turns, and by its meaning."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from caretd.memory.history.meaning import Meaning
from caretd.memory.history.words import content_words, coverage
from caretd.memory.records import Turn

_ANNOUNCED = re.compile(
    r"\b(?:(?:new|different|another|separate) (?:topic|task|subject)|unrelated|switch(?:ing)? (?:gears|topics?)|"
    r"moving on|something (?:else|different))\b|换个话题|换一个话题|另一件事|另外一件事|新的?任务|题外话",
    re.IGNORECASE | re.ASCII,
)
_CARRIES_ON = re.compile(
    r"^\W*(?:and|also|but|so|then|it|that|this|yes|no)\b|^(?:那|还有|另外|它|这|然后|但)", re.IGNORECASE
)
_FEWEST_WORDS = 5  # a shorter turn says too little to start a topic
_UNRELATED = 0.1
_RELATED = 0.35
# Cosines, to the closest of a topic's turns.
_FAR = 0.15
_NEAR = 0.3
_RETURNING = 0.45
_CLEARLY_CLOSER = 0.15


def topic_of(text: str, turns: Sequence[Turn], current: int, meaning: Meaning | None = None) -> int:
    """The topic of a user's turn or question: the current one, an earlier one that it returns to, or a new one."""
    if not turns:
        return current
    vocabularies: defaultdict[int, set[str]] = defaultdict(set)
    for turn in turns:
        vocabularies[turn.topic].update(turn.words.split())
    words = content_words(_ANNOUNCED.sub(" ", text))
    likeness = {topic: coverage(words, vocabulary) for topic, vocabulary in vocabularies.items()}
    here = likeness.pop(current, 0.0)
    is_announced = _ANNOUNCED.search(text[:80])
    if likeness and len(words) >= 2:
        closest = max(likeness, key=likeness.__getitem__)
        if likeness[closest] >= _RELATED and (is_announced or likeness[closest] > 2 * here):
            return closest
    is_apart = here <= _UNRELATED
    closeness = _closeness(meaning, turns) if meaning else {}
    if (near := closeness.pop(current, None)) is not None:
        closest = max(closeness, key=closeness.__getitem__, default=current)
        if len(words) >= 2 and closeness.get(closest, 0) >= max(
            _RETURNING, 0 if is_announced else near + _CLEARLY_CLOSER
        ):
            return closest
        is_apart = near < (_NEAR if is_apart else _FAR) and here < _RELATED
    is_unrelated = len(words) >= _FEWEST_WORDS and is_apart and not _CARRIES_ON.match(text)
    return max(*vocabularies, current) + 1 if is_announced or is_unrelated else current


def _closeness(meaning: Meaning, turns: Sequence[Turn]) -> dict[int, float]:
    closeness: dict[int, float] = {}
    for turn in turns:
        if (cosine := meaning.closeness(turn)) is not None:
            closeness[turn.topic] = max(cosine, closeness.get(turn.topic, -1))
    return closeness
