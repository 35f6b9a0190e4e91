from caretd_index.embeddings.vectors import MIN_SPARE_VECTORS, VectorCache
from tests.support.live import contents_under


def batch(start, count):
    return {key: key.to_bytes(8, signed=True) for key in range(start, start + count)}


async def saved(folder, *batches):
    cache = VectorCache(folder, 8)
    for vectors in batches:
        await cache.add(vectors)
    await cache.settle([], must_purge=False)
    return cache


async def test_vectors_are_kept_for_this_model_and_the_last(tmp_path):
    await saved(tmp_path / "one", batch(-1, 3))
    assert await (await saved(tmp_path / "two")).read(range(3)) == {}
    assert await (await saved(tmp_path / "one")).read(range(-5, 5)) == batch(-1, 3)
    cache = await saved(tmp_path / "three")
    assert len(list(tmp_path.iterdir())) == 2
    await cache.settle([], must_purge=True)
    assert [folder.name for folder in tmp_path.iterdir()] == ["three"]


async def test_only_the_oldest_unused_vectors_are_pruned(tmp_path):
    in_use, old, recent = batch(0, 10), batch(10, MIN_SPARE_VECTORS), batch(100_000, 10)
    cache = await saved(tmp_path / "model", in_use)
    await cache.add(old)
    assert await cache.settle(list(in_use), must_purge=False)
    assert await cache.read(old) == old
    await cache.add(recent)
    assert await cache.settle(list(in_use), must_purge=False)
    assert await cache.read(in_use | recent) == in_use | recent
    assert len(await cache.read(old | recent)) == MIN_SPARE_VECTORS // 2


async def test_a_purge_leaves_no_byte_of_an_unused_vector(tmp_path):
    cache = await saved(tmp_path / "model", {1: b"in--use!", 2: b"unwanted"})
    await cache.settle([1], must_purge=True)
    stored = b"".join(contents_under(tmp_path).values())
    assert (b"in--use!" in stored, b"unwanted" in stored) == (True, False)


async def test_another_cache_is_only_read_and_only_what_is_wanted_is_copied(tmp_path):
    for name in ("theirs", "damaged"):
        await saved(tmp_path / name / "model", batch(0, 10))
    for file in contents_under(tmp_path / "damaged"):
        file.write_bytes(b"damaged")
    before = contents_under(tmp_path / "theirs") | contents_under(tmp_path / "damaged")
    cache = await saved(tmp_path / "ours/model")

    assert await cache.gather([1, 2], [tmp_path / "gone", tmp_path / "damaged"]) == {1, 2}
    assert await cache.gather([1, 2, 2, 99], [tmp_path / "theirs"]) == {99}
    assert await cache.read(range(10)) == batch(1, 2)
    assert contents_under(tmp_path / "theirs") | contents_under(tmp_path / "damaged") == before
    assert not (tmp_path / "gone").exists()
