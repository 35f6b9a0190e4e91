"""`caretd setup` where no host's own command is installed. tests/hosts has the real ones."""

import json
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caretd.setup import jsonc
from caretd_parsers.languages.javascript.manifests import parse_manifest
from tests.support.homes import Home

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scratch home is laid out as on Linux")

COMMENTED = '{\n\t// mine\n\t"SECTION": {\n\t\t"other": {"command": "o", "env": {"KEY": "hush"}}, /* why */\n\t},\n}\n'
SECTIONS = {
    ".claude.json": "mcpServers",
    ".cursor/mcp.json": "mcpServers",
    ".gemini/settings.json": "mcpServers",
    ".config/opencode/opencode.jsonc": "mcp",
    ".config/Code/User/mcp.json": "servers",
}
CODEX = '# mine\nmodel = "x" # why\n\n[mcp_servers.other]\ncommand = "o"\n'


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_every_installed_host_is_set_up_once_and_then_restored(home):
    for path, section in SECTIONS.items():
        home.write(path, COMMENTED.replace("SECTION", section))
    codex = home.write(".codex/config.toml", CODEX)
    for folder in (".claude", ".continue"):
        (home.folder / folder).mkdir()
    (home.project / "AGENTS.md").write_text("# Ours\n")
    home.variables |= {"XDG_CACHE_HOME": "/fast/cache", "HF_TOKEN": "hf_secret"}
    before = home.files()

    shown = home.setup("--dry-run")
    assert home.files() == before
    assert "/fast/cache" in shown
    assert "hush" not in shown

    home.setup("--yes")
    after = home.files()
    for path, section in (SECTIONS | {".continue/mcpServers/caretd.json": "mcpServers"}).items():
        entry = parse_manifest((home.folder / path).read_text())[section]["caretd"]
        assert entry.get("env", entry.get("environment")) == {"XDG_CACHE_HOME": "/fast/cache"}
    entry = tomllib.loads(codex.read_text())["mcp_servers"]["caretd"]
    assert "usage: caretd mcp" in home.run(entry["command"], *entry["args"], "--help").stdout
    assert "find_references" in (home.project / "AGENTS.md").read_text()

    assert home.setup("--yes").count("set up already") == 16
    assert home.files() == after
    home.setup("--remove", "--yes")
    assert home.files() == before


def test_a_named_host_is_set_up_though_it_is_not_found(home):
    assert "no assistant was found" in home.setup("--yes", status=1)
    home.setup("cursor", answers="y\nn\nn\n")
    assert list(home.files()) == [home.folder / ".cursor/mcp.json"]
    assert "no host" in home.setup("emacs", status=2)


def test_nothing_changes_without_an_answer(home):
    assert "--yes" in home.setup("cursor", status=1)
    assert not home.files()


def test_what_the_user_added_to_the_entry_stays(home):
    entry = {"command": "old", "timeout": 9, "env": {"MINE": "1"}}
    file = home.write(".cursor/mcp.json", json.dumps({"mcpServers": {"caretd": entry}}))
    home.variables["HF_HOME"] = "/models"
    home.setup("cursor", "--yes")
    entry = json.loads(file.read_text())["mcpServers"]["caretd"]
    assert (entry["timeout"], entry["env"], entry["args"][-1]) == (9, {"MINE": "1", "HF_HOME": "/models"}, "mcp")


