"""One session's rows, inside a transaction."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import TypeVar

from caretd.memory.records import OBSERVED, Entity, Fact, Fold, Head, KeyPoint, Turn

Record = TypeVar("Record", Turn, KeyPoint, Entity, Fact)

# A record's first field is its key.
_TABLES = {Turn: "turns", KeyPoint: "points", Entity: "entities", Fact: "facts"}
_ORDER = {Turn: "number", KeyPoint: "turn, rowid", Entity: "first_turn, rowid", Fact: "rowid"}
_PERMANENT = f"(expires_at IS NULL AND source != '{OBSERVED}')"
_SET_AND_LIVE = f"source != '{OBSERVED}' AND (expires_at IS NULL OR expires_at > :now)"
_EXPIRED = 0  # the `written_at` of a session whose history has been deleted


class Rows:
    """The queries on one session's tables."""

    def __init__(self, connection: sqlite3.Connection, session_id: str) -> None:
        self._connection, self._id = connection, session_id

    def head(self, written_since: float = 0) -> Head | None:
        query = f"SELECT {', '.join(Head._fields)} FROM sessions WHERE id = ? AND written_at >= ?"
        row = self._connection.execute(query, (self._id, written_since)).fetchone()
        return Head(*row) if row else None

    def put_head(self, head: Head, now: float) -> None:
        # Not REPLACE, which would delete the rows that refer to the session.
        self._connection.execute("INSERT OR IGNORE INTO sessions (id) VALUES (?)", (self._id,))
        columns = ", ".join(f"{field} = ?" for field in Head._fields)
        self._connection.execute(f"UPDATE sessions SET written_at = ?, {columns} WHERE id = ?", (now, *head, self._id))

    def fold(self) -> Fold:
        # A file of schema 1 is upgraded by its first write, and is read as it is until then.
        if not self._connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'folds'").fetchone():
            return Fold()
        row = self._connection.execute("SELECT last_turn, text FROM folds WHERE session = ?", (self._id,)).fetchone()
        return Fold(*row or ())

    def put_fold(self, fold: Fold) -> None:
        self._connection.execute("REPLACE INTO folds VALUES (?, ?, ?)", self._row_of(fold))

    def all(self, kind: type[Record]) -> list[Record]:
        return self._select(kind, "TRUE")

    def fact(self, key: str) -> Fact | None:
        return next(iter(self._select(Fact, "key = ?", key)), None)

    def temporary_facts(self) -> list[Fact]:
        return self._select(Fact, f"NOT {_PERMANENT}")

    def count_permanent_facts(self) -> int:
        query = f"SELECT count(*) FROM facts WHERE session = ? AND {_PERMANENT}"
        return int(self._connection.execute(query, (self._id,)).fetchone()[0])

    def put(self, kind: type[Record], records: Iterable[Record]) -> None:
        statement = f"REPLACE INTO {_TABLES[kind]} VALUES (?{', ?' * len(kind._fields)})"
        self._connection.executemany(statement, map(self._row_of, records))

    def delete(self, kind: type[Record], records: Iterable[Record]) -> None:
        statement = f"DELETE FROM {_TABLES[kind]} WHERE session = ? AND {kind._fields[0]} = ?"
        self._connection.executemany(statement, [(self._id, record[0]) for record in records])

    def replace(self, kind: type[Record], old: list[Record], new: list[Record]) -> None:
        """Write only the difference."""
        had, have = set(old), set(new)
        self.delete(kind, had - have)
        self.put(kind, [record for record in new if record not in had])

    def add_uses(self, uses: Iterable[tuple[str, int]]) -> None:
        statement = "UPDATE facts SET uses = uses + ? WHERE session = ? AND key = ?"
        self._connection.executemany(statement, [(count, self._id, key) for key, count in uses])

    def delete_all(self) -> None:
        self._connection.execute("DELETE FROM sessions WHERE id = ?", (self._id,))

    def _select(self, kind: type[Record], condition: str, *values: object) -> list[Record]:
        columns, table, order = ", ".join(kind._fields), _TABLES[kind], _ORDER[kind]
        query = f"SELECT {columns} FROM {table} WHERE session = ? AND {condition} ORDER BY {order}"
        return [kind(*row) for row in self._connection.execute(query, (self._id, *values))]

    def _row_of(self, record: tuple[object, ...]) -> tuple[object, ...]:
        return self._id, *record


def session_ids(connection: sqlite3.Connection, now: float, written_since: float) -> list[str]:
    """Those that hold anything, the latest to be written first. A forgotten session keeps its row, for its version."""
    query = f"""SELECT id FROM sessions WHERE written_at >= :since AND (
            turn_count > 0 OR pinned_mode IS NOT NULL OR client_summary != ''
            OR EXISTS (SELECT 1 FROM facts WHERE session = id AND (expires_at IS NULL OR expires_at > :now)))
        OR EXISTS (SELECT 1 FROM facts WHERE session = id AND {_SET_AND_LIVE}) ORDER BY written_at DESC"""
    return [session_id for (session_id,) in connection.execute(query, {"now": now, "since": written_since})]


def count_set_facts(connection: sqlite3.Connection, now: float) -> int:
    return int(connection.execute(f"SELECT count(*) FROM facts WHERE {_SET_AND_LIVE}", {"now": now}).fetchone()[0])


def delete_expired(connection: sqlite3.Connection, now: float, written_since: float) -> None:
    """An idle session loses its history and its observations. It keeps the facts that were set."""
    connection.execute("DELETE FROM facts WHERE expires_at <= ?", (now,))
    query = "SELECT id FROM sessions WHERE written_at > ? AND written_at < ?"
    for (session_id,) in connection.execute(query, (_EXPIRED, written_since)).fetchall():
        for table in ("turns", "points", "entities", "folds"):
            connection.execute(f"DELETE FROM {table} WHERE session = ?", (session_id,))
        connection.execute("DELETE FROM facts WHERE session = ? AND source = ?", (session_id, OBSERVED))
        rows = Rows(connection, session_id)
        rows.put_head((rows.head() or Head()).without_history(), _EXPIRED)
    is_empty = "NOT EXISTS (SELECT 1 FROM facts WHERE session = id)"
    connection.execute(f"DELETE FROM sessions WHERE written_at = ? AND {is_empty}", (_EXPIRED,))
