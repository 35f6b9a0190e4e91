import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from caretd.daemon.client import Client, RequestError
from caretd.memory.masking import MASKED
from tests.support.live import contents_under
from tests.support.lsp import caretd

TOKEN = "ghp_" + "q7Xv2LmZ9" * 4
OTHER_TOKEN = "ghp_" + "w3Rt8NbK5" * 4
PASSWORD = "Tr0ub4dor_77x"
KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
SECRETS = {
    "q7Xv2LmZ9": f"who reads {TOKEN} in rate?",
    "Tr0ub4dor": f'why does rate fail with db_password = "{PASSWORD}"',
    "Sw0rdf1sh": "rate opens postgres://app:Sw0rdf1sh@db/shop",
    KEY_LINE[:30]: f"rate signs with\n-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\n-----END PRIVATE KEY-----",
}


def facts(sessions, session_id="s"):
    return {fact.key: fact.value for fact in sessions.read(session_id).facts}


def files_holding(canary):
    homes = (Path(os.environ[f"CARETD_{name}_DIR"]) for name in ("STATE", "CACHE"))
    return [
        file for home in homes for file, data in contents_under(home).items() if canary.lower().encode() in data.lower()
    ]


@pytest.fixture(scope="module", params=[False, True], ids=["default", "trace_text"])
def client(request, tmp_path_factory):
    root, own = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("own")
    (root / "tax.py").write_text("def rate(db_password):\n    return connect(password=db_password.strip)\n")
    (own / "caretd.toml").write_text(f"trace_text = {json.dumps(request.param)}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARETD_CONFIG_DIR", str(own))
        with Client(root) as client:
            client.wait_until_ready()
            yield client


@pytest.mark.parametrize("canary", SECRETS)
def test_no_request_leaves_a_secret_in_a_file_or_a_trace_and_each_says_so(client, canary):
    text, session = SECRETS[canary], {"sessionId": "s"}
    line = {"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}}
    place = {"textDocument": {"uri": (client.root / "tax.py").as_uri()}, "position": line["end"]}
    call = json.dumps({"name": "say", "arguments": {"words": text}})
    short = {"properties": {"words": {"maxLength": 1}}}
    added = "".join(f"+{each}\n" for each in text.splitlines())
    for method, params in [
        ("memory/addTurn", session | {"role": "user", "text": f"We decided: {text}", "trace": False}),
        ("memory/addTurn", session | {"role": "tool", "text": "fine", "summary": text}),
        ("memory/set", session | {"key": "plain", "value": text}),
        ("memory/set", session | {"key": "deep", "value": {"a": [text], text: 1}, "source": "observed"}),
        ("memory/set", session | {"key": text, "value": 1, "source": text}),
        ("memory/set", {"sessionId": text, "key": "k", "value": 1}),
        ("toolCall", {"text": call, "tools": [{"name": "say"}]}),
        ("toolCall", session | {"text": call, "tools": [{"name": "say", "inputSchema": short}]}),
        ("search", {"query": text}),
        ("symbol", {"name": text}),
        ("impact", {"diff": f"--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1,{added.count(chr(10))} @@\n{added}"}),
        ("context", place | {"diagnostics": [{"range": line, "message": text}], "mode": "edit"}),
        ("context", {"config": "".join(f"# {each}\n" for each in text.splitlines())}),
        ("context", {"tools": [{"name": "say", "description": text}]}),
        ("context", {"sessionId": "asking", "query": text}),
    ]:
        assert client.request(f"caretd/{method}", params)["warnings"].count(MASKED) == 1, (method, params)
    for params in ({"mode": text}, {"format": text}):
        with pytest.raises(RequestError):
            client.request("caretd/context", params)
    for params in (
        {"sessionId": "asking", "query": "rename it"},
        session | {"mode": "tool"},
        session | {"mode": "chat"},
    ):
        assert client.request("caretd/context", params)["warnings"] == []

    assert files_holding("rename it")
    assert files_holding(canary) == []
    for listed in client.request("caretd/traces", {"allMethods": True})["traces"]:
        assert canary.lower() not in str(client.request("caretd/trace", {"requestId": listed["requestId"]})).lower()


def test_a_query_is_searched_and_a_call_returned_as_sent(client):
    call = {"name": "say", "arguments": {"words": TOKEN}}
    assert client.request("caretd/toolCall", {"text": json.dumps(call), "tools": [{"name": "say"}]})["calls"] == [call]
    searched = caretd("search", "postgres://app:connect@db", cwd=client.root)
    assert "connect(" in searched.stdout
    assert MASKED in searched.stderr


def test_a_trace_shows_code_as_the_model_saw_it(client):
    result = client.request("caretd/context", {"query": "where is rate?"})
    assert "password=db_password.strip" in result["text"]
    assert client.request("caretd/trace")["result"] == result


def test_forget_reaches_the_traces_of_a_session_whose_id_is_masked(client):
    client.request("caretd/context", {"sessionId": TOKEN, "query": "where is zanzibar_bay?"})
    client.request("caretd/memory/forget", {"sessionId": TOKEN})
    assert files_holding("zanzibar_bay") == []


def test_names_that_differ_only_in_a_secret_stay_apart(sessions):
    for token in (TOKEN, OTHER_TOKEN):
        sessions.set_fact("s", f"scope of {token}", token[4])
        sessions.set_fact(token, "k", token[4])
    assert list(facts(sessions).values()) == ["q", "w"]
    assert (facts(sessions, TOKEN), facts(sessions, OTHER_TOKEN)) == ({"k": "q"}, {"k": "w"})
    assert sessions.forget("s", f"scope of {TOKEN}").stored
    (listed,) = facts(sessions)
    assert not sessions.set_fact("s", listed, "again").is_masked
    assert sessions.forget("s", listed).stored
    assert facts(sessions) == {}


@pytest.mark.parametrize(
    ("key", "value", "is_secret"),
    [
        ("db password", PASSWORD, True),
        ("db", {"password": PASSWORD}, True),
        ("db password", "is kept in the vault", False),
        ("release", PASSWORD, False),
    ],
)
def test_a_key_may_tell_that_its_value_is_secret(sessions, key, value, is_secret):
    assert sessions.set_fact("s", key, value).is_masked == is_secret
    assert (facts(sessions)[key] == value) != is_secret


def test_a_mask_is_no_entity(sessions):
    sessions.add_turn("s", "user", f"send_mail uses {TOKEN}")
    assert [entity.text for entity in sessions.read("s").entities] == ["send_mail"]


def test_what_an_earlier_release_stored_in_clear_opens_whole_and_can_be_replaced(sessions, file):
    sessions.set_fact("s", "k", "v")
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE sessions SET id = ?", [TOKEN])
        connection.execute("UPDATE facts SET session = ?, key = ?, json = ?", [TOKEN, TOKEN, json.dumps(TOKEN)])
    assert facts(sessions, TOKEN) == {TOKEN: TOKEN}
    sessions.set_fact(TOKEN, TOKEN, "new")
    assert list(facts(sessions, TOKEN).values()) == ["new"]


def test_the_log_masks_an_exception_that_quotes_a_secret():
    program = (
        "import logging, sys, caretd.lsp.log as m; m.start_log(); logging.error('x', exc_info=KeyError(sys.argv[1]))"
    )
    logged = subprocess.run([sys.executable, "-c", program, TOKEN], capture_output=True, text=True).stderr
    assert "KeyError: 'REDACTED" in logged
