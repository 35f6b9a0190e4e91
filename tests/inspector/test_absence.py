"""Why an answer lacks some code, from a real daemon."""

import time

import pytest

from caretd.daemon.client import Client, RequestError, place_params
from caretd.inspector.api import Api
from tests.support.shop import write_shop

FILES = {
    ".gitignore": b"build/\n",
    "build/out.py": b"def built(): ...\n",
    ".env": b"KEY=value\n",
    "lib/far.py": b"def unrelated():\n    return 1\n",
    "lib/old.py": "# caf\xe9 cr\xe8me\ndef legacy(): ...\n".encode("latin-1"),
    "lib/wide.py": b"def overlong(): ...\nx = '" + b"a" * 200_000 + b"'\n",
}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    root = write_shop(tmp_path_factory.mktemp("shop"))
    for path, content in FILES.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_bytes(content)
    with Client(root) as client:
        client.wait_until_ready()
        yield client


def why_not(client, sought, **more):
    asked = client.request("caretd/context", place_params(client.root, "bill.py", 5, 34) | more)
    return Api(client.root, client).call("absence", {"requestId": asked["requestId"], "sought": sought})


@pytest.mark.parametrize(
    ("sought", "place", "state", "said"),
    [
        ("tax_rate", "tax.py:1", "kept", "The answer"),
        ("./tax.py:1", "tax.py:1", "kept", "has it"),
        ("unrelated", "lib/far.py:1", "not offered", "never a candidate"),
        ("far.py", "lib/far.py", "not offered", "never a candidate"),
        ("build/out.py", "build/out.py", "not read", "ignored"),
        ("build/", "build", "not read", "ignored"),
        (".env:1", ".env", "not read", "deny list"),
        ("../beside.py", "../beside.py", "not read", "outside the workspace"),
        ("wide.py", "lib/wide.py", "not read", "is not read"),
        ("overlong", "lib/wide.py", "not read", "is not read"),
    ],
)
def test_each_cause_is_told(client, sought, place, state, said):
    (verdict,) = why_not(client, sought)["verdicts"]
    assert (verdict["place"], verdict["state"], said in verdict["why"]) == (place, state, True)


def test_an_absolute_path_is_the_same_file(client):
    assert why_not(client, str(client.root / "tax.py")) == why_not(client, "tax.py")


def test_what_was_dropped_is_found_beyond_the_few_that_a_trace_holds(client):
    (verdict,) = why_not(client, "tax_rate", budget=20, droppedLimit=0)["verdicts"]
    assert (verdict["state"], verdict["items"][0]["cause"]) == ("dropped", "budget")


def test_a_line_shares_the_fate_of_its_symbol(client):
    alone = {"excludeSources": ["similar", "caller", "cursor", "project"]}
    states = [why_not(client, "tax.py:3", budget=each, **alone)["verdicts"][0]["state"] for each in range(0, 80, 5)]
    assert list(dict.fromkeys(states)) == ["dropped", "cut", "kept"]


def test_a_search_does_not_know_what_it_passed_over(client):
    client.request("caretd/search", {"query": "tax_rate"})
    (search,) = client.request("caretd/traces", {"limit": 1, "allMethods": True})["traces"]
    answer = Api(client.root, client).call("absence", {"requestId": search["requestId"], "sought": "unrelated"})
    assert answer["verdicts"][0]["state"] == "not listed"


def test_a_doubtful_file_is_said_to_be(client):
    (verdict,) = why_not(client, "legacy")["verdicts"]
    assert "a guess" in verdict["doubt"]


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ({}, "Mode `completion` does not search."),
        ({"mode": "edit"}, "The request has no query to search for."),
        ({"excludeSources": ["similar"]}, "The request excludes `similar`."),
        ({"deadlineMs": 0}, "The deadline passed before `similar` was asked."),
    ],
)
def test_for_what_was_never_offered_the_sources_that_were_not_asked_are_named(client, more, said):
    assert said in why_not(client, "unrelated", **more)["notes"]


@pytest.mark.parametrize(("sought", "said"), [("tax_rat", "`tax_rate`"), ("built", "An ignored file is never read")])
def test_an_unknown_name_is_not_called_absent_from_the_project(client, sought, said):
    answer = why_not(client, sought)
    assert (answer["verdicts"], said in " ".join(answer["notes"])) == ([], True)


@pytest.mark.parametrize("sought", [" ", "/", ":1", "a\0b", "(", "x" * 1000])
def test_odd_text_gets_an_answer(client, sought):
    assert why_not(client, sought).keys() == {"verdicts", "notes"}


def test_a_line_past_the_end_is_refused(client):
    with pytest.raises(RequestError, match="has no line 99"):
        why_not(client, "tax.py:99")


def test_a_hooks_event_can_be_asked_too(client):
    event = {"host": "claude", "sessionId": "s", "event": "prompt", "text": "thanks", "expires": time.time() + 100}
    client.request("caretd/_hook", event)
    asked = {"requestId": client.request("caretd/trace", {})["requestId"], "sought": "tax_rate"}
    assert "describes no code" in Api(client.root, client).call("absence", asked)["notes"][0]
