"""Ordinary files just work, and the rest are skipped with a reason."""

import os

import pytest

from caretd.reasons import in_words
from caretd_index.indexing.loading.buffers import Buffer
from caretd_index.vfs import scan
from caretd_index.vfs.reading import MAX_FILE_SIZE, MAX_LINE_LENGTH, decode
from caretd_index.vfs.reasons import Cause, Reason
from tests.support.live import answer

SOURCE = 'def café(price):\n\t"""In €."""\n\treturn price\n'


async def test_every_way_of_saving_gives_the_same_text(project, start):
    files = {f"{name}.py": SOURCE.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252")}
    files |= {
        "big-endian.py": ("\ufeff" + SOURCE).encode("utf-16-be"),
        "crlf.py": SOURCE.replace("\n", "\r\n"),
        "cr.py": SOURCE.replace("\n", "\r"),
        "UPPER.PY": SOURCE,
    }
    files |= dict.fromkeys(['a b/it\'s "x".py', "100%25 #?.py", "路径/файл😀.py", "new\nline.py", "-x\\y.py"], SOURCE)
    workspace = await start(project(files))
    assert workspace.texts() == dict.fromkeys(files, SOURCE)
    assert {found.document.path for found in workspace.snapshot({}).definitions("café")} == set(files)


async def test_unusual_files_keep_their_symbols(project, start):
    files = {
        "no_newline.py": "def found(): ...",
        "script": "#!/usr/bin/env python3\ndef found(): ...\n",
        "shift_jis.py": "# 日本語の注釈\ndef found(): ...\n".encode("shift_jis"),
        "latin1.py": b"# \x81\xe9\ndef found(): ...\n",
        "markers.py": "def found():\n    return '<|endoftext|><|fim_prefix|>\f\u2028'\n",
    }
    empty = {"empty.py": "", "bom.py": "\ufeff", "blank.py": " " * MAX_LINE_LENGTH}
    workspace = await start(project(files | empty))
    assert workspace.skipped == {}
    assert {found.document.path for found in workspace.snapshot({}).definitions("found")} == set(files)
    assert workspace.texts()["bom.py"] == ""


async def test_what_is_skipped_is_named_with_its_reason(project, start):
    files = {
        "image.png": (b"\x89PNG\0\0", "binary"),
        "large.py": ("x = 1\n" * (MAX_FILE_SIZE // 5), "limit of 2 MiB"),
        "line.js": ("x" * (MAX_LINE_LENGTH + 1), "limit of 20,000 characters"),
        "packed.js": (("x=1;" * 1000 + "\n") * 10, "minified"),
        "app.min.js": ("x", "generated"),
        "package-lock.json": ("{}", "generated"),
        "api_pb2.py": ("# DO NOT EDIT\n" + "x = 1\n" * 50_000, "generated"),
        "rows.csv": ("1,2\n" * 150_000, "not source code"),
        ".env": ("A=1", "deny list"),
    }
    root = project({"kept.py": "", "d/" * 101 + "deep.py": ""} | {path: text for path, (text, _) in files.items()})
    os.mkfifo(root / "pipe.py")
    (root / "cycle").symlink_to(root)
    (root / "dangling.py").symlink_to("nowhere")
    (root / "outside").symlink_to(project({"theirs.py": "x = 1"}, "elsewhere"))
    (root / "twin.py").symlink_to("kept.py")
    reasons = {path: reason for path, (_, reason) in files.items()}
    reasons |= dict.fromkeys(["cycle", "dangling.py", "outside", "twin.py"], "a symbolic link")
    reasons |= {"pipe.py": "not a regular file", "d/" * 100 + "d": "limit of 100 folders"}
    workspace = await start(root)
    assert workspace.texts().keys() == {"kept.py"}
    assert workspace.skipped.keys() == reasons.keys()
    assert [path for path, reason in reasons.items() if reason not in in_words(workspace.skipped[path])] == []


def test_every_cause_has_its_own_words():
    assert len({in_words(Reason(cause, "x", Reason(Cause.BINARY))) for cause in Cause}) == len(Cause)


async def test_a_name_that_is_not_unicode_is_skipped_until_it_goes(project, start):
    root = project({"bad\udcff.py": "x = 1"})
    workspace = await start(root)
    assert workspace.skipped == {"bad?.py": Reason(Cause.BAD_NAME)}
    (root / "bad\udcff.py").unlink()
    await workspace.settle()
    assert workspace.skipped == {}


async def test_the_limit_on_files_is_named(project, start, monkeypatch):
    monkeypatch.setattr(scan, "MAX_FILES", 3)
    workspace = await start(project({f"{number}.py": "" for number in range(6)}))
    assert len(workspace.texts()) == 3
    assert "limit of 3 files" in in_words(workspace.skipped[""])


async def test_a_buffer_with_half_a_character_is_parsed(project, start):
    workspace = await start(project({}))
    document = await Buffer("a.py", "def found():\n    return '\ud83d'\n").parsed(workspace)
    assert document.named("found")
    assert "'\ufffd'" in (await answer(workspace.snapshot({"a.py": document}), "a.py", (1, 4))).text


@pytest.mark.parametrize(
    ("encoding", "line"),
    [
        ("shift_jis", "# 価格を計算する。税込みの金額を表示します。"),
        ("gbk", "# 计算订单的总价，包含税费和运费。"),
        ("euc_kr", "# 가격을 계산합니다"),
        ("cp1251", "# Вычисляет полную стоимость заказа"),
        ("cp1252", "# Größe der Übertragung"),
    ],
)
def test_a_legacy_encoding_is_told_from_the_few_lines_that_use_it(encoding, line):
    text = "total = price * count\n" * 400 + f"{line}\n" + "total = price * count\n" * 400
    assert decode(text.encode(encoding))[0] == text


@pytest.mark.parametrize("coding", ["cp1251", "koi8-r", "cp866", "iso8859-5"])
def test_a_declared_coding_holds_and_is_no_guess(coding):
    text = f'#!/usr/bin/env python\n# -*- coding: {coding} -*-\nME = "я"\n'
    assert decode(text.encode(coding)) == (text, "")


def test_a_nul_in_a_string_does_not_make_a_file_binary():
    assert decode(b"export const key = (name) => glue(name, '\0');")[0].endswith("'␀');")
