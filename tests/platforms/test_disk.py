"""Watching and storing, where the systems differ."""

import mmap
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from caretd_index.embeddings import jobs
from caretd_index.embeddings.model_files import ModelError, find_model
from caretd_index.storage import catalogue
from caretd_index.storage.table_names import current_name
from caretd_index.vfs.opening import open_for_reading
from caretd_index.workers.worker import Worker
from tests.search.models import onnx_encoder
from tests.support.live import Live, files_under, modules, until
from tests.support.platforms import case_insensitive_only, windows_only


@pytest.fixture
async def start():
    started = []

    async def start(root, cache=None):
        started.append(Live(root, cache))
        await started[-1].wait_until_ready()
        return started[-1]

    yield start
    for workspace in started:
        await workspace.close()


async def test_saves_renames_and_deletions_arrive_as_events(project, start):
    root = project({"a.py": "one", "b.py": "two", "c.py": "three"})
    workspace = await start(root)
    (root / "new.tmp").write_text("saved")
    (root / "new.tmp").replace(root / "a.py")
    (root / "b.py").unlink()
    (root / "src").mkdir()
    (root / "c.py").rename(root / "src/c.py")
    await until(lambda: workspace.texts() == {"a.py": "saved", "src/c.py": "three"}, seconds=50)  # before a sweep
    assert workspace.watcher.status() == {"state": "watching"}


@case_insensitive_only
async def test_a_rename_that_changes_only_the_case_leaves_one_file(project, start):
    root = project({"name.py": "text"})
    workspace = await start(root)
    (root / "name.py").rename(root / "between").rename(root / "Name.py")  # Wine takes a direct one for nothing to do
    await workspace.settle()
    assert (workspace.texts(), workspace.skipped) == ({"Name.py": "text"}, {})


def test_a_file_that_we_are_reading_can_be_renamed_and_deleted(project):
    file = project({"größe 中.py": b"a\r\n\x1ab"}) / "größe 中.py"
    with open(open_for_reading(str(file)), "rb") as reading:
        file.rename(file.with_name("other.py")).unlink()
        assert reading.read() == b"a\r\n\x1ab"
    assert os.listdir(file.parent) == []


async def test_reading_is_no_event(project, start):
    root = project({"a.py": "text"})
    workspace = await start(root)
    (root / "earlier.py").touch()
    await until(lambda: "earlier.py" in workspace.heard)
    workspace.heard.clear()
    (root / "a.py").read_text()
    (root / "later.py").touch()
    await until(lambda: "later.py" in workspace.heard)
    assert "a.py" not in workspace.heard


@windows_only
async def test_a_file_that_its_writer_had_locked_is_read_later(project, start):
    import _winapi

    root = project({"a.py": "text"})
    held = _winapi.CreateFile(str(root / "a.py"), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    workspace = await start(root)
    assert list(workspace.skipped) == ["a.py"]
    _winapi.CloseHandle(held)
    workspace.loader.known["a.py"] = workspace.loader.known["a.py"]._replace(is_settled=True)
    workspace.look_at("")
    await until(lambda: workspace.is_ready)
    assert workspace.texts() == {"a.py": "text"}


@windows_only
async def test_a_worker_gets_no_console_window(monkeypatch):
    flags, start = [], subprocess.Popen.__init__

    def note_flags(self, *arguments, **options):
        flags.append(options["creationflags"])
        start(self, *arguments, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", note_flags)
    worker = Worker("test")
    assert await worker.call(os.getpid, timeout=120) != os.getpid()
    await worker.close()
    assert [each & subprocess.CREATE_NO_WINDOW for each in flags] == [subprocess.CREATE_NO_WINDOW]


async def test_a_damaged_store_is_rebuilt_while_its_files_are_open_and_mapped(project, start, tmp_path):
    root, cache = project(modules(110)), tmp_path / "cache"

    async def files_parsed_at_a_start():
        workspace = await start(root, cache)
        await workspace.loader.store.flush()
        assert workspace.loader.store.status()["state"] == "ready"
        await workspace.close()
        return workspace.loader.parsed

    await files_parsed_at_a_start()
    with ExitStack() as held:
        for file in files_under(cache):
            file.write_bytes(b"damaged")
            held.enter_context(mmap.mmap(held.enter_context(file.open("rb")).fileno(), 0, access=mmap.ACCESS_READ))
        assert [await files_parsed_at_a_start(), await files_parsed_at_a_start()] == [110, 0]
    (folder,) = cache.iterdir()
    for table, suffix in (("symbols", ".lance"), ("analyses", ".sqlite")):
        name = current_name(folder, table, suffix)
        assert [each.stem for each in folder.glob(f"{table}*{suffix}")] == [name]


async def test_without_lancedb_the_index_works_and_the_status_says_so(project, start, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "find_spec", lambda name: None)
    workspace = await start(project({"a.py": "text"}), tmp_path / "cache")
    await workspace.loader.store.flush()
    assert workspace.texts() == {"a.py": "text"}
    assert workspace.loader.store.status()["state"] == "ready"
    assert "LanceDB" in workspace.loader.store.status()["detail"]


def test_without_onnx_runtime_the_error_names_a_kind_of_model_that_works(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ModelError, match="Model2Vec"):
        jobs.embed_query(find_model(onnx_encoder(tmp_path)), "car")


async def test_a_save_in_a_folder_arrives_as_an_event(project, start):
    root = project({"a.py": ""})
    workspace = await start(root)
    for folder in ("src", "src/deep"):
        (root / folder).mkdir()
        await workspace.settle()
    (root / "src/deep/b.py").write_text("saved")
    await until(lambda: "src/deep/b.py" in workspace.heard and workspace.texts().get("src/deep/b.py") == "saved")
