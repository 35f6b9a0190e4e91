import os

import pytest

from caretd.config.live import LiveConfig


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("CARETD_CONFIG_DIR", str(tmp_path))
    return tmp_path / "caretd.toml"


def test_the_workspace_lies_over_the_user_and_denials_add_up(own, project):
    own.write_text('budget = 1\nformat = "xml"\ndeny = ["a"]\n[modes.mine]\nturns = 1')
    config = LiveConfig(project({"caretd.toml": 'budget = 2\ndeny = ["b"]\n[modes.ours]\nextends = "mine"'})).config
    assert (config.budget, config.format, config.deny, config.modes["ours"].turns) == (2, "xml", ("a", "b"), 1)


def test_a_workspace_file_that_starts_bad_costs_neither_the_users_file_nor_its_own_denials(own, project):
    own.write_text('budget = 1\ndeny = ["a"]')
    live = LiveConfig(project({"caretd.toml": 'deny = ["b"]\nbudget = 2\n[oops'}))
    assert (live.config.budget, live.config.deny) == (1, ("a", "b"))
    assert "project/caretd.toml: not valid TOML" in live.error
    assert "not in use" in live.error


def test_a_users_file_that_starts_bad_downloads_no_model(own, project):
    own.write_text("[semantic]\nenabled = flase")
    live = LiveConfig(project({"caretd.toml": "budget = 2"}))
    assert (live.config.budget, live.config.semantic.enabled) == (2, False)


def test_a_file_that_turns_bad_keeps_its_last_good_text_and_is_reported_once(own, project):
    root = project({"caretd.toml": 'budget = 2\ndeny = ["a"]'})
    live, told = LiveConfig(root), []
    live.listeners.append(told.append)
    (root / "caretd.toml").write_text('bugdet = 3\ndeny = ["b"]')
    own.write_text('format = "xml"')
    live.reload()
    live.reload()
    assert (live.config.budget, live.config.deny, live.config.format) == (2, ("a", "b"), "xml")
    assert told == [live.status()["error"]]
    (root / "caretd.toml").unlink()
    live.reload()
    assert (live.config.budget, live.status()) == (2000, {"state": "ok"})


def test_only_the_users_file_may_be_a_link(own, project):
    root = project({"real.toml": "budget = 1", "other.toml": "budget = 2"})
    own.symlink_to(root / "real.toml")
    (root / "caretd.toml").symlink_to("other.toml")
    live = LiveConfig(root)
    assert live.config.budget == 1
    assert "a symbolic link" in live.error


def test_a_pipe_is_refused_without_waiting(own, project):
    root = project({})
    os.mkfifo(root / "caretd.toml")
    assert "not a regular file" in LiveConfig(root).error


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(own, project, encoding):
    live = LiveConfig(project({"caretd.toml": 'deny = ["café/"]\r\nbudget = 2\r\n'.encode(encoding)}))
    assert (live.error, live.config.deny) == ("", ("café/",))


def test_a_file_that_cannot_be_read_denies_everything(own, project):
    live = LiveConfig(project({"caretd.toml": 'deny = ["a"]'.encode("utf-16-le")}))
    assert live.config.deny == ("*",)
    assert "no file is read" in live.error
