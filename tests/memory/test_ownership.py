import os
import shutil
import subprocess
import sys
import time
from contextlib import closing

import pytest

from caretd import stores
from caretd.memory.errors import StoreError
from caretd.memory.sessions import Sessions
from caretd.memory.storage import identity
from caretd.places import state_folder
from tests.support.lsp import caretd, wait_until

SHOP = {"README.md": "A shop.\n", "src/bill.py": "total = 1\n", "src/tax.py": "rate = 2\n"}
GAME = {"README.md": "A game of cards.\n", "src/deck.py": "cards = 52\n"}
FACTS = {"db": "postgres"}


def remember(root, key="db", value="postgres"):
    with closing(Sessions.of_workspace(root)) as sessions:
        sessions.set_fact("s", key, value)


def facts_in(sessions):
    return {fact.key: fact.value for fact in sessions.read("s").facts}


def facts_at(root):
    with closing(Sessions.of_workspace(root)) as sessions:
        return facts_in(sessions)


def git(root, *arguments):
    who = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    subprocess.run(["git", *who, *map(str, arguments)], cwd=root, check=True, capture_output=True)


def next_tick(folder):
    """The file system's clock is coarse."""
    (probe := folder / "tick").touch()
    then = probe.stat().st_mtime_ns
    wait_until(lambda: probe.touch() or probe.stat().st_mtime_ns > then)


@pytest.fixture
def shop(project, tmp_path):
    root = project(SHOP, "shop")
    next_tick(tmp_path)
    remember(root)
    return root


@pytest.fixture
def with_birth_times(shop):
    if not identity.folder_id(shop).birth_ns:
        pytest.skip("needs a file system that keeps birth times")


@pytest.mark.usefixtures("with_birth_times")
def test_memory_follows_a_rename_whatever_was_edited_and_comes_back(shop):
    moved = shop.rename(shop.with_name("store"))
    shutil.rmtree(moved / "src")
    (moved / "README.md").write_text("All new.")
    assert facts_at(moved) == FACTS
    remember(moved, "port", 80)
    assert facts_at(moved.rename(shop)) == FACTS | {"port": 80}


def test_memory_follows_a_rename_where_no_birth_time_is_kept(project, monkeypatch):
    monkeypatch.setattr(identity, "_birth_ns", lambda *_: 0)
    remember(root := project(SHOP, "shop"))
    moved = root.rename(root.with_name("store"))
    assert facts_at(moved) == FACTS
    shutil.rmtree(moved)
    assert facts_at(project(GAME, "game")) == {}


def test_a_copy_gets_the_memory_only_once_the_original_is_gone(shop):
    copy = shutil.copytree(shop, shop.with_name("other-disk"))
    with closing(Sessions.of_workspace(copy)) as sessions:
        assert (facts_in(sessions), facts_at(shop)) == ({}, FACTS)
        shutil.rmtree(shop)
        assert facts_in(sessions) == FACTS


@pytest.mark.usefixtures("with_birth_times")
def test_a_copy_that_has_gone_its_own_way_gets_nothing(shop, tmp_path):
    copy = shutil.copytree(shop, shop.with_name("fork"))
    next_tick(tmp_path)
    remember(shop, "later", 1)
    shutil.rmtree(shop)
    assert facts_at(copy) == {}


@pytest.mark.parametrize("how", ["copy", "clone"])
def test_another_project_from_the_same_template_gets_nothing(project, tmp_path, how):
    template = project(SHOP, "template")
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(template, *command)

    def start(name):
        next_tick(tmp_path)
        root = template.with_name(name)
        shutil.copytree(template, root) if how == "copy" else git(tmp_path, "clone", template, root)
        return root

    remember(first := start("first"))
    first.rename(first.with_name("archived"))
    assert facts_at(start("second")) == {}


