from caretd_index.git.uncommitted import Uncommitted
from tests.support.repositories import committed


async def test_a_commit_ends_its_edits_while_its_own_event_is_still_being_surveyed(project, start):
    root = committed(project({"land.py": "acres = 1\n"}))
    project({"land.py": "acres = 640\n"})
    live = await start(root)
    uncommitted = Uncommitted(live)
    uncommitted.note_ready()
    await uncommitted.catch_up()
    assert [edit.path for edit in uncommitted.edits({}, [])] == ["land.py"]
    committed(root)
    live.look_at(".git/index")
    assert not live.is_ready
    await uncommitted.catch_up()
    assert uncommitted.edits({}, []) == []
    await uncommitted.close()
