"""The `symbols` and `chunks` tables, as another program sees them."""

import json
import shutil
from datetime import timedelta
from pathlib import Path

import lancedb
import numpy as np

from caretd_index.indexing.loading import volatile
from caretd_index.indexing.loading.saved_document import pack_facts
from caretd_index.storage import catalogue_jobs as jobs
from caretd_index.storage import compaction
from caretd_index.storage.catalogue_jobs import RowFilter, SavedFile, VectorSpace
from caretd_index.storage.database import MIN_INDEXED_ROWS
from tests.support.live import contents_under, modules, until
from tests.support.lsp import caretd, wait_until
from tests.support.workspaces import snapshot_of


def indexed(root):
    assert caretd("index", cwd=root).returncode == 0
    return Path(json.loads(caretd("status", "--json", cwd=root).stdout)["store"]["path"])


def rows(folder, table, *columns):
    found = lancedb.connect(folder).open_table(table).to_arrow().select(columns).to_pylist()
    return sorted(tuple(row.values()) for row in found)


def test_the_tables_hold_the_saved_files_and_nothing_older(project):
    files = {
        "bill.py": "class Invoice:\n    def total(self, net):\n        return net * body_of_total\n",
        "it's.go": "package tax\n\nfunc (t *Tax) Rate() int {\n\treturn 1\n}\n",
        "customers.py": "def canary_of_customers(): ...\n",
        "notes.txt": "words\n",
        "empty.py": "",
        ".env": "KEY=1\n",
    }
    root = project(files)
    folder = indexed(root)
    assert rows(folder, "symbols", "path", "name", "qualified_name", "kind", "line", "signature")[:2] == [
        ("bill.py", "Invoice", "Invoice", "class", 0, "class Invoice"),
        ("bill.py", "total", "Invoice.total", "method", 1, "def total(self, net)"),
    ]
    assert ("it's.go", "Tax.Rate") in rows(folder, "symbols", "path", "qualified_name")
    assert rows(folder, "chunks", "path", "start_line", "end_line", "symbol")[0] == ("bill.py", 0, 3, "Invoice")
    assert {path for (path,) in rows(folder, "chunks", "path")} == files.keys() - {"empty.py", ".env"}

    (root / "bill.py").write_text("\ndef gross(): ...\n")
    (root / "it's.go").rename(root / "tax.go")
    (root / "notes.txt").unlink()
    (root / ".caretdignore").write_text("customers.py\n")
    expected = [("bill.py", "gross", 1), ("tax.go", "Rate", 2)]
    assert rows(indexed(root), "symbols", "path", "name", "line") == expected
    assert {path for (path,) in rows(folder, "chunks", "path")} <= {"bill.py", "tax.go", ".caretdignore"}
    stored = b"".join(contents_under(folder).values())
    assert b"canary_of_customers" not in stored

    caretd("stop", cwd=root)
    (root / "tax.go").write_text("package tax\n")
    assert rows(indexed(root), "symbols", "path", "name", "line") == expected[:1]
    shutil.rmtree(folder / "symbols.lance")
    assert rows(indexed(root), "symbols", "path", "name", "line") == expected[:1]


def stored(client):
    store = wait_until(lambda: (store := client.status()["store"])["state"] == "ready" and store)
    return Path(store["path"])


def test_ready_means_that_the_tables_hold_the_last_save_and_only_its_rows_were_written(project, connect):
    client = connect(root := project(modules(20) | {"a.py": "def first(): ...\n"}))
    folder = stored(client)
    for name in ("second", "third"):
        before = set(folder.glob("symbols.lance/data/*"))
        project({"a.py": f"def {name}(): ...\n"})
        assert [row for row in rows(stored(client), "symbols", "path", "name") if "a.py" in row] == [("a.py", name)]
        assert before & set(folder.glob("symbols.lance/data/*")) == before
    versions = lancedb.connect(folder).open_table("symbols").list_versions()
    written = [int(version["metadata"]["total_data_file_rows"]) for version in versions]
    assert written[-1] == written[-3] + 1
    assert set(rows(folder, "chunks", "vector")) == {(None,)}
    (root / "a.py").unlink()
    assert ("a.py",) not in rows(stored(client), "chunks", "path")


