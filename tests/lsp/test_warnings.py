"""What makes an answer less sure is said, for as long as it holds."""

import json

import pytest

from caretd.lsp.framing import MAX_MESSAGE_SIZE
from tests.support.lsp import at, wait_until

TOO_MUCH = "x" * MAX_MESSAGE_SIZE


def warned_of(client):
    return [warning.partition(":")[0] for warning in client.context("a.py", (0, 0))["warnings"]]


def doubtful(client):
    return {entry["path"]: entry["reason"] for entry in client.status()["doubtful"]}


def test_a_manifest_that_does_not_parse_is_named_with_the_place_of_the_fault(project, connect):
    broken = {
        "tsconfig.json": '/* a\n comment */ {\n  "compilerOptions": {}\n  "include": []\n}',
        "web/package.json": "[]",
        "Cargo.toml": "[package\n",
    }
    sound = {"jsconfig.json": '// none\n{"a": ["//",],}', "tsconfig.base.json": "", "data.json": "{", "a.py": ""}
    root = project(broken | sound | {"tests/go.mod": "modul x\n"})
    client = connect(root)
    assert warned_of(client) == sorted(broken)
    assert doubtful(client).keys() == {*broken, "tests/go.mod"}
    assert "line 4 column 3" in doubtful(client)["tsconfig.json"]
    (root / "tsconfig.json").write_text("{}")
    (root / "Cargo.toml").unlink()
    wait_until(lambda: warned_of(client) == ["web/package.json"])


def test_a_file_that_is_not_in_unicode_is_doubtful(project, connect):
    files = {
        f"{name}.py": "# 日本\ndef found(): ...\n".encode(name) for name in ("shift_jis", "gbk", "utf-8", "utf-16")
    }
    assert doubtful(connect(project(files))).keys() == {"shift_jis.py", "gbk.py"}


@pytest.mark.parametrize("remedy", ["whole text", "save", "close"])
def test_answers_warn_from_a_lost_edit_until_the_buffer_is_in_step(project, connect, remedy):
    root = project({"a.py": "", "b.py": ""})
    client = connect(root)
    client.open("a.py", "")
    client.open("b.py", "def old(): ...\n")
    client.change("b.py", TOO_MUCH, (0, 0))
    client.change("b.py", " ", (0, 0))
    assert warned_of(client) == ["b.py"]
    (root / "b.py").write_text("def new(): ...\n")
    if remedy == "whole text":
        client.change("b.py", "def new(): ...\n")
    elif remedy == "save":
        client.notify("textDocument/didSave", {"textDocument": {"uri": client.uri("b.py")}})
    else:
        client.close("b.py")
    assert warned_of(client) == []
    wait_until(lambda: "def new" in client.symbol("new"))


def test_every_way_of_losing_a_change_is_noticed(project, connect):
    client = connect(project({"a.py": "", "b.py": "", "c.py": ""}))
    client.open("a.py", "")
    client.open("b.py", TOO_MUCH)
    assert warned_of(client) == ["b.py"]
    client.change("b.py", "def opened_late(): ...\n")
    assert (warned_of(client), "def opened_late" in client.symbol("opened_late")) == ([], True)

    params = {"contentChanges": [{"text": TOO_MUCH}], "textDocument": {"uri": client.uri("b.py")}}
    client.send_bytes(json.dumps({"params": params, "method": "textDocument/didChange"}).encode())
    assert warned_of(client) == ["b.py"]
    client.notify("textDocument/didChange", {"contentChanges": [{"range": at((0, 0))}]})
    assert warned_of(client) == ["a.py", "b.py"]
