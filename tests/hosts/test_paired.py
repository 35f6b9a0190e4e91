"""The script that compares runs with and without caretd, against the scripted model."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.support.hooked import ADDED, PROMPT, write_project
from tests.support.hosts import home_with, with_a_model
from tests.support.scripted_model import URL

PROVIDER = [
    "model=gpt-5.5",
    "model_provider=mock",
    "model_providers.mock.name=mock",
    f"model_providers.mock.base_url={URL}",
]
SOLVING = {"claude": ("Bash", {"command": "touch solved"}), "codex": ("exec_command", {"cmd": "touch solved"})}


@pytest.mark.parametrize("host", SOLVING)
def test_only_one_run_of_a_pair_has_caretd_and_each_is_scored(host, tmp_path):
    home = home_with(host, tmp_path)
    home.variables |= {"PYTHONPATH": str(Path(__file__).parents[2]), "CARETD_SEMANTIC": "off"}
    task = {"repository": str(write_project(home.project)), "revision": "HEAD", "prompt": PROMPT, "check": "ls solved"}
    tasks = home.write("tasks.jsonl", json.dumps(task))
    flags = [f"--flag=--config={each}" for each in PROVIDER] if host == "codex" else []
    command = shlex.join([sys.executable, "-m", "benchmarks.hooks.paired", host, str(tasks), *flags])
    tool, given = SOLVING[host]
    run = with_a_model(home, command, [{"text": "No."}, {"tool": tool, "input": given}, {"text": "Yes."}])
    requests = [each for each in run.stdout.splitlines() if json.loads(each).get("tools")]
    assert [ADDED["prompt"] in each for each in requests] == [False, True, True], run.stderr
    (row,) = (line for line in run.stderr.splitlines() if line.startswith("with - without"))
    assert row.split()[3:6] == ["1.0", "100.0", "10.0"]
