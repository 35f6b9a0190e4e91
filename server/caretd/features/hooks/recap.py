"""After a compaction: what the session had settled, which the host's own summary may have lost."""

from __future__ import annotations

from collections.abc import Sequence

from caretd.answers.candidate import Note
from caretd.answers.render.renderer import one_line
from caretd.features.hooks.facts import note_of
from caretd.features.hooks.quoting import Offer
from caretd.memory.history.entities import weight_of
from caretd.memory.history.summary import line_of, summary_points, written_summary
from caretd.memory.records import Fact, Session
from caretd_index.indexing.snapshot import Snapshot

_MAX_FILES, _MAX_NAMES, _MAX_FACTS = 15, 20, 20
_MIN_WEIGHT = 0.5  # of a name, which leaves out those of pasted code


def offer_recap(snapshot: Snapshot, session: Session, facts: Sequence[Fact], changed: Sequence[str]) -> Offer:
    """`changed` has the files that the agent has edited, the latest last."""
    notes = []
    if changed:
        more = f", and {len(changed) - _MAX_FILES} more" if changed[_MAX_FILES:] else ""
        listed = ", ".join(map(one_line, changed[-_MAX_FILES:]))
        notes.append(Note("edit", "the files that the session has edited", 0.9, (f"Changed files: {listed}{more}",)))
    points = summary_points(session, session.head.turn_count + 1, session.head.topic)
    notes += (Note("history", f"said by the {each.role} in turn {each.turn}", 0.9, (line_of(each),)) for each in points)
    entities = sorted(session.entities, key=lambda entity: -weight_of(entity))
    names = [each.text for each in entities if each.kind != "number" and weight_of(each) >= _MIN_WEIGHT]
    if names := [name for name in names if name not in changed][:_MAX_NAMES]:
        notes.append(Note("history", "what the session has named", 0.7, (f"Names: {', '.join(names)}",)))
    weightiest = sorted(facts, key=lambda fact: (-fact.priority, -fact.created_at))
    notes += (note_of(snapshot, fact, f"a fact from {fact.source}", 0.8) for fact in weightiest[:_MAX_FACTS])
    if summary := written_summary(session).text:
        notes.append(Note("history", "the summary of the earlier turns", 0.6, (f"Summary: {summary}",)))
    why = "the session was compacted" if notes else "the session has nothing to recall"
    return Offer(why, "notes from this session before it was compacted", notes, "{} more notes had no room.")
