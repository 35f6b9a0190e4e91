"""A revision names the commit that real git says it does, however the references are stored."""

import re
from contextlib import closing

import pytest

from caretd_index.git.changes import NoChangesError
from caretd_index.git.repository import Repository
from caretd_index.git.revisions import commits_to_compare
from caretd_index.vfs.work_tree.checkout import Checkout
from tests.support.repositories import git

REVISIONS = """HEAD @ @~1 @^ @^^ @~2^0 HEAD^2 HEAD^2~1 HEAD^3 HEAD~99999999999 HEAD^{commit} v1 v1^{} v1^{commit}~1 v1~0
main heads/main refs/heads/main topic größe origin origin/main twin @{u} @{U}~1 main@{upstream} HEAD@{u} topic@{u}
größe@{u} ORIG_HEAD ORIG_HEAD~1 FETCH_HEAD MERGE_HEAD stash stash@{0} stash@{1} stash@{1}^ stash@{5} @{0} @{1} HEAD@{1}
HEAD@{2}~1 main@{1} main@{now} @{-1} @{-2} @{-50} many/0 many/599 many/300 gone nowhere config refs/../HEAD""".split()  # noqa: SIM905


def commit(root, name):
    (root / name).write_text(name)
    git(root, "add", name)
    git(root, "commit", "--message", name)


@pytest.fixture(scope="module", params=["files sha1", "files sha256", "reftable sha1", "reftable sha256"])
def root(request, tmp_path_factory):
    folder, (refs, hash) = tmp_path_factory.mktemp("revisions"), request.param.split()
    if refs == "reftable" and [int(n) for n in re.findall(r"\d+", git(folder, "version"))] < [2, 45]:
        pytest.skip("this git has no reftable; CARETD_TEST_GIT may name another")
    origin, root = folder / "origin", folder / "clone"
    git(folder, "init", f"--object-format={hash}", origin)
    for name in "abc":
        commit(origin, name)
    git(origin, "tag", "--annotate", "v1", "--message", "v1", "HEAD~1")
    git(folder, "clone", *["--ref-format=reftable"] * (refs == "reftable"), origin, root)
    many = "".join(f"create refs/heads/many/{number} HEAD~{number % 3}\n" for number in range(600))
    git(root, "update-ref", "--stdin", input=many)
    for command in ("branch gone", "branch größe", "branch twin HEAD~", "tag twin HEAD~2", "gc", "branch -D gone"):
        git(root, *command.split())
    git(root, "switch", "--create", "topic", "--track", "main")
    commit(root, "d")
    commit(root, "e")
    git(root, "switch", "main")
    commit(root, "f")
    git(root, "merge", "topic", "--message", "merge")
    for number in range(3):
        (root / "a").write_text(f"stashed {number}")
        git(root, "stash")
    for command in ("stash drop stash@{1}", "fetch", "worktree add ../linked topic"):
        git(root, *command.split())
    commit(folder / "linked", "g")
    return root


def ours(root, base):
    try:
        with closing(Repository(Checkout(root))) as repository:
            return commits_to_compare(repository, base)
    except NoChangesError:
        return "", ""


def gits(root, revision):
    return git(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}", check=False).strip()


@pytest.mark.parametrize("worktree", ["clone", "linked"])
def test_revisions(root, worktree):
    root = root.with_name(worktree)
    whole = gits(root, "HEAD~1")
    revisions = [*REVISIONS, whole, whole[:7], f"{whole[:9].upper()}~1", git(root, "describe").strip()]
    assert {each: ours(root, each)[0] for each in revisions} == {each: gits(root, each) for each in revisions}


def test_ranges(root):
    main, topic, fork = gits(root, "main"), gits(root, "topic"), git(root, "merge-base", "main", "topic").strip()
    assert ours(root, "topic..HEAD") == ours(root, "topic..") == (topic, main)
    assert ours(root, "topic...HEAD") == ours(root, "topic...") == (fork, main)
    assert ours(root, "...topic") == (fork, topic)


def test_reading_writes_nothing(root):
    def state():
        return {file: file.stat().st_mtime_ns for file in (root / ".git").rglob("*")}

    before = state()
    assert ours(root, "stash@{1}...@{u}")[0]
    assert state() == before


@pytest.mark.parametrize(
    ("base", "cause"), [("größe@{u}", "has no upstream"), (":/merge", "not understood"), ("@{push}", "not understood")]
)
def test_the_cause_is_named(root, base, cause):
    with closing(Repository(Checkout(root))) as repository, pytest.raises(NoChangesError, match=cause):
        commits_to_compare(repository, base)


def test_the_common_ancestor_of_commits_that_were_made_in_one_second(tmp_path):
    """Ties are broken by the commits' ids, so many histories are tried."""
    git(tmp_path, "init")
    parents, script = {1: [], 2: [1], 3: [2], 4: [3], 5: [2], 6: [5, 4]}, ""
    for number in range(40):
        for mark, earlier in parents.items():
            branch, message = f"{'topic' if mark <= 4 else 'merged'}{number}", f"{number}-{mark}"
            script += f"commit refs/heads/{branch}\nmark :{mark}\ncommitter a <a@example.invalid> 1 +0000\n"
            script += f"data {len(message)}\n{message}\n"
            script += "".join(f"{word} :{each}\n" for word, each in zip(("from", "merge"), earlier, strict=False))
    git(tmp_path, "fast-import", input=script)
    for number in range(40):
        assert ours(tmp_path, f"topic{number}...merged{number}")[0] == gits(tmp_path, f"topic{number}")
