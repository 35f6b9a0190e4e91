"""The model's download, from a hub and through a proxy that the test runs on this machine."""

import os
import select
import socket
import subprocess
import sys
import threading
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest

from tests.support.hub import await_first_download, running_hub
from tests.support.lsp import caretd, wait_until


class Socks5(BaseRequestHandler):
    """Leads to the hub, whatever address it is asked for."""

    def handle(self):
        for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):
            self.request.recv(512)
            self.request.sendall(reply)
        self.server.was_used = True
        with socket.create_connection(self.server.hub) as hub:
            other = {hub: self.request, self.request: hub}
            while data := (ready := select.select(other, [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)


@pytest.fixture
def hub(tmp_path):
    with running_hub(tmp_path) as server:
        yield server


def download(hub, name, **variables):
    kept = {key: value for key, value in os.environ.items() if not (key.startswith("HF_") or "proxy" in key.lower())}
    variables |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(hub.folder.parent / "home")}
    program = f"from caretd_index.embeddings.model_files import find_model; find_model({name!r})"
    return subprocess.run([sys.executable, "-c", program], env=kept | variables, capture_output=True, text=True)


@pytest.mark.parametrize(("name", "tokens"), [("a/public", {None}), ("a/private", {None, "Bearer made-up"})])
def test_a_token_is_sent_only_for_a_model_that_needs_it(hub, name, tokens):
    assert download(hub, name, HF_TOKEN="made-up").returncode == 0
    assert hub.tokens == tokens


def test_a_socks_proxy_is_used(hub):
    with ThreadingTCPServer(("127.0.0.1", 0), Socks5) as proxy:
        proxy.hub, proxy.was_used = hub.server_address, False
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        done = download(hub, "a/public", ALL_PROXY=f"socks5://127.0.0.1:{proxy.server_address[1]}")
        proxy.shutdown()
    assert (done.returncode, proxy.was_used) == (0, True), done.stderr


def test_a_kind_of_proxy_that_cannot_be_used_gets_a_remedy(hub):
    error = download(hub, "a/public", ALL_PROXY=f"socks4://127.0.0.1:{hub.server_port}").stderr.splitlines()[-1]
    assert "ModelError" in error
    assert "socks5://" in error


@pytest.fixture
def first_run(hub, monkeypatch):
    await_first_download(hub, monkeypatch)


@pytest.mark.usefixtures("first_run")
def test_a_command_tells_of_the_download_once_and_of_its_failure_once(hub, project):
    root = project({"a.py": "def park(car): ...\n"})

    def said():
        done = caretd("search", "park", cwd=root)
        assert "def park" in done.stdout
        return done.stderr

    assert "downloading Xenova/all-MiniLM-L6-v2" in said()
    wait_until(lambda: "loading: downloading" in caretd("status", cwd=root).stdout)
    assert said() == ""
    (hub.folder / "model.safetensors").unlink()
    hub.may_answer.set()
    assert "by words and names alone" in wait_until(said)
    caretd("stop", cwd=root)
    assert said() == ""


@pytest.mark.usefixtures("first_run")
def test_an_editor_is_told_once_and_sees_the_download_as_progress(hub, project, connect):
    client = connect(project({"a.py": "def park(car): ...\n"}), capabilities={"window": {"workDoneProgress": True}})

    def sent(method):
        client.status()
        return [message["params"] for message in client.notifications if message.get("method") == method]

    def report(title):
        tokens = [each["token"] for each in sent("$/progress") if each["value"].get("title") == title]
        return [each["value"] for each in sent("$/progress") if each["token"] in tokens[:1]]

    assert wait_until(lambda: report("Downloading the search model"))[0]["message"] == "Xenova/all-MiniLM-L6-v2"
    hub.may_answer.set()
    wait_until(lambda: report("Downloading the search model")[-1]["kind"] == "end")
    wait_until(lambda: client.status()["semantic"]["state"] == "ready")
    (notice,) = sent("window/showMessage")
    assert "`caretd status` shows the progress" in notice["message"]
