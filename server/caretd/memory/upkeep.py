"""Work on a whole memory file, which no server need have open."""

from __future__ import annotations

import os
import time
from contextlib import closing
from pathlib import Path

from caretd.memory.errors import RefusedError
from caretd.memory.facts import put_fact
from caretd.memory.limits import SESSION_LIFE
from caretd.memory.records import Fact, Head
from caretd.memory.storage.database import Database
from caretd.memory.storage.rows import Rows, count_set_facts, delete_expired, session_ids


def count_facts(file: Path) -> int:
    """Those that were set, not observed, and have not expired."""
    with closing(Database(file)) as database, database.reading() as connection:
        return count_set_facts(connection, time.time()) if connection else 0


def expire(file: Path) -> None:
    """The file keeps its time, which stands for the last write of a client."""
    before, now = file.stat(), time.time()
    with closing(Database(file)) as database, database.writing() as connection:
        delete_expired(connection, now, now - SESSION_LIFE)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def move_facts(source: Database, target: Database) -> int:
    """Returns how many were moved. A fact stays behind if its key has another value, or its session no room."""
    moved, now = 0, time.time()
    # The target is committed first, so that a crash between the two loses nothing.
    with source.writing() as old, target.writing() as new:
        for connection in (old, new):
            delete_expired(connection, now, now - SESSION_LIFE)
        for session_id in session_ids(old, now, 0):
            giving, taking = Rows(old, session_id), Rows(new, session_id)
            head = taking.head() or Head()
            taking.put_head(head._replace(version=head.version + 1), now)
            taken = [fact for fact in giving.all(Fact) if _take(taking, fact._replace(topic=head.topic))]
            giving.delete(Fact, taken)
            moved += len(taken)
    return moved


def _take(rows: Rows, fact: Fact) -> bool:
    if own := rows.fact(fact.key):
        return own.json == fact.json and own.is_permanent
    try:
        return put_fact(rows, fact)[0]
    except RefusedError:
        return False
