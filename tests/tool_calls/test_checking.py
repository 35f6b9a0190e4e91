import json
import re

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from caretd.features.tool_calls.checking import check_reply
from caretd.features.tool_calls.examples import example_call
from tests.support.helper_server import HelperServer

READ = {
    "type": "object",
    "properties": {"path": {"type": "string"}, "lines": {"anyOf": [{"type": "integer"}, {"type": "null"}]}},
    "required": ["path"],
    "additionalProperties": False,
}
SCHEMAS = {"read": READ, "any": None}
CALL = '{"name": "read", "arguments": {"path": "a.py"}}'
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
ARGUMENTS = st.dictionaries(st.text(), VALUES, max_size=3)


def test_a_clean_call_needs_nothing():
    assert check_reply(CALL, SCHEMAS) == ([("read", {"path": "a.py"})], [], [], "")


@pytest.mark.parametrize(
    "text",
    [
        f"Sure! Here's the call {{as you asked}}:\n```json\n{CALL}\n```\nIt won't take long.",
        f"\ufeff<tool_call>\r\n{CALL}\r\n</tool_call>",
        f'The file has {{"name": "Ada", "age": 3}} in it. {CALL}',
        f'Blocks open with "{{" in C.\n{CALL}',
        f'<think>Perhaps {{"name": "any", "arguments": {{}}}}</think>{CALL}',
        f"[TOOL_CALLS][{CALL}]",
        f"{CALL}}}",
        "{'name': 'read', 'arguments': {'path': 'a.py',},}",
        '{name: "read", arguments: {path: "a.py"}}',
        "{“name”: “read”, “arguments”: {“path”: “a.py”}}",
        '{"name": "read", // the tool\n "arguments": {"path": "a.py" /* the file */}}',
        '{"name": "read"\n "arguments": {"path": "a.py"}}',
        '{"name": "read" "arguments": {"path": "a.py"}}',
        '{"name": "read", "arguments": {"path": "a.py"}',
        '[{"name": "read", "arguments": {"path": "a.py"}]',
        '{"name": "read", "arguments": {"path": "a.py"}, "why": "to see"}',
        '```\n{"name": "read", "arguments": {"path": "a.py"}\n```',
        '{"name": "read", "arguments": {"path": "a.py"}\nHope that helps.',
        '{"tool": "read", "args": {"path": "a.py"}}',
        '{"name": "read", "parameters": {"path": "a.py"}}',
        '{"type": "tool_use", "id": "1", "name": "read", "input": {"path": "a.py"}}',
        '{"tool_calls": [{"type": "function", "function": {"name": "read", "arguments": "{\\"path\\": \\"a.py\\"}"}}]}',
        '{"name": "read", "path": "a.py"}',
        '{"read": {"path": "a.py"}}',
        'read({"path": "a.py"})',
        '<function=read>{"path": "a.py"}</function>',
        'Action: read\nAction Input: {"path": "a.py"}',
    ],
)
def test_a_sloppy_call_is_mended_and_says_so(text):
    checked = check_reply(text, SCHEMAS)
    assert (checked.calls, checked.problems) == ([("read", {"path": "a.py"})], [])
    assert checked.repairs


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("{'a': True, 'b': None, 'c': 'it\\'s'}", {"a": True, "b": None, "c": "it's"}),
        ('{"a": "\\d+" b: ["x" "y"], c: 1 }', {"a": "\\d+", "b": ["x", "y"], "c": 1}),
        ('{"a": "one\ntwo"}', {"a": "one\ntwo"}),
        ('{"a": "if x:\\n    y = {1: \\"é\\"}\\n",}', {"a": 'if x:\n    y = {1: "é"}\n'}),
        ('{"a": "C:\\\\new\\\\dir", "b": " \\u00e9 ",}', {"a": "C:\\new\\dir", "b": " é "}),
        ('{"a": "say "hi" now"}', {"a": 'say "hi" now'}),
        ('{"a": "http://x/y", "b": [1, 2.5, "",],}', {"a": "http://x/y", "b": [1, 2.5, ""]}),
        (f'{{"a": {json.dumps(CALL)}}}', {"a": CALL}),
    ],
)
def test_mending_keeps_each_value_as_written(written, meant):
    assert check_reply(f'{{"name": "any", "arguments": {written}}}', SCHEMAS).calls == [("any", meant)]