@pytest.mark.usefixtures("with_birth_times")
@pytest.mark.parametrize("name", ["shop", "game"])
def test_a_project_that_takes_a_deleted_ones_inode_or_path_gets_nothing(shop, project, name):
    shutil.rmtree(shop)
    assert facts_at(project(GAME, name)) == {}


def test_the_same_project_made_again_at_its_path_keeps_its_memory(shop, project):
    shutil.rmtree(shop)
    assert facts_at(project(SHOP | {"README.md": "A bigger shop.\n"}, "shop")) == FACTS


@pytest.mark.parametrize("is_moved_one_first", [True, False])
def test_a_moved_project_and_its_successor_at_the_path_each_have_their_own(shop, project, is_moved_one_first):
    with closing(Sessions.of_workspace(shop)) as running:
        assert facts_in(running) == FACTS
        moved = shop.rename(shop.with_name("old"))
        with pytest.raises(StoreError, match="is gone"):
            running.set_fact("s", "late", 1)
        project(GAME, "shop")
        if is_moved_one_first and sys.platform != "win32":  # where a file that is open cannot move
            assert facts_at(moved) == FACTS
        assert facts_in(running) == {}
        running.set_fact("s", "deck", 52)
    assert (facts_at(moved), facts_at(shop)) == (FACTS, {"deck": 52})


def test_a_memory_of_the_first_release_has_no_owner_and_gets_one(shop):
    (state_folder(shop) / "owner.json").unlink()
    assert facts_at(shop) == FACTS
    assert facts_at(shop.rename(shop.with_name("store"))) == FACTS


def test_pruning_leaves_the_facts_and_nothing_else(shop, project):
    chat, damaged = project({}, "chat"), project({}, "damaged")
    long_ago = time.time() - (stores.UNUSED_DAYS + 1) * 86400
    for root in (shop, chat, damaged):
        with closing(Sessions.of_workspace(root)) as sessions:
            sessions.clock = lambda: long_ago
            sessions.add_turn("s", "user", "We decided on zanzibar.")
        (state_folder(root) / "daemon.log").write_text("zanzibar")
        if root == damaged:
            (state_folder(root) / "memory.sqlite").write_text("no database")
        for each in (state_folder(root), *state_folder(root).iterdir()):
            os.utime(each, (long_ago, long_ago))
    moved = shop.rename(shop.with_name("store"))
    stores.prune()
    assert caretd("cache", "--prune", "--clear").returncode == 0
    assert not any(b"zanzibar" in each.read_bytes() for each in state_folder(shop).iterdir())
    assert not state_folder(chat).exists()
    assert (state_folder(damaged) / "memory.sqlite").exists()
    assert facts_at(moved) == FACTS


def test_facts_that_were_not_recognised_are_listed_and_can_be_adopted(shop, project):
    remember(shop, "port", 80)
    shutil.rmtree(shop)
    rewritten = project(GAME, "rewritten")
    remember(rewritten, "port", 8080)
    assert f"2 of {shop}, in {state_folder(shop)}" in caretd("cache").stdout
    assert caretd("cache", "--adopt", str(rewritten), cwd=rewritten).returncode == 1
    assert "as the key is taken here" in caretd("cache", "--adopt", str(shop), cwd=rewritten).stdout
    assert facts_at(rewritten) == {"db": "postgres", "port": 8080}
    assert f"1 of {shop}" in caretd("cache").stdout


def test_a_server_finds_the_memory_at_the_new_place_and_writes_nothing_there(project, connect):
    root = project(SHOP, "shop")
    client = connect(root)
    client.request("caretd/memory/set", {"sessionId": "s", "key": "db", "value": "postgres"})
    client.shutdown()
    moved = root.rename(root.with_name("store"))
    assert "db: postgres" in connect(moved).request("caretd/context", {"sessionId": "s", "mode": "chat"})["text"]
    assert {each.relative_to(moved).as_posix() for each in moved.rglob("*") if each.is_file()} == set(SHOP)
