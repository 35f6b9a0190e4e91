"""`caretd check` and `caretd/check`, through real processes."""

import pytest

from tests.support.lsp import LspError, caretd
from tests.support.repositories import committed, git, replace_in

FILES = {
    "tax.py": "def rate(country):\n    return 1\n",
    "bill.py": "from tax import rate\nrate('se')\n",
    "post/parcel.py": "import tax\ntax.rate('de')\n",
}


def test_the_command_says_what_broke_and_what_it_did_not_check(project):
    root = committed(project(FILES))
    replace_in(root / "tax.py", "return 1", "return 2")
    quiet = caretd("check", cwd=root)
    assert (quiet.returncode, quiet.stdout.splitlines()[0]) == (0, "No problems found against HEAD.")
    assert "Not checked: types" in quiet.stdout
    replace_in(root / "tax.py", "country", "country, year")
    broken = caretd("check", cwd=root)
    assert broken.returncode == 3
    assert "bill.py\n  2: rate('se')\n    `rate` needs an argument for `year`; tax.py:1 has def rate(" in broken.stdout
    git(root, "commit", "--all", "--message", "year")
    assert [caretd("check", *base, cwd=root).returncode for base in ([], ["@~1"], ["@~1..@"], ["nowhere"])] == [
        0,
        3,
        3,
        1,
    ]


def test_buffers_paths_limits_and_budgets(project, connect):
    client = connect(committed(project(FILES)))
    client.open("tax.py", "def levy(country):\n    return 1\n")
    found = client.request("caretd/check", {})
    assert [(each["path"], each["code"], each["cause"]["name"]) for each in found["problems"]] == [
        ("bill.py", "unresolved-import", "rate"), ("post/parcel.py", "missing-member", "rate"),
    ]  # fmt: skip
    assert client.request("caretd/check", {"paths": ["post/"]})["problems"] == found["problems"][1:]
    few = client.request("caretd/check", {"limit": 1, "budget": 30})
    assert (few["total"], len(few["problems"]), few["tokens"] <= 30) == (2, 1, True)
    with pytest.raises(LspError, match="a glob is empty"):
        client.request("caretd/check", {"paths": [""]})
    client.close("tax.py")
    assert client.request("caretd/check", {})["total"] == 0


def test_what_git_ignores_may_be_there_or_be_generated(project, connect):
    files = {".gitignore": "*.gen.ts\n*_gen.go\n", "a.ts": "", "a.go": "package a\n", "b_gen.go": "package a\n"}
    root = committed(project(files))
    (root / "a.ts").write_text("import { a } from './routes.gen';\nimport { b } from './routes.old';\n")
    (root / "a.go").write_text("package a\n\nvar one = generated()\n")
    problems = connect(root).request("caretd/check", {})["problems"]
    assert [each["message"] for each in problems] == ["there is no module `./routes.old`"]
