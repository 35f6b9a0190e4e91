"""Answers one event. Whatever goes wrong, it prints nothing and ends with status 0, since any other may block."""

from __future__ import annotations

import io
import json
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from caretd.daemon.address import is_serving
from caretd.daemon.channel import open_channel
from caretd.daemon.launch import start_apart
from caretd.daemon.messages import framed, read_body
from caretd.hooks.payloads import HOSTS, Json, output_for, read_event
from caretd.places import CONFIG_NAME, find_root, is_project, make_private, state_home

METHOD = "caretd/_hook"
MAX_SECONDS = 2.0
MAX_PAYLOAD_BYTES = 32 << 20

_REPLY_SECONDS = 0.1  # of those, for the daemon's reply to arrive


def answer(host: str) -> NoReturn:
    """The work is on a thread, so that the deadline also covers a silent input and a suspended daemon."""
    outputs, expires = list[str](), time.time() + MAX_SECONDS - _REPLY_SECONDS

    def work() -> None:
        with suppress(Exception):
            outputs.append(_output(host, expires))

    worker = threading.Thread(target=work, daemon=True)
    try:
        worker.start()
        worker.join(MAX_SECONDS)
        sys.stdout.write("".join(outputs))
        sys.stdout.flush()
    finally:
        os._exit(0)


def last_run_file(host: str) -> Path:
    """Its time of modification is when the host last ran its hook."""
    return state_home() / "hooks" / host


def _output(host: str, expires: float) -> str:
    if host not in HOSTS:
        return ""
    payload = json.loads(sys.stdin.buffer.read(MAX_PAYLOAD_BYTES).decode("utf-8-sig", "replace"))
    event = read_event(host, payload)
    if event is None:
        return ""
    with suppress(OSError):
        make_private((file := last_run_file(host)).parent)
        file.touch()
    root = find_root(Path(event.folder))
    is_home = Path.home().resolve().is_relative_to(root) and not (root / CONFIG_NAME).exists()
    if is_home or not is_project(root):
        return ""
    # A host may cut a text in the middle of a surrogate pair.
    params = json.loads(json.dumps(event.params, ensure_ascii=False).encode("utf-8", "replace"))
    text = _ask(root, params | {"expires": expires})
    return text and output_for(host, payload, text)


def _ask(root: Path, params: Json) -> str:
    channel = open_channel(root) if is_serving(root) else None
    if channel is None:
        _hand_over(root, params)
        return ""
    start = {"id": 1, "method": "initialize", "params": {"rootUri": root.as_uri()}}
    channel.send(framed(start) + framed({"id": 2, "method": METHOD, "params": params}))
    replies = io.BufferedReader(channel)
    while "method" in (reply := json.loads(read_body(replies))) or reply["id"] != 2:
        continue
    return str(reply["result"]["text"])


def _hand_over(root: Path, params: Json) -> None:
    """To a process that nobody waits for. It starts the daemon, so that the turn is still remembered."""
    import subprocess

    command = [sys.executable, "-P", "-m", "caretd.hooks.late", str(root)]
    silent = subprocess.DEVNULL
    late = start_apart(command, stdin=subprocess.PIPE, stdout=silent, stderr=silent)
    assert late.stdin
    with late.stdin:
        late.stdin.write(json.dumps(params | {"expires": 0}).encode())