async def test_a_source_file_that_keeps_changing_still_reaches_the_tables(project, start, tmp_path, monkeypatch):
    monkeypatch.setattr(volatile, "_SETTLED_SECONDS", 600)
    monkeypatch.setattr(volatile, "_CHANGES_OF_CODE", 1)
    live = await start(project({"a.py": ""}), tmp_path / "cache")
    await until(lambda: project({"a.py": "def early(): ...\n"}) and live.volatile.paths)
    await live.loader.store.flush()
    project({"a.py": "def the_last_one(): ...\n"})
    await until(lambda: live.loader.store.status()["state"] == "ready")
    assert rows(live.loader.store.folder, "symbols", "name") == [("the_last_one",)]


async def test_a_save_looks_at_no_other_file(project, start, tmp_path, monkeypatch):
    live = await start(project(modules(5) | {"a.py": ""}), tmp_path / "cache")
    await live.loader.store.flush()
    saved_files, looked_at = live.saved_files, set()

    def watched(paths):
        looked_at.update((files := saved_files(paths)) or ())
        return files

    monkeypatch.setattr(live, "saved_files", watched)
    await save_often(live, project, 2)
    assert looked_at == {"a.py"}
    assert ("a.py", "version_1") in rows(live.loader.store.folder, "symbols", "path", "name")


async def save_often(live, project, times):
    for number in range(times):
        project({"a.py": f"def version_{number}(): ...\n"})
        await live.freshen(["a.py"])
        await live.wait_until_ready()
        await until(lambda: live.loader.store.status()["state"] == "ready")


async def test_compaction_keeps_an_open_table_readable_and_later_frees_the_disk(project, start, tmp_path, monkeypatch):
    monkeypatch.setattr(compaction, "MAX_COMMITS", 4)
    monkeypatch.setattr(compaction, "_MAX_COMPACTIONS", 3)
    live = await start(project(modules(5)), tmp_path / "cache")
    await live.loader.store.flush()
    folder = live.loader.store.folder
    reader = lancedb.connect(folder).open_table("symbols")
    count, first_files = reader.count_rows(), set(folder.glob("symbols.lance/data/*"))
    await save_often(live, project, 8)
    await until(lambda: any(each["metadata"]["total_fragments"] == "1" for each in reader.list_versions()[3:]))
    assert len(reader.to_arrow()) == count

    monkeypatch.setattr(compaction, "GRACE", timedelta(seconds=0.1))
    await save_often(live, project, 4)
    await until(lambda: not first_files & set(folder.glob("symbols.lance/data/*")))
    assert ("a.py", "version_3") in rows(folder, "symbols", "path", "name")


def test_the_index_of_vectors_finds_the_nearest_and_sees_later_writes(tmp_path):
    vectors = np.random.default_rng(0).integers(-127, 128, (MIN_INDEXED_ROWS + 1, 16), np.int8)
    vectors[:50] = 0  # of text with no word that the model knows
    file = SavedFile("key", pack_facts(snapshot_of({"a.py": "x = 1\n"}).document("a.py")))

    def write(numbers):
        keyed = {f"{number}.py": [(number, vectors[number].tobytes())] for number in numbers}
        jobs.replace_files(tmp_path, "chunks", dict.fromkeys([*keyed, "unembedded.py"], file), keyed)

    def nearest(number, *wanted):
        return jobs.nearest(tmp_path, vectors[number].tobytes(), 1, RowFilter(*wanted))[0]

    jobs.list_files(tmp_path, "chunks", VectorSpace("model", 16))
    write(range(MIN_INDEXED_ROWS))
    for count in (MIN_INDEXED_ROWS, 2 * MIN_INDEXED_ROWS):
        jobs.index_vectors(tmp_path, count)
    assert len(lancedb.connect(tmp_path).open_table("chunks").list_indices()) == 1
    write([MIN_INDEXED_ROWS])
    for number in (70, MIN_INDEXED_ROWS):
        assert nearest(number) == {number: vectors[number].tobytes()}
    assert list(nearest(70, (), ["99.py", "x' OR '1'='1"], True)) == [99]
    assert nearest(70, (), ["unembedded.py"], True) == nearest(70, ["go"]) == {}
