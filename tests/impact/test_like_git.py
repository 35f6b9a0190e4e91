"""The files that differ are those that real git lists, and one that is not compared has its cause."""

import os
import shutil

import pytest

from caretd_index.git.changes import NoChangesError
from caretd_index.vfs.reasons import Cause
from tests.support.platforms import posix_only
from tests.support.repositories import committed, git, replace_in

ONE, TWO = "def rate():\n    return 1\n", "def rate():\n    return 2\n"


def paths(found):
    return {change.path for change in found.files} | found.unread.keys()


def causes(found):
    return {path: reason.cause for path, reason in found.unread.items()}


def listed_by_git(root, base="HEAD"):
    untracked = "" if ".." in base else git(root, "ls-files", "-zo", "--exclude-standard")
    return set(filter(None, (git(root, "diff", "-z", "--name-only", "--no-renames", base) + untracked).split("\0")))


def touch_all(root):
    """So that git's index vouches for none."""
    for path in git(root, "ls-files", "-z").split("\0")[:-1]:
        os.utime(root / path, (1, 1))


@pytest.fixture
def root(project):
    """Its second commit changes a file in each of two folders."""
    committed(project({"a/x.py": ONE, "b/y.py": ONE, "b/z.py": ONE}))
    return committed(project({"a/x.py": TWO, "b/y.py": TWO}))


async def test_a_range_leaves_the_work_tree_out(root, project, changes):
    git(root, "switch", "--create", "topic", "HEAD~")
    (root / "b/y.py").unlink()
    committed(project({"b/z.py": TWO, "new.py": ONE}))
    project({"b/z.py": "uncommitted = 1\n", "untracked.py": ""})
    for base in ("main...HEAD", "main..HEAD", "HEAD...main", "main", "@~1"):
        assert paths(await changes(root, base)) == listed_by_git(root, base)
    found = await changes(root, "main...")
    assert found.files == [
        ("b/y.py", ONE, None),
        ("b/z.py", ONE, TWO),
        ("new.py", None, ONE),
    ]


@pytest.mark.parametrize(
    "commands",
    [
        ["update-index --split-index", "config splitIndex.maxPercentChange 100"],
        ["update-index --index-version 4 --split-index", "sparse-checkout set a"],
        ["sparse-checkout set --sparse-index a"],
    ],
    ids=["split", "split and sparse", "sparse index"],
)
async def test_kinds_of_index(root, project, changes, commands):
    for command in commands:
        git(root, *command.split())
    assert await changes(root) == ([], {}, [])
    git(project({"a/x.py": ONE, "a/staged.py": ONE}), "add", "a")
    for base in ("HEAD", "HEAD~"):
        assert paths(await changes(root, base)) == listed_by_git(root, base)
    assert ("b/y.py", ONE, TWO) in (await changes(root, "HEAD~")).files


async def test_a_partial_clone_fetches_nothing(root, project, tmp_path, changes):
    committed(project({"a/x.py": "x = 3\n", "b/y.py": "y = 3\n"}))
    git(root, "config", "uploadpack.allowFilter", "true")
    for name in ("blob:none", "tree:0"):
        git(tmp_path, "clone", f"--filter={name}", root.as_uri(), name[:4])
        replace_in(tmp_path / name[:4] / "b/z.py", "1", "2")
        assert (await changes(tmp_path / name[:4])).files == [("b/z.py", ONE, TWO)]
    found = await changes(tmp_path / "blob", "HEAD~")
    assert (causes(found), found.is_whole) == (dict.fromkeys(["a/x.py", "b/y.py"], Cause.NOT_IN_CLONE), False)
    with pytest.raises(NoChangesError, match="this clone is partial"):
        await changes(tmp_path / "tree", "HEAD~")
    git(tmp_path / "blob", "diff", "HEAD~")
    assert (await changes(tmp_path / "blob", "HEAD~")).is_whole


async def test_objects_outside_the_repository_are_not_read(root, tmp_path, changes):
    git(tmp_path, "clone", "--shared", root, clone := tmp_path / "clone")
    with pytest.raises(NoChangesError, match="`git repack -a` copies them"):
        await changes(clone)
    git(clone, "repack", "-a")
    assert paths(await changes(clone, "HEAD~")) == {"a/x.py", "b/y.py"}


@pytest.mark.parametrize(
    ("attributes", "autocrlf", "encoding"),
    [
        ("", "true", "utf-8"),
        ("*.py text eol=crlf", "false", "utf-8"),
        ('[attr]ours ident text\n"a b.py" ours', "false", "utf-8"),
        ("*.py text working-tree-encoding=UTF-16LE-BOM", "false", "utf-16"),
        ("* text=auto\n*.py working-tree-encoding=SHIFT-JIS", "false", "shift_jis"),
    ],
)
async def test_what_git_converts_is_no_change(project, changes, attributes, autocrlf, encoding):
    text = f'ID = "$Id$"\nNAME = "価格を計算する"\n{ONE}'
    root = project({".gitattributes": attributes, "a b.py": text.replace("\n", "\r\n").encode(encoding)})
    git(root, "init")
    git(root, "config", "core.autocrlf", autocrlf)
    (file := committed(root) / "a b.py").unlink()
    git(root, "checkout", ".")
    touch_all(root)
    assert paths(await changes(root)) == listed_by_git(root) == set()
    file.write_bytes(file.read_bytes().decode(encoding).replace("return 1", "return 2").encode(encoding))
    ((_, old, new),) = (await changes(root)).files
    assert old.replace("return 1", "return 2") == new != old


