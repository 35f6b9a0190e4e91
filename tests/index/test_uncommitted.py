from caretd_index.git.uncommitted import Uncommitted
from tests.support.repositories import committed


async def test_a_commit_ends_its_edits(project, start):
    root = committed(project({"land.py": "acres = 1\n"}))
    project({"land.py": "acres = 640\n"})
    live = await start(root)
    uncommitted = Uncommitted(live)
    uncommitted.note_ready()
    await uncommitted.catch_up()
    assert [edit.path for edit in uncommitted.edits({}, [])] == ["land.py"]
    committed(root)
    await live.settle()
    await uncommitted.catch_up()
    assert uncommitted.edits({}, []) == []
    await uncommitted.close()
