"""One daemon serves a workspace, whichever copies of caretd its clients run."""

import json
import os
import shutil
from pathlib import Path

import psutil
import pytest

import caretd as package
from caretd.daemon.installation import Installation
from tests.support.live import is_running
from tests.support.lsp import caretd

_REINSTALLED = 75


@pytest.fixture
def older(tmp_path):
    """The variables that select a second copy, installed long ago."""
    copy = shutil.copytree(Path(package.__file__).parent, tmp_path / "older" / "caretd")
    os.utime(copy / "__init__.py", (1, 1))
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(copy.parent), os.environ.get("PYTHONPATH")]))}


def status(root, env=None):
    return json.loads(caretd("status", "--json", "--root", root, env=env).stdout)


def test_a_reinstall_ends_the_daemon_and_tells_the_editor_to_come_back(root, older, connect, tmp_path):
    editor = connect(root, daemon=True, env=older)
    old = psutil.Process(editor.status()["pid"])
    (tmp_path / "older/caretd/__init__.py").touch()
    assert editor.process.wait(120) == _REINSTALLED
    editor = connect(root, daemon=True, env=older)
    editor.open("rates.py", "def unsaved(): pass\n")
    assert editor.status()["pid"] != old.pid
    assert editor.status()["store"]["state"] != "off"
    assert "def unsaved" in caretd("symbol", "unsaved", "--root", root, env=older).stdout


def test_the_later_of_two_copies_takes_over_and_serves_the_clients_of_both(root, older):
    old = psutil.Process(status(root, older)["pid"])
    new = status(root)
    assert not is_running(old)
    assert new["store"]["state"] != "off"
    assert status(root, older)["pid"] == new["pid"] != old.pid


def test_a_higher_version_wins_whenever_it_was_installed():
    ours = Installation.on_disk()._replace(version="0.10.0")
    assert not ours.yields_to(Installation("0.9.0", "elsewhere", ours.modified_ns + 1))
    assert ours.yields_to(Installation("0.11.0", "elsewhere", 1))
