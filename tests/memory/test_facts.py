import pytest

from caretd.memory import limits
from caretd.memory.errors import RefusedError
from caretd.memory.staleness import changed_symbols, fingerprints_of
from tests.support.workspaces import snapshot_of

STORE = "class Store:\n    def fetch(self, key):\n        return None\n\n    def drop(self):\n        pass\n"


def values(sessions, session_id="s"):
    return {fact.key: fact.value for fact in sessions.read(session_id).facts}


def test_a_new_value_replaces_the_old_and_sessions_are_apart(sessions):
    assert sessions.set_fact("s", "db", "mysql").version == 1
    assert sessions.set_fact("s", "db", {"engine": ["postgres", 16]}).version == 2
    sessions.set_fact("other", "db", "sqlite")
    assert values(sessions) == {"db": {"engine": ["postgres", 16]}}
    assert values(sessions, "other") == {"db": "sqlite"}


@pytest.mark.parametrize(("old", "new"), [({"priority": 5}, {"priority": 4}), ({}, {"source": "observed"})])
def test_an_old_value_that_outranks_the_new_stays(sessions, old, new):
    sessions.set_fact("s", "db", "postgres", **old)
    receipt = sessions.set_fact("s", "db", "mysql", **new)
    assert (receipt.version, receipt.stored) == (1, False)
    assert "outranks" in receipt.note
    assert values(sessions) == {"db": "postgres"}


def test_an_expired_fact_is_gone_and_outranks_nothing(sessions, clock):
    sessions.set_fact("s", "branch", "hotfix", priority=9, ttl_seconds=60)
    clock.now += 59
    assert values(sessions) == {"branch": "hotfix"}
    clock.now += 1
    assert values(sessions) == {}
    assert sessions.set_fact("s", "branch", "main").stored


def test_an_observation_lasts_only_when_the_same_value_is_seen_three_times(sessions, clock):
    for key, seen in {"twice": "aa", "thrice": "aaa", "wavering": "aab"}.items():
        for value in seen:
            sessions.set_fact("s", key, value, source="observed")
    assert len(values(sessions)) == 3
    clock.now += limits.OBSERVATION_LIFE
    assert values(sessions) == {"thrice": "a"}


def test_temporary_facts_are_evicted_by_lowest_priority_and_then_least_use(sessions):
    for number in range(limits.MAX_FACTS):
        sessions.set_fact("s", f"k{number}", number, priority=-1 if number == 7 else 0, ttl_seconds=60)
    sessions.note_uses("s", ["k0"])
    assert [sessions.set_fact("s", key, 1, ttl_seconds=60).note for key in "ab"] == ["evicted k7", "evicted k1"]
    assert not sessions.set_fact("s", "minor", 1, priority=-1, ttl_seconds=60).stored
    assert len(values(sessions)) == limits.MAX_FACTS


def test_a_fact_without_a_ttl_is_never_evicted_and_evicts_none(sessions):
    sessions.set_fact("s", "brief", 1, priority=-1, ttl_seconds=60)
    keys = [f"k{number}" for number in range(limits.MAX_FACTS + 1)]
    assert not any(sessions.set_fact("s", key, 1).note for key in keys)
    assert sessions.set_fact("s", "seen", 1, source="observed", priority=9).note == ""
    assert list(values(sessions)) == ["brief", *keys, "seen"]


def test_at_the_limit_a_new_fact_without_a_ttl_is_refused(sessions, monkeypatch):
    monkeypatch.setattr("caretd.memory.facts.MAX_PERMANENT_FACTS", 2)
    for key, ttl in (("a", None), ("b", None), ("brief", 60), ("a", None)):
        assert sessions.set_fact("s", key, 1, ttl_seconds=ttl).stored
    for key in ("c", "brief"):
        with pytest.raises(RefusedError, match=r"^key: the session is full, with 2 facts.*forget one"):
            sessions.set_fact("s", key, 2, priority=9)
    assert values(sessions) == {"a": 1, "b": 1, "brief": 1}
    sessions.forget("s", "b")
    assert sessions.set_fact("s", "c", 2).version == 6


def test_if_version_detects_a_conflict_even_across_a_forget(sessions):
    seen = sessions.set_fact("s", "k", "mine", if_version=0).version
    sessions.forget("s")
    sessions.set_fact("s", "k", "theirs")
    with pytest.raises(RefusedError, match=r"ifVersion.*current version is 3"):
        sessions.set_fact("s", "k", "late", if_version=seen)
    assert values(sessions) == {"k": "theirs"}


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("sessionId", {"session_id": " "}),
        ("sessionId", {"session_id": "half \ud83d"}),
        ("key", {"key": ""}),
        ("key", {"key": "k" * 257}),
        ("value", {"value": "v" * 4001}),
        ("value", {"value": list(range(2000))}),
        ("value", {"value": float("nan")}),
        ("priority", {"priority": float("nan")}),
        ("ttlSeconds", {"ttl_seconds": 0}),
        ("ttlSeconds", {"ttl_seconds": float("inf")}),
    ],
)
def test_a_bad_call_names_its_field_and_touches_nothing(sessions, file, field, change):
    with pytest.raises(RefusedError, match=f"^{field}: "):
        sessions.set_fact(**{"session_id": "s", "key": "k", "value": "v"} | change)
    assert not file.exists()


def test_odd_text_is_kept_as_text(sessions):
    odd = "'); DROP TABLE facts; --\x00 100% 😀"
    sessions.set_fact(odd, odd, odd + "\ud83d")
    assert values(sessions, odd) == {odd: odd + "\ufffd"}


@pytest.mark.parametrize(
    ("key", "value"), [("note", "Store.fetch returns None"), ("fetch", "may be None"), ("fetch.returns", "None")]
)
@pytest.mark.parametrize(
    ("files", "fields", "is_stale"),
    [
        ({"store.py": STORE.replace("return None", "raise KeyError(key)")}, {}, True),
        ({"store.py": STORE}, {"buffers": {"store.py": STORE.replace("key", "key, default")}}, True),
        ({}, {}, True),
        ({}, {"complete": False}, False),
        ({"store.py": STORE.replace("pass", "self.rows = {}")}, {}, False),
        ({"moved.py": "import os\n\n" + STORE.replace("self, key", "self,key")}, {}, False),
    ],
)
def test_a_fact_goes_stale_when_its_symbol_changes(sessions, key, value, files, fields, is_stale):
    sessions.set_fact("s", key, value, fingerprints=fingerprints_of(snapshot_of({"store.py": STORE}), key, value))
    (fact,) = sessions.read("s").facts
    assert bool(changed_symbols(snapshot_of(files, **fields), fact)) == is_stale


def test_a_plain_word_in_a_value_is_not_taken_for_a_symbol():
    assert fingerprints_of(snapshot_of({"store.py": STORE}), "plan", "we drop the old API") == {}
