"""The hook's own process never harms its host."""

import signal
import subprocess
import sys
import uuid

import psutil
import pytest

from caretd.daemon.address import lock_path, registration_of
from caretd.daemon.client import Client
from tests.support.hook_runs import prompt, run_hook
from tests.support.hooked import ADDED, PROMPT, write_project
from tests.support.lsp import CARETD, caretd, wait_until


def asked_in(root, session=None):
    return {"session_id": session or uuid.uuid4().hex, "cwd": str(root)} | prompt(PROMPT)


@pytest.mark.parametrize(
    "payload", [b"", b"\xff{", b"[]", b"{}", b"[" * 100_000, b'{"hook_event_name": 1, "cwd": [], "session_id": {}}']
)
def test_a_bad_payload_gives_nothing(payload):
    assert run_hook("claude", payload) is None


@pytest.mark.parametrize("words", [[], ["emacs"], ["claude", "--wrong"]])
def test_a_wrong_call_gives_nothing(words):
    done = subprocess.run([*CARETD, "hook", *words], input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_it_gives_up_on_an_input_that_never_ends():
    with subprocess.Popen([*CARETD, "hook", "claude"], stdin=subprocess.PIPE) as process:
        assert process.wait(120) == 0


def test_it_starts_nothing_outside_a_project_or_for_the_home_folder(tmp_path):
    assert run_hook("claude", asked_in(tmp_path)) is None
    assert run_hook("claude", asked_in(write_project(tmp_path)), {"HOME": str(tmp_path)}) is None
    # The process that starts a daemon would be there by now, or else the daemon's lock.
    assert not any(str(tmp_path) in (each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"]))
    assert not lock_path(tmp_path).exists()


def test_with_no_daemon_it_gives_nothing_and_the_next_event_finds_one(tmp_path):
    root = write_project(tmp_path)
    assert run_hook("claude", asked_in(root, "first")) is None
    output = wait_until(lambda: run_hook("claude", asked_in(root)))
    assert output.keys() == {"hookSpecificOutput"}
    assert ADDED["prompt"] in output["hookSpecificOutput"]["additionalContext"]
    with Client(root) as client:
        turns = wait_until(lambda: client.request("caretd/memory/get", {"sessionId": "claude:first"})["turns"])
    assert turns[0]["text"] == PROMPT
    assert "prompt in claude:" in caretd("trace", cwd=root).stdout


def test_what_was_given_outlasts_the_daemon(tmp_path, connect):
    root, event = write_project(tmp_path), {"host": "claude", "sessionId": "s", "event": "prompt", "text": PROMPT}
    for is_news in (True, False):
        client = connect(root)
        assert bool(client.request("caretd/_hook", event | {"expires": 1e12})["text"]) == is_news
        client.shutdown()


def test_turns_are_not_kept_if_the_user_says_so_whatever_the_repository_says(tmp_path, project, connect):
    project({"caretd.toml": "remember_turns = false\n"}, "config")
    root = project({"caretd.toml": "remember_turns = true\n"})
    client = connect(root, env={"CARETD_CONFIG_DIR": str(tmp_path / "config")})
    client.request(
        "caretd/_hook", {"host": "claude", "sessionId": "s", "event": "prompt", "text": PROMPT, "expires": 0}
    )
    assert client.request("caretd/memory/get", {"sessionId": "s"})["turns"] == []


@pytest.mark.skipif(sys.platform == "win32", reason="it has no signal that suspends")
def test_it_gives_up_on_a_suspended_daemon(tmp_path):
    root = write_project(tmp_path)
    caretd("index", cwd=root)
    daemon = registration_of(root).process()
    daemon.send_signal(signal.SIGSTOP)
    try:
        assert run_hook("claude", asked_in(root)) is None
    finally:
        daemon.send_signal(signal.SIGCONT)


def test_it_imports_nothing_heavy():
    program = "import sys, caretd.cli.main, caretd.hooks.answering; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert "caretd.hooks.payloads" in loaded
    assert {"asyncio", "msgspec", "numpy", "caretd_parsers"}.isdisjoint(loaded)
