"""The sessions of one workspace. Safe to share between threads, and the file between processes."""

from __future__ import annotations

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from caretd.memory import limits
from caretd.memory.errors import RefusedError, StoreError
from caretd.memory.facts import put_fact
from caretd.memory.history.meaning import Meaning
from caretd.memory.history.trimming import trimmed
from caretd.memory.history.turns import append_turn
from caretd.memory.limits import check_length, check_name, storable
from caretd.memory.masking import Masker, masked_name
from caretd.memory.records import OBSERVED, Entity, Fact, Fold, Head, KeyPoint, Receipt, Session, Speaker, Turn
from caretd.memory.storage.database import Database
from caretd.memory.storage.ownership import Ownership
from caretd.memory.storage.rows import Rows, delete_expired, session_ids

_Noted = TypeVar("_Noted")

_MAX_SESSIONS_NOTED = 1000
_MAX_FAILED_CALLS = 3
_MAX_FAILED_CALL_LENGTH = 600
_FAILED_CALL_SECONDS = 600


class LastQuestion(NamedTuple):
    """How a session's last question was routed. It matters for seconds, so it is never written down."""

    mode: str
    names: tuple[str, ...]  # the code that it named or referred to
    asked_at: float


class FailedCall(NamedTuple):
    """A reply whose tool call was refused. It matters for minutes, so it is never written down."""

    reply: str
    problems: str
    failed_at: float


