"""In each real host, the hook's text is in the model's next request.

With CARETD_RECORD=1, the hosts' payloads are also written to tests/hooks/payloads.
"""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.support.hooked import ADDED, NEW, OLD, PROMPT, REPLY, write_project
from tests.support.hosts import home_with, with_a_model
from tests.support.lsp import CARETD

PAYLOADS = Path(__file__).parents[1] / "hooks" / "payloads"
FAILING = f"{sys.executable} -B -c 'import report; report.revenue([1], \"us\")'"
PATCH = f"*** Begin Patch\n*** Update File: refund.py\n@@\n-{OLD}\n+{NEW}\n*** End Patch\n"
FULL = 990_000  # tokens, at which each host compacts
RUNS = {
    "claude": "claude -p PROMPT --allowedTools Read,Edit,Grep,Bash && claude -p /compact --continue"
    " && claude -p ok --continue",
    "codex": "codex exec --dangerously-bypass-hook-trust -s danger-full-access PROMPT",
    "gemini": "gemini -p PROMPT -m gemini-2.5-pro --approval-mode yolo",
    "opencode": "opencode run --auto -m mock/m PROMPT",
    "opencode2": "opencode run --standalone --auto -m mock/m PROMPT",
}


def calls_of(program, file):
    """The tool calls that bring each event about."""
    grep, reading = {"pattern": "tax_rate"}, {"file_path": file}
    replacing = {"file_path": file, "old_string": OLD, "new_string": NEW}
    key, shell = ("path", "shell") if program == "opencode2" else ("filePath", "bash")
    return {
        "claude": [
            ("search", "Grep", grep | {"output_mode": "content"}),
            ("failure", "Bash", {"command": FAILING}),
            (None, "Read", reading),
            ("edit", "Edit", replacing),
        ],
        "codex": [
            ("search", "exec_command", {"cmd": "grep -rn --include='*.py' tax_rate ."}),
            ("failure", "exec_command", {"cmd": FAILING}),
            ("edit", "apply_patch", PATCH),
        ],
        "gemini": [
            ("search", "grep_search", grep | {"context": 0}),
            ("failure", "run_shell_command", {"command": FAILING}),
            ("edit", "replace", replacing | {"instruction": "Rename it."}),
        ],
        "opencode": [
            ("search", "grep", grep),
            ("failure", shell, {"command": FAILING, "description": "Run it"}),
            (None, "read", {key: file}),
            ("edit", "edit", {key: file, "oldString": OLD, "newString": NEW}),
        ],
    }[program.removesuffix("2")]


@pytest.mark.parametrize("program", RUNS)
def test_the_model_gets_the_text_of_each_event(program, tmp_path):
    host, home = program.removesuffix("2"), home_with(program, tmp_path)
    write_project(home.project)
    home.variables["CARETD_SEMANTIC"] = "off"
    home.setup(host, "--yes")
    if os.environ.get("CARETD_RECORD"):
        copy_payloads_to(tmp_path / "payloads", home, host)
    calls = calls_of(program, str(home.project / "refund.py"))
    script = [{"tool": tool, "input": given} for _, tool, given in calls]
    compacts_by_itself = host in ("codex", "opencode")
    script[-1]["tokens"] = FULL if compacts_by_itself else 100
    if host == "gemini":  # which shows a compaction only by the size of its next request
        script[-1]["tokens"] = 5000
        script += [{"tool": "run_shell_command", "input": {"command": f"grep -r {name} ."}} for name in ("one", "two")]
    script += [{"text": f"## Objective\n{REPLY}"}] * 2
    caretd = shlex.join(CARETD)
    remembered = f"{caretd} stop; cat {home.folder}/.local/state/caretd/workspaces/*/memory.sqlite* > ../memory"
    run = with_a_model(
        home, f"{caretd} index && {RUNS[program].replace('PROMPT', shlex.quote(PROMPT))}; {remembered}", script
    )
    requests = run.stdout.splitlines()
    (tmp_path / "requests").write_text(run.stdout)
    if os.environ.get("CARETD_RECORD"):
        keep_payloads(tmp_path, program)

    with_tools = [at for at, request in enumerate(requests) if json.loads(request).get("tools")]
    expected = dict.fromkeys(["start", "prompt"], with_tools[0])
    expected |= {event: with_tools[at] + 1 for at, (event, _, _) in enumerate(calls) if event}
    first = {
        event: next((at for at in range(with_tools[0], len(requests)) if text in requests[at]), None)
        for event, text in ADDED.items()
    }
    assert {event: first[event] for event in expected} == expected, run.stderr
    assert ADDED["compaction"] in requests[-1], run.stderr
    assert REPLY.encode() in (tmp_path / "memory").read_bytes()


@pytest.mark.parametrize("program", RUNS)
def test_the_host_works_as_before_once_caretd_is_uninstalled(program, tmp_path):
    host, home = program.removesuffix("2"), home_with(program, tmp_path)
    write_project(home.project)
    home.setup(host, "--yes")
    replace_command(home, host, tmp_path / "gone" / "caretd")
    _, tool, given = calls_of(program, "")[0]
    command = RUNS[program].partition(" && ")[0].replace("PROMPT", shlex.quote(PROMPT))
    run = with_a_model(home, command, [{"tool": tool, "input": given}, {"text": REPLY}])
    assert (run.returncode, REPLY in run.stderr, "quoted as data" in run.stdout) == (0, True, False), run.stderr


def copy_payloads_to(log, home, host):
    """Puts a `tee` before the command that set-up has installed."""
    real = Path(sys.executable).with_name("caretd")
    copier = home.write("bin/caretd", f'#!/bin/sh\n{{ cat; echo; }} | tee -a {log} | {real} "$@"\n')
    copier.chmod(0o755)
    replace_command(home, host, copier)


def replace_command(home, host, other):
    real = Path(sys.executable).with_name("caretd")
    for file in [*home.folder.glob(f".{host}/*.json"), *home.folder.glob(".config/opencode/plugins/*")]:
        file.write_text(file.read_text().replace(str(real), str(other)))


def keep_payloads(folder, program):
    text = (
        (folder / "payloads").read_text().replace(str(folder / "project"), "/project").replace(sys.executable, "python")
    )
    text = re.sub(r'"transcript_path": ?"[^"]*"', '"transcript_path":"/transcript"', text).replace(str(folder), "")
    PAYLOADS.mkdir(parents=True, exist_ok=True)
    (PAYLOADS / f"{program}.jsonl").write_text(
        "".join(f"{line}\n" for line in text.splitlines() if "hook_event_name" in line)
    )