@pytest.mark.parametrize(
    "arguments",
    [
        '{"a": "rm -rf /tmp',
        '{"a": "rm -rf /tmp}}',
        '{"a": 12',
        '{"a": tru',
        '{"a": ["x", "y"',
        '{"a": {"b": "c"',
        '{"a": "x",',
        '{"a": "x", "b"',
        "{",
        '{"a": }}',
        '{"a": , "b": 1}}',
        '{"a"}}',
        '{"a": ...}}',
        '{"a": [1, ...]}}',
        '{"a": <path>}}',
        '{"a": "<a>"}}',
        '{"a": undefined}}',
        '{"a": NaN}}',
        '{"a": 1e999}}',
        '{"a": 1, "a": 2}}',
        '{"a": 1 + 2}}',
        '{"a": "x" + "y"}}',
        '{"a": "x" "y"}}',
        '{"a": [x y]}}',
        '{"a": "C:\\new\\dir"}}',
        '"{\\"a\\": \\"cut"}',
        "[1]}",
        '{"a": ' + "[" * 5000,
        f'{{"a": "write {CALL} and',
    ],
    ids=lambda text: text[:30],
)
def test_what_would_take_a_guess_is_refused(arguments):
    checked = check_reply(f'{{"name": "any", "arguments": {arguments}', SCHEMAS)
    assert checked.calls == []
    assert checked.problems[0] in checked.retry


@given(ARGUMENTS)
def test_valid_arguments_come_back_unchanged(arguments):
    text = json.dumps({"name": "any", "arguments": arguments}, ensure_ascii=False)
    assert check_reply(f"Here:\n{text}\nDone.", SCHEMAS).calls == [("any", arguments)]


SYNTAXES = [
    '{"name": "any", "arguments": ARGUMENTS}',
    '[{"tool": "any", "args": ARGUMENTS}]',
    '{"tool_calls": [{"function": {"name": "any", "arguments": QUOTED}}]}',
    '{"name": "any", "kind": "input", MEMBERS}',
    '{"any": ARGUMENTS}',
    "any(ARGUMENTS)",
    "<function=any>ARGUMENTS</function>",
    "Action: any\nAction Input: ARGUMENTS",
]


def written(syntax, arguments):
    forms = {"ARGUMENTS": arguments, "QUOTED": json.dumps(arguments), "MEMBERS": arguments[1:-1]}
    return re.sub("|".join(forms), lambda form: forms[form[0]], syntax)


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("after", ["", "\n", "\n```", "</tool_call>", "\nDone."])
def test_no_prefix_of_a_call_gives_a_part_of_its_arguments(syntax, after):
    text = written(syntax, json.dumps({"path": "src", "only": {"a": [1]}, "depth": 12, "dry_run": True}))
    whole = check_reply(text + after, SCHEMAS).calls
    assert whole[0].arguments["dry_run"]
    for end in range(len(text)):
        checked = check_reply(text[:end] + after, SCHEMAS)
        assert checked.calls == ([] if checked.problems else whole), text[:end]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "read", "arguments": {"path": "src"',
        '{"name": "read", "arguments": "{\\"path\\": \\"src\\""}',
        '{"name": "read", "path": "src"',
        'read({"path": "src"}',
        'read({"path": "src"}, lines=3)',
        'Action: read\nAction Input: {"path": "src"',
    ],
)
def test_the_retry_for_open_arguments_says_to_close_them_and_shows_the_tool(text):
    checked = check_reply(text, SCHEMAS)
    assert checked.calls == []
    assert "close" in checked.retry
    assert example_call("read", READ) in checked.retry


def test_a_later_call_that_is_cut_off_is_a_problem():
    checked = check_reply(f'[{CALL}, {{"type": "function"', SCHEMAS)
    assert (len(checked.calls), len(checked.problems)) == (1, 1)


