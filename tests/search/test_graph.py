import asyncio
import random

import pytest

from caretd_index.indexing.snapshot import Snapshot
from caretd_index.repo_map.centrality import central_definitions
from caretd_index.repo_map.graph import warm_up
from tests.search.editing import save
from tests.support.workspaces import files_of, snapshot_of

APP = files_of("""
    #- store.py
    class Store:
        def fetch(self): ...
        def vacuum(self): ...
    #- old_store.py
    class Store:
        def fetch(self): ...
    #- mail.py
    def send(): ...
    #- a.py
    from store import Store
    def a(): Store().fetch()
    #- b.py
    from store import Store
    def b(): Store().fetch()
    #- c.py
    import store
    def c(): store.Store()
    #- jobs/notify.py
    from mail import send
    def notify(): send()
""")


async def ranked(snapshot, focus=()):
    return [repr(entry.definition) for entry in (await central_definitions(snapshot, focus, 100)).best]


async def users(snapshot):
    return {repr(entry.definition): entry.users for entry in (await central_definitions(snapshot, (), 100)).best}


async def test_references_count_for_what_they_resolve_to():
    snapshot = snapshot_of(APP)
    found = await users(snapshot)
    assert (await ranked(snapshot))[0] == "store.py:Store"
    assert (found["store.py:Store"], found["store.py:Store.fetch"]) == (3, 2)
    assert (found["old_store.py:Store"], found["store.py:Store.vacuum"]) == (0, 0)


async def test_go_packages_and_methods_are_followed():
    files = files_of("""
        #- go.mod
        module example.com/app
        #- db/db.go
        package db
        type Conn struct{}
        func Open() *Conn { return nil }
        #- db/query.go
        package db
        func (c *Conn) Query() {}
        #- main.go
        package main
        import "example.com/app/db"
        func main() { var c *db.Conn = db.Open(); c.Query() }
    """)
    found = {
        name.rpartition(":")[2].rpartition(".")[2]: count for name, count in (await users(snapshot_of(files))).items()
    }
    assert (found["Conn"], found["Open"], found["Query"]) == (2, 1, 1)


@pytest.mark.parametrize("focus", ["jobs/notify.py", "jobs"])
async def test_the_focus_lifts_what_it_uses_and_declares(focus):
    assert set((await ranked(snapshot_of(APP), [focus]))[:2]) == {"mail.py:send", "jobs/notify.py:notify"}


async def test_an_unknown_focus_changes_nothing():
    assert await ranked(snapshot_of(APP), ["nowhere.py"]) == await ranked(snapshot_of(APP))


async def test_use_by_tests_counts_for_little():
    tests = {f"tests/test_{number}.py": "from mail import send\nsend()\n" for number in range(6)}
    assert (await ranked(snapshot_of(APP | tests)))[0] == "store.py:Store"


async def test_buffers_count_and_stay_with_their_client():
    snapshot = snapshot_of(APP, {"store.py": "class Shelf: ...\n", "draft.py": "from mail import send\nsend()\n"})
    found = await users(snapshot)
    assert "store.py:Store" not in found
    assert (found["store.py:Shelf"], found["mail.py:send"]) == (0, 2)
    assert await ranked(Snapshot(snapshot.tables)) == await ranked(snapshot_of(APP))


async def test_workspaces_without_code_have_an_empty_map():
    assert await ranked(snapshot_of({})) == []
    assert await ranked(snapshot_of({"notes.txt": "hello\n", "empty.py": ""})) == []


async def test_a_changed_manifest_moves_the_links():
    manifest = '{"compilerOptions": {"baseUrl": ".", "paths": {"@lib/*": ["%s/*"]}}}'
    library = "export function run() {}\n"
    main = 'import { run } from "@lib/run";\nrun();\n'
    snapshot = snapshot_of(
        {"tsconfig.json": manifest % "one", "one/run.ts": library, "two/run.ts": library, "main.ts": main}
    )
    assert (await ranked(snapshot))[0] == "one/run.ts:run"
    save(snapshot, "tsconfig.json", manifest % "two")
    assert (await ranked(Snapshot(snapshot.tables)))[0] == "two/run.ts:run"


VERSIONS = {
    "store.py": [APP["store.py"], "class Store:\n    def vacuum(self): ...\n", "from old_store import *\n", "x = 1\n"],
    "old_store.py": [APP["old_store.py"], "class Store: ...\ndef send(): ...\n"],
    "mail.py": [APP["mail.py"], "from store import Store as send\n", "from old_store import send\n"],
    "a.py": [APP["a.py"], "from mail import send as post\npost().fetch()\n", "from store import *\nStore().vacuum()\n"],
    "c.py": [APP["c.py"], "import mail\nmail.send()\n"],
}


@pytest.mark.parametrize("seed", range(10))
async def test_a_revised_graph_equals_a_new_one(seed):
    choose, files = random.Random(seed).choice, dict(APP)
    snapshot = snapshot_of(files)
    for _ in range(25):
        path = choose(sorted(VERSIONS))
        if text := choose([*VERSIONS[path], None]):
            files[path] = text
            save(snapshot, path, text)
        else:
            files.pop(path, None)
            snapshot.tables.remove(path)
        snapshot = Snapshot(snapshot.tables)
        assert await users(snapshot) == await users(snapshot_of(files))
        assert await ranked(snapshot) == await ranked(snapshot_of(files))


async def test_files_may_change_during_a_build_and_a_build_may_be_cancelled():
    snapshot = snapshot_of(APP)
    build = asyncio.create_task(warm_up(snapshot.tables))
    for _ in range(3):
        await asyncio.sleep(0)
    snapshot.tables.remove("store.py")
    save(snapshot, "mail.py", VERSIONS["mail.py"][2])
    await asyncio.sleep(0)
    build.cancel()
    files = {path: document.text for path, document in snapshot.tables.documents.items()}
    assert await ranked(Snapshot(snapshot.tables)) == await ranked(snapshot_of(files))


async def test_a_request_without_patience_takes_the_graph_as_it_is():
    snapshot = snapshot_of(APP)
    assert len((await central_definitions(snapshot, (), 100, patience=0)).best) < len(await ranked(snapshot_of(APP)))
    assert await ranked(snapshot) == await ranked(snapshot_of(APP))


async def test_a_very_large_graph_is_not_built_before_a_request_has_wanted_it():
    snapshot = snapshot_of(APP)
    snapshot.tables.line_count = 10_000_000
    assert not await warm_up(snapshot.tables)
    assert not (await central_definitions(snapshot, (), 100, patience=0)).is_whole
    assert await warm_up(snapshot.tables)
    assert (await central_definitions(snapshot, (), 100, patience=0.15)).is_whole
