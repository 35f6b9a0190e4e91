import asyncio
import json
import time
from email.utils import formatdate

import pytest

from caretd.config.files import ConfigError, laid_over
from caretd.config.settings import Config, HelperSettings
from caretd.memory.history.summary import summary_of
from caretd.memory.summariser import Summariser
from tests.support.helper_server import HelperServer, completion
from tests.support.lsp import caretd, wait_until

TURNS = [
    ("user", "PAY-2291: handle_webhook charges twice. Should refunds be deduplicated too?"),
    ("assistant", "I'm not sure; I'll check later."),
    ("user", "We decided to store each event in a table."),
    ("assistant", "The table gets a unique index."),
    ("user", "I prefer plain functions."),
]
SUMMARY = "Open question: deduplicate refunds?\nDecision: handle_webhook stores each event."
EXTRACTED = "Open question: Should refunds be deduplicated too?"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def server():
    with HelperServer() as server:
        server.body = completion("\n".join(reversed(SUMMARY.splitlines())))
        yield server


@pytest.fixture
async def summariser(sessions, server):
    summariser = Summariser(sessions, HelperSettings(server.url, "small"))
    yield summariser
    await summariser.close()


@pytest.fixture
def say(sessions, summariser):
    async def say(turns=TURNS, **more):
        for role, text in turns:
            sessions.add_turn("s", role, text, **more)
            summariser.note_turn("s")
            await summariser.settled()
        return summary_of(sessions.read("s"), 0)

    return say


async def test_every_five_turns_are_folded_into_the_summary_so_far(say, server, sessions):
    await say(TURNS[:4])
    assert server.asked == []
    assert await say(TURNS[4:]) == SUMMARY
    assert sessions.read("s").head.version == 5
    assert await say([("user", "We decided on a flag.")]) == f"{SUMMARY}\nDecision: We decided on a flag."
    await say([("user", f"Step {number} is next.") for number in range(4)])
    _, second = server.asked
    assert [text in second["text"] for text in (SUMMARY, "on a flag", "unique index")] == [True, True, False]


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (429, completion(SUMMARY)),
        (500, b""),
        (307, b""),
        (200, b"<html>\xff"),
        (200, b'{"choices": []}'),
        (200, b" " * 2_000_000 + completion(SUMMARY)),
        (400, b'{"error": {"message": "The model does not exist"}}'),
        (200, completion(None)),
        (200, completion(None, refusal="I cannot help with that.")),
        (200, completion(" ")),
        (200, completion(SUMMARY, "length")),
        (200, completion("refunds " * 50)),
        (200, completion("Summary so far:\n(none)")),
        (200, completion("assistant: The table gets a unique index.")),
        (200, completion("Once upon a time a dragon lived under the hill.")),
        (200, completion(f"{SUMMARY} See refund_event.")),
        (200, completion(f"{SUMMARY} See PAY-229.")),
    ],
    ids=lambda each: str(each)[-60:],
)
async def test_a_bad_answer_leaves_the_extracted_summary_until_the_next_fold(say, server, summariser, status, body):
    server.status, server.body = status, body
    assert EXTRACTED in await say([*TURNS, *TURNS[2:]])
    assert (summariser.status()["state"], len(server.asked)) == ("degraded", 1)
    server.status, server.body = 200, completion(SUMMARY)
    assert await say(TURNS[3:]) == SUMMARY
    assert summariser.status()["state"] == "ready"


async def test_parameters_that_a_reasoning_model_refuses_are_not_sent_again(say, server):
    def answer(question):
        for name, message in (("max_tokens", "Use 'max_completion_tokens'"), ("temperature", "Only the default")):
            if name in question:
                return 400, json.dumps({"error": {"message": message, "param": name}}).encode(), {}
        return 200, completion(SUMMARY) if question["max_completion_tokens"] > 2000 else completion(None, "length"), {}

    server.answer = answer
    assert await say() == SUMMARY
    await say()
    assert len(server.asked) == 4


@pytest.mark.parametrize(
    "cut",
    [
        {"text": None},
        {"text": "<think>So"},
        {"text": "Open", "reasoning": "So"},
        {"text": "", "reasoning_content": "So"},
    ],
)
async def test_a_model_whose_reasoning_fills_the_reply_gets_more_room(say, server, cut):
    def answer(question):
        return (
            200,
            completion(SUMMARY) if question["max_tokens"] > 2000 else completion(finish_reason="length", **cut),
            {},
        )

    server.answer = answer
    assert await say() == SUMMARY
    assert [asked["temperature"] for asked in server.asked] == [0, 0]


@pytest.mark.parametrize(
    ("status", "body"), [(400, b"max_completion_tokens, temperature"), (200, completion(None, "length"))]
)
async def test_a_server_that_nothing_satisfies_is_not_asked_forever(say, server, summariser, status, body):
    server.status, server.body = status, body
    assert EXTRACTED in await say()
    assert (summariser.status()["state"], len(server.asked) <= 3) == ("degraded", True)


@pytest.mark.parametrize("is_date", [False, True])
async def test_the_next_try_comes_when_retry_after_says(say, server, is_date):
    def answer(question):
        if len(server.asked) > 1:
            return 200, completion(SUMMARY), {}
        return 429, b"", {"Retry-After": formatdate(time.time() + 2, usegmt=True) if is_date else "1"}

    server.answer = answer
    assert await say() == SUMMARY
    first, second = server.asked
    assert second["time"] - first["time"] > 0.9


