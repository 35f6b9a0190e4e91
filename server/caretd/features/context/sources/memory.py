"""`memory`: the session's facts, with a warning on those whose symbols have changed."""

from __future__ import annotations

from collections.abc import Iterator

from caretd.answers.candidate import Candidate, Note
from caretd.features.context.conversation import session_of, sizes_of_text
from caretd.features.context.request import ContextRequest
from caretd.features.context.routing.router import Route
from caretd.features.context.situation import Situation
from caretd.memory.history.words import content_words
from caretd.memory.limits import SIGHTINGS_TO_CONFIRM
from caretd.memory.records import OBSERVED
from caretd.memory.sessions import Sessions
from caretd.memory.staleness import changed_symbols, is_about
from caretd_index.indexing.document import Definition
from caretd_index.indexing.snapshot import Snapshot

_FACT = 0.6
_PRIORITY_RANGE = 0.25
_UNCONFIRMED = 0.6
_OTHER_TOPIC = 0.6
_STALE = 0.6


def offer_memory(
    snapshot: Snapshot,
    sessions: Sessions | None,
    request: ContextRequest,
    route: Route,
    situation: Situation | None,
    *,
    only_at_hand: bool,
) -> Iterator[Candidate]:
    """A fact is at hand when it names a symbol that holds the cursor or was just edited."""
    session = session_of(sessions, request, history=False)
    asked = content_words(route.query[-2000:]) if session.facts else frozenset()
    used, edited = [], _being_edited(snapshot, situation) if session.facts else []
    for fact in session.facts:
        subject = next((each.symbol.qualified_name for each in edited if is_about(fact, each)), "")
        if only_at_hand and not subject:
            continue
        score = _FACT + _PRIORITY_RANGE * fact.priority / (1 + abs(fact.priority))
        reason, label = f"a fact from {fact.source}", fact.key
        if fact.source == OBSERVED:
            is_confirmed = fact.sightings >= SIGHTINGS_TO_CONFIRM
            score, reason = (score, "an observed fact") if is_confirmed else (score * _UNCONFIRMED, "an observation")
        if subject:
            score, reason = 1 - (1 - score) / 4, f"{reason} about `{subject}`, which is being edited"
            used.append(fact.key)
        elif asked and (shared := len(asked & content_words(f"{fact.key} {fact.value_text}"))):
            score, reason = 1 - (1 - score) / (1 + shared) ** 2, f"{reason} that the question is about"
            used.append(fact.key)
        elif fact.topic != session.head.topic and fact.priority <= 0:
            score, reason = score * _OTHER_TOPIC, f"{reason}, from an earlier topic"
        if changed := ", ".join(changed_symbols(snapshot, fact)):
            score, reason, label = score * _STALE, f"{reason}, now stale", f"{label} (stale: {changed} changed since)"
        yield Note("memory", reason, score, sizes_of_text(label, fact.value_text))
    if sessions and request.session_id and not only_at_hand:  # a keystroke writes nothing
        sessions.note_uses(request.session_id, used)


def _being_edited(snapshot: Snapshot, situation: Situation | None) -> list[Definition]:
    inner = [situation.enclosing] if situation else []
    inner += (document.enclosing(edit.start) for edit in snapshot.edits if (document := snapshot.document(edit.path)))
    found: dict[Definition, None] = {}
    for definition in inner:
        while definition:
            found[definition], definition = None, definition.parent
    return list(found)
