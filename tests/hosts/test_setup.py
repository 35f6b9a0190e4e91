"""`caretd setup` against the real command-line assistants, with a scratch home and no network."""

import pytest

from tests.support.hosts import SETTINGS, home_with, with_a_model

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


@pytest.fixture
def home(tmp_path, program):
    return home_with(program, tmp_path)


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
    home.setup(program.removesuffix("2"), "cursor", "--yes", "--no-hooks")  # Cursor would like an AGENTS.md
    run = with_a_model(home, PROMPTS[program])
    assert "before grep and before reading whole files" in run.stdout, run.stderr
    assert ("marmalade" in run.stdout) == is_read
