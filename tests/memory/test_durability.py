import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from caretd.memory import limits
from caretd.memory.errors import RefusedError, StoreError
from caretd.memory.history.summary import summary_of
from caretd.memory.sessions import Sessions

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions or limits")

OPENING = "import sys, pathlib, caretd.memory.sessions as m; sessions = m.Sessions(pathlib.Path(sys.argv[1]))\n"


def start(file, program, *arguments):
    command = [sys.executable, "-u", "-c", OPENING + program, file, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def bytes_beside(file):
    return b"".join(each.read_bytes() for each in file.parent.iterdir())


def test_reading_creates_nothing(sessions, file):
    assert sessions.read("s").head.version == 0
    assert sessions.status() == {"state": "ready"}
    assert not file.parent.exists()


@posix_only
def test_the_file_is_private(sessions, file):
    sessions.set_fact("s", "k", "v")
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_processes_that_create_and_write_the_file_together_lose_nothing(file):
    program = "for n in range(20): print(sessions.add_turn('s', 'user', f'step {sys.argv[2]} {n}').version)"
    writers = [start(file, program, name) for name in "abc"]
    versions = [int(line) for writer in writers for line in writer.communicate()[0].split()]
    assert sorted(versions) == list(range(1, 61))
    with closing(Sessions(file)) as sessions:
        assert len({turn.text for turn in sessions.read("s").turns}) == 60


def test_threads_that_retry_on_a_conflict_lose_no_increment(sessions):
    def increment(_):
        while True:
            session = sessions.read("s")
            count = session.facts[0].value if session.facts else 0
            try:
                return sessions.set_fact("s", "count", count + 1, if_version=session.head.version)
            except RefusedError:
                continue

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(increment, range(40)))
    assert sessions.read("s").facts[0].value == 40


def test_every_acknowledged_write_survives_a_kill(file):
    with start(file, "for n in range(400): print(sessions.add_turn('s', 'user', f'turn {n}').version)") as writer:
        acknowledged = [int(writer.stdout.readline()) for _ in range(15)]
        writer.kill()
        acknowledged += map(int, writer.stdout.read().split())
    with closing(Sessions(file)) as sessions:
        session = sessions.read("s")
    assert session.head.version >= acknowledged[-1]
    assert [turn.text for turn in session.turns] == [f"turn {n}" for n in range(session.head.version)]


@posix_only
def test_a_disk_that_takes_no_more_gives_a_clear_error_and_loses_nothing(file):
    program = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, resource.RLIM_INFINITY))
try:
    for n in range(100):
        sessions.set_fact('s', f'k{n}', 'v' * 4000)
