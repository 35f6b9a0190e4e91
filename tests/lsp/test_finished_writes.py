"""A request sees every write that had finished before it was sent, or says that it may not."""

import os
import shutil

import pytest

from benchmarks.write_then_ask import WATCHERS, run_rounds
from tests.support.lsp import at
from tests.support.platforms import posix_only
from tests.support.repositories import committed, git

RATE = "def rate(): ...\n"


def declaring(client, name="rate"):
    answer = client.request("caretd/symbol", {"name": name})
    return {item["path"] for item in answer["items"]}, answer["complete"]


@pytest.mark.parametrize("kind", WATCHERS)
def test_no_stale_answer_is_marked_complete(tmp_path, kind):
    verdicts = run_rounds(tmp_path, kind, rounds=60, seed=1, bystanders=0)
    assert verdicts["stale"] == 0
    assert verdicts["fresh"] > 50


@posix_only
@pytest.mark.parametrize("is_held", [False, True], ids=["free", "a shell stands in it"])
def test_a_worktree_that_is_removed_and_added_again(project, connect, tmp_path, is_held):
    root, tree = committed(project({"tax.py": RATE})), tmp_path / "tree"
    git(root, "worktree", "add", "--detach", tree)
    client = connect(tree)
    held = [os.open(tree, os.O_RDONLY)] if is_held else []
    git(root, "worktree", "remove", tree)
    answer = client.request("caretd/references", {"name": "rate"})
    assert (answer["complete"], answer["warnings"]) == (False, [". is not read: it is gone"])
    git(root, "worktree", "add", "--detach", tree)
    assert declaring(client) == ({"tax.py"}, True)
    (tree / "new.py").write_text(RATE)
    assert declaring(client) == ({"tax.py", "new.py"}, True)
    for descriptor in held:
        os.close(descriptor)


def test_rules_that_lie_outside_the_root(project, connect, tmp_path):
    top = committed(project({"app/a.py": RATE, "app/b.py": RATE}))
    git(top, "rm", "-r", "--cached", "app")
    client = connect(top / "app", env={"GIT_CONFIG_GLOBAL": str(tmp_path / "config")})
    (top / ".gitignore").write_text("a.py\n")
    assert declaring(client) == ({"b.py"}, True)
    git(top, "add", "--force", "app/a.py")
    assert declaring(client) == ({"a.py", "b.py"}, True)
    (tmp_path / "rules").write_text("b.py\n")
    git(top, "config", "--file", tmp_path / "config", "core.excludesFile", tmp_path / "rules")
    assert declaring(client) == ({"a.py"}, True)


def test_a_clone_that_loses_its_git_folder_becomes_part_of_the_workspace(project, connect):
    root = project({"vendor/tax.py": RATE, "vendor/.git/HEAD": ""})
    client = connect(root)
    assert declaring(client) == (set(), True)
    shutil.rmtree(root / "vendor/.git")
    assert declaring(client) == ({"vendor/tax.py"}, True)


def test_an_open_file_goes_with_the_rule_that_hides_it(project, connect):
    client = connect(root := project({"tax.py": RATE}))
    client.open("tax.py", RATE + "\n")
    for rules, paths in (("tax.py\n", set()), ("", {"tax.py"})):
        (root / ".caretdignore").write_text(rules)
        assert declaring(client) == (paths, True)


def test_a_hole_in_the_index_reaches_every_answer(project, connect):
    client = connect(project({"a.py": RATE, "sub/.caretdignore": "x\0", "sub/b.py": RATE}))
    place = {"textDocument": {"uri": client.uri("a.py")}, "position": at((0, 5))}
    requests = {"context": place | {"mode": "completion"}, "search": {"query": "rate"}, "repoMap": {}, "read": place}
    for method, params in requests.items():
        answer = client.request(f"caretd/{method}", params)
        assert not answer["complete"]
        assert any(warning.startswith("sub/b.py is not read") for warning in answer["warnings"])


def test_a_skipped_source_file_is_named_by_a_search_and_by_the_contexts_of_its_importers(project, connect):
    files = {"lib/table.py": f"ROWS = {'q' * 30_000!r}\n", "a.py": "from lib import table\n", "b.py": "", "c.png": "\0"}
    client, warning = connect(project(files)), "lib/table.py is not indexed: a line is longer than the limit"
    for answer in (client.request("caretd/search", {"query": "rows"}), client.context("a.py", (0, 0))):
        assert answer["warnings"][-1].startswith(warning)
        assert not answer["complete"]
    assert client.context("b.py", (0, 0))["warnings"] == []
