"""A command that could not do its job says why, and does not exit with 0."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from caretd.daemon.client import Client
from caretd_index.storage.analyses import Analyses
from tests.support.live import limited, modules
from tests.support.lsp import CARETD, caretd

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it changes another process's limits")


def test_index_fails_when_the_cache_cannot_be_written(project):
    root = project({"a.py": "def first(): ...\n"})
    done = caretd("index", cwd=root, env={"CARETD_CACHE_DIR": str(root / "a.py/cache")})
    assert done.returncode == 1
    assert "Not a directory" in done.stderr
    assert "Indexed" not in done.stderr


def test_index_fails_until_there_is_room_and_then_stores_everything(project):
    root = project({"a.py": ""})
    assert caretd("index", cwd=root).returncode == 0
    with Client(root) as client:
        status = client.request("caretd/status")
    daemon = psutil.Process(status["pid"])
    daemon.rlimit(psutil.RLIMIT_FSIZE, (500, psutil.RLIM_INFINITY))
    project(modules(5))
    for _ in range(2):
        done = caretd("index", cwd=root)
        assert (done.returncode, "the disk is full" in done.stderr, "Indexed" in done.stderr) == (1, True, False)
    for process in (daemon, *daemon.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
    assert caretd("index", cwd=root).returncode == 0
    stored = Analyses(Path(status["store"]["path"])).start(())
    assert {path for path, _ in stored.values()} == {"a.py", *modules(5)}


@pytest.mark.parametrize(("command", "limit"), [("search", "10,500,000"), ("impact", "8,000,000")])
def test_endless_input_is_refused_under_a_memory_cap(project, command, limit):
    with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as endless:
        words = [*limited("RLIMIT_DATA", 1 << 30), command, "-"]
        done = subprocess.run(words, cwd=project({}), stdin=endless.stdout, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.endswith(f"{limit} characters\n")


def test_a_query_at_the_limit_is_read_whole_in_any_encoding(project):
    root = project({"a.py": "def needle(): ...\n"})
    query = "needle".rjust(10_500_000).encode("utf-32")
    assert b"def needle" in subprocess.run([*CARETD, "search", "-"], cwd=root, input=query, capture_output=True).stdout
