import asyncio
import ctypes
import errno
import os
import shutil
import sys
from pathlib import Path

import pytest

from caretd_index.indexing.loading import scanner
from caretd_index.indexing.loading import workspace as workspaces
from caretd_index.vfs.watching import watcher
from caretd_parsers import language_named, parse
from tests.parsers.test_reparsing import unpacked
from tests.support.live import Live, module, modules, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these count and mock inotify's watches")


@pytest.fixture
def inotify():
    from watchdog.observers import inotify_c

    return inotify_c


def watches():
    descriptions = (Path("/proc/self/fdinfo") / number for number in os.listdir("/proc/self/fdinfo"))
    return sum(file.read_text().count("inotify wd:") for file in descriptions if file.exists())


async def test_ignored_folders_cost_no_watches(project, start):
    root, before = project({".gitignore": "out/\n", "src/deep/a.py": ""}), watches()
    for number in range(5000):
        (root / f"out/{number}").mkdir(parents=True)
        (root / f"node_modules/{number}").mkdir(parents=True)
    workspace = await start(root)
    assert watches() - before == 3
    project({".gitignore": "out/\nsrc/\n"})
    await workspace.settle()
    assert watches() - before == 1
    await workspace.close()
    assert watches() == before


async def test_a_rescan_keeps_the_watches_it_has(project, start, inotify, monkeypatch):
    workspace = await start(project({"src/a.py": ""}))
    removed = []
    with monkeypatch.context() as patch:
        patch.setattr(inotify, "inotify_rm_watch", lambda *watch: removed.append(watch))
        workspace.look_at("")
        await workspace.settle()
    assert removed == []


async def test_lost_events_cause_a_rescan(project, start):
    root = project({"old.py": "", "kept.py": "a = 1", ".gitignore": "*.log"})
    workspace = await start(root)
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 2):
        (root / f"{number % 2}.log").touch()  # the loop does not run meanwhile
    (root / "old.py").unlink()
    project({"kept.py": "a = 2", "new/a.py": ""})
    await workspace.settle()
    assert workspace.texts() == {"kept.py": "a = 2", "new/a.py": "", ".gitignore": "*.log"}
    project({"new/b.py": ""})
    await workspace.settle()
    assert "new/b.py" in workspace.texts()


@pytest.mark.parametrize("from_the_start", [True, False])
async def test_at_the_watch_limit_it_polls_and_says_so(project, start, inotify, monkeypatch, from_the_start):
    def refuse(*_):
        ctypes.set_errno(errno.ENOSPC)
        return -1

    monkeypatch.setattr(scanner, "_POLL_SECONDS", 0.02)
    root = project({"a.py": "a = 1"})
    workspace = None if from_the_start else await start(root)
    monkeypatch.setattr(inotify, "inotify_add_watch", refuse)
    workspace = workspace or await start(root)
    project(modules(40))  # they take many polls to parse, and no poll may start them over
    await until(lambda: len(workspace.texts()) == 41)
    assert workspace.watcher.status()["state"] == "polling"
    assert "watch limit" in workspace.watcher.status()["detail"]
    project({"a.py": "a = 2"})
    await until(lambda: workspace.texts()["a.py"] == "a = 2")
    assert workspace.loader.parsed <= 45


async def test_a_change_without_an_event_is_found_by_a_request_or_a_sweep(project, start, tmp_path, monkeypatch):
    root = project({"a.py": "a = 1"})
    os.link(root / "a.py", twin := tmp_path / "twin.py")
    workspace = await start(root)
    twin.write_text("a = 22")
    assert await asyncio.gather(*(workspace.freshen(["a.py"]) for _ in range(3))) == [True] * 3
    assert workspace.texts() == {"a.py": "a = 22"}
    monkeypatch.setattr(scanner, "_POLLS_IN_A_SWEEP", 0.05)
    workspace.look_at("")
    await workspace.settle()
    twin.write_text("a = 333")
    await until(lambda: workspace.texts() == {"a.py": "a = 333"})


