"""A diff, in each form that git and diff print, gives both versions of its files, whether or not it is applied."""

import random
import subprocess

import pytest

from caretd_index.git.changes import NoChangesError
from caretd_index.git.patches import changes_in
from caretd_index.vfs.reasons import Cause
from tests.support.platforms import posix_only
from tests.support.repositories import committed, git

pytestmark = posix_only

ODD_NAMES = ["a b/c d.py", 'quo"te b/x.py', "größe 2.py", "tab\there.py", "back\\slash.py", "a/b.py", "b/a.py"]


def source(name, changed=()):
    return "".join(f"-- {name}_{line} = {line + 1000 * (line in changed)}\n\n" for line in range(20))


async def read(workspace, diff):
    await workspace.settle()
    return changes_in(diff, workspace.snapshot({}), workspace.gate, workspace.skipped)


def texts(found):
    return {path: (old, new) for path, old, new in found.files}


@pytest.mark.parametrize(
    "command",
    [
        "diff HEAD~2",
        "diff HEAD~2 --no-prefix --unified=0",
        "diff HEAD~2 --color=always --ws-error-highlight=all --binary",
        "diff HEAD~2 --src-prefix=old/ --dst-prefix=newer/ --no-renames",
        "-c diff.mnemonicPrefix=true -c core.quotePath=false diff HEAD~2 --find-copies-harder",
        "diff HEAD~2 --no-prefix --find-copies-harder --stat --patch",
        "format-patch --stdout HEAD~2",
        "log --patch -2",
        "show --color=always HEAD~ HEAD",
    ],
)
async def test_gits_forms(project, start, command):
    before = {path: source(f"odd{at}") for at, path in enumerate(ODD_NAMES)}
    before |= {path: source(path[:4]) for path in ("gone.py", "old name.py", "pure.py", "kept.py", "mode me.sh")}
    root = committed(project(before | {"logo 1.png": b"\0a", ".env": "A=1\n"}))
    after = before | {path: source(f"odd{at}", {0, 19}) for at, path in enumerate(ODD_NAMES)}
    after |= {"gone.py": None, "old name.py": None, "new name.py": source("old ", {9}), "pure.py": None}
    after |= {"pure b/moved.py": source("pure"), "copy.py": source("kept", {3}), "em pty.py": "", "new.py": "a = 1\n"}
    for path in ("gone.py", "old name.py", "pure.py"):
        (root / path).unlink()
    (root / "mode me.sh").chmod(0o755)
    (root / "link").symlink_to("new.py")
    committed(project({path: text for path, text in after.items() if text is not None}))
    second = {"new name.py": source("old ", {9, 10}), "a/b.py": source("odd5", {0, 1, 19}), "new.py": "a = 2\n"}
    committed(project(second | {"logo 1.png": b"\0b", ".env": "A=2\n"}))
    expected = {path: (before.get(path), new) for path, new in (after | second).items() if before.get(path) != new}
    diff, workspace = git(root, *command.split()), await start(root)
    for state in ("HEAD", "HEAD~2"):
        git(root, "checkout", state)
        found = await read(workspace, diff)
        assert texts(found) == expected
        causes = {path: reason.cause for path, reason in found.unread.items()}
        assert causes == {"logo 1.png": Cause.BINARY, "mode me.sh": Cause.MODE, "link": Cause.LINK}


async def test_a_combined_diff_is_the_change_from_the_first_parent(project, start):
    root = committed(project({"a b.py": source("a")}))
    git(root, "branch", "side")
    committed(project({"a b.py": (ours := source("a", {1}))}))
    git(root, "switch", "side")
    committed(project({"a b.py": source("a").replace("= 1\n", "= 7\n")}))
    git(root, "switch", "main")
    git(root, "merge", "side", check=False)
    workspace = await start(root)
    assert texts(await read(workspace, git(root, "diff"))) == {"a b.py": (ours, (root / "a b.py").read_text())}
    committed(project({"a b.py": (merged := source("a", {18}))}))
    for flag in ("--cc", "-c"):
        assert texts(await read(workspace, git(root, "show", flag))) == {"a b.py": (ours, merged)}


@pytest.mark.parametrize(
    ("folder", "arguments"),
    [
        (".", "-u ../old.py shop/cost.py"),
        (".", "-u ../old.py {root}/shop/cost.py"),
        (".", "-ru ../earlier ."),
        ("..", "-ru earlier project"),
        ("shop", "-u ../../old.py cost.py"),
    ],
)
async def test_diffs_own_forms(project, start, tmp_path, folder, arguments):
    old, new = source("a"), source("a", {5})
    root = project({"shop/cost.py": new})
    project({"shop/cost.py": old, "../old.py": old}, "earlier")
    command = ["diff", *arguments.format(root=root).split()]
    diff = subprocess.run(command, cwd=root / folder, capture_output=True, text=True).stdout
    assert texts(await read(await start(root), diff)) == {"shop/cost.py": (old, new)}


async def test_a_workspace_in_a_subfolder(project, start):
    top = committed(project({"app/a.py": "a = 1\n", "other/b.py": "b = 1\n", "other/.env": "1"}))
    project({"app/a.py": "a = 2\n", "other/b.py": "b = 2\n", "other/.env": "2"})
    workspace = await start(top / "app")
    found = await read(workspace, git(top, "diff"))
    assert (found.files, list(found.unread)) == ([("a.py", "a = 1\n", "a = 2\n")], ["../other/b.py"])
    assert (await read(workspace, git(top / "app", "diff", "--relative"))).files == found.files


async def test_thousands_of_hunks_are_found_after_the_file_has_shifted(project, start):
    rng, lines = random.Random(0), [f"line_{number} = {number % 7}\n" for number in range(30_000)]
    committed(project({"long.txt": "".join(lines)}))
    changed = [line.replace("=", "+=") if at % 10 == 5 else line for at, line in enumerate(lines)]
    diff, extra = git(project({"long.txt": "".join(changed)}), "diff"), set(rng.sample(range(0, 30_000, 10), 500))
    old, new = ("".join("#\n" * (at in extra) + line for at, line in enumerate(each)) for each in (lines, changed))
    assert texts(await read(await start(project({"long.txt": new})), diff)) == {"long.txt": (old, new)}


async def test_a_patch_cannot_unmask_a_secret(project, start):
    workspace = await start(project({"db.py": 'PASSWORD = "hunter2hunter"\n'}))
    found = await read(workspace, "diff --git a/db.py b/db.md\nrename from db.py\nrename to db.md\n")
    assert len(found.files) == 2
    assert "hunter2" not in str(found)


@pytest.mark.parametrize(("hunk", "cause"), [("-a\n+b\nc\n", "line 6 does not fit"), ("-a\n", "cut short")])
async def test_a_damaged_diff(project, start, hunk, cause):
    with pytest.raises(NoChangesError, match=cause):
        await read(await start(project({})), f"--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n{hunk}")
