import random

import pytest

from caretd.reasons import in_words
from caretd_index.vfs.gate import DENIED, IGNORED, LINK, MAX_RULE_BYTES, NESTED, Gate
from caretd_index.vfs.ignore import IgnoreRules
from caretd_index.vfs.reasons import Cause, Reason
from tests.support.repositories import git, not_ignored_by_git

NAMES = ["a", "b", "ab", "a.py", "B.py", ".a", "a b", "a ", "é", "[a]", "!a", "#a", "a-b", "a\nb", "*", "a\\"]
PIECES = [
    *("a", "b", ".py", "é", " ", "-", "*", "*", "*", "?", "/", "/", "/**/", "/**", "[ab]", "[!a]", "[^a-b]", "[]a]"),
    *("[b-a]", "[a-]", "[[:upper:]]", "[[:bad:]]", "[", "]", "\\", "\\ ", "\\!", "\\#", "\\*", "\\[", "{a,b}", "#"),
]


def random_rules(rng):
    def line():
        body = "".join(rng.choices(PIECES, k=rng.randint(1, 4))) if rng.random() < 0.7 else rng.choice(NAMES)
        return rng.choice(["", "", "!"]) + rng.choice(["", "", "/", "**/", "*/"]) + body + rng.choice(["", "", "/"])

    return rng.choice(["\n", "\r\n"]).join(line() for _ in range(rng.randint(1, 8)))


@pytest.mark.parametrize("seed", range(4))
def test_ignore_rules_agree_with_git(project, seed):
    rng = random.Random(seed)
    paths = {"/".join(rng.choices(NAMES, k=rng.randint(1, 4))) for _ in range(90)} | {"a/b/a.py"}
    paths = {path for path in paths if not any(other.startswith(path + "/") for other in paths)}
    root = project(dict.fromkeys(paths, ""))
    git(root, "init")
    for _ in range(100):
        rules = {
            file: random_rules(rng) for file in (".gitignore", "a/.gitignore", "a/b/.gitignore", ".git/info/exclude")
        }
        project(rules)
        gate = Gate(root)
        assert {path for path in paths if not gate.refusal(path)} == not_ignored_by_git(root) & paths, rules


@pytest.mark.parametrize(
    "rules",
    [
        b"a.py\n" + "build/\r\n".encode("utf-16-le") + b"c.py\n",
        "a.py\r\nc.py\r\n".encode("utf-16"),
        "\ufeffa.py\r\nc.py\r".encode(),
        b"a.py\rc.py\n\xe9.py\n",
    ],
    ids=["PowerShell's >>", "PowerShell's >", "Notepad", "CR and Latin-1"],
)
def test_a_gitignore_is_read_as_git_reads_it(project, rules):
    paths = {"a.py", "b", "c.py", "é.py", "build/x.py"}
    git(root := project(dict.fromkeys(paths, "") | {".gitignore": rules}), "init")
    assert {path for path in paths if not Gate(root).refusal(path)} == not_ignored_by_git(root) & paths


def test_rules_above_the_root_and_the_users_own_apply(project):
    project({".gitconfig": '[core]\n\texcludesFile = "~/mine"\n', "mine": "*.log\n"}, "home")
    top = project({".git/info/exclude": "/app/local.py\n", ".gitignore": "/app/out/\n", "app/a.py": ""})
    gate = Gate(top / "app")
    assert [gate.refusal(path) for path in ("local.py", "out/a.py", "x.log", "a.py")] == [IGNORED] * 3 + [None]


@pytest.mark.parametrize(
    "path", [".env", "app/.env.local", "PROD.ENV", "tls/server.key", "id_ed25519", ".aws/config", "private/notes.md"]
)
def test_no_ignore_file_undoes_a_deny_list(project, path):
    root = project({path: "x", ".gitignore": "!*\n", ".caretdignore": "!*\n"})
    assert Gate(root, ["private/"]).refusal(path) == DENIED


def test_what_else_is_refused(project, tmp_path):
    root = project({"venv/pyvenv.cfg": "", "sub/.git": "", "credentials/load.py": "", ".caretdignore": "*.csv"})
    (root / "out").symlink_to(tmp_path)
    reasons = {
        "venv/x.py": IGNORED,
        "node_modules/x.js": IGNORED,
        ".git/config": IGNORED,
        "data/x.csv": IGNORED,
        "sub/x.py": NESTED,
        "out/x.py": LINK,
        "../x.py": Reason(Cause.OUTSIDE),
        "/x.py": Reason(Cause.OUTSIDE),
        "credentials/load.py": None,
    }
    assert {path: Gate(root).refusal(path) for path in reasons} == reasons


@pytest.mark.parametrize(
    "pattern", ["*a" * 60 + "b", "*a*a*a*a*a*b", "**/*a*/" * 40 + "b", "[" * 50_000, " " * 50_000 + "b"]
)
def test_no_pattern_backtracks(pattern):
    assert IgnoreRules([pattern]).ignores("/".join(["a" * 200] * 90), False) is None


def test_a_pattern_with_many_wildcards_still_applies():
    assert IgnoreRules(["*a" * 20]).ignores("xa" * 20, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("x\n" * MAX_RULE_BYTES, "limit of 256 KiB"), ("# long\n" * 50 + "x\0", "binary")],
    ids=["large", "mixed"],
)
def test_rules_that_cannot_be_read_refuse_what_they_govern(project, content, cause):
    gate = Gate(project({"sub/.caretdignore": content}))
    assert cause in in_words(gate.refusal("sub/a.py"))
    assert gate.refusal("a.py") is None


def test_a_linked_ignore_file_is_never_read(project):
    root, outside = project({"sub/a.py": ""}), project({"rules": "a.py\n"}, "outside")
    (root / ".gitignore").symlink_to(outside / "rules")
    (root / "sub/.caretdignore").symlink_to(outside / "rules")
    assert Gate(root).refusal("a.py") is None
    assert ".caretdignore is not read" in in_words(Gate(root).refusal("sub/b.py"))
