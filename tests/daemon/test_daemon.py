import json
import os
import shutil
import stat
import subprocess

import psutil
import pytest

from caretd.daemon import address
from caretd.daemon.address import DaemonError, lock_path, registration_of, socket_path
from caretd.daemon.client import Client, RequestError
from caretd.places import cache_folder, state_folder
from tests.support import billing
from tests.support.billing import IN_CALL
from tests.support.live import is_running
from tests.support.lsp import CARETD, caretd, wait_until
from tests.support.platforms import IS_WINDOWS, posix_only


def has_ended(process):
    return not is_running(process)


def test_ten_clients_at_once_get_one_private_daemon_and_stop_ends_it_all(root):
    command = [*CARETD, "status", "--json", "--root", root]
    clients = [subprocess.Popen(command, stdout=subprocess.PIPE, umask=-1 if IS_WINDOWS else 0) for _ in range(10)]
    (pid,) = {json.loads(client.communicate()[0])["pid"] for client in clients}
    assert caretd("index", "--root", root).returncode == 0
    for path in (socket_path(root), socket_path(root).parent, cache_folder(root), state_folder(root)):
        assert IS_WINDOWS or stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    daemon = psutil.Process(pid)
    children = daemon.children(recursive=True)
    assert "Stopped" in caretd("stop", "--root", root).stderr
    assert has_ended(daemon)
    wait_until(lambda: all(map(has_ended, children)))
    assert not socket_path(root).exists()
    assert not lock_path(root).exists()
    assert "No daemon" in caretd("stop", "--root", root).stderr
    assert sorted(os.listdir(root)) == sorted(billing.FILES)


def test_editors_keep_their_own_buffers_and_others_read_through_the_last_active(root, connect):
    one, two = connect(root, daemon=True), connect(root, daemon=True)
    with Client(root) as agent:

        def seen():
            return agent.request("caretd/symbol", {"name": "rate"})["text"]

        one.open("rates.py", "def rate(of_one): pass\n")
        one.status()
        two.open("rates.py", "def rate(of_two): pass\n")
        assert "of_one" not in two.symbol("rate")
        assert "of_two" not in one.symbol("rate")
        assert "of_two" in seen()

        one.open("bill.py", billing.BILL)
        one.move("bill.py", IN_CALL)
        assert one.status()["clients"] == 3
        text = agent.request("caretd/context", {"format": "qwen"})["text"]
        assert "def rate(of_one)" in text
        assert "rate(<|fim_suffix|>order)" in text

        one.process.kill()
        wait_until(lambda: "of_two" in seen())
        assert two.shutdown() == 0
        wait_until(lambda: "def rate(country, day)" in seen())


def test_a_killed_daemon_is_replaced_for_a_client_and_reported_to_an_editor(root, connect):
    editor = connect(root, daemon=True)
    with Client(root) as client:
        daemon = psutil.Process(client.request("caretd/status")["pid"])
        children = daemon.children(recursive=True)
        daemon.kill()
        assert editor.process.wait(120) == 1
        assert "def rate" in client.request("caretd/symbol", {"name": "rate"})["text"]
        assert client.request("caretd/status")["pid"] != daemon.pid
    wait_until(lambda: all(map(has_ended, children)))


def test_an_idle_daemon_leaves(root, monkeypatch):
    monkeypatch.setenv("CARETD_IDLE_SECONDS", "1")
    with Client(root) as client:
        daemon = psutil.Process(client.wait_until_ready()["pid"])
        assert client.request("caretd/status")["pid"] == daemon.pid
    wait_until(lambda: has_ended(daemon))
    assert not lock_path(root).exists()


@posix_only  # Windows does not delete a folder that is watched
def test_a_deleted_workspaces_daemon_ends_itself_and_stop_reaches_it_meanwhile(root, project, connect):
    second = project({"other.py": ""}, "second")
    daemons = [psutil.Process(connect(each, daemon=True).status()["pid"]) for each in (root, second)]
    shutil.rmtree(root)
    shutil.rmtree(second)
    assert caretd("stop", "--root", second).returncode == 0
    assert has_ended(daemons[1])
    wait_until(lambda: has_ended(daemons[0]))
    assert not lock_path(root).exists()


def test_a_daemon_answers_for_an_editors_further_folder(root, project, connect):
    second = project({"other.py": ""}, "second")
    editor = connect(root, daemon=True, folders=[second])
    editor.open((second / "other.py").as_uri(), "def unsaved(): pass\n")
    pid = editor.status()["pid"]
    wait_until(lambda: registration_of(second))
    assert "def unsaved" in caretd("symbol", "unsaved", "--root", second).stdout
    assert registration_of(second).pid == pid


@posix_only
def test_a_daemon_outlives_its_socket(root, connect):
    pid = connect(root, daemon=True).status()["pid"]
    socket_path(root).unlink()
    wait_until(socket_path(root).exists)
    with Client(root) as client:
        assert client.request("caretd/status")["pid"] == pid


def test_two_cache_folders_never_share_a_daemon(tmp_path, monkeypatch):
    first = socket_path(tmp_path)
    monkeypatch.setenv("CARETD_CACHE_DIR", str(tmp_path))
    assert socket_path(tmp_path) != first


@posix_only
def test_a_socket_folder_that_others_can_enter_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(address, "_SOCKETS", tmp_path)
    socket_path(tmp_path).parent.chmod(0o755)
    with pytest.raises(DaemonError, match="nobody else can enter"):
        socket_path(tmp_path)
    with Client(tmp_path) as client, pytest.raises(RequestError, match="nobody else can enter"):
        client.request("caretd/status")
