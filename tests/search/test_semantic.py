import asyncio
import shutil
import subprocess
import sys

import psutil
import pytest

from caretd.config.settings import Config
from caretd_index.embeddings import embedder, responder
from caretd_index.embeddings.chunks import Chunks
from caretd_index.embeddings.content import keys_of
from caretd_index.embeddings.embedder import Shortcuts
from caretd_index.embeddings.service import Embeddings
from caretd_index.indexing.snapshot import Snapshot
from tests.search.asking import paths
from tests.search.editing import save
from tests.search.models import cross_encoder, onnx_encoder, static_model
from tests.support.live import until
from tests.support.workspaces import files_of, snapshot_of

FILES = files_of("""
    #- garage.py
    def park(car): ...
    #- kennel.py
    def walk(dog): ...
    #- bank.py
    def count(money): ...
""")


@pytest.fixture
async def start(tmp_path):
    started = []

    def start(snapshot, model=None, reranker=None, open_paths=(), shortcuts=None):
        model = model or static_model(tmp_path / "model")
        started.append(Embeddings(snapshot.tables, tmp_path / "vectors", model, reranker, shortcuts))
        started[-1].catch_up(open_paths)
        return started[-1]

    yield start
    for semantic in started:
        await semantic.close()


def workers(name):
    return [child for child in psutil.Process().children() if child.status() != "zombie" and name in child.cmdline()]


def test_the_service_imports_nothing_heavy():
    code = "import sys, caretd_index.embeddings.service; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"lancedb", "pyarrow", "onnxruntime", "tokenizers", "huggingface_hub"} & set(loaded)


async def test_switched_off_it_starts_nothing_and_says_so(tmp_path):
    snapshot = snapshot_of(FILES)
    semantic = Embeddings(snapshot.tables, tmp_path / "vectors", None, None)
    semantic.catch_up()
    await semantic.settled()
    assert semantic.status()["state"] == "off"
    assert await paths(snapshot, "walk", semantic) == ["kennel.py"]
    assert not workers("query")
    assert not list(tmp_path.iterdir())


async def test_vectors_follow_the_content(start):
    snapshot = snapshot_of(FILES)
    semantic = start(snapshot)
    assert semantic.status()["state"] == "loading"
    assert await paths(snapshot, "automobile walk", semantic) == ["kennel.py"]
    await semantic.settled()
    assert semantic.status()["state"] == "ready"
    assert await paths(snapshot, "automobile", semantic) == ["garage.py"]

    edited = Snapshot(
        snapshot.tables, snapshot_of({}, {"garage.py": "def park(boat): ...\n", "bank.py": FILES["bank.py"]}).buffers
    )
    assert await paths(edited, "automobile", semantic) == []
    assert await paths(edited, "cash", semantic) == ["bank.py"]

    save(snapshot, "garage.py", "def park(ocean): ...\n")
    snapshot.tables.remove("kennel.py")
    snapshot = Snapshot(snapshot.tables)
    assert await paths(snapshot, "automobile puppy sea", semantic) == []
    semantic.catch_up()
    await semantic.settled()
    assert await paths(snapshot, "automobile puppy", semantic) == []
    assert await paths(snapshot, "sea", semantic) == ["garage.py"]
    assert semantic.embedded == 4

    save(snapshot, "moved.py", FILES["garage.py"])  # as on switching back to a branch
    snapshot = Snapshot(snapshot.tables)
    semantic.catch_up()
    await semantic.settled()
    assert await paths(snapshot, "automobile", semantic) == ["moved.py"]
    assert semantic.embedded == 4

    await semantic.close()
    assert not workers("query") + workers("embedding")
    restarted = start(snapshot)
    await restarted.settled()
    assert await paths(snapshot, "sea", restarted) == ["garage.py"]
    assert restarted.embedded == 0


