"""Runs `caretd hook` as a host does."""

import json
import os
import subprocess

from tests.support.lsp import CARETD


def run_hook(host, payload, env=None):
    """Its output. It must always succeed, with nothing on standard error."""
    given = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    done = subprocess.run([*CARETD, "hook", host], input=given, capture_output=True, env=os.environ | (env or {}))
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout) if done.stdout else None


def prompt(text):
    return {"hook_event_name": "UserPromptSubmit", "prompt": text}


def start(source):
    return {"hook_event_name": "SessionStart", "source": source}


def tool(name, given, result=""):
    return {"hook_event_name": "PostToolUse", "tool_name": name, "tool_input": given, "tool_response": result}


def failed(error, command="pytest"):
    return tool("Bash", {"command": command}) | {"hook_event_name": "PostToolUseFailure", "error": error}
