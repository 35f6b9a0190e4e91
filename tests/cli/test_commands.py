import json
import subprocess
import sys

import pytest

from caretd_index.text.tokens import count_tokens
from tests.support import billing
from tests.support.lsp import CARETD, caretd, wait_until
from tests.support.platforms import IS_WINDOWS, posix_only


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    more = {".git/HEAD": "", "deep/中 文:1.py": "x = '😀' + y\n", ".env": "KEY=hunter2\n"}
    root = billing.write(tmp_path_factory.mktemp("project"), billing.FILES | more)
    (root / "loop").symlink_to("loop")
    yield root
    caretd("stop", cwd=root)


def test_stdout_is_exactly_the_counted_text_from_any_folder(root):
    def whole_answer():
        answer = json.loads(caretd("context", "bill.py:5:17", "--json", cwd=root).stdout)
        return answer["complete"] and answer

    answer = wait_until(whole_answer)
    assert "def rate(country, day)" in answer["text"]
    assert count_tokens(answer["text"]) == answer["tokens"]
    for place, cwd in (("../bill.py:5:17", root / "deep"), (f"{root}/bill.py:5:17:", root.parent)):
        ended = caretd("context", place, cwd=cwd)
        assert (ended.returncode, ended.stdout, ended.stderr) == (0, answer["text"], "")


@posix_only  # for the colon in a name
def test_columns_count_characters_whatever_the_locale(root):
    env = {"PYTHONIOENCODING": "ascii"}
    for place, split in (("1:8", "'😀'<|fim_suffix|> + y"), ("1:12", "y<|fim_suffix|>"), ("1", "y<|fim_suffix|>")):
        assert split in caretd("context", f"deep/中 文:1.py:{place}", "--format", "qwen", cwd=root, env=env).stdout


def test_explain_goes_to_stderr(root):
    ended = caretd("context", "bill.py:5:17", "--explain", cwd=root)
    assert "rates.py:1" in ended.stderr
    assert "of 2000 tokens; mode completion" in ended.stderr
    assert "kept" not in ended.stdout


@pytest.mark.parametrize("question", [["search", "rate country"], ["symbol", "rate"], ["map"], ["map", "bill.py"]])
def test_lookups_keep_their_budget(root, question):
    assert "def rate" in caretd(*question, cwd=root).stdout
    assert json.loads(caretd(*question, "--budget", 20, "--json", cwd=root).stdout)["tokens"] <= 20


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("context gone.py:1", 1, "no file gone.py"),
        ("context deep:1", 1, "no file deep"),
        ("context loop:1", 1, "no file loop"),
        ("context ../outside.py:1", 1, "outside the workspace"),
        ("context bill.py:99", 1, "line 99 is past the end of bill.py (5 lines)"),
        ("context bill.py:1:24", 1, "column 24 is past the end of line 1 of bill.py, which ends at column 23"),
        ("context bill.py", 2, "FILE:LINE"),
        ("context bill.py:0", 2, "count from 1"),
        ("context bill.py:1 --budget -1", 2, "whole number"),
        ("context bill.py:1 --budget 99999999", 2, "<= 2000000"),
        ("context bill.py:1 --encoding gpt9", 2, "o200k_base"),
        ("context bill.py:1 --mode chatt", 2, "chat,"),
        ("status --root gone", 2, "not a folder"),
        ("context .env:1 --mode none", 0, "deny list"),
        ("symbol zzzzzz", 0, "no symbol"),
    ],
)
def test_what_goes_wrong_is_said_on_stderr(root, arguments, status, message):
    ended = caretd(*arguments.split(), cwd=root)
    assert (ended.returncode, ended.stdout) == (status, "")
    assert message in ended.stderr
    assert "Traceback" not in ended.stderr


def test_index_status_and_cache(root):
    assert "Indexed 3 files" in caretd("index", cwd=root).stderr
    assert "state     ready" in caretd("status", cwd=root).stdout
    assert str(root) in caretd("cache", cwd=root).stdout


def test_a_bad_configuration_is_reported_with_each_answer(root):
    (root / "caretd.toml").write_text("bugdet = 1\n")
    ended = caretd("symbol", "rate", cwd=root)
    (root / "caretd.toml").unlink()
    assert "def rate" in ended.stdout
    assert ended.stderr.count("bugdet: there is no such key; did you mean `budget`?") == 1


def test_a_closed_pipe_is_no_failure(root):
    command = [*CARETD, "context", "bill.py:5"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_warm_request_imports_nothing_heavy(root):
    script = """
import sys
before = set(sys.modules)
from caretd.cli.main import main
assert main(["context", "bill.py:5"]) == 0
print(*set(sys.modules) - before, file=sys.stderr)
"""
    caretd("index", cwd=root)
    loaded = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True)
    packages = {name.partition(".")[0] for name in loaded.stderr.split()}
    assert packages - sys.stdlib_module_names == {
        "caretd",
        "caretd_index",
        *(["platformdirs", "psutil"] if IS_WINDOWS else []),
    }
    assert IS_WINDOWS or not packages & {"asyncio", "dataclasses", "inspect", "logging", "ssl", "subprocess"}


def test_a_daemon_that_starts_in_an_ascii_locale_reads_any_file_name(project):
    root, ascii_only = project({"café.py": "def zéd(): pass\n"}), {"LC_ALL": "C", "PYTHONUTF8": "0"}
    assert "def zéd()" in caretd("context", "café.py:1", cwd=root, env=ascii_only).stdout
