import pytest

from caretd_index.git.baseline import Baseline
from tests.support.live import Live


@pytest.fixture
async def start(tmp_path, monkeypatch):
    """Starts live workspaces, apart from the user's configuration of git."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    started = []

    async def start(root):
        started.append(Live(root, None))
        await started[-1].wait_until_ready()
        return started[-1]

    yield start
    for workspace in started:
        await workspace.close()


@pytest.fixture
def changes(start):
    """What differs in a folder from a base."""
    workspaces = {}

    async def compare(root, base="HEAD"):
        workspace = workspaces[root] = workspaces.get(root) or await start(root)
        await workspace.settle()
        return await Baseline(workspace).changes(workspace.snapshot({}), base)

    return compare
