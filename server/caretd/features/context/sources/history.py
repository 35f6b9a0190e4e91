"""`history`: the summary, the entities, older turns that the question is about, and the last turns verbatim."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from caretd.answers.candidate import Candidate, Note
from caretd.features.context.conversation import session_of, sizes_of_text
from caretd.features.context.request import ContextRequest
from caretd.features.context.routing.router import Route
from caretd.memory.history.entities import entities_in, weight_of
from caretd.memory.history.meaning import OPENING, Meaning, embed_later
from caretd.memory.history.summary import line_of, summary_points, written_summary
from caretd.memory.history.topics import topic_of
from caretd.memory.history.words import content_words
from caretd.memory.limits import VERBATIM_TURNS
from caretd.memory.records import Entity, PointKind, Session, Turn
from caretd.memory.sessions import Sessions

# A mode that wants few turns wants little else of the conversation.
_FEWEST_TURNS_FOR_ENTITIES = 2
_FEWEST_TURNS_FOR_SUMMARY = 3

_POINTS: dict[PointKind, tuple[float, str]] = {
    "open": (0.95, "an open question"),
    "unanswered": (0.8, "a question that got no answer"),
    "decision": (0.5, "a decision"),
    "preference": (0.4, "a preference"),
    "fact": (0.2, "a fact from an older turn"),
}
_LAST_TURN = 0.95
_FADING = 0.85
_ENTITIES = 0.95
_ENTITIES_IN_A_LINE = 8
_MAX_ENTITIES_OFFERED = 160
_OTHER_TOPIC = 0.5
_OTHER_TOPIC_ENTITY = 0.9  # mild, since names are cheap and cannot be guessed again
_RECALLED = 0.9
_MAX_RECALLED = 2
_ABOUT = 0.4  # the part of the question's weight that an older turn must share
_CLOSE = 0.4  # the cosine from which meaning counts
_DISTANT = 0.2


def offer_history(
    sessions: Sessions | None, request: ContextRequest, route: Route, turns: int, *, with_tool_results: bool = True
) -> Iterator[Candidate]:
    """Pass `with_tool_results=False` when the `tool` source shows them."""
    session = session_of(sessions, request, facts=False)
    if route.meaning:  # vectors do not outlast the process
        embed_later(route.meaning.sentences, (turn.text for turn in reversed(session.turns)))
    said = [turn for turn in session.turns if with_tool_results or turn.role != "tool"]
    if said and said[-1].role == "user" and said[-1].text.strip() == request.query.strip():
        said.pop()  # the question is shown in its own place
    split = max(len(said) - (max(turns, VERBATIM_TURNS) if route.refers_back else turns), 0)
    older, recent = said[:split], said[split:]
    question, topic = route.query[-2000:], session.head.topic
    if question and not route.refers_back:
        topic = topic_of(question, session.turns, topic, route.meaning)
    first_recent = recent[0].number if recent else session.head.turn_count + 1

    if turns >= _FEWEST_TURNS_FOR_SUMMARY:
        yield from _summary(session, first_recent, topic)
    if turns >= _FEWEST_TURNS_FOR_ENTITIES:
        yield from _entities(
            [entity for entity in session.entities if entity.first_turn < first_recent], topic, question
        )
    if turns >= _FEWEST_TURNS_FOR_SUMMARY:
        yield from _recalled(older, request.query[-2000:], route.meaning)
    for age, turn in zip(reversed(range(len(recent))), recent, strict=True):
        score, reason = _LAST_TURN * _FADING**age, "the last turns"
        if route.refers_back:
            score, reason = score**0.25, "the last turns, which the question refers back to"
        elif turn.topic != topic:
            score, reason = score * _OTHER_TOPIC, "the last turns, from an earlier topic"
        yield Note("history", reason, score, sizes_of_text(turn.role, turn.text))


def _summary(session: Session, before_turn: int, topic: int) -> Iterator[Note]:
    if summary := written_summary(session).text:
        reason = "the client's summary" if session.head.client_summary else "the helper model's summary"
        yield Note("history", reason, _LAST_TURN, sizes_of_text("Summary", summary))
    for point in summary_points(session, before_turn, topic):
        score, reason = _POINTS[point.kind]
        if point.topic != topic and point.kind in ("decision", "fact"):
            score, reason = score * _OTHER_TOPIC, f"{reason}, from an earlier topic"
        yield Note("history", reason, score, (line_of(point),))


def _entities(entities: Sequence[Entity], topic: int, question: str) -> Iterator[Note]:
    asked = content_words(question)

    def score(entity: Entity) -> float:
        if asked and asked & content_words(entity.text):
            return _ENTITIES
        return _ENTITIES * weight_of(entity) * (1 if entity.topic == topic else _OTHER_TOPIC_ENTITY)

    scores = {entity: score(entity) for entity in entities}
    ranked = sorted(entities, key=lambda entity: -scores[entity])[:_MAX_ENTITIES_OFFERED]
    for start in range(0, len(ranked), _ENTITIES_IN_A_LINE):
        line = ranked[start : start + _ENTITIES_IN_A_LINE]
        text = "Mentioned: " + ", ".join(entity.text for entity in line)
        yield Note("history", "names and numbers from older turns", scores[line[0]], (text,))


def _recalled(older: Sequence[Turn], question: str, meaning: Meaning | None) -> Iterator[Note]:
    """Older turns that share the question's rarer words or its meaning, each with its reply."""
    asked = content_words(question)
    shared = [asked.intersection(turn.words.split()) for turn in older] if asked else []
    counts = {word: sum(word in words for words in shared) for word in sorted(asked)}
    # A word that no turn has says less about any of them than a rare word that one has.
    weights = {word: math.log(1 + len(older) / count) if count else 0.7 for word, count in counts.items()}
    likeness = {
        at: sum(weights[word] for word in sorted(words)) / sum(weights.values())
        for at, words in enumerate(shared)
        if words
    }
    if meaning and asked:
        likeness = _with_meaning(likeness, older, question, meaning)
    chosen: dict[int, float] = {}
    for at in sorted(likeness, key=lambda at: (-likeness[at], -at))[:_MAX_RECALLED]:
        if likeness[at] >= _ABOUT:
            chosen[at] = _RECALLED * likeness[at] ** 0.25
            if older[at].role == "user" and at + 1 < len(older) and older[at + 1].role != "user":
                chosen.setdefault(at + 1, chosen[at] * _FADING)
    for at, score in sorted(chosen.items()):
        texts = sizes_of_text(f"{older[at].role} (turn {older[at].number})", older[at].text)
        yield Note("history", "an older turn that the question is about", score, texts)


def _with_meaning(
    by_words: dict[int, float], older: Sequence[Turn], question: str, meaning: Meaning
) -> dict[int, float]:
    """A plain word that is shared with a turn about something else is chance. A shared name never is."""
    likeness, has_names = dict(by_words), bool(entities_in(question))
    for at, turn in enumerate(older):
        if (cosine := meaning.closeness(turn)) is None:
            continue
        if cosine >= _CLOSE:
            likeness[at] = 1 - (1 - by_words.get(at, 0)) * (1 - cosine)
        elif cosine < _DISTANT and not has_names and len(turn.text) <= OPENING:
            likeness.pop(at, None)
    return likeness
