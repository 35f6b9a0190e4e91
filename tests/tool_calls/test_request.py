import json

import pytest

from tests.support.lsp import LspError

TOOLS = [{"name": "read", "inputSchema": {"properties": {"path": {"type": "string"}}, "required": ["path"]}}]


@pytest.fixture
def client(project, connect):
    return connect(project({"a.py": "x = 1\n"}))


def test_a_call_is_mended(client):
    text = "Sure:\n```\n{'name': 'read', 'arguments': {'path': 'a.py'}}\n```"
    result = client.request("caretd/toolCall", {"text": text, "tools": TOOLS})
    assert result.pop("repairs")
    assert result == {"ok": True, "calls": [{"name": "read", "arguments": {"path": "a.py"}}], "problems": []}


def test_tool_mode_shows_an_example_and_the_sessions_last_failures_until_forget(client):
    def shown(session):
        return client.request("caretd/context", {"mode": "tool", "tools": TOOLS, "sessionId": session})["text"]

    replies = [f'{{"name": "read", "arguments": {{"file": "wrong{number}"}}}}' for number in range(4)]
    for reply in replies:
        result = client.request("caretd/toolCall", {"text": reply, "tools": TOOLS, "sessionId": "s"})
        assert (result["ok"], result["calls"]) == (False, [])
        assert result["problems"][0] in result["retry"]
    assert '{"name": "read", "arguments": {"path": "<path>"}}' in shown("s")
    assert [reply in shown("s") for reply in replies] == [False, True, True, True]
    assert result["problems"][0] in shown("s")
    assert "wrong" not in shown("other")
    client.request("caretd/memory/forget", {"sessionId": "s"})
    assert "wrong" not in shown("s")


def test_bad_params_are_refused_by_name(client):
    for field, value in (("text", "x" * 100_001), ("tools", TOOLS * 2), ("tools", [{}]), ("sessionId", " ")):
        with pytest.raises(LspError, match=field) as refusal:
            client.request("caretd/toolCall", {"text": "", "tools": TOOLS, field: value})
        assert refusal.value.code == -32602


def test_half_a_character_does_not_end_the_connection(client):
    text = '{"name": "read", "arguments": {"path": "\\ud83d"}}'
    assert (
        client.request("caretd/toolCall", {"text": text, "tools": TOOLS})["calls"][0]["arguments"]["path"] == "\ud83d"
    )


def test_a_pattern_that_backtracks_is_given_up_and_the_next_reply_is_checked(client):
    text = json.dumps({"name": "read", "arguments": {"path": "a" * 60 + "!"}})
    slow = [{"name": "read", "inputSchema": {"properties": {"path": {"pattern": "^(a+)+$"}}}}]
    result = client.request("caretd/toolCall", {"text": text, "tools": slow})
    assert (result["ok"], result["calls"]) == (False, [])
    assert "`pattern`" in result["problems"][0]
    assert client.request("caretd/toolCall", {"text": text, "tools": TOOLS})["ok"]


def test_a_schema_that_is_nested_too_deeply_is_a_problem(client):
    tools = [{"name": "read", "inputSchema": json.loads('{"not":' * 600 + "{}" + "}" * 600)}]
    assert not client.request("caretd/toolCall", {"text": '{"name": "read"}', "tools": tools})["ok"]
