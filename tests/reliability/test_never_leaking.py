"""A canary in a denied file reaches no answer, trace, log or store, and a hostile repository runs nothing."""

import json
import re
import stat
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from caretd.places import cache_folder
from caretd_index.storage.records import zstd
from caretd_index.storage.sqlite_cache import read_only
from tests.search.models import static_model
from tests.support.live import contents_under, modules
from tests.support.lsp import LspError, wait_until
from tests.support.repositories import git

CANARY = "zanzibar4711"
SECRET = f"def vault_code():\n    return {CANARY}\n"
USER = "from private.vault import vault_code\n\nvault_code()\n"
TOKEN = "ghp_" + CANARY * 3
ZERO = {"line": 0, "character": 0}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """All that caretd writes, its log too, with vectors from a tiny model."""
    for name in ("CACHE", "STATE", "CONFIG"):
        monkeypatch.setenv(f"CARETD_{name}_DIR", str(tmp_path / "home" / name.lower()))
    monkeypatch.delenv("CARETD_SEMANTIC")
    (tmp_path / "home/config").mkdir(parents=True)
    model = static_model(tmp_path / "model")
    (tmp_path / "home/config/caretd.toml").write_text(f'trace_text = true\n[semantic]\nmodel = "{model}"\n')
    return tmp_path / "home"


def settle(client):
    def is_settled():
        status = client.status()
        assert "failed" not in (status["store"]["state"], status["semantic"]["state"]), status
        return status["state"] == status["store"]["state"] == status["semantic"]["state"] == "ready"

    wait_until(is_settled)


def holders(home):
    return [
        file for file, data in contents_under(home).items() if any(CANARY.encode() in part for part in parts_of(data))
    ]


def parts_of(data):
    """A file's bytes, and all that is compressed in them, also in pages that a database has freed."""
    yield data
    for frame in re.finditer(re.escape(zstd.compress(b"")[:4]), data):
        with suppress(zstd.ZstdError):
            yield zstd.ZstdDecompressor().decompress(data[frame.start() :])


def stored_vectors(root):
    (file,) = (cache_folder(root) / "vectors").rglob("database")
    with read_only(file) as database:
        return database.execute("SELECT count(*) FROM vectors").fetchone()[0]


def everything_said(client, *paths):
    said = [client.context(path, (1, 4), pins=[{"uri": client.uri(each)} for each in paths]) for path in paths]
    said += [client.context("app.py", (2, 11)), client.request("caretd/context", {"query": "vault_code"})]
    said += [client.request("caretd/search", {"query": "vault code return"}), client.request("caretd/repoMap", {})]
    said += [client.request("workspace/symbol", {"query": ""}), client.symbol("vault_code"), client.status()]
    return json.dumps(said)


def test_a_denied_file_leaves_no_mark_even_while_it_is_edited(project, connect, home):
    denied = [".env", "private/vault.py", "notes/vault.py"]
    rules = {"caretd.toml": 'deny = ["private/"]\n', ".caretdignore": "notes/\n"}
    root = project(dict.fromkeys(denied, SECRET) | rules | {"app.py": USER, "ci.py": f'vault = 1\ncode = "{TOKEN}"\n'})
    (root / "link.py").symlink_to(".env")
    (root / "out.py").symlink_to(project({"theirs.py": SECRET}, "outside") / "theirs.py")
    client = connect(root, daemon=True)
    said = everything_said(client, *denied, "link.py", "ci.py")
    for path in (*denied, "link.py", "out.py"):
        client.open(path, SECRET)
        client.change(path, f"{CANARY}_too = 1\n", (2, 0))
        client.move(path, (1, 4), diagnostics=[{"range": {"start": ZERO, "end": ZERO}, "message": CANARY}])
        said += json.dumps(client.request("caretd/context", {}))
    client.open("ci.py", f'vault = 2\ncode = "{TOKEN}"\n')
    said += everything_said(client, *denied, "ci.py")
    for uri in (
        client.uri("out.py"),
        f"{root.as_uri()}/../outside/theirs.py",
        f"{root.as_uri()}/%2e%2e/outside/theirs.py",
    ):
        with pytest.raises(LspError, match="outside the workspace"):
            client.context(uri, (0, 0))
    settle(client)

    assert "REDACTED" in said
    assert CANARY not in said
    assert holders(home) == []
    assert stored_vectors(root) == client.status()["chunks"]
    written = [file for name in ("cache", "state") for file in (home / name).rglob("*")]
    assert [file for file in written if stat.S_IMODE(file.lstat().st_mode) & 0o077] == []


