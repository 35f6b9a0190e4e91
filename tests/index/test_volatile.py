"""A file that never settles holds nothing up, and is still never passed off as current."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count

import pytest

from tests.support.live import until


@asynccontextmanager
async def growing(workspace, path):
    async def append():
        for number in count():
            with (workspace.root / path).open("a") as file:
                file.write(f"line_{number} = {number}\n")
            await asyncio.sleep(0.01)

    writer = asyncio.create_task(append())
    await until(lambda: path in workspace.volatile.paths and workspace.is_ready)
    yield
    writer.cancel()


async def test_the_index_stays_ready_beside_a_growing_log_and_ends_up_with_all_of_it(project, start):
    root = project({"server.log": "an earlier line\n" * 10_000})
    workspace, readiness = await start(root), []
    async with growing(workspace, "server.log"):
        first = workspace.texts()["server.log"]
        await until(lambda: readiness.append(workspace.is_ready) or workspace.texts()["server.log"] != first)
        await until(lambda: "server.log" in workspace.doubtful)
    assert all(readiness)
    await until(lambda: workspace.texts()["server.log"] == (root / "server.log").read_text())
    assert workspace.doubtful == {}


@pytest.mark.parametrize("is_keystroke", [True, False])
async def test_a_request_sees_the_latest_of_a_file_that_never_settles(project, start, is_keystroke):
    root = project({"generated.py": "" if is_keystroke else "# too much for a keystroke\n" * 2000})
    workspace = await start(root)
    async with growing(workspace, "generated.py"):
        written = (root / "generated.py").read_text()
        await (workspace.catch_up_briefly(0) if is_keystroke else workspace.settle())
        assert workspace.texts()["generated.py"].startswith(written)


async def test_an_ignored_file_that_never_settles_is_not_read(project, start):
    workspace = await start(project({".gitignore": "*.log\n"}))
    async with growing(workspace, "server.log"):
        await workspace.catch_up()
        assert "server.log" not in workspace.texts()
