"""Which value a key keeps, how long it lives, and which fact makes room."""

from __future__ import annotations

from caretd.memory.errors import RefusedError
from caretd.memory.limits import MAX_FACTS, MAX_PERMANENT_FACTS, OBSERVATION_LIFE, SIGHTINGS_TO_CONFIRM
from caretd.memory.records import OBSERVED, Fact
from caretd.memory.storage.rows import Rows


def put_fact(rows: Rows, new: Fact) -> tuple[bool, str]:
    """Whether it was stored, and a note on why not or on what it displaced."""
    old = rows.fact(new.key)
    if old and _rank(old) > _rank(new):
        return False, f"the value from {old.source} with priority {old.priority:g} outranks this one"
    if old:
        new = new._replace(uses=old.uses + 1, sightings=old.sightings + 1 if old.json == new.json else 1)
    if _is_unconfirmed(new):
        soon = new.created_at + OBSERVATION_LIFE
        new = new._replace(expires_at=min(soon, new.expires_at or soon))
    note = ""
    if new.is_permanent:
        if not (old and old.is_permanent) and rows.count_permanent_facts() >= MAX_PERMANENT_FACTS:
            raise RefusedError(
                f"key: the session is full, with {MAX_PERMANENT_FACTS:,} facts that have no TTL. "
                "Nothing was changed; forget one, give this one a TTL, or use another session"
            )
    elif len(others := [fact for fact in rows.temporary_facts() if fact.key != new.key]) >= MAX_FACTS:
        weakest = min(others, key=lambda fact: (_rank(fact), fact.uses))
        if _rank(weakest) > _rank(new):
            return False, f"the session holds {MAX_FACTS} temporary facts, and all outrank this one"
        rows.delete(Fact, [weakest])
        note = f"evicted {weakest.key}"
    rows.put(Fact, [new])
    return True, note


def _rank(fact: Fact) -> tuple[float, bool]:
    return fact.priority, fact.source != OBSERVED


def _is_unconfirmed(fact: Fact) -> bool:
    return fact.source == OBSERVED and fact.sightings < SIGHTINGS_TO_CONFIRM
