"""What was written for the first release still works. release_1.json lists its names, and is never changed.

Its session memory is in tests/memory/schema_1.db, and its running daemon in tests/daemon/test_reinstalling.py.
"""

import argparse
import json
from pathlib import Path

import msgspec
import pytest

from caretd.cli.flags import command_parser
from caretd.config.files import laid_over
from caretd.config.settings import Config
from caretd.lsp.server import METHODS, params_type
from tests.support.agents import agent_in
from tests.support.shop import write_shop

SURFACE = json.loads(Path(__file__).with_name("release_1.json").read_text())
CONFIG = Path(__file__).with_name("release_1.toml").read_text()

LOOKUP = {"text", "tokens", "items", "complete", "warnings"}
CONTEXT = LOOKUP | {"budget", "encoding", "dropped", "mode", "modeReason", "requestId"}
ITEM = {"source", "reason", "score", "tokens", "text", "detail", "path", "uri", "range"}
STATUS = {
    "state", "progress", "pid", "version", "clients", "root", "folders", "files", "symbols", "chunks", "skipped",
    "skippedCount", "modes", "config", "semantic", "watcher", "store", "memory",
}  # fmt: skip
FORMATS = [
    "markdown",
    "located",
    "xml",
    "comments",
    "input_extra",
    "qwen",
    "starcoder2",
    "deepseek",
    "codestral",
    "codegemma",
]


def test_commands_keep_their_flags():
    (commands,) = (action for action in command_parser()._actions if isinstance(action, argparse._SubParsersAction))
    for name, flags in SURFACE["commands"].items():
        assert set(flags) <= commands.choices[name]._option_string_actions.keys()


@pytest.mark.parametrize(("method", "released"), SURFACE["methods"].items())
def test_methods_take_what_they_took_and_need_no_more(method, released):
    fields = msgspec.structs.fields(params_type(METHODS[method]))
    assert {name.removesuffix("?") for name in released} <= {field.encode_name for field in fields}
    assert {field.encode_name for field in fields if field.required} <= set(released)


def test_tools_take_what_they_took_and_need_no_more(tmp_path):
    with agent_in(tmp_path) as agent:
        tools = agent.tools()
    for name, released in SURFACE["tools"].items():
        assert set(released["arguments"]) <= tools[name].input_schema["properties"].keys()
        assert set(tools[name].input_schema.get("required", ())) <= set(released["required"])


def test_results_keep_their_fields(tmp_path, connect):
    client = connect(write_shop(tmp_path))
    assert client.capabilities["experimental"]["caretd"]["protocol"] == 1
    assert client.status().keys() >= STATUS
    questions = {
        "caretd/context": client.place("bill.py", "region))"),
        "caretd/search": {"query": "tax_rate"},
        "caretd/symbol": {"name": "tax_rate"},
        "caretd/repoMap": {},
    }
    for method, params in questions.items():
        for format in FORMATS:
            result = client.request(method, params | {"format": format})
            assert result.keys() >= (CONTEXT if method == "caretd/context" else LOOKUP)
            assert "def tax_rate(region):" in result["text"]
            assert next(item for item in result["items"] if item.get("path") == "tax.py").keys() >= ITEM


def test_a_configuration_means_what_it_meant():
    config = laid_over(Config(), CONFIG, is_trusted=True)
    assert (config.budget, config.default_mode, config.deny, config.trace_text) == (
        900,
        "review",
        ("customers/",),
        True,
    )
    intents = {name: config.modes[name].intent for name in ("review", "typing", "mending", "completion")}
    assert intents == {"review": "change", "typing": "ask", "mending": "ask", "completion": "write"}
    assert config.templates["numbered"].markers == ("<PRE>", "<SUF>")
