import pytest

from caretd.cli.commands.doctor import check_watcher
from tests.support.lsp import caretd
from tests.support.shop import write_shop


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_shop(tmp_path_factory.mktemp("shop"))


def verdicts(done):
    return {line.split()[1]: line.split()[0] for line in done.stdout.splitlines() if not line.startswith(" ")}


def test_a_sound_installation_passes(root):
    done = caretd("doctor", cwd=root)
    assert done.returncode == 0, done.stdout
    assert {verdicts(done)[part] for part in ("install", "daemon", "config", "index", "store", "model")} == {"ok"}


def test_a_bad_configuration_is_a_fault_that_names_its_key(root):
    (root / "caretd.toml").write_text("budgett = 100\n")
    done = caretd("doctor", cwd=root)
    (root / "caretd.toml").unlink()
    assert (done.returncode, verdicts(done)["config"]) == (1, "fault")
    assert "budgett" in done.stdout


def test_a_cache_that_cannot_be_written_is_a_fault_with_a_remedy(root):
    done = caretd("doctor", cwd=root, env={"CARETD_CACHE_DIR": str(root / "tax.py")})
    assert (done.returncode, verdicts(done)["cache"]) == (1, "fault")
    assert "set CARETD_CACHE_DIR" in done.stdout


@pytest.mark.parametrize(("state", "watches"), [("polling", 100_000), ("watching", 8192)])
def test_too_few_watches_get_the_command_that_raises_them(state, watches):
    finding = check_watcher({"state": state}, {"max_user_watches": watches, "max_user_instances": 128})
    assert finding.verdict == "warning"
    assert "sysctl fs.inotify.max_user_watches=524288" in finding.advice