@pytest.mark.parametrize(
    ("rule", "is_running"), [({".caretdignore": "private/"}, True), ({"caretd.toml": 'deny = ["private/"]'}, False)]
)
def test_a_file_that_is_denied_later_is_erased(project, connect, home, rule, is_running):
    root = project(modules(30) | {"app.py": USER, "private/vault.py": SECRET})
    client = connect(root)
    request = client.context("private/vault.py", (1, 4))["requestId"]
    settle(client)
    assert {file.relative_to(home).parts[0] for file in holders(home)} == {"cache", "state"}
    if not is_running:
        client.shutdown()
    project(rule)
    client = client if is_running else connect(root)
    wait_until(lambda: CANARY not in client.symbol("vault_code"))
    settle(client)

    assert CANARY not in everything_said(client, "private/vault.py")
    assert CANARY not in json.dumps(client.request("caretd/trace", {"requestId": request}))
    assert holders(home) == []
    assert stored_vectors(root) == client.status()["chunks"]


def test_opening_a_hostile_repository_runs_and_writes_nothing(project, tmp_path):
    ran = tmp_path / "ran"
    names = ["json", "asyncio", "pickle", "msgspec", "numpy", "lancedb", "sitecustomize", "conftest", "setup"]
    names += [
        "caretd/__init__",
        "caretd_index/__init__",
        "caretd_index/workers",
        ".venv/lib/python3.11/site-packages/dep",
    ]
    root = project({f"{name}.py": f"open({str(ran)!r}, 'w')\n" for name in names} | {"app.py": "import dep\ndep."})
    git(root, "init")
    script = f"#!/bin/sh\ntouch {ran}\n"
    project({".venv/pyvenv.cfg": "", ".gitattributes": "* filter=x", ".gitignore": "*a" * 60 + "b", "a" * 250: ""})
    for path in ("git", ".venv/bin/python", ".git/hooks/post-index-change"):
        (project({path: script}) / path).chmod(0o755)
    for key in ("core.fsmonitor", "core.pager", "filter.x.clean", "core.sshCommand"):
        git(root, "config", key, str(root / "git"))
    before = set(root.rglob("*"))

    installed = Path(sys.executable).with_name("caretd")
    result = subprocess.run([installed, "context", "app.py:2"], cwd=root, capture_output=True, text=True)
    subprocess.run([installed, "stop"], cwd=root, check=True)
    assert result.returncode == 0, result.stderr
    assert "import dep" in result.stdout
    assert not ran.exists()
    assert set(root.rglob("*")) == before


def test_a_misspelt_deny_fails_closed(home, project, connect):
    client = connect(project({"caretd.toml": 'denny = ["private/"]', "private/vault.py": SECRET, "use.py": USER}))
    answer = client.request("caretd/search", {"query": "vault_code"})
    assert "use.py" in answer["text"]
    assert CANARY not in json.dumps(answer)
    assert "did you mean `deny`" in answer["warnings"][0]


def test_an_assigned_password_is_masked_everywhere_and_each_answer_that_shows_the_mask_says_so(home, project, connect):
    source = f'DB_PASSWORD = "{CANARY}"\n\ndef connect(password="{CANARY}"):\n    return password\n\ndef plain(): ...\n'
    root = project({"db.py": source, "use.py": "from db import connect\nconnect()\n"})
    git(root, "init")
    client = connect(root)
    settle(client)
    place = {"textDocument": {"uri": client.uri("use.py")}, "position": {"line": 1, "character": 8}}
    for method, params in {
        "search": {"query": "DB_PASSWORD"},
        "symbol": {"name": "connect"},
        "read": {"name": "connect"},
        "repoMap": {},
        "outline": {"textDocument": {"uri": client.uri("db.py")}},
        "context": place,
        "impact": {},
    }.items():
        answer = client.request(f"caretd/{method}", params)
        assert CANARY not in json.dumps(answer), method
        assert any("masked" in warning for warning in answer["warnings"]) == ("REDACTED" in answer["text"]), method
        assert "REDACTED" in answer["text"] or method == "impact"
    assert client.request("caretd/read", {"name": "plain"})["warnings"] == []
    assert holders(home) == []
