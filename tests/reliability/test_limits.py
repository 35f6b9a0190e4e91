import os
import signal

import psutil
import pytest

from caretd_index.vfs.reading import MAX_FILE_SIZE
from tests.support.live import is_running, limited, modules
from tests.support.lsp import wait_until

AWKWARD = {
    "indented.py": "".join(f"{' ' * depth}if x:\n" for depth in range(600)) + " " * 600 + "'text'\n",
    "brackets.ts": "x = " + "[\n" * 5000 + "]\n" * 5000,
    "calls.py": "x = " + "f(\n" * 3000,
    "chain.js": "x\n" + ".y()\n" * 3000,
    "classes.java": "class A {\n" * 1500 + "}\n" * 1500,
    "broken.tsx": "const a = <div {<a <b => {(\n" * 300,
}


def test_extreme_files_under_a_memory_cap(project, connect):
    bundle = "var a=1;" * 650_000
    root = project(AWKWARD | {"good.py": "def good(): ...\n", "bundle.js": bundle, "huge.py": ""})
    os.truncate(root / "huge.py", 8 << 30)
    client = connect(root, command=limited("RLIMIT_DATA", 1 << 30))
    skipped = {entry["path"]: entry["reason"] for entry in client.status()["skipped"]}
    assert skipped["bundle.js"] == skipped["huge.py"] == "larger than the limit of 2 MiB"
    for path, text in AWKWARD.items():
        lines = text.count("\n")
        client.open(path, text + "\n")
        for line in (lines // 2, lines - 1):
            assert client.context(path, (line, 1000), budget=500)["tokens"] <= 500
        client.close(path)
    for text, limit in ((bundle, "2 MiB"), (" " * (MAX_FILE_SIZE // 2), "20,000 characters")):
        client.open("good.py", text)
        assert limit in client.context("good.py", (0, 0))["dropped"][0]["reason"]
        client.close("good.py")
    assert "def good" in client.symbol("good")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_daemon(project, connect, ending):
    client = connect(project(modules(200)), daemon=True, ready=False)
    daemon = psutil.Process(client.status()["pid"])
    workers = wait_until(lambda: len(children := daemon.children(recursive=True)) > 1 and children)
    client.kill()  # or it would start another daemon
    daemon.send_signal(ending)
    wait_until(lambda: not any(map(is_running, [daemon, *workers])))


def test_a_home_folder_is_not_indexed_by_accident(project, connect):
    home = project({"diary.py": "def private(): ...\n"}, "home")
    client = connect(home, env={"HOME": str(home)})
    status = client.status()
    assert status["files"] == 0
    assert "home folder" in status["skipped"][0]["reason"]
    position = client.open("new.py", "def typed():\n    ‸")
    assert "def typed" in client.context("new.py", position)["text"]


def test_the_daemon_ends_when_a_client_leaves_at_the_same_moment(project, connect):
    client = connect(project({"a.py": ""}), daemon=True)
    daemon = psutil.Process(client.status()["pid"])
    daemon.suspend()
    wait_until(lambda: daemon.status() == psutil.STATUS_STOPPED)
    client.kill()
    daemon.terminate()
    daemon.resume()
    wait_until(lambda: not is_running(daemon))
