"""Adding a turn to the three layers of a session's history."""

from __future__ import annotations

from caretd.memory.history.entities import with_entities_of
from caretd.memory.history.meaning import Meaning
from caretd.memory.history.points import ends_in_question, with_points_of
from caretd.memory.history.topics import topic_of
from caretd.memory.history.trimming import is_filler
from caretd.memory.history.words import content_words
from caretd.memory.limits import MAX_TURNS
from caretd.memory.records import Entity, Head, KeyPoint, Speaker, Turn
from caretd.memory.storage.rows import Rows


def append_turn(rows: Rows, head: Head, role: Speaker, text: str, now: float, meaning: Meaning | None) -> Head:
    """The same head when the turn is filler."""
    turns = rows.all(Turn)
    replies_to = next((turn for turn in reversed(turns) if turn.role != "tool"), None)
    # A tool's "ok" is a result, and a user's "ok" after a question is an answer.
    is_answer = role == "user" and replies_to and replies_to.role != role and ends_in_question(replies_to.text)
    if not text.strip() or (is_filler(text) and role != "tool" and not is_answer):
        return head
    topic = topic_of(text, turns, head.topic, meaning) if role == "user" and not is_answer else head.topic
    turn = Turn(head.turn_count + 1, role, text, now, topic, " ".join(sorted(content_words(text))))
    rows.put(Turn, [turn])
    rows.delete(Turn, turns[: max(len(turns) + 1 - MAX_TURNS, 0)])
    points, entities = rows.all(KeyPoint), rows.all(Entity)
    rows.replace(KeyPoint, points, with_points_of(turn, points, replies_to))
    rows.replace(Entity, entities, with_entities_of(turn, entities))
    return head._replace(turn_count=turn.number, topic=topic)