@pytest.mark.parametrize(("header", "tries"), [("0", 3), ("soon", 1), ("-1", 1), ("nan", 1)])
async def test_tries_are_few_whatever_retry_after_says(say, server, header, tries):
    server.answer = lambda _: (503, b"", {"Retry-After": header})
    assert EXTRACTED in await say()
    assert len(server.asked) == tries


@pytest.mark.parametrize("fault", ["slow", "absent", "no key"])
async def test_no_answer_leaves_the_extracted_summary(say, server, summariser, fault):
    server.may_answer.clear()
    if fault == "absent":
        server.__exit__()
    summariser.configure(HelperSettings(server.url, "small", "CARETD_NO_SUCH_KEY" if fault == "no key" else "", 0.2))
    assert EXTRACTED in await say()
    assert summariser.status()["state"] == "degraded"


async def test_a_clients_summary_wins_and_nothing_is_sent_meanwhile(say, server):
    await say()
    assert await say(summary="Mine.") == "Mine."
    assert len(server.asked) == 1


async def test_credentials_are_masked_also_in_sentences_extracted_from_them(say, server):
    line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
    key = f"-----BEGIN PRIVATE KEY-----\n{line}\n-----END PRIVATE KEY-----"
    server.status = 429
    await say([("user", f"The token is {TOKEN}.\n{key}"), *TURNS * 3])
    assert len(server.asked) == 3
    assert not any(secret in asked["text"] for asked in server.asked for secret in (TOKEN, line))


async def test_a_summary_of_turns_that_another_process_forgot_is_not_stored(server, sessions, summariser):
    server.may_answer.clear()
    for turn in TURNS:
        sessions.add_turn("s", *turn)
    summariser.note_turn("s")
    await asyncio.to_thread(wait_until, lambda: server.asked)
    sessions.forget("s")
    for number in range(5):
        sessions.add_turn("s", "user", f"Step {number} is next.")
    server.may_answer.set()
    await summariser.settled()
    assert "refunds" not in summary_of(sessions.read("s"), 0)


@pytest.mark.parametrize(
    "table",
    [
        'url = "127.0.0.1:8080"',
        'url = "file:///v1"',
        'url = "http://127.0.0.1:port/v1"',
        f'url = "http://me:{TOKEN}@127.0.0.1/v1"',
        f'url = "http://127.0.0.1/v1?key={TOKEN}"',
        f'url = "http://127.0.0.1/v1"\nkey_variable = "{TOKEN}"',
        f'url = "http://127.0.0.1/v1"\nkey = "{TOKEN}"',
    ],
)
def test_bad_settings_are_refused_without_quoting_a_key(table):
    with pytest.raises(ConfigError, match="helper") as refusal:
        laid_over(Config(), f'[helper]\nmodel = "small"\n{table}', is_trusted=True)
    assert TOKEN not in str(refusal.value)


@pytest.fixture
def own_config(tmp_path, server):
    (tmp_path / "own").mkdir()
    file = tmp_path / "own" / "caretd.toml"
    file.write_text(f'[helper]\nurl = "{server.url}"\nmodel = "small"\nkey_variable = "HELPER_KEY"\n')
    return file


@pytest.fixture
def env(own_config):
    return {"CARETD_CONFIG_DIR": str(own_config.parent), "HELPER_KEY": "sesame"}


def add_turns(client, turns=TURNS):
    for role, text in turns:
        receipt = client.request("caretd/memory/addTurn", {"sessionId": "s", "role": role, "text": text})
    return receipt["version"]


def summary(client):
    return client.request("caretd/memory/get", {"sessionId": "s"})["summary"]


def test_writes_go_on_while_the_helper_works_and_its_summary_outlasts_a_restart(project, connect, server, env):
    root = project({"a.py": ""})
    client = connect(root, env=env)
    server.may_answer.clear()
    add_turns(client)
    (asked,) = wait_until(lambda: server.asked)
    assert (asked["path"], asked["model"], asked["key"]) == ("/v1/chat/completions", "small", "Bearer sesame")
    assert add_turns(client, [("user", f"Step {number} is next.") for number in range(4)]) == 9
    assert client.status()["helper"]["state"] == "working"
    server.may_answer.set()
    wait_until(lambda: summary(client) == SUMMARY)
    client.shutdown()
    text = connect(root).request("caretd/context", {"sessionId": "s", "mode": "chat"})["text"]
    assert SUMMARY in text
    assert "PAY-2291" in text


@pytest.mark.parametrize("how", ["forget", "remove [helper]"])
def test_a_summary_under_way_is_stopped(project, connect, server, env, own_config, how):
    client = connect(project({"a.py": ""}), env=env)
    server.may_answer.clear()
    add_turns(client)
    wait_until(lambda: server.asked)
    if how == "forget":
        client.request("caretd/memory/forget", {"sessionId": "s"})
    else:
        own_config.write_text("")
        add_turns(client, TURNS[:1])
    wait_until(lambda: server.hang_ups)
    assert summary(client) != SUMMARY


def test_a_workspace_cannot_name_a_helper(project, connect, server, own_config):
    client = connect(project({"caretd.toml": own_config.read_text()}))
    add_turns(client)
    status = client.status()
    assert (status["helper"]["state"], status["config"]["state"], server.connections) == ("off", "error", 0)


def test_doctor_shows_where_the_text_goes_and_not_the_key(project, server, env):
    output = caretd("doctor", cwd=project({"a.py": ""}), env=env).stdout
    assert server.url in output
    assert "sesame" not in output