@pytest.mark.parametrize("schema", [READ, None, {"allOf": [READ], "properties": {}}])
def test_an_argument_beside_the_arguments_is_not_dropped(schema):
    checked = check_reply('{"name": "read", "arguments": {"path": "a.py"}, "lines": 3}', {"read": schema})
    assert checked.calls == []
    assert "`lines` is outside the arguments" in checked.retry


@given(ARGUMENTS)
def test_a_prefix_of_any_call_gives_all_of_its_arguments_or_none(arguments):
    text = json.dumps({"name": "any", "arguments": arguments})
    for end in range(len(text)):
        assert check_reply(text[:end], SCHEMAS).calls in ([], [("any", arguments)])


@given(st.lists(st.sampled_from([*"{}[]\"',:\\\n 1", '"name"', '"any"', '"arguments"', "//", CALL])).map("".join))
def test_any_text_gets_calls_or_problems(text):
    checked = check_reply(text, SCHEMAS)
    assert checked.calls or checked.problems


def test_only_valid_calls_are_returned_and_the_retry_shows_the_failed_tool():
    checked = check_reply(
        f'[{CALL}, {{"name": "read", "arguments": {{"file": "b"}}}}, {{"name": "reed", "args": {{}}}}]', SCHEMAS
    )
    assert checked.calls == [("read", {"path": "a.py"})]
    assert len(checked.problems) == 3
    assert example_call("read", READ) in checked.retry


def test_a_default_is_not_filled_in():
    schema = {"properties": {"path": {"default": "."}}, "required": ["path"]}
    assert check_reply('{"name": "ls", "arguments": {}}', {"ls": schema}).calls == []


@pytest.mark.parametrize(("lines", "meant"), [("12", 12), ("012", None), ("1.5", None), ("ten", None), ("", None)])
def test_a_number_in_quotes_loses_them_only_where_a_number_is_wanted(lines, meant):
    calls = check_reply(json.dumps({"name": "read", "arguments": {"path": "7", "lines": lines}}), SCHEMAS).calls
    assert calls == ([("read", {"path": "7", "lines": meant})] if meant else [])


def test_a_local_ref_is_followed_and_no_other_is_fetched(tmp_path):
    assert check_reply(CALL, {"read": {"$ref": "#/$defs/read", "$defs": {"read": READ}}}).calls
    (tmp_path / "schema.json").write_text("{}")
    with HelperServer() as server:
        for address in (server.url, (tmp_path / "schema.json").as_uri()):
            checked = check_reply(CALL, {"read": {"$ref": address}})
            assert (checked.calls, len(checked.problems)) == ([], 1)
        assert server.connections == 0


@pytest.mark.parametrize(
    "schema",
    [3, [], {"type": "text"}, {"$ref": "#"}, {"$schema": 1}, {"required": "path"}, {"patternProperties": {"(": {}}}],
)
def test_a_bad_schema_is_a_problem(schema):
    checked = check_reply(CALL, {"read": schema})
    assert (checked.calls, len(checked.problems)) == ([], 1)


def test_an_example_has_each_required_field_and_is_valid():
    fields = {
        "mode": {"enum": ["r", "w"]},
        "count": {"type": "integer", "minimum": 5},
        "share": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
        "tags": {"type": "array", "items": {"type": ["null", "string"], "maxLength": 3}, "minItems": 2},
        "file": {"anyOf": [{"type": "null"}, {"$ref": "#/$defs/read"}]},
        "force": {"type": "boolean"},
    }
    schema = {"properties": fields | {"optional": {}}, "required": [*fields], "$defs": {"read": READ}}
    arguments = json.loads(example_call("t", schema))["arguments"]
    jsonschema.validate(arguments, schema)
    assert (list(arguments), list(arguments["file"])) == (list(fields), ["path"])


@pytest.mark.parametrize("rule", [{"$ref": "#"}, {"type": "array", "minItems": 10**9}, {"enum": 3}, 7])
def test_a_schema_without_a_small_example_gets_none(rule):
    assert example_call("t", {"properties": {"a": rule}, "required": ["a"]}) == ""