except m.StoreError as error:
    print(n, len(sessions.read('s').facts), sessions.status()['state'], error, sep='\\n')
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
print(sessions.set_fact('s', 'after', 1).version - 1, sessions.status()['state'], sep='\\n')
"""
    acknowledged, readable, state, message, kept, later_state = start(file, program).communicate()[0].splitlines()
    assert int(acknowledged) == int(readable) == int(kept) > 0
    assert (state, later_state) == ("degraded", "ready")
    assert str(file) in message
    assert "free some space" in message


def make_newer(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 3")


def make_foreign(file):
    file.unlink()
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (make_newer, "schema version 3.*upgrade caretd"),
        (make_foreign, "not caretd's"),
        (lambda file: file.write_bytes(b"not a database\n" * 100), "damaged"),
        (lambda file: file.write_bytes(b"x"), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:6000]), "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_reported_and_left_alone(sessions, file, spoil, message):
    sessions.set_fact("s", "k", "v")
    sessions.close()
    spoil(file)
    before = file.read_bytes()
    for call in (lambda: sessions.read("s"), lambda: sessions.set_fact("s", "k", "w"), lambda: sessions.forget("s")):
        with pytest.raises(StoreError, match=message):
            call()
    assert sessions.status()["state"] == "failed"
    assert file.read_bytes() == before

    file.rename(file.with_suffix(".old"))
    assert sessions.status() == {"state": "ready"}
    assert sessions.set_fact("s", "k", "w").version == 1


@posix_only
def test_a_file_that_is_deleted_while_open_is_made_again(sessions, file):
    sessions.set_fact("s", "old", 1)
    shutil.rmtree(file.parent)
    sessions.set_fact("s", "new", 2)
    with closing(Sessions(file, sessions.clock)) as reopened:
        assert [fact.key for fact in reopened.read("s").facts] == ["new"]


def test_forget_leaves_no_trace_in_the_file(sessions, file):
    for number in range(30):
        sessions.add_turn("s", "user", f"We decided on zanzibar_{number}. " * 40, summary="about zanzibar")
        sessions.add_turn("kept", "user", f"This is about madagascar_{number}.")
    sessions.set_fact("s", "token", "first-hunter2")
    sessions.set_fact("s", "token", "second-hunter2" * 200)
    sessions.pin_mode("s", "chat")

    assert sessions.forget("s", "token").stored
    assert b"hunter2" not in bytes_beside(file)
    assert b"zanzibar" in bytes_beside(file)
    assert not sessions.forget("s", "token").stored

    sessions.forget("s")
    assert b"zanzibar" not in bytes_beside(file)
    assert sessions.read("s").head.pinned_mode is None
    assert len(sessions.read("kept").turns) == 30


def test_an_idle_session_keeps_only_the_facts_that_were_set(sessions, file, clock):
    for session_id in ("idle", "chat"):
        sessions.add_turn(session_id, "user", "We decided on zanzibar_1.", summary="zanzibar")
    sessions.set_fact("idle", "kept", "v")
    sessions.set_fact("idle", "for a year", "v", ttl_seconds=365 * limits.DAY)
    for _ in range(limits.SIGHTINGS_TO_CONFIRM):
        sessions.set_fact("idle", "seen", "zanzibar", source="observed")
    clock.now += limits.SESSION_LIFE - 1
    assert (len(sessions.read("idle").facts), len(sessions.read("idle").turns)) == (3, 1)
    clock.now += 2
    idle = sessions.read("idle")
    assert ([fact.key for fact in idle.facts], idle.turns, summary_of(idle, 0)) == (["kept", "for a year"], (), "")
    assert sessions.ids() == ["idle"]

    sessions.add_turn("busy", "user", "still here")
    assert (sessions.read("idle"), sessions.ids()) == (idle, ["busy", "idle"])
    assert b"zanzibar" not in bytes_beside(file)
    clock.now += 2 * limits.MAX_TTL
    sessions.add_turn("idle", "user", "back again", if_version=idle.head.version)
    assert [fact.key for fact in sessions.read("idle").facts] == ["kept"]


@pytest.mark.parametrize("name", ["schema_1.db", "schema_2.db"])
def test_the_facts_of_an_earlier_release_outlast_any_rest(sessions, file, clock, name):
    file.parent.mkdir()
    shutil.copy(Path(__file__).with_name(name), file)
    facts = tuple(fact for fact in sessions.read("demo").facts if fact.expires_at is None)
    clock.now += limits.MAX_TTL
    assert sessions.read("demo").facts == facts != ()
    sessions.set_fact("other", "k", "v")
    assert sessions.read("demo").facts == facts


def test_a_file_of_schema_version_1_opens(sessions, file):
    """Never regenerate this fixture: it stands for the files that users have."""
    file.parent.mkdir()
    shutil.copy(Path(__file__).with_name("schema_1.db"), file)
    session = sessions.read("demo")
    assert (session.head.version, session.head.pinned_mode) == (9, "chat")
    assert {fact.key: fact.value for fact in session.facts} == {"database": "PostgreSQL 16", "端口": [8080, 8443]}
    assert session.turns[0].text == "PAY-2291 is about handle_webhook. Should refunds be deduplicated too?"
    assert "handle_webhook" in [entity.text for entity in session.entities]
    assert "Open question: Should refunds be deduplicated too?" in summary_of(session, 5)
    assert sessions.add_turn("demo", "user", "Carry on with the refunds.", if_version=9).version == 10


def test_reading_leaves_a_file_of_schema_version_1_alone_and_a_write_upgrades_it_whole(sessions, file):
    old = Path(__file__).with_name("schema_1.db")
    file.parent.mkdir()
    shutil.copy(old, file)
    before = sessions.read("demo")
    assert file.read_bytes() == old.read_bytes()
    sessions.put_fold("demo", "A summary.", before.turns[4])
    assert sessions.read("demo") == replace(before, fold=(5, "A summary."))


def test_a_file_of_schema_version_2_opens(sessions, file):
    """Never regenerate this fixture either."""
    file.parent.mkdir()
    shutil.copy(Path(__file__).with_name("schema_2.db"), file)
    session = sessions.read("demo")
    assert (session.head.version, len(session.facts)) == (9, 2)
    assert summary_of(session, 5) == "Open question: whether to deduplicate refunds."
    sessions.forget("demo")
    assert b"refunds" not in bytes_beside(file)
