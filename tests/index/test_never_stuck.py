import asyncio
import os
import signal
import time
from pathlib import Path

import psutil
import pytest

from caretd.reasons import in_words
from caretd_index.indexing.loading import buffers, jobs, loader
from caretd_index.indexing.loading.buffers import Buffer
from caretd_index.workers.pool import Pool
from caretd_index.workers.worker import Worker, WorkerError
from tests.index import faulty
from tests.support.live import answer, is_running, modules, until


@pytest.fixture(autouse=True)
def _with_a_faulty_parser(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.setattr(jobs, "analyse_texts", faulty.analyse_texts)
    monkeypatch.setattr(jobs, "parse_buffer", faulty.parse_buffer)


@pytest.mark.parametrize(("fault", "reason"), [("CRASH", "crashed"), ("HANG", "over 3 s of processor time")])
async def test_a_fault_on_disk_costs_that_one_file(project, start, monkeypatch, fault, reason):
    monkeypatch.setattr(loader, "_PARSE_SECONDS", 3)
    workspace = await start(project(modules(30) | {"pkg2/bad.py": fault}))
    assert workspace.texts() == modules(30)
    assert reason in in_words(workspace.skipped["pkg2/bad.py"])
    project({"pkg2/bad.py": "mended = 1"})
    await workspace.settle()
    assert workspace.skipped == {}
    assert workspace.snapshot({}).definitions("mended")


@pytest.mark.parametrize("fault", ["CRASH", "HANG"])
async def test_a_fault_in_a_buffer_costs_its_symbols(project, start, monkeypatch, fault):
    workspace = await start(project({"a.py": "def saved(): ...\n"}))
    bad = Buffer("a.py", f"def typed():\n    {fault}\n")
    with monkeypatch.context() as patch:
        patch.setattr(buffers, "_PARSE_SECONDS", 0.3)
        snapshot = workspace.snapshot({"a.py": await bad.parsed(workspace)})
    assert fault in (await answer(snapshot, "a.py", (1, 4))).text
    assert not snapshot.definitions("saved")
    assert (await Buffer("b.py", "def other(): ...\n").parsed(workspace)).named("other")


async def test_a_fault_of_the_index_itself_does_not_keep_it_busy(project, start, monkeypatch, caplog):
    workspace = await start(project({}))
    monkeypatch.setattr(workspace.tables, "put", lambda *_: 1 / 0)
    project({"a.py": ""})
    await workspace.settle()
    assert "ZeroDivisionError" in in_words(workspace.skipped["a.py"])
    assert caplog.messages == ["loading failed"]
    caplog.clear()


async def test_a_worker_that_is_killed_at_rest_costs_nothing(project, start):
    workspace = await start(project({"a.py": ""}))
    pid = await workspace.loader.live.call(os.getpid, timeout=120)
    os.kill(pid, signal.SIGKILL)
    project({"a.py": "a = 1"})
    await workspace.freshen(["a.py"])
    assert workspace.texts() == {"a.py": "a = 1"}


async def test_a_worker_reports_failures_and_carries_on():
    worker = Worker("test")
    pid = await worker.call(os.getpid, timeout=120)
    with pytest.raises(WorkerError, match="as Rust's"):
        await worker.call(faulty.panic, timeout=120)
    await worker.call(time.sleep, 0.3, timeout=120, cpu_seconds=0.2)  # waiting for a busy machine is not work
    assert await worker.call(os.getpid, timeout=120) == pid
    with pytest.raises(WorkerError, match=r"took over 0\.1 s"):
        await worker.call(time.sleep, 600, timeout=0.1)
    assert await worker.call(os.getpid, timeout=120) != pid
    await worker.close()


async def test_a_closed_workspace_starts_no_process(project, start):
    before = set(psutil.Process().children())
    workspace = await start(project({"a.py": ""}))
    await workspace.close()
    await Buffer("a.py", "late = 1").parsed(workspace)
    await until(lambda: not any(map(is_running, set(psutil.Process().children()) - before)), seconds=5)


async def test_a_job_that_a_request_waits_for_passes_the_bulk_work():
    pool, started = Pool(), []

    async def job(name, **options):
        started.append((await pool.call(time.time_ns, timeout=60, **options), name))

    await asyncio.gather(*(job("bulk") for _ in range(200)), job("library", is_urgent=True))
    await pool.close()
    assert [name for _, name in sorted(started)].index("library") < 100