async def test_open_files_come_first_and_queries_do_not_wait_for_the_rest(start, tmp_path):
    snapshot = snapshot_of(FILES | {f"a{number}.py": f"def step_{number}(code): ...\n" for number in range(1000)})
    semantic = start(snapshot, onnx_encoder(tmp_path / "onnx"), open_paths=["kennel.py"])
    while not semantic.embedded and semantic.status()["state"] != "failed":
        await asyncio.sleep(0.001)
    (embedding,) = workers("embedding")
    embedding.suspend()
    assert embedding.nice() > psutil.Process().nice() or embedding.nice() == 19
    assert await paths(snapshot, "puppy", semantic) == ["kennel.py"]
    assert await paths(snapshot, "automobile", semantic) == []
    assert await paths(snapshot, "park", semantic) == ["garage.py"]
    assert semantic.status()["state"] == "embedding"

    embedding.resume()
    await semantic.settled()
    assert await paths(snapshot, "automobile", semantic) == ["garage.py"]


def test_vectors_count_in_full_once_the_source_has_them():
    chunks = Chunks()
    documents = snapshot_of({"a.py": "car = 1\n", "b.py": "dog = 1\n", "a_test.py": "sea = 1\n"}).tables.documents
    files = {path: chunks.track(document, "", keys_of(document)) for path, document in documents.items()}
    chunks.set_lacking(files["a.py"], [])
    assert chunks.coverage == 0.5
    chunks.set_lacking(files["b.py"], [])
    assert (chunks.coverage, chunks.all.lacking) == (1, 1)
    for path in ("a.py", "b.py"):
        chunks.forget(path)
    assert (chunks.coverage, chunks.all.total) == (0, 1)


async def test_source_is_embedded_first_and_generated_code_last(start, monkeypatch):
    order = ["z.py", "examples/a.py", "a_test.py", "a.md", "CHANGELOG.md", "a.gen.py"]
    read = []
    monkeypatch.setattr(embedder, "content_of", lambda passage: read.append(passage.document.path) or "")
    await start(snapshot_of({path: f"car = {at}\n" for at, path in enumerate(order)})).settled()
    assert read == order


async def test_old_versions_do_not_crowd_out_what_is_there_now(start):
    snapshot = snapshot_of({f"old{n}.py": f"def park_{n}(car): ...\n" for n in range(400)})
    semantic = start(snapshot)
    await semantic.settled()
    for path in list(snapshot.tables.documents):
        snapshot.tables.remove(path)
    save(snapshot, "new.py", "def carry(car, dog): ...\n")
    semantic.catch_up()
    await semantic.settled()
    assert await paths(Snapshot(snapshot.tables), "automobile", semantic) == ["new.py"]


async def test_a_warm_start_reads_only_the_files_that_have_changed(start, monkeypatch):
    snapshot = snapshot_of(FILES | {f"a{number}.py": f"def step_{number}(code): ...\n" for number in range(30)})
    shortcuts = Shortcuts(lambda path: snapshot.tables.documents[path].text)
    first = start(snapshot, shortcuts=shortcuts)
    await first.settled()
    await first.close()
    save(snapshot, "bank.py", "def sail(ocean): ...\n")
    read = []
    monkeypatch.setattr(embedder, "keys_of", lambda document: read.append(document.path) or keys_of(document))

    second = start(snapshot, shortcuts=shortcuts)
    await second.settled()
    assert (read, second.embedded) == (["bank.py"], 1)
    assert await paths(Snapshot(snapshot.tables), "puppy sea cash", second) == ["bank.py", "kennel.py"]


def damage(folder):
    for file in folder.rglob("database"):
        file.write_bytes(b"damaged")


@pytest.mark.parametrize("lose", [damage, shutil.rmtree])
async def test_vectors_that_are_lost_while_it_runs_are_made_again(start, tmp_path, lose):
    snapshot = snapshot_of(FILES)
    semantic = start(snapshot)
    await semantic.settled()
    lose(tmp_path / "vectors")
    assert await paths(snapshot, "puppy park", semantic) == ["garage.py"]
    semantic.catch_up()
    await semantic.settled()
    assert semantic.status()["state"] == "ready"
    assert await paths(snapshot, "puppy", semantic) == ["kennel.py"]


async def test_idle_models_end_and_the_next_search_wakes_its_own(start, monkeypatch):
    for module in (embedder, responder):
        monkeypatch.setattr(module, "BRIEF_IDLE_SECONDS", 0.01)
    snapshot = snapshot_of(FILES)
    semantic = start(snapshot)
    await semantic.settled()
    await until(lambda: not workers("query") + workers("embedding"))
    assert semantic.status()["state"] == "ready"
    assert await paths(snapshot, "puppy", semantic) == ["kennel.py"]


