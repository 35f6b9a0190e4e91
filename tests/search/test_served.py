import re

import psutil
import pytest

from tests.search.models import static_model
from tests.support.live import modules
from tests.support.lsp import wait_until
from tests.support.repositories import git


@pytest.fixture
def serve(project, connect, tmp_path):
    settings = project({"caretd.toml": f"[semantic]\nmodel = '{static_model(tmp_path / 'model')}'\n"}, "settings")
    return lambda root: connect(root, env={"CARETD_SEMANTIC": "", "CARETD_CONFIG_DIR": str(settings)})


def embedded_once_found(client, query, text):
    """How many chunks this server has run the model on."""
    wait_until(lambda: text in client.request("caretd/search", {"query": query})["text"])
    wait_until(lambda: (status := client.status())["state"] == status["semantic"]["state"] == "ready")
    return int(re.search(r"(\d+) embedded", client.status()["semantic"]["detail"])[1])


def test_a_server_embeds_with_the_users_model_and_follows_the_disk(project, serve):
    root = project({"garage.py": "def park(car): ...\n", "main.py": "from garage import park\npark(1)\n"})
    client = serve(root)

    def found(query):
        return client.request("caretd/search", {"query": query})["text"]

    wait_until(lambda: client.status()["semantic"]["state"] == "ready")
    assert "def park(car)" in found("automobile")
    assert "def park(car)" in client.request("caretd/repoMap", {"focus": [client.uri("main.py")]})["text"]

    (root / "garage.py").write_text("def park(dog): ...\n")
    wait_until(lambda: "def park(dog)" in found("puppy"))
    assert "park" not in found("automobile")
    assert "def park(dog)" in client.request("caretd/repoMap", {})["text"]


def test_nothing_is_embedded_twice_across_branches_and_worktrees(project, serve, tmp_path):
    root, other = project(modules(30) | {"garage.py": "def park(car): ...\n"}), tmp_path.resolve() / "other"
    for command in (["init", "-b", "one"], ["add", "."], ["commit", "-m", "car"], ["switch", "-c", "two"]):
        git(root, *command)
    first = serve(root)
    at_first = embedded_once_found(first, "automobile", "park(car)")
    assert at_first > 30
    project({"garage.py": "def park(dog): ...\n"})
    git(root, "commit", "-am", "dog")
    assert embedded_once_found(first, "puppy", "park(dog)") == at_first + 1
    git(root, "switch", "one")
    assert embedded_once_found(first, "automobile", "park(car)") == at_first + 1

    git(root, "worktree", "add", str(other), "two")
    (other / "bank.py").write_text("def count(money): ...\n")
    second = serve(other)
    assert embedded_once_found(second, "cash", "count(money)") == 1
    assert embedded_once_found(second, "puppy", "park(dog)") == 1


def test_a_keystroke_is_answered_while_every_process_with_lancedb_hangs(project, serve):
    client = serve(project({"garage.py": "def park(car): ...\n", "main.py": ""}))
    embedded_once_found(client, "automobile", "park(car)")
    children = psutil.Process(client.process.pid).children(recursive=True)
    hung = [child for child in children if {"store", "embedding", "vector search"} & set(child.cmdline())]
    assert len(hung) >= 2
    for child in hung:
        child.suspend()
    try:
        project({"garage.py": "def park(dog): ...\n"})
        client.wait_until_ready()  # a keystroke does not wait for a write
        answer = client.context("main.py", client.open("main.py", "from garage import park\npark(‸\n"))
        assert answer["complete"]
        assert "def park(dog)" in answer["text"]
    finally:
        for child in hung:
            child.resume()
