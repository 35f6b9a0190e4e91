"""What hosts send that the SDK's own client would not, against a real `caretd mcp` and its daemon."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from tests.support.lsp import CARETD, wait_until

CLIENT = {"name": "test", "version": "1"}
FIND = {"name": "find_symbol", "arguments": {"name": "pay"}}


class Host:
    def __init__(self, process):
        self._process = process

    def send(self, **message):
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self._process.stdin.flush()

    def receive(self):
        return json.loads(self._process.stdout.readline())

    def initialize(self, **capabilities):
        params = {"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": CLIENT}
        self.send(id=0, method="initialize", params=params)
        self.receive()
        self.send(method="notifications/initialized")

    def text(self):
        return self.receive()["result"]["content"][0]["text"]


@contextmanager
def host_in(folder):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*CARETD, "mcp"], cwd=folder, encoding="utf-8", **pipes) as process:
        yield Host(process)


@pytest.fixture
def folders(project):
    return [project({"pay.py": f"def pay({name}): ...\n"}, f"{name} #1") for name in ("here", "offered")]


def test_a_bare_path_is_a_root_and_a_failed_listing_fails_no_tool(folders):
    here, offered = folders
    failure = {"error": {"code": -32601, "message": "Method not found"}}
    odd = [{"uri": "https://example.com/a"}, {"uri": "relative"}, {"uri": "/a\0"}, {}, {"uri": str(offered)}]
    replies = [(failure, "here"), ({"result": {"roots": odd}}, "offered"), (failure, "offered"), (None, "offered")]
    with host_in(here) as host:
        host.initialize(roots={})
        for id, (reply, expected) in enumerate(replies, 1):
            host.send(id=id, method="tools/call", params=FIND)
            asked = host.receive()
            if reply:
                host.send(id=asked["id"], **reply)
            else:
                assert host.receive()["method"] == "notifications/cancelled"
            assert f"def pay({expected})" in host.text()


def test_a_bare_path_is_a_root_in_the_protocol_of_2026_too(folders):
    fields = {"protocolVersion": "2026-07-28", "clientCapabilities": {"roots": {}}, "clientInfo": CLIENT}
    call = FIND | {"_meta": {f"io.modelcontextprotocol/{name}": value for name, value in fields.items()}}
    with host_in(folders[0]) as host:
        host.send(id=1, method="tools/call", params=call)
        asked = host.receive()["result"]
        replies = dict.fromkeys(asked["inputRequests"], {"roots": [{"uri": str(folders[1])}]})  # noqa: RUF024
        again = {"inputResponses": replies, "requestState": asked["requestState"]}
        host.send(id=2, method="tools/call", params=call | again)
        assert "def pay(offered)" in host.text()


@pytest.mark.skipif(sys.platform != "linux", reason="it looks into a pipe through /proc")
def test_a_cancelled_call_stops_in_the_daemon_and_holds_up_no_other(folders, connect):
    editor = connect(folders[0], daemon=True)
    editor.open("pay.py", "def pay(first): ...\n")
    editor.symbol("pay")
    children = psutil.Process(editor.status()["pid"]).children(recursive=True)
    (parser,) = (child for child in children if "live parsing" in child.cmdline())
    with host_in(folders[0]) as host:
        host.initialize()
        parser.suspend()
        try:
            editor.change("pay.py", "def pay(second): ...\n")
            editor.status()
            host.send(id=1, method="tools/call", params=FIND)
            wait_until(lambda: has_unread_input(parser))
            queued = {"name": "remember", "arguments": {"key": "never", "value": "stored"}}
            host.send(id=2, method="tools/call", params=queued)
            for id in (2, 1):
                host.send(method="notifications/cancelled", params={"requestId": id})
            host.send(id=3, method="tools/call", params={"name": "forget", "arguments": {"key": "never"}})
            assert "nothing to forget" in host.text()
            assert parser.status() == psutil.STATUS_STOPPED  # so the daemon did not just give up on it
        finally:
            parser.resume()
        host.send(id=4, method="tools/call", params=FIND)
        assert "def pay(second)" in host.text()


def has_unread_input(process):
    """Whether a job waits in one of its pipes."""
    import fcntl
    import termios

    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        if os.readlink(link).startswith("pipe:"):
            with open(os.open(link, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
                if any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))):
                    return True
    return False
