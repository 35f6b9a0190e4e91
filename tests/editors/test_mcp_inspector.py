"""The MCP Inspector, a client that shares no code with the server's SDK, lists and calls each tool."""

import json
import os
import shutil
import subprocess
import sysconfig

import pytest

from tests.support.repositories import committed
from tests.support.shop import write_shop

_TOOL_ERROR = 5
_CALLS = [
    ("get_context", ["path=bill.py", "line=5", "column=34", "budget=300"], "def tax_rate(region)"),
    ("search_code", ["query=share of a price"], "tax.py:2"),
    ("find_symbol", ["name=total"], "report.py:"),
    ("find_references", ["name=tax_rate"], "bill.py"),
    ("read_code", ["name=tax_rate"], "goes to the state"),
    ("get_impact", ["depth=1"], "No code differs"),
    ("repo_map", ['focus=["bill.py"]'], "def total(price, region)"),
    ("remember", ["key=rounding", "value=half to even"], "Remembered"),
    ("forget", ["key=rounding"], "Forgotten"),
]


@pytest.fixture(scope="module")
def inspect(tools, tmp_path_factory):
    root, home = write_shop(tmp_path_factory.mktemp("shop")), tmp_path_factory.mktemp("home")
    committed(root)
    program = [tools / "code-server/bin/node", tools / "mcp-inspector/node_modules/.bin/mcp-inspector", "--cli"]
    server = [shutil.which("caretd", path=sysconfig.get_path("scripts")), "mcp"]
    # Like most clients, it passes on only the variables that it is told to.
    server += [
        word for name in os.environ if name.startswith("CARETD_") for word in ("-e", f"{name}={os.environ[name]}")
    ]

    def inspect(*arguments, status=0):
        command = [*program, *server, "--method", *arguments]
        done = subprocess.run(command, cwd=root, env=os.environ | {"HOME": str(home)}, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)

    return inspect


def test_each_listed_tool_answers(inspect):
    assert [tool["name"] for tool in inspect("tools/list")["tools"]] == [name for name, _, _ in _CALLS]
    for name, arguments, expected in _CALLS:
        (block,) = inspect("tools/call", "--tool-name", name, "--tool-arg", *arguments)["content"]
        assert expected in block["text"]


def test_a_refusal_is_a_tool_error(inspect):
    result = inspect("tools/call", "--tool-name", "get_context", "--tool-arg", "path=../x.py", status=_TOOL_ERROR)
    assert "outside the workspace" in result["content"][0]["text"]