def test_a_file_keeps_its_mark_line_ends_permissions_and_link(home):
    saved = b'\xef\xbb\xbf{\r\n  "mcpServers": {\r\n    "caf\xc3\xa9": {}\r\n  }\r\n}'
    file = home.write("dotfiles/mcp.json", saved)
    file.chmod(0o600)
    (home.folder / ".cursor").mkdir()
    (link := home.folder / ".cursor/mcp.json").symlink_to(file)
    home.setup("--yes")
    assert json.loads(file.read_bytes())["mcpServers"].keys() == {"café", "caretd"}
    home.setup("--remove", "--yes")
    assert (file.read_bytes(), file.stat().st_mode & 0o777, link.is_symlink()) == (saved, 0o600, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"mcpServers": ', "does not parse"),
        ('{"mcpServers": []}', "not a table"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_left_alone_and_stops_no_other_host(home, content, cause):
    file = home.write(".cursor/mcp.json", content)
    saved = file.read_bytes()
    assert cause in home.setup("cursor", "codex", "--yes", status=1)
    assert file.read_bytes() == saved
    assert (home.folder / ".codex/config.toml").exists()


def test_a_command_that_succeeds_but_registers_nothing_is_a_failure(home):
    program = home.write("bin/claude", "#!/bin/sh\n")
    program.chmod(0o755)
    home.variables["PATH"] = str(program.parent)
    said = home.setup("claude", "--yes", status=1)
    assert "has no entry" in said
    assert "claude: done" not in said


def test_an_entry_that_opencode_2_wrote_is_updated_and_removed_where_it_is(home):
    first = home.write(".config/opencode/opencode.json", "{}")
    servers = {"caretd": {"type": "local", "command": ["old"]}, "other": {}}
    second = home.write(".config/opencode/opencode.jsonc", json.dumps({"mcp": {"servers": servers}}))
    home.setup("opencode", "--yes")
    assert json.loads(second.read_text())["mcp"]["servers"]["caretd"]["command"][-1] == "mcp"
    home.setup("opencode", "--remove", "--yes")
    assert (first.read_text(), json.loads(second.read_text())) == ("{}", {"mcp": {"servers": {"other": {}}}})


def test_each_vs_code_profile_with_its_own_servers_is_set_up(home):
    profiles = [
        {"name": "Work", "location": "-5a1f", "useDefaultFlags": {"settings": True}},
        {"name": "Old", "location": {"$mid": 1, "scheme": "file", "path": "/c:/Code/User/profiles/77b"}},
        {"name": "Shared", "location": "3c", "useDefaultFlags": {"mcp": True}},
    ]
    user = home.write(".config/Code/User/globalStorage/storage.json", json.dumps({"userDataProfiles": profiles}))
    home.write(".config/Code/User/profiles/-5a1f/mcp.json", COMMENTED.replace("SECTION", "servers"))
    before, user = home.files(), user.parent.parent
    home.setup("vscode", "--yes")
    having = {file.parent for file in user.rglob("mcp.json") if "caretd" in parse_manifest(file.read_text())["servers"]}
    assert having == {user, user / "profiles/-5a1f", user / "profiles/77b"}
    home.setup("vscode", "--remove", "--yes")
    assert home.files() == before


def test_a_repositorys_link_does_not_lead_the_section_elsewhere(home):
    profile = home.write(".profile", "mine\n")
    (home.project / "AGENTS.md").symlink_to(profile)
    assert "is a link" in home.setup("cursor", "--yes", status=1)
    assert profile.read_text() == "mine\n"


def test_the_section_stays_while_another_host_uses_it(home):
    home.setup("cursor", "codex", "--yes")
    home.setup("cursor", "--remove", "--yes")
    assert (home.project / "AGENTS.md").exists()
    home.setup("codex", "--remove", "--yes")
    assert not home.files()


_GAPS = st.sampled_from(["", " ", "\n", "\n  ", " // a, }\n", ' /* "b" */ '])
_VALUES = st.sampled_from(["1", '"},//"', '[{"caretd": 1}, 2]', "{}", "null"])


@st.composite
def objects(draw, members):
    written = [
        f'{draw(_GAPS)}"{key}":{draw(_GAPS)}{value}{draw(_GAPS)}' for key, value in draw(st.permutations(members))
    ]
    return "{" + ",".join(written) + draw(st.sampled_from(["", ","] if written else [""])) + draw(_GAPS) + "}"


@given(st.data())
def test_an_edit_changes_one_member_in_any_layout(data):
    keys = st.lists(st.sampled_from(["a", "b", "caretd"]), unique=True)
    servers = data.draw(objects([(key, data.draw(_VALUES)) for key in data.draw(keys)]))
    members = [(key, data.draw(_VALUES)) for key in data.draw(keys)] + [("mcp", servers)] * data.draw(st.booleans())
    text = data.draw(_GAPS) + data.draw(objects(members))
    before = parse_manifest(text)
    added = jsonc.with_member(text, ("mcp", "caretd"), {"x": [1]})
    assert parse_manifest(added) == before | {"mcp": before.get("mcp", {}) | {"caretd": {"x": [1]}}}
    after = parse_manifest(jsonc.without_member(added, ("mcp", "caretd")))
    others = {key: value for key, value in before.get("mcp", {}).items() if key != "caretd"}
    assert {"mcp": {}} | after == before | {"mcp": others}


@given(st.lists(st.tuples(_GAPS, _VALUES, _GAPS), max_size=3), _GAPS)
def test_an_edit_changes_one_item_in_any_layout(items, gap):
    text = '{"a": 1, "list": [' + ",".join(map("".join, items)) + gap + "]}"
    before = parse_manifest(text)["list"]
    added = jsonc.with_item(text, "list", 'C:\\"ours"')
    assert parse_manifest(added)["list"] == ['C:\\"ours"', *before]
    assert parse_manifest(jsonc.without_member(added, ("list", 'C:\\"ours"'))).get("list", []) == before
