"""The store is a cache: it saves parsing, stays small, and no fault of it reaches an answer."""

import os
import random
import resource
import shutil
import sqlite3
from unittest.mock import patch

import pytest

from caretd_index.storage import catalogue
from caretd_index.storage.records import Checkpoint, FileAnalysis, FileRecord, PackedFacts, Summary
from caretd_index.storage.store import Store
from tests.support.live import contents_under, files_under, until


class Owner:
    has_every_save = True

    def __init__(self):
        self.keys, self.refused, self.was_told = {}, set(), False

    def checkpoint(self):
        return Checkpoint([FileRecord(path, 0, None, key, None, None) for path, key in self.keys.items()], [])

    def saved_files(self, paths):
        return None

    def sibling_caches(self):
        return []

    def refused_among(self, paths):
        return self.refused & paths

    def note_refused(self):
        self.was_told = True


@pytest.fixture
def owner(monkeypatch):
    monkeypatch.setattr(catalogue, "find_spec", lambda name: None)  # these tests are of the analyses alone
    return Owner()


def content_of(key):
    return random.Random(key).randbytes(4000)


def save(kept, owner, path, version):
    owner.keys[path] = key = f"{path}@{version}"
    kept.save(key, path, FileAnalysis(PackedFacts(Summary("", "", 1, 0, 0, False, False), "", content_of(key)), b""))


async def started(folder, owner):
    kept = Store(folder, owner)
    await kept.take_restored()
    return kept


async def filled(folder, owner):
    kept = await started(folder, owner)
    for number in range(200):
        save(kept, owner, f"{number}.py", 0)
    await kept.flush()
    return kept


async def found(kept, owner):
    loaded = await kept.load(list(owner.keys.values()), may_wait=True)
    assert all(analysis.facts.compressed == content_of(key) for key, analysis in loaded.items())
    return len(loaded)


def size_of(folder):
    return sum(file.stat().st_size for file in files_under(folder))


async def test_two_thousand_saves_leave_it_small(tmp_path, owner):
    kept = await filled(tmp_path, owner)
    one_index = size_of(tmp_path)
    for version in range(1, 2001):
        save(kept, owner, "0.py", version)
        if version % 25 == 0 or version < 40:
            await kept.flush()
            assert size_of(tmp_path) < 2.6 * one_index
    assert await found(kept, owner) == 200
    assert kept.status()["state"] == "ready"
    assert "rebuilt" not in kept.status()["detail"]


async def test_thirty_branches_cost_less_than_three_indexes(tmp_path, owner):
    kept = await filled(tmp_path, owner)
    one_index, main = size_of(tmp_path), dict(owner.keys)
    for branch in range(1, 31):
        owner.keys = dict(main)
        for number in random.Random(branch).sample(range(200), 15):
            save(kept, owner, f"{number}.py", branch)
        await kept.flush()
        assert size_of(tmp_path) < 2.6 * one_index
    owner.keys = main
    assert await found(kept, owner) >= 185


def overwrite(file):
    file.write_bytes(b"damaged" * 1000)


def cut_in_half(file):
    os.truncate(file, file.stat().st_size // 2)


def change_one_row(file):
    file.write_bytes(file.read_bytes().replace(content_of("7.py@0")[100:120], bytes(20)))


def change_the_checkpoint(file):
    with sqlite3.connect(file) as database:
        database.execute("UPDATE checkpoint SET data = 7")
    database.close()


@pytest.mark.parametrize("damage", [overwrite, cut_in_half, change_one_row, change_the_checkpoint])
async def test_a_damaged_store_says_so_and_fills_again(tmp_path, owner, damage):
    await (await filled(tmp_path, owner)).close()
    damage(*files_under(tmp_path))
    kept = await started(tmp_path, owner)
    assert await found(kept, owner) < 200
    assert "rebuilt" in kept.status()["detail"]
    for path in owner.keys:
        save(kept, owner, path, 0)
    await kept.close()
    assert await found(await started(tmp_path, owner), owner) == 200


async def test_damage_anywhere_gives_right_rows_or_none(tmp_path, owner):
    await (await filled(tmp_path, owner)).close()
    (file,) = files_under(tmp_path)
    whole, rng = file.read_bytes(), random.Random(0)
    for _ in range(60):
        at = rng.randrange(0, len(whole), 8192) + rng.choice([0, 8, 30, 100, 8100])  # where SQLite keeps its structure
        file.write_bytes(whole[:at] + rng.randbytes(12) + whole[at + 12 :])
        kept = await started(tmp_path, owner)
        await found(kept, owner)
        await kept.flush()
        assert kept.status()["state"] == "ready"


async def test_a_store_that_is_deleted_in_use_says_so(tmp_path, owner):
    kept = await filled(tmp_path / "cache", owner)
    shutil.rmtree(tmp_path / "cache")
    save(kept, owner, "0.py", 1)
    await kept.flush()
    assert "rebuilt" in kept.status()["detail"]
    assert await found(kept, owner) == 1
    assert await found(await filled(tmp_path / "cache", owner), owner) == 200


async def test_a_read_that_fails_is_not_taken_for_damage(tmp_path, owner):
    kept = await filled(tmp_path, owner)
    with patch.object(sqlite3, "connect", side_effect=OSError("Too many open files")):
        assert await found(kept, owner) == 0
    assert await found(kept, owner) == 200
    assert "rebuilt" not in kept.status().get("detail", "")


async def test_a_disk_that_takes_no_more_keeps_what_is_stored(tmp_path, owner):
    kept = await filled(tmp_path, owner)
    for number in range(200, 300):
        save(kept, owner, f"{number}.py", 0)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        await kept.flush()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert kept.status()["state"] == "failed"
    assert await found(await started(tmp_path, owner), owner) == 200
    await kept.flush()
    assert await found(await started(tmp_path, owner), owner) == 300


async def test_a_file_that_was_denied_between_runs_is_erased(tmp_path, owner):
    def is_on_disk():
        return any(content_of("7.py@0")[100:150] in data for data in contents_under(tmp_path).values())

    await (await filled(tmp_path, owner)).close()
    assert is_on_disk()
    del owner.keys["7.py"]
    owner.refused = {"7.py"}
    kept = Store(tmp_path, owner)
    kept.write_soon()
    await until(lambda: kept.status()["state"] == "ready")
    assert owner.was_told
    assert not is_on_disk()
    assert await found(kept, owner) == 199
