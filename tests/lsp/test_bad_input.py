"""Whatever comes, the reply names the cause and the server lives on."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caretd.lsp.framing import MAX_MESSAGE_SIZE
from caretd.lsp.server import METHODS, params_type
from tests.support.billing import IN_CALL
from tests.support.lsp import LspError, at


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"budget": -1}, "budget: .*>= 0"),
        ({"budget": 10**30}, "budget: "),
        ({"budget": 2_000_001}, "budget: .*<= 2000000"),
        ({"budget": "9"}, "budget: .*`int"),
        ({"budget": True}, "budget: "),
        ({"window": 100, "reserve": 1}, "reserve: .*< 1"),
        ({"encoding": "gpt9"}, "encoding: .*o200k_base, cl100k_base"),
        ({"format": "pdf"}, "format: .*markdown, xml"),
        ({"mode": "chatt"}, "mode: .*completion"),
        ({"excludeSources": ["cursors"]}, r"excludeSources\[0\]: .*cursor, definition"),
        ({"query": "x" * 10_500_001}, "query: .*10500000"),
        ({"deadlineMs": -5}, "deadlineMs: "),
        ({"config": "budgte = 1"}, "config: budgte: .*`budget`"),
        ({"config": "trace_text = true"}, "config: trace_text: only your own"),
        ({"position": {"line": -1, "character": 0}}, "position.line: "),
        ({"position": at((99, 0))}, r"position: line 100 is past the end of bill.py \(5 lines\)"),
        ({"position": at((0, 99)), "exactColumn": True}, "position: column 100 .* ends at column 23"),
        ({"textDocument": None}, "textDocument: a position"),
        ({"textDocument": {"uri": "bill.py"}}, "uri: .*file: or untitled:"),
        ({"textDocument": {"uri": "file:///a%00b"}}, "uri: "),
        ({"textDocument": {"uri": "untitled:never-opened"}}, "textDocument: there is no file"),
    ],
)
def test_a_bad_parameter_is_named(client, params, message):
    good = {"textDocument": {"uri": client.uri("bill.py")}, "position": at(IN_CALL)}
    with pytest.raises(LspError, match=f"^{message}") as raised:
        client.request("caretd/context", good | params)
    assert raised.value.code == -32602


@pytest.mark.parametrize(
    ("path", "message"),
    [("gone.py", "no file gone.py"), ("x" * 300, "no file"), ("bill.py/x", "no file"), ("../x.py", "outside")],
)
def test_a_file_that_is_not_there(client, path, message):
    with pytest.raises(LspError, match=message):
        client.context(path, (0, 0))


@pytest.mark.parametrize(
    ("body", "id", "code"),
    [
        (b"{", None, -32700),
        (b"", None, -32700),
        (b'{"id": 71, "method": ', 71, -32700),
        (b'{"id": -007, "method": ', None, -32700),
        pytest.param(b'{"id": 72, "params": ' + b"[" * 200_000, 72, -32700, id="deep"),
        (b"[]", None, -32600),
        (b'{"id": "a"}', "a", -32600),
        (b'{"id": [1], "method": "caretd/status"}', None, -32600),
        (b'{"id": 73, "method": "caretd/nothing"}', 73, -32601),
        (b'{"id": 74, "method": "caretd/search", "params": [1]}', 74, -32602),
        (b'{"id": 75, "method": "initialize", "params": {}}', 75, -32600),
    ],
)
def test_a_malformed_message_gets_a_reply(client, body, id, code):
    client.send_bytes(body)
    reply = client.receive()
    assert (reply["id"], reply["error"]["code"]) == (id, code)
    assert client.status()["files"] == 2


@pytest.mark.parametrize("keys", [("id", "method", "params"), ("params", "method", "id")])
def test_a_message_past_the_limit_is_refused_by_its_id(client, keys):
    message = {"id": "big", "method": "caretd/search", "params": {"query": "x" * MAX_MESSAGE_SIZE}}
    client.send_bytes(json.dumps({key: message[key] for key in keys}).encode())
    with pytest.raises(LspError, match="limit of 32 MiB"):
        client.result_of("big")
    assert "def rate" in client.symbol("rate")


def test_a_bad_notification_is_logged_to_the_editor(client):
    client.notify("$/setTrace", {"value": "off"})
    client.notify("textDocument/didChange", {"textDocument": {"uri": client.uri("bill.py")}})
    logged = client.receive()
    assert logged["method"] == "window/logMessage"
    assert "contentChanges" in logged["params"]["message"]


def test_half_a_surrogate_pair_keeps_its_column(client):
    client.open("untitled:half", "a = '\ud83d' + old\n")
    client.change("untitled:half", "new", (0, 10), (0, 13))
    assert "a = '\ufffd' + new" in client.context("untitled:half", (0, 0))["text"]


def test_a_reply_with_the_id_of_a_running_request_is_ignored(client):
    client.open("untitled:clash", "clash = 1\n")
    id = client.begin("caretd/context", {"textDocument": {"uri": "untitled:clash"}})
    client.send({"id": id, "result": None})
    assert "clash = 1" in client.result_of(id)["text"]


_REQUESTS = ["caretd/context", "caretd/search", "caretd/symbol", "caretd/repoMap", "workspace/symbol"]
_NUMBERS = st.sampled_from([0, 1, 4, 50, -1, 2**31, 2**70, 0.5])
_POSITIONS = st.tuples(_NUMBERS, _NUMBERS).map(at)
_RANGES = st.fixed_dictionaries({"start": _POSITIONS, "end": _POSITIONS})


@settings(max_examples=300)
@given(data=st.data())
def test_no_parameters_cause_an_internal_error(client, data):
    method = data.draw(st.sampled_from(_REQUESTS))
    uris = st.sampled_from([client.uri("bill.py"), client.uri("rates.py"), client.uri(""), "file://", "file://[", ""])
    places = st.fixed_dictionaries({"uri": uris, "range": _RANGES, "message": st.text(), "severity": _NUMBERS})
    fitting = {"textDocument": places, "position": _POSITIONS, "selection": _RANGES, "focus": st.lists(uris)}
    fitting |= {"diagnostics": st.lists(places, max_size=2), "pins": st.lists(places, max_size=2)}
    fitting |= dict.fromkeys(["query", "name", "sessionId"], st.text()) | {"budget": _NUMBERS}
    fields = st.lists(st.sampled_from(params_type(METHODS[method]).__struct_encode_fields__), max_size=4)
    params = {name: data.draw(fitting.get(name, _NUMBERS | st.text() | st.none())) for name in data.draw(fields)}
    if method == "caretd/context":
        params = {"textDocument": {"uri": client.uri("bill.py")}} | params
    client.begin(method, params)
    reply = client.receive()
    assert "result" in reply or reply["error"]["code"] == -32602
