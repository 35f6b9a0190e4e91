"""The official SDK's client against a real `caretd mcp` and its daemon."""

import os
import re

import psutil
import pytest

from caretd.daemon.client import Client as DaemonClient
from caretd.mcp import gateway
from caretd_index.text.tokens import count_tokens
from tests.support.agents import agent_in
from tests.support.platforms import posix_only
from tests.support.shop import BILL, TAX, write_shop


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = write_shop(tmp_path_factory.mktemp("shop"))
    outside = tmp_path_factory.mktemp("outside") / "private.py"
    outside.write_text("def private(): ...\n")
    (root / "link.py").symlink_to(outside)
    (root / ".env").write_text("PASSWORD=swordfish\n")
    return root


@pytest.fixture(scope="module")
def agent(root):
    with agent_in(root) as agent:
        yield agent


def test_the_tools_say_whether_they_write(agent):
    tools = agent.tools()
    assert {name: tool.annotations.read_only_hint for name, tool in tools.items()} == {
        "get_context": True,
        "search_code": True,
        "find_symbol": True,
        "find_references": True,
        "read_code": True,
        "get_impact": True,
        "repo_map": True,
        "remember": False,
        "forget": False,
    }
    assert not tools["get_context"].input_schema.get("required")
    assert all(field["description"] for tool in tools.values() for field in tool.input_schema["properties"].values())


def test_no_arguments_and_no_editor_gets_advice(agent):
    assert "pass path and line" in agent.ask("get_context")


def test_no_arguments_sees_the_editors_cursor_and_unsaved_edits(agent, root, connect):
    editor = connect(root, daemon=True)
    editor.open("tax.py", TAX)
    editor.change("tax.py", TAX.replace("tax_rate(region)", "tax_rate(region, year)"))
    editor.move("bill.py", editor.open("bill.py", BILL + "    größe = tax_rate(‸"))
    editor.status()  # its notifications have arrived

    agent.ask("get_context", query="Where is the revenue summed?")
    text = agent.ask("get_context")
    assert "größe = tax_rate(" in text
    assert "No editor" not in text
    assert "def tax_rate(region, year):" in text
    assert "def tax_rate(region, year):" in agent.ask("find_symbol", name="tax_rate")

    editor.shutdown()
    assert "year" not in agent.ask("find_symbol", name="tax_rate")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("get_context", {"path": "bill.py", "line": 5, "column": 34}),
        ("get_context", {"path": "tax.py"}),
        ("search_code", {"query": "share of a price for the state"}),
        ("find_symbol", {"name": "tax_rate"}),
        ("repo_map", {"focus": ["bill.py"]}),
    ],
)
def test_answers_are_located_and_within_budget(agent, tool, arguments):
    assert re.search(r"tax\.py:[12]\b.*def tax_rate\(region\)", agent.ask(tool, **arguments), re.DOTALL)
    for budget in (1, 20, 80):
        assert count_tokens(agent.ask(tool, **arguments, budget=budget)) <= budget


def test_an_empty_answer_names_the_tool_to_try(agent):
    assert "search_code" in agent.ask("find_symbol", name="no_such_name")


def test_a_fact_comes_back_until_it_is_forgotten(agent):
    agent.ask("remember", key="rounding", value="Round half to even")
    assert "Round half to even" in agent.ask("get_context", mode="chat")
    assert "Round half to even" not in agent.ask("get_context", mode="chat", session_id="another")
    assert agent.ask("forget", key="rounding") == "Forgotten."
    assert "Round half to even" not in agent.ask("get_context", mode="chat")
    assert "nothing to forget" in agent.ask("forget", key="rounding")


def test_an_agent_is_told_that_a_secret_was_masked(agent):
    token = "ghp_" + "a1B2" * 9
    assert "masked" in agent.ask("remember", key="deploy", value=f"Use {token}", session_id="masks")
    assert "deploy: Use REDACTED" in agent.ask("get_context", mode="chat", session_id="masks")
    assert "masked" in agent.ask("search_code", query=token)


def test_a_whole_session_is_forgotten_only_when_that_is_said(agent):
    agent.ask("remember", key="tabs", value="Indent with tabs")
    for arguments in ({}, {"key": ""}, {"key": None, "everything": False}, {"key": "other", "everything": True}):
        assert "everything: true" in agent.refusal("forget", **arguments)
    assert "Indent with tabs" in agent.ask("get_context", mode="chat")
    assert agent.ask("forget", key="", everything=True) == "Forgotten."
    assert "Indent with tabs" not in agent.ask("get_context", mode="chat")


def test_a_fact_that_is_outranked_is_not_reported_as_stored(agent, root):
    with DaemonClient(root) as client:
        client.request("caretd/memory/set", {"sessionId": "ranks", "key": "style", "value": "tabs", "priority": 5})
    assert "outranks" in agent.refusal("remember", key="style", value="spaces", session_id="ranks")


@posix_only  # for the link
def test_paths_outside_the_workspace_are_refused(agent, root):
    outside = (root / "link.py").resolve()
    for path in ("link.py", str(outside), os.path.relpath(outside, root)):
        assert "outside the workspace" in agent.refusal("get_context", path=path, line=1)
        assert "outside the workspace" in agent.refusal("repo_map", focus=[path])


def test_a_secret_file_is_not_shown(agent):
    text = agent.ask("get_context", path=".env", line=1)
    assert "swordfish" not in text
    assert "not read" in text.partition("\n")[0]


def test_a_bad_configuration_is_mentioned(agent, root):
    (root / "caretd.toml").write_text("budgett = 100\n")
    text = agent.ask("find_symbol", name="tax_rate")
    (root / "caretd.toml").unlink()
    assert "budgett" in text.partition("\n")[0]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"line": 3}, "need a path"),
        ({"path": "bill.py", "column": 3}, "needs a line"),
        ({"path": "bill.py", "line": 99}, "line: line 99 is past the end"),
        ({"path": "gone.py", "line": 1}, "path: there is no file gone.py"),
        ({"path": "a\0b"}, "not a usable path"),
        ({"mode": "psychic"}, "completion"),
        ({"budget": 0}, "greater than or equal to 1"),
    ],
)
def test_errors_say_how_to_call_again(agent, arguments, said):
    assert said in agent.refusal("get_context", **arguments)


def test_a_dead_daemon_is_replaced(agent, root):
    with DaemonClient(root) as client:
        psutil.Process(client.request("caretd/status")["pid"]).kill()
    assert "def revenue(prices)" in agent.ask("find_symbol", name="revenue")


def test_an_answer_during_indexing_says_so_within_budget(project, monkeypatch):
    root = project({"many.py": "".join(f"def step_{number}(value): ...\n" for number in range(100))})
    with DaemonClient(root) as client:
        client.wait_until_ready()
    monkeypatch.setattr(gateway.Gateway, "_notes_on_the_index", lambda self: [gateway._STILL_INDEXING])
    door = gateway.Gateway(root)
    text = door.answer("caretd/repoMap", {}, 200, "")
    door.close()
    assert text.startswith("(Indexing is under way")
    assert "def step_" in text
    assert count_tokens(text) <= 200


def test_notes_that_do_not_fit_are_not_dropped_in_silence(root, monkeypatch):
    monkeypatch.setattr(gateway.Gateway, "_notes_on_the_index", lambda self: ["First.", "Long. " * 300])
    door = gateway.Gateway(root)
    text = door.answer("caretd/repoMap", {}, None)
    door.close()
    assert text.startswith("(First.)\n(A warning needs more budget.)\n")
