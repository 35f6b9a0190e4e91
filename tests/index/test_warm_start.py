"""A start from a checkpoint, its own or another worktree's, gives what a cold start does."""

import os
import random
import weakref

import numpy as np
import pytest

from caretd_index.indexing.loading import loader, saved_document, workspace
from caretd_index.storage import mapping
from caretd_index.text.terms import Field
from caretd_index.vfs import reading
from tests.support.live import contents_under, module, modules, until
from tests.support.repositories import git

FILES = modules(110) | {"a.vue": "<script setup>\nconst a = 1\n</script>\n", "package.json": "{", "logo.png": "\0"}
FILES["copy/b.vue"] = FILES["a.vue"]
WORDS = ["Unit0", "Unit1", "Unit7", "step_3", "a0", "a7", "return"]


@pytest.fixture(autouse=True)
def _with_metadata_that_settles_at_once(monkeypatch):
    checkpoint = loader.Loader.checkpoint

    def settled(self):
        self.known.update({path: known._replace(is_settled=True) for path, known in self.known.items()})
        return checkpoint(self)

    monkeypatch.setattr(loader.Loader, "checkpoint", settled)


@pytest.fixture
def unread(monkeypatch):
    """Holds a warm start at the moment before it has read the texts."""

    async def never(_):
        pass

    monkeypatch.setattr(workspace.Workspace, "_read_missing_texts", never)


def contents(live):
    snapshot = live.snapshot({})
    hits = snapshot.find(Field.MENTION, WORDS)
    found = sorted(
        zip(hits.which.tolist(), map(live.tables.path_of, hits.files.tolist()), hits.places.tolist(), strict=True)
    )
    documents = {each.path: (each.text, each.facts, each.summary) for each in snapshot.documents()}
    declaring = {name: [each.path for each in snapshot.declaring(name)] for name in snapshot.names()}
    counts = snapshot.counts(Field.MENTION, WORDS).tolist(), live.tables.symbol_count, live.tables.line_count
    return found, documents, declaring, counts, live.skipped, live.doubtful


def rewrite_in_place(file, text):
    before = file.stat()
    file.write_text(text)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size


@pytest.mark.parametrize("touched", [0, 60])
async def test_it_parses_only_what_changed(project, start, tmp_path, touched):
    root = project(FILES)
    await (await start(root, tmp_path / "cache")).close()
    rewrite_in_place(root / "pkg0/unit0.py", module(0, 7))
    (root / "pkg1/unit1.py").rename(root / "moved.py")
    (root / "pkg2/unit2.py").unlink()
    for file in sorted(root.glob("pkg*/*"))[:touched]:
        file.touch()

    warm = await start(root, tmp_path / "cache")
    assert warm.loader.parsed == 1
    assert contents(warm) == contents(await start(root))
    assert {"A", "B"} <= warm.snapshot({}).names()


async def test_any_run_of_changes_and_starts_ends_as_a_cold_start(project, start, tmp_path):
    root, rng = project(FILES), random.Random(1)

    def change():
        for number in rng.sample(range(120), rng.choice([3, 40])):
            file = root / f"pkg{number % 5}/unit{number}.py"
            file.unlink(missing_ok=True) if rng.random() < 0.2 else file.write_text(module(number, rng.choice([0, 7])))

    for _ in range(3):
        live = await start(root, tmp_path / "cache")
        change()
        await live.settle()
        await live.close()
        change()
    assert contents(await start(root, tmp_path / "cache")) == contents(await start(root))


@pytest.mark.usefixtures("unread")
async def test_it_reads_no_file_until_one_is_needed(project, start, tmp_path):
    root = project(modules(30))
    await (await start(root, tmp_path / "cache")).close()
    warm = await start(root, tmp_path / "cache")
    assert not any(each.packed_text for each in warm.tables.documents.values())
    assert warm.tables.documents["pkg2/unit7.py"].text == module(7)


@pytest.mark.usefixtures("unread")
async def test_a_file_that_changes_before_it_is_read_is_never_shown_under_its_old_facts(project, start, tmp_path):
    root = project(modules(30))
    await (await start(root, tmp_path / "cache")).close()
    warm = await start(root, tmp_path / "cache")
    old = warm.tables.documents["pkg2/unit7.py"]
    project({"pkg2/unit7.py": "other = 1\n"})
    assert not old.text.strip()
    project({"pkg2/unit7.py": module(7)})
    assert await warm.freshen([old.path])
    assert warm.tables.documents[old.path].text == module(7)


