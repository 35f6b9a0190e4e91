"""Reading the hosts' payloads. Those of Cursor and Copilot are written from their documents."""

import json

import pytest

from caretd.hooks.commands import only_reads, search_in
from caretd.hooks.edits import edits_by_patch
from caretd.hooks.payloads import MAX_TEXT_LENGTH, output_for, read_event
from tests.support.hook_runs import prompt, tool

COMMON = {"session_id": "s", "cwd": "/p"}


@pytest.mark.parametrize(
    ("command", "name", "paths"),
    [
        ("rg total", "total", ["/p/."]),
        ("rg -n -t py -g '!x' '\\btotal\\b' src lib 2>/dev/null | head -20", "total", ["/p/src", "/p/lib"]),
        ("rg -tjava total", "total", ["/p/."]),
        ('cd src && grep -rn -A 3 --include="*.py" "def total(" .', "total", ["/p/src/."]),
        ("git grep -e '\\.total\\(' -- src", "total", ["/p/src"]),
        ("bash -lc 'LC_ALL=C /bin/grep -rw total /etc'", "total", ["/etc"]),
        ("find . -name '*.py' | xargs -0 grep -n total", "total", ["/p/."]),
        ("ls | grep total", None, None),
        ("rg 'total|net'", None, None),
        ("rg 'grand total'", None, None),
        ("grep -v total a.py", None, None),
        ("echo 'rg total", None, None),
    ],
)
def test_a_shell_command_that_greps_for_a_name(command, name, paths):
    assert (search_in(command, "/p") or (None, None)) == (name, paths)


def test_a_test_run_does_more_than_read_whatever_follows_it():
    assert only_reads("git log | tail")
    assert not only_reads("pytest 2>&1 | grep Error")


def test_each_hunk_of_a_patch_is_a_replacement():
    patch = (
        "*** Begin Patch\n*** Update File: a.py\n@@ def f\n x\n-y\n+z\n@@\n-w\n*** Add File: b.py\n+1\n*** End Patch"
    )
    first, second = edits_by_patch(patch, "/p")
    assert first["replacements"] == [["x\ny\n", "x\nz\n"], ["w\n", ""]]
    assert (second["path"], second["isNew"]) == ("/p/b.py", True)


@pytest.mark.parametrize(
    ("host", "fields"),
    [
        ("claude", prompt("x") | {"cursor_version": "3"}),
        ("claude", prompt("x") | {"timestamp": 1}),
        ("claude", prompt("x") | {"source": "loop"}),
        ("claude", prompt("x") | {"cwd": "relative"}),
        ("claude", tool("Read", {"file_path": "/p/a.py"})),
        ("claude", tool("Bash", {"command": "pytest"}, "a.py:3: Error")),
        ("codex", tool("Bash", {"command": "rg total"}) | {"tool_target_is_remote": True}),
        ("gemini", tool("replace", {"file_path": "a.py"}, {"error": {"message": "no match"}})),
    ],
)
def test_events_that_are_passed_over(host, fields):
    assert read_event(host, COMMON | fields) is None


def test_a_prompt_loses_the_start_text_and_at_worst_whole_lines_of_its_middle():
    fields = {"hook_event_name": "BeforeAgent", "prompt": "<hook_context>ours</hook_context>\n\nhello"}
    assert read_event("gemini", COMMON | fields).params["text"] == "hello"
    text = read_event("claude", COMMON | prompt("a whole line\n" * MAX_TEXT_LENGTH)).params["text"]
    assert len(text) <= MAX_TEXT_LENGTH
    assert set(text.splitlines()) == {"a whole line", "[…]"}


def test_cursor():
    common = {"conversation_id": "c", "workspace_roots": ["/p"], "cursor_version": "3"}
    fields = {"tool_name": "Shell", "tool_input": {"command": "t"}, "tool_output": '{"exitCode":1,"stdout":"a.py:3"}'}
    folder, params = read_event("cursor", payload := common | fields | {"hook_event_name": "postToolUse"})
    assert (folder, params["sessionId"], params["event"], params["hasFailed"]) == ("/p", "cursor:c", "failure", True)
    assert json.loads(output_for("cursor", payload, "t")) == {"additional_context": "t"}


def test_copilot():
    payload = COMMON | tool("edit", '{"path": "a.py", "old_str": "x", "new_str": "y"}')
    (edit,) = read_event("copilot", payload).params["edits"]
    assert (edit["path"], edit["replacements"]) == ("/p/a.py", [["x", "y"]])
    output = json.loads(output_for("copilot", payload, "t"))
    assert output["additionalContext"] == output["hookSpecificOutput"]["additionalContext"] == "t"
    assert read_event("copilot", COMMON | tool("grep_search", {"query": "total"})).params["name"] == "total"
