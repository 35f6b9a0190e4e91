import numpy as np
import pytest

from caretd_index.embeddings.directions import cosines
from caretd_index.embeddings.reader import VectorReader
from caretd_index.embeddings.store import FEWEST_INDEXED_ROWS, FEWEST_SPARE_ROWS, VectorStore
from tests.support.live import files_under

DIMENSIONS = 16


def batch(start, count):
    rows = np.random.default_rng(start).integers(-127, 128, (count, DIMENSIONS), np.int8)
    return {start + at: row.tobytes() for at, row in enumerate(rows)}


def saved(folder, *batches):
    store = VectorStore(folder, DIMENSIONS)
    for vectors in batches:
        store.add(vectors)
    return store


def contents(folder):
    return {file: file.read_bytes() for file in files_under(folder)}


def test_vectors_are_kept_for_this_model_and_the_last(tmp_path):
    saved(tmp_path / "one", batch(0, 3))
    assert saved(tmp_path / "two").absent(range(3)) == {0, 1, 2}
    assert saved(tmp_path / "one").absent(range(5)) == {3, 4}
    store = saved(tmp_path / "three")
    assert len(list(tmp_path.iterdir())) == 2
    store.settle([], must_purge=True)
    assert [folder.name for folder in tmp_path.iterdir()] == ["three"]


def test_only_the_oldest_unused_vectors_are_pruned(tmp_path):
    in_use, old, recent = batch(0, 10), batch(10, FEWEST_SPARE_ROWS), batch(100_000, 10)
    store = saved(tmp_path / "model", in_use, old)
    store.settle(list(in_use))
    assert not store.absent(list(old))
    store.add(recent)
    store.settle(list(in_use))
    assert not store.absent([*in_use, *recent])
    assert len(old) + len(recent) - len(store.absent(list(old))) == FEWEST_SPARE_ROWS // 2


def test_many_small_writes_leave_few_files(tmp_path):
    saved(tmp_path / "model", *(batch(number, 1) for number in range(60)))
    assert len(files_under(tmp_path)) < 70


@pytest.mark.parametrize("count", [300, FEWEST_INDEXED_ROWS])
def test_a_search_finds_the_nearest_with_exact_cosines_and_sees_later_writes(tmp_path, count):
    blank = dict.fromkeys(range(-50, 0), bytes(DIMENSIONS))  # of text with no word that the model knows
    vectors, later = batch(0, count) | blank, batch(100_000, 5)
    store, reader = saved(tmp_path / "model", vectors), VectorReader(tmp_path / "model")
    assert bool(store.lance.list_indices()) == (count >= FEWEST_INDEXED_ROWS)
    query = later[100_000]
    exact = dict(zip(vectors, cosines(query, b"".join(vectors.values())), strict=True))

    found = reader.cosines(query, 20, [7, -1, 999_999])
    assert found.items() <= exact.items()
    assert found.keys() >= {7, -1, *sorted(exact, key=exact.get)[-10:]}
    store.add(later)
    store.compact()
    assert reader.cosines(query, 1, []) == {100_000: pytest.approx(1)}


def test_a_purge_leaves_nothing_of_the_old_table_or_its_index(tmp_path):
    store = saved(tmp_path / "model", batch(0, FEWEST_INDEXED_ROWS + 1))
    before = {file for file in files_under(tmp_path) if {"data", "_indices"} & set(file.parts)}
    store.settle(range(FEWEST_INDEXED_ROWS), must_purge=True)
    assert not before & set(files_under(tmp_path))
    assert store.absent(range(FEWEST_INDEXED_ROWS + 1)) == {FEWEST_INDEXED_ROWS}
    assert store.lance.list_indices()


def test_another_store_is_only_read_and_only_what_is_wanted_is_copied(tmp_path):
    vectors = batch(0, 10)
    saved(tmp_path / "theirs/model", vectors)
    saved(tmp_path / "damaged/model", vectors)
    for file in (tmp_path / "damaged").rglob("data/*"):
        file.write_bytes(b"damaged")
    before = contents(tmp_path / "theirs") | contents(tmp_path / "damaged")
    store = saved(tmp_path / "ours/model")

    assert store.copy([1, 2], tmp_path / "gone/model")
    assert store.copy([1, 2], tmp_path / "damaged/model")
    assert not store.copy([1, 2, 2], tmp_path / "theirs/model")
    assert store.read()["key"].to_pylist() == [1, 2]
    assert VectorReader(tmp_path / "ours/model").cosines(vectors[2], 1, []) == {2: pytest.approx(1)}
    assert contents(tmp_path / "theirs") | contents(tmp_path / "damaged") == before
    assert not (tmp_path / "gone").exists()