class Sessions:
    """Session memory's interface: turns, facts and summaries."""

    def __init__(self, file: Path, clock: Callable[[], float] = time.time, ownership: Ownership | None = None) -> None:
        self.clock = clock
        self._database, self._ownership = Database(file, ownership), ownership
        self._last_questions: dict[str, LastQuestion] = {}
        self._failed_calls: dict[str, list[FailedCall]] = {}
        self._uses: dict[str, Counter[str]] = {}  # saved with the session's next write, so that a read stays a read

    @classmethod
    def of_workspace(cls, root: Path) -> Sessions:
        ownership = Ownership(root)
        return cls(ownership.file, ownership=ownership)

    def add_turn(
        self,
        session_id: str,
        role: Speaker,
        text: str,
        *,
        summary: str | None = None,
        if_version: int | None = None,
        meaning: Meaning | None = None,
    ) -> Receipt:
        """`summary` is the client's own, of everything up to and including this turn. An empty one withdraws it."""
        check_length("text", text, limits.MAX_TURN_LENGTH)
        check_length("summary", summary or "", limits.MAX_SUMMARY_LENGTH)
        masker = _masker_for(session_id)
        # Before it is trimmed, since only its whole may show a part to be secret.
        kept = storable(trimmed(masker.text(text), limits.MAX_KEPT_TURN_LENGTH))
        summary = summary and masker.quotes_in(masker.text(summary))
        with self._writing(session_id, if_version) as (rows, before, now):
            head = append_turn(rows, before, role, kept, now, meaning)._replace(version=before.version + 1)
            if summary is not None:
                covered = head.turn_count if summary.strip() else 0
                head = head._replace(client_summary=storable(summary.strip()), summarised_turns=covered)
            rows.put_head(head, now)
        if head.turn_count == before.turn_count:
            return Receipt(head.version, False, "the turn is filler", bool(masker.secrets))
        note = f"trimmed to {len(kept):,} characters" if len(text) > limits.MAX_KEPT_TURN_LENGTH else ""
        return Receipt(head.version, True, note, bool(masker.secrets))

    def set_fact(
        self,
        session_id: str,
        key: str,
        value: object,
        *,
        source: str = "user",
        priority: float = 0,
        ttl_seconds: float | None = None,
        if_version: int | None = None,
        fingerprints: dict[str, list[str]] | None = None,
    ) -> Receipt:
        """`value` is any JSON. `fingerprints` are those of the symbols that the fact is about."""
        check_name("key", key)
        check_name("source", source)
        masker = _masker_for(session_id)
        encoded, stored_key, source = encoded_value(value, key, masker), masker.name(key), masker.name(source)
        if not abs(priority) <= limits.HIGHEST_PRIORITY:
            raise RefusedError(f"priority: must be from -{limits.HIGHEST_PRIORITY:,} to {limits.HIGHEST_PRIORITY:,}")
        if ttl_seconds is not None and not 0 < ttl_seconds <= limits.MAX_TTL:
            raise RefusedError(f"ttlSeconds: must be more than 0 and at most {limits.MAX_TTL:,}")
        with self._writing(session_id, if_version) as (rows, head, now):
            expires_at = None if ttl_seconds is None else now + ttl_seconds
            if stored_key != key and (in_clear := rows.fact(key)):  # from an earlier release
                rows.replace(Fact, [in_clear], [in_clear._replace(key=stored_key)])
            fact = Fact(
                stored_key, encoded, source, priority, now, expires_at, 1, 0, head.topic, json.dumps(fingerprints or {})
            )
            stored, note = put_fact(rows, fact)
            rows.put_head(head._replace(version=head.version + stored), now)
        return Receipt(head.version + stored, stored, note, bool(masker.secrets))

    def forget(self, session_id: str, key: str | None = None, *, if_version: int | None = None) -> Receipt:
        """Erase one fact, or all but the session's id and version, which must go on rising for `if_version`."""
        if key is not None:
            check_name("key", key)
        with self._writing(session_id, if_version) as (rows, head, now):
            if key is None:
                rows.delete_all()
                self._last_questions.pop(session_id, None)
                self._failed_calls.pop(session_id, None)
                head = Head(head.version)
            elif fact := rows.fact(key) or rows.fact(masked_name(key)):
                rows.delete(Fact, [fact])
            else:
                return Receipt(head.version, False, "the session has no such key")
            rows.put_head(head._replace(version=head.version + 1), now)
        return Receipt(head.version + 1)

    def put_fold(self, session_id: str, summary: str, last: Turn) -> None:
        """Not stored if the turn was forgotten meanwhile. The version stays, or a client's `if_version` would fail."""
        with self._database.writing() as connection:
            rows = _rows_of(connection, session_id)
            if last in rows.all(Turn) and last.number > rows.fold().last_turn:
                rows.put_fold(Fold(last.number, storable(Masker().text(summary))))

    def add_fingerprints(self, session_id: str, fact: Fact, fingerprints: dict[str, list[str]]) -> None:
        """For the symbols that were not indexed when it was set. The version stays."""
        if (merged := json.dumps(fingerprints | json.loads(fact.fingerprints))) != fact.fingerprints:
            with self._database.writing() as connection:
                rows = _rows_of(connection, session_id)
                if (now := rows.fact(fact.key)) and now.created_at == fact.created_at:
                    rows.put(Fact, [now._replace(fingerprints=merged)])

    def pin_mode(self, session_id: str, mode: str | None) -> None:
        with self._writing(session_id, None) as (rows, head, now):
            rows.put_head(head._replace(pinned_mode=mode), now)

    def read(self, session_id: str, *, history: bool = True, facts: bool = True) -> Session:
        """An unknown session is empty. An idle one reads as the next write will leave it."""
        check_name("sessionId", session_id)
        now = self.clock()
        with self._database.reading() as connection:
            rows = connection and _rows_of(connection, session_id)
            if not rows or not (head := rows.head()):
                return Session(Head())
            is_idle = not rows.head(now - limits.SESSION_LIFE)
            stored = rows.all(Fact) if facts or is_idle else ()
            live = tuple(f for f in stored if f.expires_at is None or f.expires_at > now)
            if is_idle:
                kept = tuple(fact for fact in live if fact.source != OBSERVED)
                return Session(head.without_history() if kept else Head(), facts=kept if facts else ())
            if not history:
                return Session(head, facts=live)
            turns, points, entities = tuple(rows.all(Turn)), tuple(rows.all(KeyPoint)), tuple(rows.all(Entity))
            return Session(head, turns, points, entities, live, rows.fold())

    def fact(self, session_id: str, key: str) -> Fact | None:
        with self._database.reading() as connection:
            return _rows_of(connection, session_id).fact(masked_name(key)) if connection else None

    def ids(self) -> list[str]:
        """Of the sessions that hold anything, the latest to be written first."""
        now = self.clock()
        with self._database.reading() as connection:
            return session_ids(connection, now, now - limits.SESSION_LIFE) if connection else []

    def note_uses(self, session_id: str, keys: Iterable[str]) -> None:
        if keys := list(keys):
            self._uses.setdefault(session_id, Counter()).update(keys)

    def last_question(self, session_id: str) -> LastQuestion | None:
        return self._last_questions.get(session_id)

    def note_question(self, session_id: str, mode: str, names: Iterable[str], question: str = "") -> None:
        """A name that is a secret is left out, since the next question's trace would quote it."""
        masker = Masker()
        masker.text(question)
        harmless = tuple(name for name in names if masker.quotes_in(name) == name)
        _note(self._last_questions, session_id, LastQuestion(mode, harmless, self.clock()))

    def failed_calls(self, session_id: str) -> list[FailedCall]:
        """The oldest first."""
        since = self.clock() - _FAILED_CALL_SECONDS
        return [call for call in self._failed_calls.get(session_id, ()) if call.failed_at >= since]

    def note_failed_call(self, session_id: str, reply: str, problems: Iterable[str]) -> None:
        masker = Masker()
        texts = masker.text(reply.strip()), masker.quotes_in("\n".join(problems))
        reply, why = (storable(trimmed(text, _MAX_FAILED_CALL_LENGTH)) for text in texts)
        others = [call for call in self.failed_calls(session_id) if call.reply != reply]
        _note(self._failed_calls, session_id, [*others, FailedCall(reply, why, self.clock())][-_MAX_FAILED_CALLS:])

    def status(self) -> dict[str, str]:
        """The state is `failed` while the file cannot be read, and `degraded` from a failed call to a good write."""
        try:
            with self._database.reading():
                problem = self._database.problem
        except StoreError as error:
            return {"state": "failed", "detail": str(error)}
        if problem:
            return {"state": "degraded", "detail": problem}
        return {"state": "ready"} | (
            {"detail": notice} if (notice := self._ownership and self._ownership.notice) else {}
        )

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _writing(self, session_id: str, if_version: int | None) -> Iterator[tuple[Rows, Head, float]]:
        check_name("sessionId", session_id)
        with self._database.writing() as connection:
            now = self.clock()
            delete_expired(connection, now, now - limits.SESSION_LIFE)
            rows = _rows_of(connection, session_id)
            head = rows.head() or Head()
            if if_version is not None and if_version != head.version:
                raise RefusedError(
                    f"ifVersion: conflict: {if_version} was given, and the current version is {head.version}"
                )
            rows.put_head(head, now)
            rows.add_uses(dict(self._uses.pop(session_id, {})).items())
            yield rows, head, now


def _rows_of(connection: sqlite3.Connection, session_id: str) -> Rows:
    """An id that holds a secret is stored masked, unless an earlier release has stored it in clear."""
    in_clear, masked = Rows(connection, session_id), masked_name(session_id)
    return in_clear if masked == session_id or in_clear.head() else Rows(connection, masked)


def _masker_for(session_id: str) -> Masker:
    check_name("sessionId", session_id)
    masker = Masker()
    masker.name(session_id)
    return masker


def _note(notes: dict[str, _Noted], session_id: str, note: _Noted) -> None:
    notes.pop(session_id, None)
    notes[session_id] = note
    if len(notes) > _MAX_SESSIONS_NOTED:
        notes.pop(next(iter(notes)), None)


def encoded_value(value: object, key: str, masker: Masker) -> str:
    try:
        encoded = json.dumps(value, ensure_ascii=False, allow_nan=False)
        check_length("value", value if isinstance(value, str) else encoded, limits.MAX_VALUE_LENGTH)
        return storable(json.dumps(masker.json(value, key), ensure_ascii=False))
    except RefusedError:
        raise
    except (TypeError, ValueError, RecursionError) as error:
        raise RefusedError(f"value: must be JSON ({error})") from error