async def test_line_ends_that_git_keeps_are_a_change_of_layout(root, project, changes):
    committed(project({".gitattributes": "* text\nb/** -text\n"}))
    project(dict.fromkeys(["a/x.py", "b/y.py"], TWO.replace("\n", "\r\n")))
    assert (await changes(root)).files == [("b/y.py", TWO, TWO)]
    assert listed_by_git(root) == {"b/y.py"}


@pytest.mark.parametrize(("program", "setup"), [("lfs", "install --local"), ("crypt", "init")])
async def test_real_filters(project, changes, program, setup):
    if not shutil.which(f"git-{program}"):
        pytest.skip(f"git-{program} is not installed")
    name = "lfs" if program == "lfs" else "git-crypt"
    git(root := project({".gitattributes": f"*.py filter={name}\n", "a.py": ONE, "b.py": ONE}), "init")
    git(root, program, *setup.split())
    for file in root.glob("*.py"):
        os.utime(file, (2, 2))
    committed(root)
    if program == "lfs":
        touch_all(root)
    project({"a.py": TWO})
    found = await changes(root)
    assert (found.files, found.unread) == ([], {"a.py": (Cause.FILTERED, name, None)})
    assert listed_by_git(root) == {"a.py"}


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
async def test_a_command_that_a_conflict_has_stopped(root, project, changes, command):
    git(root, "switch", "--create", "side", "HEAD~")
    git(committed(project({"a/x.py": ONE.replace("1", "3"), "side.py": ONE})), command, "main", check=False)
    found = await changes(root)
    assert paths(found) == listed_by_git(root)
    assert "conflict is not resolved in a/x.py" in found.warnings[0]
    assert f"a {command} is under way" in found.warnings[1]


@posix_only
async def test_every_changed_file_is_named_but_no_secret_one(project, changes):
    kept = {"same.png": b"\0a", "run.sh": "", "was_file.py": ONE, ".gitignore": "*.log\n", ".caretdignore": "ours/\n"}
    changing = {"logo.png": b"\0a", "yarn.lock": "a", "node_modules/a.js": "a", "grows.py": ONE}
    secret = {".env": "a", "ours/a.py": "a", ".ssh/config": "a"}
    root = project(kept | changing | secret | {"gone.png": b"\0", "gone.key": "", "forced.log": ""})
    for name in ("link", "same_link"):
        (root / name).symlink_to("run.sh")
    committed(project({"a.py": ONE}, "project/sub"))
    git(root, "init")
    git(root, "add", "--force", "forced.log")
    git(root, "submodule", "add", "./sub")
    touch_all(committed(root))
    project(dict.fromkeys([*changing, *secret, "new.png", "new.pem"], b"\0b") | {"grows.py": ONE * 100_000})
    committed(project({"a.py": TWO}, "project/sub"))
    (root / "run.sh").chmod(0o755)
    for name in ("link", "was_file.py", "gone.png", "gone.key", "forced.log"):
        (root / name).unlink()
    for name in ("link", "was_file.py", "new_link"):
        (root / name).symlink_to("same.png")
    git(root, "rm", "--cached", "forced.log")
    found = await changes(root)
    assert paths(found) == listed_by_git(root) - {*secret, "gone.key", "new.pem"}
    assert found.files == [("was_file.py", ONE, None)]
    assert [causes(found)[path] for path in ("run.sh", "grows.py", "new.png", "link", "sub")] == [
        *(Cause.MODE, Cause.TOO_LARGE, Cause.BINARY, Cause.LINK, Cause.SUBMODULE)
    ]
    git(root, "config", "core.fileMode", "false")
    assert "run.sh" not in paths(await changes(root))


@posix_only
async def test_a_folder_that_has_become_a_link_is_not_entered(root, tmp_path, changes):
    (root / "b").rename(tmp_path / "outside")
    (tmp_path / "outside/.caretdignore").write_text("y.py\n")
    (root / "b").symlink_to(tmp_path / "outside")
    assert paths(await changes(root)) == listed_by_git(root) == {"b", "b/y.py", "b/z.py"}


def test_a_changed_secret_is_a_change_and_stays_masked(project, connect):
    text = 'DB_PASSWORD = "{}"\nAPI_SECRET = "Zk3vQ81xLm"\n\ndef connect():\n    return DB_PASSWORD\n'
    root = committed(project({"db.py": text.format("hunter2hunter")}))
    client = connect(project({"db.py": text.format("sword9fishing")}))
    for params in ({}, {"diff": git(root, "diff", "--unified=0")}):
        result = client.request("caretd/impact", params)
        assert [each["name"] for each in result["changed"] + result["affected"]] == ["DB_PASSWORD", "connect"]
        assert not any(secret in str(result) for secret in ("hunter2", "sword9", "Zk3v"))
    client.open("db.py", text.format("hunter2hunter") + "\ndef close(): ...\n")
    assert [each["name"] for each in client.request("caretd/impact", {})["changed"]] == ["close"]
