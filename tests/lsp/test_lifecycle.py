import json
import os
import subprocess

import pytest

from tests.support import billing
from tests.support.billing import IN_CALL
from tests.support.lsp import CARETD, LspError, wait_until


def shown(client, method="window/showMessage"):
    client.status()
    return [message["params"] for message in client.notifications if message.get("method") == method]


@pytest.mark.parametrize("flags", [["--no-daemon"], ["--stdio"]])
def test_requests_before_initialize_and_exit_without_shutdown(project, flags):
    messages = [{"id": 1, "method": "caretd/status"}, {"method": "exit"}]
    sent = b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(b), b) for b in map(str.encode, map(json.dumps, messages)))
    ended = subprocess.run([*CARETD, "lsp", *flags], input=sent, cwd=project({}), capture_output=True)
    assert json.loads(ended.stdout.partition(b"\r\n\r\n")[2])["error"]["code"] == -32002
    assert (ended.returncode, ended.stderr) == (1, b"")


def test_indexing_reports_progress_and_shutdown_ends_the_session(project, connect):
    root = project({f"m{number}.py": f"def f{number}(): pass\n" for number in range(60)})
    client = connect(root, capabilities={"window": {"workDoneProgress": True}})
    wait_until(lambda: any(report["value"]["kind"] == "end" for report in shown(client, "$/progress")))
    assert shown(client, "$/progress")[0]["value"]["kind"] == "begin"
    client.request("shutdown")
    with pytest.raises(LspError, match="shut down"):
        client.status()
    client.notify("exit", None)
    assert client.process.wait(120) == 0
    assert len(os.listdir(root)) == 60


def test_a_root_through_a_link_keeps_the_clients_spelling(project, connect, tmp_path):
    real = project(billing.FILES)
    (tmp_path / "link").symlink_to(real)
    client = connect(tmp_path / "link")
    client.open((real / "rates.py").as_uri(), "def rate(unsaved): pass\n")
    (item,) = (item for item in client.context("bill.py", IN_CALL)["items"] if item["source"] == "definition")
    assert "def rate(unsaved)" in item["text"]
    assert item["uri"] == (tmp_path / "link" / "rates.py").as_uri()


def test_folders_come_and_go(project, connect, tmp_path):
    first = project(billing.FILES | {"vendored/.git": "", "vendored/lib.py": "def nested(): pass\n"})
    second = project({"other.py": "def rate(elsewhere): pass\n"}, "second")
    client = connect(first, folders=[tmp_path / "gone"])
    assert "gone is not a folder" in shown(client)[0]["message"]
    other = (second / "other.py").as_uri()

    def change(added=(), removed=()):
        event = {"added": [{"uri": f.as_uri()} for f in added], "removed": [{"uri": f.as_uri()} for f in removed]}
        client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
        return client.wait_until_ready()

    client.open(other, "def rate(unsaved): pass\n")
    assert "unsaved" not in client.symbol("rate")
    assert change(added=[second])["folders"] == [str(first), str(second)]
    assert "def rate(unsaved)" in client.symbol("rate")
    assert "def rate(country" in client.symbol("rate")
    assert json.loads(client.request("caretd/symbol", {"name": "rate", "format": "input_extra"})["text"])
    for budget in range(0, 120, 7):
        assert client.request("caretd/symbol", {"name": "rate", "budget": budget})["tokens"] <= budget
    client.request("caretd/setMode", {"sessionId": "s", "mode": "chat"})
    assert client.context(other, (0, 0), sessionId="s")["mode"] == "chat"

    change(removed=[second])
    assert "unsaved" not in client.symbol("rate")
    with pytest.raises(LspError, match="outside the workspace"):
        client.context(other, (0, 0))

    assert "def nested" not in client.symbol("nested")
    assert client.context("vendored/lib.py", (0, 0))["items"][-1]["path"] == "lib.py"


def test_configuration_is_live_and_a_bad_one_is_shown(project, connect, tmp_path):
    own = project({"caretd.toml": "budget = 777\n"}, "config")
    root = project(
        billing.FILES | {"keys.py": "def hidden(): pass\n", "caretd.toml": 'deny = ["keys.py"]\nbudget = \n'}
    )
    client = connect(root, env={"CARETD_CONFIG_DIR": str(own)})
    (warning,) = shown(client)
    assert f"{root}/caretd.toml: not valid TOML" in warning["message"]
    answer = client.context("bill.py", IN_CALL)
    assert (answer["budget"], answer["warnings"]) == (777, [client.status()["config"]["error"]])
    assert "def hidden" not in client.symbol("hidden")

    def save(text):
        (tmp_path / "new").write_text(text)
        (tmp_path / "new").replace(root / "caretd.toml")

    save('deny = ["rates.py"]\n[modes.mine]\nsources.cursor = true\n')
    answer = client.context("bill.py", IN_CALL, excludeSources=["edit"])  # which would show the new line of settings
    assert "rates.py" not in json.dumps(answer)
    assert [item["source"] for item in client.context("bill.py", IN_CALL, mode="mine")["items"]] == ["cursor"]
    wait_until(lambda: "def hidden" in client.symbol("hidden"))

    client.wait_until_ready()
    save("bugdet = 5\n")
    assert "bugdet" in client.receive()["params"]["message"]  # unasked
    assert client.context("bill.py", IN_CALL, mode="mine")["mode"] == "mine"
    assert len(shown(client)) == 1
