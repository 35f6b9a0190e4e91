"""`caretd setup` against the real command-line assistants, with a scratch home and no network."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import model_requests
from tests.support.homes import Home
from tests.support.model_requests import URL

_PROVIDER = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": URL, "apiKey": "x"}, "models": {"m": {}}}
_OPENCODE = ".config/opencode/opencode.jsonc", '{\n// mine\n"provider": {"mock": ' + json.dumps(_PROVIDER) + "}\n}"
# Each program's settings as a user may have them, with the mock as their model.
SETTINGS = {
    "claude": (".claude.json", '{"theme": "mine", "projects": {"PROJECT": {"hasTrustDialogAccepted": true}}}'),
    "codex": (
        ".codex/config.toml",
        f'# mine\nmodel = "x"\nmodel_provider = "mock"\n[model_providers.mock]\nname = "mock"\nbase_url = "{URL}"\n',
    ),
    "gemini": (
        ".gemini/settings.json",
        '{\n// mine\n"security": {"folderTrust": {"enabled": false}, "auth": {"selectedType": "gemini-api-key"}}\n}',
    ),
    "opencode": _OPENCODE,
    "opencode2": _OPENCODE,
}
VARIABLES = {
    "ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": "x", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_MAX_RETRIES": "0", "GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "x",
    "OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1",
}  # fmt: skip
# Each succeeds if the program has the server. OpenCode 2's service connects in the background.
LISTS = {
    "claude": "claude mcp list | grep 'caretd.*Connected'",
    "codex": "codex mcp list | grep 'caretd.*enabled'",
    "gemini": "gemini mcp list 2>&1 | grep 'caretd.*Connected'",
    "opencode": "opencode mcp list 2>&1 | grep 'caretd.*connected'",
    "opencode2": "timeout 120 sh -c \"until opencode mcp list | grep 'caretd.*connected'; do :; done\"",
}
PROMPTS = {
    "claude": "claude -p hi",
    "codex": "codex exec --skip-git-repo-check hi",
    "gemini": "gemini -p hi -m gemini-2.5-pro",
    "opencode": "opencode run -m mock/m hi",
    "opencode2": "opencode run --standalone -m mock/m hi",
}
# What a program leaves running ends with its namespace.
_APART = ("--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")


@pytest.fixture
def home(tmp_path, program):
    prefix = Path(os.environ["CARETD_TEST_TOOLS"], "opencode2" if program == "opencode2" else "hosts")
    folders = [prefix / "node_modules" / ".bin", Path(shutil.which("node")).parent, "/usr/bin", "/bin"]
    home = Home(tmp_path, os.pathsep.join(map(str, folders)), wrapper=(shutil.which("unshare"), *_APART))
    home.variables |= VARIABLES
    home.run("git", "init")
    path, settings = SETTINGS[program]
    home.write(path, settings.replace("PROJECT", str(home.project)))
    return home


def with_a_model(home, command):
    return home.run(sys.executable, model_requests.__file__, "sh", "-c", command)


@pytest.mark.parametrize("program", LISTS)
def test_a_host_lists_the_server_until_it_is_removed(home, program):
    host, file = program.removesuffix("2"), home.folder / SETTINGS[program][0]
    home.variables["XDG_CACHE_HOME"] = str(home.folder / "my cache")
    home.setup(host, "--yes")
    assert with_a_model(home, LISTS[program]).returncode == 0
    assert "my cache" in file.read_text()
    assert f"{host}: set up already" in home.setup(host, "--yes")
    home.setup(host, "--remove", "--yes")
    assert "caretd" not in file.read_text()
    assert "mine" in file.read_text()


@pytest.mark.parametrize(
    ("program", "own", "is_read"),
    [
        ("claude", "AGENTS.md", True),
        ("claude", "CLAUDE.md", True),
        ("codex", "AGENTS.override.md", True),
        ("codex", "CLAUDE.md", False),
        ("gemini", "AGENTS.md", False),
        ("opencode", "CLAUDE.md", True),
        ("opencode2", "AGENTS.md", True),
        ("opencode2", "CLAUDE.md", False),
    ],
)
def test_the_model_gets_the_section_and_still_the_users_own_instructions(home, program, own, is_read):
    (home.project / own).write_text("Indent with marmalade.\n")
    home.setup(program.removesuffix("2"), "cursor", "--yes")  # Cursor would like an AGENTS.md
    run = with_a_model(home, PROMPTS[program])
    assert "before grep and before reading whole files" in run.stdout, run.stderr
    assert ("marmalade" in run.stdout) == is_read
