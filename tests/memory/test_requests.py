import asyncio
import os
from pathlib import Path

import pytest

from caretd.lsp.connection import Connection
from caretd.lsp.requests import memory as requests
from caretd.session.hub import Hub
from caretd_index.indexing.loading import workspace
from tests.support.live import contents_under
from tests.support.lsp import LspError, wait_until

FILES = {"limits.py": "def retry_delay(attempt):\n    return 2**attempt\n"}


def memory(client, verb, **params):
    return client.request(f"caretd/memory/{verb}", {"sessionId": "s"} | params)


def test_a_session_survives_a_kill_and_belongs_to_its_workspace(project, connect):
    root = project(FILES)
    client = connect(root)
    memory(client, "addTurn", role="user", text="Is PAY-2291 a duplicate?", summary="Billing work.")
    assert client.request("caretd/setMode", {"sessionId": "s", "mode": "chat"}) is None
    assert memory(client, "set", key="ports", value=[80, 443], priority=2, ttlSeconds=3600)["version"] == 2
    client.kill()

    client = connect(root)
    got = memory(client, "get")
    (item,) = got["items"]
    assert (got["version"], got["summary"], got["mode"]) == (2, "Billing work.", "chat")
    assert [turn["text"] for turn in got["turns"]] == ["Is PAY-2291 a duplicate?"]
    assert (item["value"], item["source"], item["priority"]) == ([80, 443], "user", 2)
    assert item["expiresAt"] == pytest.approx(item["createdAt"] + 3600, abs=0.01)
    result = client.request("caretd/context", {"sessionId": "s", "query": "where is the parser?"})
    assert result["mode"] == "chat"
    assert "ports: [80, 443]" in result["text"]
    assert memory(connect(project(FILES, "other")), "get")["version"] == 0


def test_requests_take_effect_in_the_order_sent(project, connect):
    client = connect(project(FILES), ready=False)
    client.begin("caretd/memory/set", {"sessionId": "s", "key": "k", "value": "v"})
    client.begin("caretd/memory/forget", {"sessionId": "s", "key": "k"})
    for number in range(20):
        client.begin("caretd/memory/addTurn", {"sessionId": "s", "role": "user", "text": f"step {number}"})
    got = memory(client, "get", turns=20)
    assert got["items"] == []
    assert [turn["text"] for turn in got["turns"]] == [f"step {number}" for number in range(20)]


def test_a_fact_goes_stale_with_an_unsaved_edit(project, connect):
    client = connect(project(FILES))
    memory(client, "set", key="backoff", value="retry_delay doubles")
    assert not memory(client, "get")["items"][0]["stale"]
    client.open("limits.py", "def retry_delay(attempt):\n    return 1\n")
    assert memory(client, "get")["items"][0]["stale"]


async def test_a_fact_that_is_set_before_its_symbol_is_indexed_is_tracked_afterwards(project, monkeypatch):
    monkeypatch.setattr(workspace, "MAX_WAIT_SECONDS", 0)
    connection = Connection(hub := Hub(), peer=None)
    sessions = connection.add_folder(project(FILES)).sessions
    try:
        await requests.set_fact(connection, requests.SetParams("s", "delay", "retry_delay doubles"))
        await asyncio.to_thread(wait_until, lambda: "retry_delay" in sessions.fact("s", "delay").fingerprints)
        assert sessions.read("s").head.version == 1
    finally:
        await hub.close()


def test_forget_leaves_nothing_in_the_state_folder_or_the_traces(project, connect):
    client = connect(project(FILES))
    memory(client, "addTurn", role="user", text="The codename is zanzibar_plan.")
    result = client.request("caretd/context", {"sessionId": "s", "query": "who wrote it?"})
    assert "zanzibar" in result["text"]
    assert memory(client, "forget") == {"version": 2, "forgotten": True}
    files = contents_under(Path(os.environ["CARETD_STATE_DIR"]))
    assert files
    assert not [file for file, data in files.items() if b"zanzibar" in data]
    with pytest.raises(LspError):
        client.request("caretd/trace", {"requestId": result["requestId"]})
    assert "zanzibar" not in str(client.request("caretd/context", {"sessionId": "s", "query": "who wrote it?"}))


def test_bad_parameters_are_refused_by_name(project, connect):
    client = connect(project(FILES))
    memory(client, "set", key="k", value="v")
    for method, params, message in [
        ("memory/set", {"key": "k", "value": "w", "ifVersion": 0}, "ifVersion.*current version is 1"),
        ("memory/set", {"key": "k"}, "value"),
        ("memory/set", {"key": "k" * 300, "value": "w"}, "key.*256"),
        ("memory/set", {"key": "k", "value": "w", "ttlSeconds": -1}, "ttlSeconds"),
        ("memory/addTurn", {"role": "system", "text": "hi"}, "role"),
        ("memory/get", {"sessionId": ""}, "sessionId"),
        ("memory/forget", {"key": ""}, "key"),
        ("setMode", {"mode": "chatt"}, "mode.*retrieval"),
    ]:
        with pytest.raises(LspError, match=message) as raised:
            client.request(f"caretd/{method}", {"sessionId": "s"} | params)
        assert raised.value.code == -32602
    assert memory(client, "get")["version"] == 1
