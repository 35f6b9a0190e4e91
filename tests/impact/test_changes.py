"""`caretd/impact`: what changed, what that affects, and the tests."""

import json
import subprocess

import pytest

from tests.support import shapes
from tests.support.lsp import CARETD, LspClient, LspError
from tests.support.repositories import committed, git, replace_in

MORE = {
    "calc/calc.go": "package calc\n\nfunc Add(a, b int) int {\n\treturn a + b\n}\n",
    "calc/calc_test.go": (
        "package calc\n\nfunc check() int {\n\treturn Add(1, 2)\n}\n\n"
        "func TestSum(t *testing.T) {\n\tcheck()\n}\n\nfunc TestApart(t *testing.T) {\n}\n"
    ),
    "web/pad.ts": "export function pad(text: string) {\n  return text;\n}\n",
    "web/pad.test.ts": "import { pad } from './pad';\n\nit('pads a word', () => {\n  pad('a');\n});\n",
    "größe.py": "def size():\n    return 1\n",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    started = LspClient(committed(shapes.write(tmp_path_factory.mktemp("shapes"), MORE)))
    yield started
    started.kill()


@pytest.fixture
def client(server):
    yield server
    git(server.root, "checkout", ".")
    git(server.root, "clean", "--force")


def impact(client, **params):
    result = client.request("caretd/impact", params)
    return result | {
        "changed": {each["qualifiedName"]: each["change"] for each in result["changed"]},
        "affected": {each["qualifiedName"]: (each["depth"], each["certainty"]) for each in result["affected"]},
        "tests": {(each["path"], each.get("name")) for each in result["tests"]},
    }


def test_nothing_has_changed(client):
    replace_in(client.root / "land.py", "        return 1", "        # a comment\n\n        return 1")
    result = impact(client)
    assert (result["changed"], result["tests"], result["complete"]) == ({}, set(), True)


def test_a_body_affects_its_users_and_their_tests_through_a_fixture(client):
    replace_in(client.root / "shapes.py", "scale * scale", "scale ** 2")
    result = impact(client)
    assert result["changed"] == {"Square.area": "body"}
    assert result["affected"] == {
        "covered": (1, "exact"), "summed": (1, "dispatch"), "guessed": (1, "possible"), "test_area": (1, "exact"),
        "ping": (2, "exact"), "cover": (2, "exact"),
    }  # fmt: skip
    assert result["tests"] == {("tests/test_square.py", "test_area"), ("tests/test_cover.py", "test_by_fixture")}
    assert impact(client, depth=1)["tests"] == result["tests"]


def test_overrides_must_follow_a_signature(client):
    replace_in(client.root / "shapes.py", "scale):\n        raise", "scale, unit):\n        raise")
    result = impact(client)
    assert result["changed"] == {"Shape.area": "signature"}
    assert result["affected"]["Square.area"] == (1, "dispatch")


def test_the_users_of_a_renamed_symbol_are_listed(client):
    replace_in(client.root / "land.py", "def area", "def acreage")
    result = impact(client, depth=1)
    assert result["changed"] == {"Plot.acreage": "added", "Plot.area": "removed"}
    assert result["affected"]["covered"] == (1, "exact")


def test_deleted_untracked_and_unsaved_files_count(client):
    (client.root / "land.py").unlink()
    (client.root / "new.py").write_text("def fresh(): ...\n")
    client.open("größe.py", "def size(unit):\n    return 1\n")
    result = impact(client)
    client.close("größe.py")
    assert result["changed"] == {"Plot": "removed", "Plot.area": "removed", "fresh": "added", "size": "signature"}
    assert "ping" in result["affected"]


def test_tests_are_found_through_helpers_and_by_their_titles(client):
    replace_in(client.root / "calc/calc.go", "a + b", "a - b")
    replace_in(client.root / "web/pad.ts", "return text", "return ''")
    assert impact(client)["tests"] == {("calc/calc_test.go", "TestSum"), ("web/pad.test.ts", "pads a word")}


@pytest.mark.parametrize("is_applied", [True, False])
@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda diff: "\ufeff" + diff.replace("\n", "\r\n"),
        lambda diff: f"Subject: a\n\n{diff}-- \n2.39\n",
        str.rstrip,
    ],
    ids=["plain", "windows", "mail", "no final line end"],
)
def test_a_diff_gives_what_the_working_tree_does(client, is_applied, saved):
    replace_in(client.root / "shapes.py", "scale * scale", "scale ** 2")
    replace_in(client.root / "größe.py", "size()", "size(unit)")
    expected, diff = impact(client), git(client.root, "diff")
    if not is_applied:
        git(client.root, "checkout", ".")
    result = impact(client, diff=saved(diff))
    for key in ("changed", "affected", "tests"):
        assert result[key] == expected[key]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_diff_on_standard_input(tmp_path, encoding):
    root = committed(shapes.write(tmp_path))
    replace_in(root / "land.py", "return 1", "return 2")
    diff = git(root, "diff").encode(encoding)
    run = subprocess.run([*CARETD, "impact", "-", "--json"], cwd=root, input=diff, capture_output=True, check=True)
    assert [each["qualifiedName"] for each in json.loads(run.stdout)["changed"]] == ["Plot.area"]


def test_what_is_no_diff_or_fits_no_file_is_named(client):
    with pytest.raises(LspError, match="not a unified diff"):
        impact(client, diff="hello")
    result = impact(client, diff="--- a/land.py\n+++ b/land.py\n@@ -1 +1 @@\n-class A:\n+class B:\n")
    assert "Changed (neither side of the diff matches the file as it is): land.py" in result["text"]
    assert not result["complete"]


@pytest.mark.parametrize("budget", [0, 10, 60, 120])
def test_the_budget_bounds_the_text_alone(client, budget):
    replace_in(client.root / "shapes.py", "scale * scale", "scale ** 2")
    result = impact(client, budget=budget)
    assert result["tokens"] <= budget
    assert result["total"] == len(result["affected"]) == 6
    assert budget < 60 or "of 6 affected symbols" in result["text"]


def test_a_call_that_must_be_mended_is_shown_whole(project, connect):
    files = {
        "tax.py": "try:\n    import fast as codec\nexcept ImportError:\n    import slow as codec\ndef rate(a): ...\n",
        "bill.py": "from tax import rate\ndef total():\n    rate(\n        'de',\n    )\n    other()\n",
    }
    root = committed(project(files))
    replace_in(root / "tax.py", "rate(a)", "rate(a, b)")
    text = impact(connect(root))["text"]
    assert "  3: rate(\n  4: 'de',\n  5: )\n\n" in text
    assert "outside" not in text  # a name that is imported twice has not been bound anew


def test_too_many_possible_users_are_not_followed_and_the_answer_says_so(project, connect):
    users = "".join(f"def user_{n}(thing):\n    thing.spin()\n" for n in range(700))
    root = committed(project({"top.py": "class Top:\n    def spin(self):\n        return 1\n", "users.py": users}))
    replace_in(root / "top.py", "return 1", "return 2")
    result = impact(connect(root))
    assert result["total"] == 700
    assert result["warnings"][0] in result["text"]
