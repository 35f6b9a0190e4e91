"""What is part of the project is what real git lists."""

import os
import random
import subprocess

import pytest

from caretd_index.vfs.gate import DENIED, IGNORED, NESTED, Gate
from tests.index.test_gate import NAMES, random_rules
from tests.support.repositories import git

SPELLINGS = [
    "[core]\n\texcludesFile = {}\n",
    '[Core] EXCLUDESFILE="{}"  # mine\r\n',
    "[core]\n  editor = 'a \\\n[b]'\n; excludesfile = none\n  excludesfile = {} ; mine\n",
    '[core "other"]\nexcludesfile = {}\n',
    "[core]\nexcludesfile = {}\n[core]\nexcludesfile =\n",
]
CONDITIONS = [
    *("gitdir:project/", "gitdir:elsewhere/", "gitdir:{top}/", "gitdir:{top}", "gitdir:{top}/.git", "gitdir:~/"),
    *("gitdir/i:PROJECT/", "gitdir:PROJECT/", "gitdir:pro*/.git", "gitdir:./", "gitdir:**/worktrees/**"),
    *("onbranch:main", "onbranch:topic/", "onbranch:to*", "hasconfig:remote.*.url:https://example.com/**"),
    *("hasconfig:remote.*.url:https://example.org/**", "unknown:x"),
]


def listed_by_git(root):
    """With the user's configuration, and with submodules."""
    command = ["git", "ls-files", "-zco", "--exclude-standard"]
    listed = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
    paths = {os.fsdecode(path) for path in listed.split(b"\0") if path}
    return paths | {
        f"{path}/{inner}" for path in paths if (root / path / ".git").exists() for inner in listed_by_git(root / path)
    }


def random_configuration(rng, top):
    def part(depth):
        included = f"path = {rng.choice(['', '~/'])}config{depth + 1}\n"
        condition = rng.choice(CONDITIONS).format(top=top)
        setting = rng.choice(SPELLINGS).format(f"~/rules {rng.randrange(3)}")
        return rng.choice([setting, f"[include]\n{included}", f'[includeIf "{condition}"]\n{included}'])

    files = {f"config{depth}": part(depth) + part(depth) for depth in range(1, 3)}
    files |= {f"rules {number}": random_rules(rng) + "\n" + rng.choice(NAMES[:5]) for number in range(3)}
    return files | {".gitconfig": part(0) + part(0), ".config/git/ignore": random_rules(rng)}


@pytest.mark.parametrize(("seed", "hash"), [(0, "sha1"), (1, "sha1"), (2, "sha256")])
def test_the_gate_agrees_with_git(project, seed, hash):
    rng = random.Random(seed)
    paths = {rng.choice(["", "", "a/b/"]) + "/".join(rng.choices(NAMES, k=rng.randint(1, 3))) for _ in range(70)}
    paths |= {"a/b/a.py", f"{'long' * 40}/{'name' * 40}"}
    paths = sorted(path for path in paths if not any(other.startswith(path + "/") for other in paths))
    top = project(dict.fromkeys(paths, ""))
    for repository in (top / "a/b", top):
        git(repository, "init", "-b", "main", f"--object-format={hash}")
        git(repository, "commit", "--allow-empty", "-m", "start")
    git(top, "remote", "add", "origin", "https://example.com/shop.git")
    git(top, "worktree", "add", "-b", "topic/one", "../linked")
    linked = project(dict.fromkeys(paths, ""), "linked")
    git(top, "submodule", "add", "./a/b", "a/b")
    git(top, "submodule", "absorbgitdirs")
    for _ in range(25):
        project(random_configuration(rng, top), "home")
        project({file: random_rules(rng) for file in (".git/info/exclude", ".git/modules/a/b/info/exclude")})
        for root in (top, linked, top / "a/b"):
            own = [path for path in paths if (root / path).is_file() and not (root == top and path.startswith("a/b/"))]
            own = own if root != top / "a/b" else [path[4:] for path in paths if path.startswith("a/b/")]
            git(root, "--literal-pathspecs", "rm", "-rfq", "--cached", "--ignore-unmatch", "--", *own)
            git(root, "--literal-pathspecs", "add", rng.choice(["-f", "-fN"]), "--", *rng.sample(own, 4))
            git(root, "update-index", "--index-version", rng.choice("34"))
            git(root, "config", "splitIndex.maxPercentChange", "100")
            git(root, "update-index", rng.choice(["--split-index", "--no-split-index", "-q", "-q"]))
        for root in (top, linked):
            project({file: random_rules(rng) for file in (".gitignore", "a/.gitignore", "a/b/.gitignore")}, root.name)
            gate = Gate(root)
            assert {path for path in paths if not gate.refusal(path)} == listed_by_git(root) & set(paths)


async def test_a_file_comes_and_goes_as_git_tracks_it(project, start):
    root = project({".gitignore": "build/\n", "build/rules.py": "", "build/output.py": ""})
    git(root, "init")
    workspace = await start(root)
    git(root, "add", "-f", "build/rules.py")
    await workspace.settle()
    assert workspace.texts().keys() == {".gitignore", "build/rules.py"}
    git(root, "rm", "--cached", "build/rules.py")
    await workspace.settle()
    assert workspace.texts().keys() == {".gitignore"}


def test_the_deny_list_and_caretdignore_win_over_tracked_files(project):
    root = project({".env": "", "private.py": "", ".gitignore": "*\n", ".caretdignore": "private.py\n"})
    git(root, "init")
    git(root, "add", "-f", ".")
    assert [Gate(root).refusal(path) for path in (".env", "private.py", ".gitignore")] == [DENIED, IGNORED, None]


def test_a_nested_worktree_is_no_part_of_the_project(project):
    root = project({"a.py": ""})
    for command in ("init", "add .", "commit -m start", "worktree add inner", "add inner"):
        git(root, *command.split())
    assert Gate(root).refusal("inner/a.py") == NESTED


@pytest.mark.parametrize("setting", ["[core]\nexcludesFile = {}/rules", "[include]\npath = {}/config"])
def test_a_repositorys_own_configuration_names_nothing_outside(project, setting):
    outside = project({"rules": "a.py\n", "config": "[core]\nexcludesFile = rules\n"}, "outside")
    root = project({"a.py": "", "rules": "a.py\n", ".git/config": setting.format(outside)})
    assert Gate(root).refusal("a.py") is None
    project({".git/config": "[core]\nexcludesFile = rules\n"})
    assert Gate(root).refusal("a.py") == IGNORED


@pytest.mark.parametrize("index", [b"", b"DIRC\0\0\0\4\xff\xff\xff\xff" + b"\xff" * 500, b"DIRC\0\0\0\2\0\0\0\1"])
def test_a_damaged_index_tracks_nothing(project, index):
    assert Gate(project({".gitignore": "*.py", ".git/index": index})).refusal("a.py") == IGNORED
