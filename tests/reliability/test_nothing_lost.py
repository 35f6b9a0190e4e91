import os
import shutil
import time

import pytest
from filelock import FileLock

from benchmarks.faults import run_rounds
from caretd import stores
from caretd.places import cache_folder, make_private, state_folder
from tests.support.live import limited, modules
from tests.support.lsp import caretd, wait_until

FILES = {"a.py": "def first(): ...\n"}


@pytest.fixture(autouse=True)
def _with_folders_of_its_own(tmp_path, monkeypatch):
    for name in ("CACHE", "STATE"):
        monkeypatch.setenv(f"CARETD_{name}_DIR", str(tmp_path / name.lower()))


def assert_follows_a_save(client, project):
    project({"b.py": "def second(): ...\n"})
    wait_until(lambda: "def second" in client.symbol("second"))
    assert "def first" in client.symbol("first")


def store_in_state(client, state):
    return wait_until(lambda: (store := client.status()["store"])["state"] == state and store)


def test_kills_lose_no_write_and_leave_no_process(tmp_path):
    tally = run_rounds(tmp_path, rounds=2, files=20, seed=1)
    assert tally.acknowledged > 0
    assert tally.faults == []


def test_it_answers_when_loading_lancedb_kills_the_process(project, connect):
    crashing = project({"lancedb.py": "import os, signal\nos.kill(os.getpid(), signal.SIGKILL)\n"}, "old-processor")
    client = connect(project(FILES), env={"PYTHONPATH": str(crashing)})
    assert store_in_state(client, "failed")["detail"] == "the store process crashed; answers come from memory"
    assert_follows_a_save(client, project)
    assert client.shutdown() == 0


def test_it_answers_when_no_folder_can_be_written(project, connect):
    root = project(FILES)
    nowhere = str(root / "a.py/cache")  # unlike a read-only folder, this stops root too
    client = connect(root, env={"CARETD_CACHE_DIR": nowhere, "CARETD_STATE_DIR": nowhere})
    assert client.status()["store"]["state"] == "off"
    assert_follows_a_save(client, project)
    assert "def first" in client.context("a.py", (0, 4))["text"]


def test_it_answers_when_the_disk_takes_no_more(project, connect):
    command = limited("RLIMIT_FSIZE", 500)
    client = connect(project(FILES | modules(5)), command=command, env={"PYTHONDONTWRITEBYTECODE": "1"})
    wait_until(lambda: "the disk is full" in store_in_state(client, "failed")["detail"])
    assert_follows_a_save(client, project)
    assert "def first" in client.context("a.py", (0, 4))["text"]


def test_a_cache_that_is_deleted_in_use_is_claimed_again(project, connect, tmp_path):
    client = connect(root := project(FILES))
    store_in_state(client, "ready")
    shutil.rmtree(tmp_path / "cache")
    assert_follows_a_save(client, project)
    client.wait_until_ready()
    (stored,) = stores.stored_workspaces()
    assert stored.root == root
    assert not stored.remove()


def test_only_abandoned_stores_are_pruned(project, tmp_path):
    roots = {name: project({}, name) for name in ("used", "unused", "gone", "gone-but-open")}
    for root in roots.values():
        stores.note_root(make_private(cache_folder(root)), root)
        (make_private(state_folder(root)) / "memory.sqlite").touch()
    long_ago = time.time() - (stores.UNUSED_DAYS + 1) * 86400
    for folder in (cache_folder(roots["unused"]), state_folder(roots["unused"])):
        for each in (folder, *folder.iterdir()):
            os.utime(each, (long_ago, long_ago))
    roots["gone"].rmdir()
    roots["gone-but-open"].rmdir()
    assert caretd("cache").stdout.count("(abandoned)") == 3

    with FileLock(cache_folder(roots["gone-but-open"]) / stores.LOCK_NAME):
        stores.prune()
    assert [name for name, root in roots.items() if cache_folder(root).exists()] == ["used", "gone-but-open"]
    assert [name for name, root in roots.items() if not state_folder(root).exists()] == ["unused"]
    assert caretd("cache", "--clear").returncode == 0
    assert stores.stored_workspaces() == []