@pytest.mark.parametrize("whole_tree", [False, True], ids=["linux", "as-on-macos-and-windows"])
async def test_moves_and_a_replaced_root_are_followed(project, start, tmp_path, monkeypatch, whole_tree):
    monkeypatch.setattr(scanner, "_POLL_SECONDS", 0.02)
    monkeypatch.setattr(scanner, "_POLLS_IN_A_SWEEP", 1e6)
    if whole_tree:
        monkeypatch.setattr(watcher, "_watches_for", watcher.TreeWatch)
    root = project({"one/a.py": "", "two/b.py": ""})
    workspace = await start(root)
    (root / "one").rename(root / "three")
    (root / "two").rename(tmp_path / "gone")
    await until(lambda: workspace.texts().keys() == {"three/a.py"})
    for remove in [shutil.rmtree] if whole_tree else [shutil.rmtree, lambda root: root.rename(tmp_path / "moved")]:
        workspace.heard.clear()
        remove(root)
        await until(lambda: "" in workspace.heard and not workspace.texts() and workspace.is_ready)
        project({"c.py": ""})
        await until(lambda: workspace.texts().keys() == {"c.py"})
        await workspace.settle()
    assert workspace.watcher.status() == {"state": "watching"}


async def test_on_a_disk_that_may_be_remote_a_request_looks_for_itself(project, start, tmp_path, monkeypatch):
    monkeypatch.setattr("caretd_index.vfs.watching.inotify._LOCAL_DISKS", frozenset())
    root = project({"a.py": "a = 1"})
    os.link(root / "a.py", twin := tmp_path / "twin.py")
    workspace = await start(root)
    twin.write_text("a = 2")  # which has no event, like a write from another machine
    await workspace.settle()
    assert workspace.texts() == {"a.py": "a = 2"}


@pytest.mark.parametrize("limit", ["MAX_WAIT_SECONDS", "_MANY_FILES"])
async def test_a_request_does_not_wait_for_a_flood(project, start, monkeypatch, limit):
    workspace = await start(project({}))
    monkeypatch.setattr(workspaces, limit, 0)
    project(modules(30))
    assert not await workspace.catch_up()
    await workspace.wait_until_ready()
    assert await workspace.catch_up()


async def test_a_request_waits_for_fresh_files_that_are_only_compared(project, start, monkeypatch):
    workspace = await start(project(modules(30)))
    known = workspace.loader.known
    known.update({path: each._replace(is_settled=False) for path, each in known.items()})
    monkeypatch.setattr(workspaces, "_MANY_FILES", 5)
    monkeypatch.setattr(workspaces, "MAX_WAIT_SECONDS", 120)
    project({".caretdignore": "/pkg0/unit0.py\n"})
    assert await workspace.catch_up()
    assert "pkg0/unit0.py" not in workspace.texts()


async def test_folders_that_go_during_the_first_scan_leave_nothing(project):
    root = project(modules(200))
    workspace = Live(root, None)
    try:
        await until(lambda: workspace.loader.pending)
        assert not workspace.snapshot({}).complete
        shutil.rmtree(root / "pkg0")
        (root / "pkg1").rename(root / "renamed")
        await workspace.settle()
        assert workspace.texts() == {file.relative_to(root).as_posix(): file.read_text() for file in root.rglob("*.py")}
        assert len(workspace.snapshot({}).definitions("step_0")) == 160
    finally:
        await workspace.close()


async def test_rapid_writes_do_not_pile_up_work(project, start):
    workspace = await start(project({"a.py": ""}))
    for version in range(200):
        project({"a.py": module(0, version)})
        workspace.loader.load(["a.py"])
    assert len(asyncio.all_tasks()) < 20
    await workspace.settle()
    assert workspace.texts() == {"a.py": module(0, 199)}


async def test_a_stream_of_small_changes_does_not_queue_in_front_of_keystrokes(project, start):
    files = modules(120)
    workspace = await start(project(files))
    loader, paths = workspace.loader, list(files)
    project({path: module(number, 1) for number, path in enumerate(paths)})
    for at in range(0, len(paths), 4):
        loader.load(paths[at : at + 4])
    assert sum(job.is_urgent for job in loader.pending.values()) == 24
    await workspace.settle()
    assert all("a1" in text for text in workspace.texts().values())


async def test_a_saved_long_file_has_the_facts_of_a_fresh_parse_and_does_not_grow(project, start):
    def version(number):
        bodies = (f"def f{at}(x):\n    return x.call_{number if at == 50 else 0}(x.a{at})\n\n" for at in range(100))
        return "".join(bodies)

    workspace = await start(project({"a.py": version(0)}))
    for text in (version(1), version(2).replace("x.a50)", "x.a50"), version(3), version(4), version(5)):
        project({"a.py": text})
        await workspace.settle()
        facts, fresh = workspace.tables.documents["a.py"].facts, parse(language_named("python"), text)
        assert unpacked(facts) == unpacked(fresh)
        assert len(facts.occurrences.expressions) <= 1.1 * len(fresh.occurrences.expressions)
