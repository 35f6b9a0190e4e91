"""`caretd rename` and LSP's rename, through real processes and `git apply`."""

import subprocess

import pytest

from tests.support.lsp import CARETD, LspError
from tests.support.repositories import GIT, committed, git

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0" * 2
USE = "from tax import rate\n\n# é\nrate()\n"
FILES = {
    "tax.py": b"def rate(): ...\n",
    "windows.py": USE.replace("\n", "\r\n").encode(),
    "marked.py": USE.encode("utf-8-sig"),
    "wide.py": USE.encode("utf-16"),
    "latin.py": f"# coding: latin-1\n{USE}".encode("latin-1"),
    "old mac.py": USE.replace("\n", "\r").encode(),
    "no end, größe.py": USE.strip().encode(),
    "secret_above.py": f"from tax import rate\n\ntoken = '{SECRET}'\nrate()\n".encode(),
    "secret_below.py": f"from tax import rate\ntoken = '{SECRET}'\n".encode(),
    "secret_beside.py": f"import tax\ntax.rate('{SECRET}')\n".encode(),
}


def rename(root, *arguments):
    return subprocess.run([*CARETD, "rename", *arguments], cwd=root, capture_output=True, check=False)


def test_the_diff_applies_to_files_as_they_are_saved_and_quotes_no_secret(project):
    java = {"Store.java": b"public class Store {}\n", "notes.md": b"The rate.\n"}
    root = committed(project(FILES | java))
    run = rename(root, "rate", "levy")
    assert (run.returncode, git(root, "status", "--short")) == (0, "")
    assert b"notes.md" in run.stderr
    assert SECRET.encode() not in run.stdout + run.stderr
    assert run.stdout.count(b"GIT binary patch") == 5
    subprocess.run([GIT, "apply"], cwd=root, input=run.stdout + rename(root, "Store", "Shop").stdout, check=True)
    for path, data in FILES.items():
        codec = "utf-16-le" if path == "wide.py" else "ascii"
        assert (root / path).read_bytes() == data.replace("rate".encode(codec), "levy".encode(codec))
    assert [(each.name, each.read_text()) for each in root.glob("*.java")] == [("Shop.java", "public class Shop {}\n")]
    refused, unknown = rename(root, "levy", "class"), rename(root, "lvy", "toll")
    assert (refused.returncode, refused.stdout, unknown.returncode, unknown.stdout) == (2, b"", 1, b"")
    assert b"is a keyword" in refused.stderr
    assert b"Did you mean `levy`?" in unknown.stderr


def test_an_editor_renames_in_its_buffers_and_the_text_keeps_to_its_budget(project, connect):
    client = connect(project({"tax.py": "def rate(): ...\n", "bill.py": "", "notes.md": "The rate.\n"}))
    client.open("bill.py", "from tax import rate\n'😀' and rate()\n")
    params = client.place("tax.py", "rate") | {"newName": "levy"}
    edits = client.request("textDocument/rename", params)["changes"][client.uri("bill.py")]
    assert [each["range"]["start"] for each in edits] == [{"line": 0, "character": 16}, {"line": 1, "character": 9}]
    answer = client.request("caretd/rename", params)
    assert answer["diff"] in answer["text"]
    assert [each["path"] for each in answer["review"]] == ["notes.md"]
    assert "bill.py has unsaved changes" in answer["warnings"][0]
    for budget in (0, 20, 60, 100):
        assert client.request("caretd/rename", params | {"budget": budget})["tokens"] <= budget
    with pytest.raises(LspError, match="not a valid name"):
        client.request("textDocument/rename", params | {"newName": "a b"})


def test_a_rename_waits_for_the_whole_index(project, connect):
    users = {f"m{n}.py": f"from tax import rate\nrate({n})\n" for n in range(1500)}
    client = connect(project(users | {"tax.py": "def rate(n): ...\n"}), ready=False)
    plan = client.request("caretd/rename", {"name": "rate", "newName": "levy", "diff": False})
    assert (plan["complete"], len(plan["edit"]["changes"]), plan["diff"]) == (True, 1501, "")
