"""`caretd setup` installs the hooks beside the user's own, and takes them out again."""

import json
import re
import sys

import pytest

from caretd_parsers.languages.javascript.manifests import parse_manifest
from tests.support.homes import Home
from tests.support.hook_runs import prompt
from tests.support.lsp import CARETD

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scratch home is laid out as on Linux")

OWN = '{"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt"}]}'


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.mark.parametrize(
    ("host", "path", "text"),
    [
        ("claude", ".claude/settings.json", "{}"),
        ("claude", ".claude/settings.json", '{\n  "hooks": { }\n}\n'),
        ("claude", ".claude/settings.json", f'{{"model": "m", "hooks": {{"Stop": [], "PostToolUse": [{OWN}]}}}}'),
        ("codex", ".codex/hooks.json", f'{{\r\n\t"hooks": {{\r\n\t\t"Stop": [\r\n\t\t\t{OWN}\r\n\t\t]\r\n\t}}\r\n}}'),
        ("gemini", ".gemini/settings.json", f'{{\n// mine\n"hooks": {{"AfterTool": [{OWN}, // why\n]}}\n}}'),
        ("cursor", ".cursor/hooks.json", '{"version": 1}'),
        ("cursor", ".cursor/hooks.json", '{"version": 1, "hooks": {"postToolUse": [{"command": "fmt"}]}}'),
    ],
)
def test_the_users_own_hooks_keep_their_places_and_removal_restores_the_file(home, host, path, text):
    file = home.write(path, text)
    before = home.files()
    home.setup(host, "--yes")
    hooks = parse_manifest(file.read_text())["hooks"]
    for event, own in parse_manifest(text).get("hooks", {}).items():
        assert hooks[event][:-1] == own
        assert f"hook {host}" in json.dumps(hooks[event][-1])
    assert f"{host} hooks: set up already" in home.setup(host, "--yes")
    home.setup(host, "--remove", "--yes")
    assert home.files() == before


def test_it_says_what_is_kept_before_it_asks_and_a_no_installs_nothing(home):
    said = home.setup("codex", answers="n\nn\nn\n")
    assert re.search(r"keep your prompts and its final replies.*\n.*type /hooks there.\nGo ahead\?", said)
    assert not home.files()
    home.setup("codex", "opencode", "--yes", "--no-hooks")
    assert not any(b" hook " in text for text in home.files().values())


def test_an_outdated_entry_is_replaced_and_doctor_tells_each_state(home):
    def doctor():
        return home.run(*CARETD, "doctor").stdout

    home.variables["CARETD_SEMANTIC"] = "off"
    file = home.write(".claude/settings.json", "{}")
    assert "claude: not installed" in doctor()
    home.setup("claude", "--yes")
    assert "claude: installed; none has run yet" in doctor()
    wanted = file.read_text()
    command = json.loads(wanted)["hooks"]["Stop"][0]["hooks"][0]["command"]
    payload = json.dumps({"session_id": "s", "cwd": str(home.folder)} | prompt("hi"))
    assert home.run("/bin/sh", "-c", command, answers=payload).returncode == 0
    file.write_text(wanted.replace("/caretd hook", "/gone/caretd hook"))
    assert re.search(r"claude: installed, but with another path.*one last ran at \d", doctor())
    home.setup("claude", "--yes")
    assert file.read_text() == wanted


def test_the_command_is_harmless_once_caretd_is_uninstalled(home):
    home.variables["XDG_CACHE_HOME"] = str(home.folder / "it's $(mine)")
    home.setup("gemini", "--yes")
    hooks = json.loads((home.folder / ".gemini/settings.json").read_text())["hooks"]
    done = home.run("/bin/sh", "-c", hooks["BeforeAgent"][0]["hooks"][0]["command"].replace("/caretd ", "/gone "))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("host", "path", "text"),
    [
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": 1}}'),
        ("opencode", ".config/opencode/plugins/caretd.js", "1"),
    ],
)
def test_a_file_that_is_not_as_expected_is_left_alone(home, host, path, text):
    file = home.write(path, text)
    assert "is left alone" in home.setup(host, "--yes", status=1)
    assert file.read_text() == text