async def test_a_change_that_leaves_all_the_metadata_is_found(project, start, tmp_path, monkeypatch):
    monkeypatch.setattr(reading.FileMetadata, "of", classmethod(lambda cls, status: cls(status.st_size, 1, 1, 1)))
    note = loader.Loader._note
    monkeypatch.setattr(
        loader.Loader,
        "_note",
        lambda self, saved: note(self, saved._replace(metadata=reading.metadata_of(root / saved.path))),
    )
    root = project(modules(30))
    await (await start(root, tmp_path / "cache")).close()
    rewrite_in_place(root / "pkg0/unit0.py", module(0, 7))
    warm = await start(root, tmp_path / "cache")
    await until(lambda: "a7" in warm.snapshot({}).definitions("Unit0")[0].children[0].symbol.signature)


async def test_a_file_that_is_denied_between_runs_is_not_restored(project, start, tmp_path):
    root = project(FILES)
    await (await start(root, tmp_path / "cache")).close()
    warm = await start(root, tmp_path / "cache", deny=["unit7.py"])
    assert contents(warm) == contents(await start(root, deny=["unit7.py"]))
    await warm.close()
    assert not [file for file, data in contents_under(tmp_path / "cache").items() if b"unit7.py" in data]


async def test_a_new_worktree_parses_only_what_differs(project, start, tmp_path):
    root, other = project(FILES), tmp_path.resolve() / "other"
    for command in (["init"], ["add", "."], ["commit", "-m", "all"], ["worktree", "add", str(other)]):
        git(root, *command)
    first = await start(root, tmp_path / "caches/first")
    await first.loader.store.flush()
    (other / "pkg0/unit0.py").write_text(module(0, 7))

    second = await start(other, tmp_path / "caches/second")
    assert second.loader.parsed == 1
    assert contents(second) == contents(await start(other))
    stranger = project(FILES, "stranger")
    git(stranger, "init")
    assert (await start(stranger, tmp_path / "caches/third")).sibling_caches() == []


async def test_switching_back_to_a_branch_parses_nothing(project, start, tmp_path):
    live = await start(project(modules(60)), tmp_path / "cache")
    before = contents(live)
    for files in ({path: text + "more = 1\n" for path, text in modules(60).items()}, modules(60)):
        await live.loader.store.flush()
        parsed = live.loader.parsed
        project(files)
        await live.settle()
    assert live.loader.parsed - parsed <= 1  # a file may be seen half written
    assert contents(live) == before


async def test_a_look_into_bodies_leaves_the_symbols_packed(project, start):
    live = await start(project({"a.py": module(1)}))
    live.forget_derived()
    document = live.tables.documents["a.py"]
    assert vars(document) == {}
    bodies = document.bodies
    assert "facts" not in vars(document)
    assert bodies == (document.facts.bindings, document.facts.occurrences, document.facts.chunks)
    assert document.bodies is document.facts


async def test_resting_changes_no_answer(project, start, tmp_path, monkeypatch):
    monkeypatch.setattr(mapping, "_SMALLEST", 1)
    monkeypatch.setattr(saved_document, "_MAX_LINES_AT_REST", 100)
    live = await start(project(FILES), tmp_path / "cache")
    before = contents(live)
    await live.loader.store.flush()
    await live.rest()
    assert sum(each.line_count for each in live.tables.documents.values() if "facts" in vars(each)) <= 100
    assert not any(np.asarray(each._places).flags.writeable for each in live.tables.segments())
    assert contents(live) == before
    await live.rest()  # this one gives up the mapped pages
    assert contents(live) == before
    project({"pkg0/unit0.py": module(0, 7)})
    await live.settle()
    assert contents(live) == contents(await start(live.root))


async def test_a_replaced_version_is_freed(project, start):
    live = await start(project({"land.py": "acres = 1\n"}))
    assert live.tables.documents["land.py"].text == "acres = 1\n"
    first = weakref.ref(live.tables.documents["land.py"])
    project({"land.py": "acres = 640\n"})
    await live.settle()
    assert first() is None
