"""Which files `caretd setup` puts its section in. tests/hosts checks that the real hosts read them."""

import json
import sys

import pytest

from tests.support.homes import Home

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scratch home is laid out as on Linux")

HOSTS = ("claude", "codex", "cursor", "gemini", "opencode", "vscode", "continue")
EARLIER = "<!-- caretd -->\nAn earlier wording.\n<!-- /caretd -->\n"
APART = {
    "home/.codex/AGENTS.md",
    "home/.config/opencode/caretd.md",
    "project/.continue/rules/caretd.md",
    "project/.cursor/rules/caretd.mdc",
    "project/.github/instructions/caretd.instructions.md",
    "project/GEMINI.md",
}
RULE = "project/.claude/rules/caretd.md"


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def guided(home):
    files = (file for file, text in home.files().items() if b"find_references" in text)
    return {file.relative_to(home.folder.parent).as_posix() for file in files}


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ([], {"project/AGENTS.md", "project/GEMINI.md", RULE}),
        (["AGENTS.md", "CLAUDE.md"], {"project/AGENTS.md", "project/CLAUDE.md", "project/GEMINI.md"}),
        (["AGENTS.override.md"], {"project/AGENTS.md", "project/AGENTS.override.md", "project/GEMINI.md", RULE}),
        (["CLAUDE.md"], APART | {"project/CLAUDE.md"}),
        (["web/app/CLAUDE.md"], APART | {RULE}),
        (["node_modules/library/CLAUDE.md"], {"project/AGENTS.md", "project/GEMINI.md", RULE}),
    ],
)
def test_the_section_goes_where_it_hides_nothing_and_leaves_no_trace(home, own, expected):
    for path in own:
        home.write(f"../project/{path}", "# Ours\r\n")
    files, in_project = home.files(), set(home.project.rglob("*"))
    home.setup(*HOSTS, "--yes")
    assert guided(home) == expected
    assert "done" not in home.setup(*HOSTS, "--yes").split()
    home.setup("--remove", "--yes")
    assert (home.files(), set(home.project.rglob("*"))) == (files, in_project)


def test_a_fallback_that_codex_is_set_to_read_is_not_hidden(home):
    home.write(".codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]\n')
    home.write("../project/TEAM.md", "# Ours\n")
    home.setup("codex", "--yes")
    assert guided(home) == {"home/.codex/AGENTS.md"}


def test_opencode_keeps_the_users_own_list_of_instructions(home):
    listing = home.write(".config/opencode/opencode.json", '{"instructions": [\n  "mine.md" // why\n]}')
    home.write(".config/opencode/opencode.jsonc", "{}")
    home.write("../project/CLAUDE.md", "# Ours\n")
    before = home.files()
    home.setup("opencode", "--yes")
    ours = str(listing.with_name("caretd.md"))
    assert json.loads(listing.read_text().replace("// why", ""))["instructions"] == [ours, "mine.md"]
    home.setup("opencode", "--remove", "--yes")
    assert home.files() == before


def test_an_agents_md_of_ours_goes_once_it_hides_a_file(home):
    home.setup("codex", "--yes")
    home.write("../project/AGENTS.md", EARLIER)
    home.write("../project/CLAUDE.md", "# Ours\n")
    home.setup("claude", "--yes")
    assert not (home.project / "AGENTS.md").exists()
    assert guided(home) == {"project/CLAUDE.md", "home/.codex/AGENTS.md"}


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        (f"# Ours\n\n{EARLIER}", "# Ours\n"),
        (f"Above\n{EARLIER}Below\n", "Above\nBelow\n"),
        (f"<!-- caretd -->\nOurs\n\n{EARLIER}", "<!-- caretd -->\nOurs\n"),
    ],
)
def test_removing_any_host_takes_a_section_that_no_other_reads_and_nothing_else(home, text, rest):
    file = home.write("../project/AGENTS.md", text)
    home.write("../project/GEMINI.md", "café".encode("cp1252"))
    home.setup("gemini", "--remove", "--yes")
    assert file.read_text() == rest


def test_a_file_that_is_a_link_to_another_gets_one_section(home):
    file = home.write("../project/CLAUDE.md", "# Ours\n")
    (home.project / "AGENTS.md").symlink_to("CLAUDE.md")
    home.setup("claude", "codex", "--yes")
    assert file.read_text().count("<!-- caretd -->") == 1
    home.setup("claude", "--remove", "--yes")
    assert "find_references" in file.read_text()


def test_a_repositorys_linked_folder_does_not_lead_the_section_elsewhere(home):
    (home.project / ".claude").symlink_to(home.folder)
    assert "is a link" in home.setup("claude", "--yes", status=1)
    assert not guided(home)
