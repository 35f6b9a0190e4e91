"""`caretd/impact` in each state that a repository may be in."""

import pytest

from tests.support.lsp import LspError
from tests.support.platforms import posix_only
from tests.support.repositories import committed, git

ONE, TWO = "def rate():\n    return 1\n", "def rate():\n    return 2\n"


@pytest.fixture
def root(project):
    """With two commits, and a tag on the first."""
    root = committed(project({"src/tax.py": ONE, "logo.png": b"\x89PNG\0a", ".env": "KEY=old\n"}))
    git(root, "tag", "--annotate", "first", "--message", "first")
    (root / "src/tax.py").write_text(TWO)
    return committed(root)


def changes(client, **params):
    return [(each["path"], each["change"]) for each in client.request("caretd/impact", params)["changed"]]


def test_a_base_is_any_revision(root, connect):
    git(root, "gc")
    client = connect(root)
    assert changes(client) == changes(client, base="main") == []
    for base in ("HEAD~1", "HEAD^", "first", git(root, "rev-parse", "--short", "HEAD~").strip()):
        assert changes(client, base=base) == [("src/tax.py", "body")]
    for base in ("nowhere", "HEAD~9", "--output=x", "../../config"):
        with pytest.raises(LspError, match="names no single commit"):
            changes(client, base=base)


def test_no_repository(project, connect):
    with pytest.raises(LspError, match="not in a git repository"):
        changes(connect(project({"tax.py": ONE})))


def test_no_commit_yet(project, connect):
    git(root := project({"tax.py": ONE}), "init")
    client = connect(root)
    assert changes(client) == [("tax.py", "added")]
    assert "no commit yet" in client.request("caretd/impact", {})["warnings"][0]


def test_a_shallow_clone(root, connect, tmp_path):
    git(tmp_path, "clone", "--depth=1", root.as_uri(), "shallow")
    (tmp_path / "shallow/src/tax.py").write_text(ONE)
    client = connect(tmp_path / "shallow")
    assert changes(client) == [("src/tax.py", "body")]
    with pytest.raises(LspError, match="shallow"):
        changes(client, base="HEAD~1")


def test_a_worktree_and_a_subfolder(root, connect, tmp_path):
    git(root, "worktree", "add", tmp_path / "tree", "first")
    client = connect(tmp_path / "tree" / "src")
    assert changes(client) == []
    assert changes(client, base="main") == [("tax.py", "body")]


def test_a_merge_conflict(root, connect):
    git(root, "checkout", "-b", "side", "first")
    (root / "src/tax.py").write_text(ONE.replace("1", "3"))
    git(committed(root), "merge", "main", check=False)
    result = connect(root).request("caretd/impact", {})
    assert "rate" in [each["name"] for each in result["changed"]]
    assert "conflict is not resolved in src/tax.py" in result["warnings"][0]


def test_a_binary_file_is_named_and_a_secret_one_is_not_read(root, connect):
    (root / "logo.png").write_bytes(b"\x89PNG\0b")
    (root / ".env").write_text("KEY=swordfish\n")
    text = connect(root).request("caretd/impact", {})["text"]
    assert "logo.png" in text
    assert "KEY" not in text


def test_line_ends_that_git_converts_are_no_change(root, connect):
    (root / "src/tax.py").write_bytes(TWO.replace("\n", "\r\n").encode())
    assert changes(connect(root)) == []


@posix_only
def test_a_repositorys_configuration_runs_nothing(root, connect, tmp_path):
    trap = f"touch {tmp_path / 'ran'}"
    for key in ("core.fsmonitor", "diff.external", "filter.trap.clean", "filter.trap.smudge", "diff.trap.textconv"):
        git(root, "config", key, trap)
    (root / ".gitattributes").write_text("* filter=trap diff=trap\n")
    (root / "src/tax.py").write_text(ONE)
    assert changes(connect(root)) == [("src/tax.py", "body")]
    assert not (tmp_path / "ran").exists()
