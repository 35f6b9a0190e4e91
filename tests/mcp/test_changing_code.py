"""The tools for changing code, and how an agent reaches the right workspace."""

import json
import re

import pytest
from mcp.types import ListRootsResult, Root

from caretd.mcp.gateway import MAX_USUAL_ANSWER_SIZE
from caretd_index.text.tokens import count_tokens
from tests.support import shapes
from tests.support.agents import agent_in
from tests.support.lsp import caretd
from tests.support.repositories import committed, git, replace_in

WORDY = "def wordy():\n" + "".join(f"    international_understanding_{n} = {'information_' * 8}\n" for n in range(300))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return committed(shapes.write(tmp_path_factory.mktemp("shapes"), {"wordy.py": WORDY}))


@pytest.fixture(scope="module")
def agent(root):
    with agent_in(root) as agent:
        yield agent


def test_the_schemas_and_instructions_are_short(agent):
    tools = [
        {"name": t.name, "description": t.description, "input_schema": t.input_schema} for t in agent.tools().values()
    ]
    assert count_tokens(json.dumps(tools) + agent.instructions()) < 2000
    assert agent.tools()["find_references"].meta == {"anthropic/alwaysLoad": True}


def test_a_symbol_is_named_in_any_way(agent):
    for tool in ("find_references", "read_code"):
        ways = {"name": "Plot.area"}, {"path": "land.py", "line": 2}, {"path": "land.py", "name": "area"}
        assert len({agent.ask(tool, **way) for way in ways} | {agent.ask(tool, name="Plot.area", path="")}) == 1
    assert "name, or path and line" in agent.refusal("find_references", path="land.py")


def test_relations_and_outlines(agent):
    assert "class Tile" in agent.ask("find_references", name="Shape", relation="subtypes", depth=2)
    assert "in covered" in agent.ask("find_references", name="Square.area", relation="")
    assert "11-12: class Tile(Square)" in agent.ask("read_code", path="shapes.py")


def test_a_usual_answer_fits_every_host_and_goes_on(agent):
    text = agent.ask("read_code", name="wordy")
    assert len(text.encode()) <= MAX_USUAL_ANSWER_SIZE < len(agent.ask("read_code", name="wordy", budget=2000))
    line = int(re.search(r"read on from line (\d+)", text)[1])
    assert f"\n{line}: " in agent.ask("read_code", name="wordy", from_line=line)
    assert f"\n{line}: " in agent.ask("read_code", path="wordy.py", from_line=line)


def test_the_impact_of_an_edit_that_was_just_saved(agent, root):
    replace_in(root / "shapes.py", "scale * scale", "scale ** 2")
    text = agent.ask("get_impact")
    git(root, "checkout", ".")
    assert "tests/test_square.py: test_area" in text


def test_an_empty_or_null_argument_is_as_if_left_out(agent):
    assert agent.ask("get_context", path="") == agent.ask("get_context", path=None) == agent.ask("get_context")


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_hosts_roots_are_used_unless_one_is_chosen(project, mode):
    first, second = (project({"pay.py": f"def pay({name}): ...\n"}, name) for name in ("first", "second"))
    elsewhere = project({}, "elsewhere")

    async def roots(context):
        return ListRootsResult(roots=[Root(uri=folder.as_uri()) for folder in (first, second)])

    with agent_in(None, cwd=elsewhere, list_roots_callback=roots, mode=mode) as agent:
        paths = re.findall(r"^(.*pay\.py):1$", agent.ask("find_symbol", name="pay"), re.MULTILINE)
        assert [re.search(r"pay\((\w+)", agent.ask("read_code", path=path))[1] for path in paths] == ["first", "second"]
    with agent_in(elsewhere, list_roots_callback=roots, mode=mode) as agent:
        text = agent.ask("find_symbol", name="pay")
        assert str(elsewhere) in text
        assert "--root" in text


def test_paths_in_a_nested_worktree_are_told_apart(project):
    root = committed(project({"pay.py": "def pay(main): ...\n"}))
    git(root, "worktree", "add", ".worktrees/side")
    (root / ".worktrees/side/pay.py").write_text("def pay(side): ...\n")
    with agent_in(root) as agent:
        assert ".worktrees/side/pay.py:1" in agent.ask("get_context", path=".worktrees/side/pay.py", line=1)
        paths = re.findall(r"^(.*pay\.py):1$", agent.ask("find_symbol", name="pay"), re.MULTILINE)
        assert [re.search(r"pay\((\w+)", agent.ask("read_code", path=path))[1] for path in paths] == ["main", "side"]


@pytest.mark.parametrize("is_editor_first", [True, False])
def test_an_agent_at_the_top_sees_an_editor_on_a_subfolder(project, connect, is_editor_first):
    root = committed(project({"app/pay.py": "def pay(): ...\n", "top.py": ""}))
    if not is_editor_first:
        caretd("index", cwd=root)
    editor = connect(root / "app", daemon=True)
    editor.move("pay.py", editor.open("pay.py", "def pay(unsaved):\n    ‸"))
    assert editor.status()["files"] == 1
    with agent_in(root) as agent:
        assert "app/pay.py:1\n```python\n1: def pay(unsaved):" in agent.ask("get_context")


def test_doctor_names_a_split(project, tmp_path):
    root = project({"pay.py": ""})
    caretd("index", cwd=root, env={"CARETD_CACHE_DIR": str(tmp_path / "other")})
    assert re.search(rf"split.*{re.escape(str(tmp_path / 'other'))}", caretd("doctor", cwd=root).stdout)