async def test_killed_workers_come_back(start):
    snapshot = snapshot_of(FILES)
    semantic = start(snapshot)
    await semantic.settled()
    (query,) = workers("query")
    query.suspend()
    asking = asyncio.create_task(paths(snapshot, "puppy park", semantic))
    for _ in range(5):
        await asyncio.sleep(0)
    for worker in (query, *workers("embedding")):
        worker.kill()
    assert await asking == ["garage.py"]
    assert "crashed" in semantic.status()["detail"]
    await paths(snapshot, "puppy", semantic)
    await semantic.settled()
    assert semantic.status()["state"] == "ready"
    assert await paths(snapshot, "puppy", semantic) == ["kennel.py"]


async def test_without_its_model_search_goes_by_words_until_it_appears(start, tmp_path):
    snapshot = snapshot_of(FILES)
    semantic = start(snapshot, str(tmp_path / "later"))
    await semantic.settled()
    assert semantic.status()["state"] == "failed"
    assert f"{tmp_path / 'later'} is neither a folder" in semantic.status()["detail"]
    static_model(tmp_path / "later")
    assert await paths(snapshot, "puppy park", semantic) == ["garage.py"]
    await semantic.settled()
    assert await paths(snapshot, "puppy", semantic) == ["kennel.py"]


async def test_a_broken_store_and_reranker_cost_only_what_they_add(start, tmp_path):
    (tmp_path / "vectors").write_text("a file where the folder should be")
    snapshot = snapshot_of(FILES)
    semantic = start(snapshot, reranker=str(tmp_path / "missing"))
    await semantic.settled()
    assert "vectors are not being saved" in semantic.status()["detail"]
    assert "no reranking" in semantic.status()["detail"]
    assert await paths(snapshot, "a puppy", semantic) == ["kennel.py"]


async def test_a_cross_encoder_lifts_what_it_prefers(start, tmp_path):
    snapshot = snapshot_of({f"m{n}.py": f"def load_page_{n}({'ocean' if n == 5 else 'url'}): ...\n" for n in range(6)})
    semantic = start(snapshot, reranker=cross_encoder(tmp_path / "cross", "ocean"))
    await semantic.settled()
    assert (await paths(snapshot, "load a page", None)).index("m5.py") == 5
    assert (await paths(snapshot, "load a page", semantic)).index("m5.py") == 1


async def test_the_default_model_finds_code_by_its_meaning(start):
    files = files_of("""
        #- mail.py
        def send_email(recipient, subject):
            smtp.deliver(recipient, subject)
        #- pictures.py
        def resize_image(picture, width):
            return picture.scale(width)
        #- accounts.py
        def verify_password(user, secret):
            return user.hash == digest(secret)
    """)
    snapshot = snapshot_of(files)
    semantic = start(snapshot, Config().semantic.model)
    await semantic.settled()
    assert semantic.status()["state"] == "ready", semantic.status()
    assert await paths(snapshot, "shrink photos", None) == []
    assert (await paths(snapshot, "shrink photos", semantic))[0] == "pictures.py"
    assert (await paths(snapshot, "login credentials", semantic))[0] == "accounts.py"


async def test_only_chunks_that_no_store_has_are_a_backlog(start, monkeypatch):
    snapshot = snapshot_of({f"m{number}.py": f"def park_{number}(car): ...\n" for number in range(400)})
    seen = []

    def look_before(name):
        step = getattr(embedder.Embedder, name)

        async def looking(*arguments):
            seen.append(semantic.backlog())
            await step(*arguments)

        monkeypatch.setattr(embedder.Embedder, name, looking)

    look_before("_ask_the_cache")
    look_before("_embed")
    semantic = start(snapshot)
    await semantic.settled()
    assert seen == [None, ("Embedding", "0 of 400 chunks", 0), ("Embedding", "250 of 400 chunks", 62)]
    await semantic.close()
    seen.clear()
    semantic = start(snapshot)
    assert semantic.notices() == {}
    await semantic.settled()
    assert seen == [None]
