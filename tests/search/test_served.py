import re
import shutil
from pathlib import Path

import lancedb
import psutil
import pytest

from caretd.places import cache_folder
from tests.search.models import TABLE, static_model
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
    hung = [child for child in children if {"store", "embedding"} & set(child.cmdline())]
    assert len(hung) >= 2
    for child in hung:
        child.suspend()
    try:
        project({"garage.py": "def park(dog): ...\n"})
        client.wait_until_ready()  # a keystroke does not wait for a write
        answer = client.context("main.py", client.open("main.py", "from garage import park\npark(‸\n"))
        assert answer["complete"]
        assert "def park(dog)" in answer["text"]
        assert client.status()["store"]["state"] == "writing"
    finally:
        for child in hung:
            child.resume()


def chunks_of(client):
    wait_until(lambda: (status := client.status())["store"]["state"] == status["semantic"]["state"] == "ready")
    return lancedb.connect(client.status()["store"]["path"]).open_table("chunks")


def vectors_in(table):
    return {row["path"]: row["vector"] for row in table.to_arrow().to_pylist()}


def found(client, query, **filters):
    return [hit["path"] for hit in client.request("caretd/search", {"query": query, "limit": 50} | filters)["items"]]


def test_chunks_holds_the_vectors_and_search_reads_them_there(project, serve):
    client = serve(root := project({"garage.py": "def park(car): ...\n", "kennel.py": "def walk(dog): ...\n"}))
    assert vectors_in(chunks_of(client)) == {"garage.py": [127, 0, 0, 0, 0], "kennel.py": [0, 127, 0, 0, 0]}
    children = psutil.Process(client.process.pid).children(recursive=True)
    owners = [child for child in children if any("lancedb" in region.path for region in child.memory_maps())]
    assert ["store" in child.cmdline() for child in owners] == [True]

    project({"garage.py": "def park(ocean): ...\n"})
    embedded_once_found(client, "sea", "park(ocean)")
    assert vectors_in(chunks_of(client))["garage.py"] == [0, 0, 0, 127, 0]
    shutil.rmtree(cache_folder(root) / "vectors")
    assert found(client, "puppy") == ["kennel.py"]


def test_a_filter_finds_what_nearer_chunks_elsewhere_would_crowd_out(project, serve):
    crowd = {f"cars/m{number}.py": f"def park_{number}(car): ...\n" for number in range(200)}
    client = serve(project(crowd | {"it's/a.py": "car = dog\n", "b.go": "package car // dog\n"}))
    chunks_of(client)
    assert found(client, "automobile", paths=["it's/"]) == ["it's/a.py"]
    assert sorted(found(client, "automobile", paths=["!cars/"])) == ["b.go", "it's/a.py"]
    assert found(client, "automobile", language="go") == ["b.go"]
    assert found(client, "automobile", paths=["nowhere/"]) == []
    assert "b.go" not in found(client, "automobile puppy", paths=["!*.go"])


def test_a_damaged_table_costs_no_hit_and_no_embedding(project, serve):
    client = serve(project({"garage.py": "def park(car): ...\n"}))
    chunks_of(client)
    for file in Path(client.status()["store"]["path"]).glob("chunks.lance/data/*"):
        file.write_bytes(b"damaged")
    assert found(client, "automobile") == ["garage.py"]
    assert vectors_in(chunks_of(client)) == {"garage.py": [127, 0, 0, 0, 0]}
    assert embedded_once_found(client, "automobile", "park(car)") == 1


def test_another_model_replaces_every_vector(project, serve, tmp_path):
    client = serve(project({"garage.py": "def park(car): ...\n"}))
    chunks_of(client)
    other = static_model(tmp_path / "other", embeddings=TABLE[:, 2::-1].copy())
    project({"caretd.toml": f"[semantic]\nmodel = '{other}'\n"}, "settings")
    wait_until(lambda: vectors_in(chunks_of(client)) == {"garage.py": [0, 0, 127]})
    assert found(client, "automobile") == ["garage.py"]
