"""A model's reply, start to end: its valid calls, what was mended, what is wrong, and how to ask again."""

from __future__ import annotations

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from caretd.features.tool_calls.examples import example_call, placeholder_for
from caretd.features.tool_calls.finding import Attempt, ToolCall, find_calls
from caretd.features.tool_calls.validation import SchemaUnusableError, check_arguments, may_take

_MAX_CALLS = 100
_MAX_PROBLEMS_IN_RETRY = 3
_MAX_NAMES = 12
_MAX_NAME_LENGTH = 80
_MAX_EXAMPLE_LENGTH = 600


class Checked(NamedTuple):
    """The outcome of checking one reply."""

    calls: list[ToolCall]  # only the valid ones
    repairs: list[str]
    problems: list[str]
    retry: str  # empty when there is no problem


def check_reply(text: str, schemas: Mapping[str, Any]) -> Checked:
    """`schemas` has each tool's, by its name. None takes any arguments."""
    reading = find_calls(text, schemas.keys())
    calls, repairs, problems, failed = [], reading.repairs, reading.problems, []
    if (count := len(reading.attempts)) > _MAX_CALLS:
        problems.append(f"the reply has {count:,} calls, and only the first {_MAX_CALLS} were checked")
    for attempt in reading.attempts[:_MAX_CALLS]:
        mends, faults = _check_attempt(attempt, schemas)
        if faults:
            problems += faults
            failed += get_close_matches(attempt.call.name[:_MAX_NAME_LENGTH], schemas, 1)
        else:
            calls.append(attempt.call)
            repairs += mends
    if not calls and not problems:
        problems.append(f"the reply has no call of a tool; {_choices(schemas)}")
    problems = list(dict.fromkeys(problems))
    meant = next((name for name in (*failed, *(each for each in schemas if each in text)) if name in schemas), None)
    retry = _retry(problems, example_call(meant, schemas[meant]) if meant else "") if problems else ""
    return Checked(calls, list(dict.fromkeys(repairs)), problems, retry)


def refusal(problem: str) -> Checked:
    return Checked([], [], [problem], _retry([problem], ""))


def _check_attempt(attempt: Attempt, schemas: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    call, strays = attempt
    name = call.name[:_MAX_NAME_LENGTH]
    if call.name not in schemas:
        close = get_close_matches(name, schemas, 1)
        return [], [f"there is no tool `{name}`; " + (f"did you mean `{close[0]}`?" if close else _choices(schemas))]
    if not isinstance(call.arguments, dict):
        return [], [f"{name}: the arguments must be a JSON object"]
    if copied := [
        key for key, value in call.arguments.items() if value in (placeholder_for(key), [placeholder_for(key)])
    ]:
        return [], [f"{name}: `{copied[0][:_MAX_NAME_LENGTH]}` has the example's placeholder, and needs a real value"]
    schema = schemas[call.name]
    if misplaced := [key for key in strays if may_take(schema, key)]:
        return [], [
            f"{name}: `{misplaced[0][:_MAX_NAME_LENGTH]}` is outside the arguments; move it in, or leave it out"
        ]
    if schema is None:
        return [], []
    try:
        repairs, problems = check_arguments(call.arguments, schema)
    except SchemaUnusableError as error:
        return [], [f"{name}: the tool's inputSchema is at fault: {error}"]
    repairs += [f"left out `{strays[0][:_MAX_NAME_LENGTH]}` and any other key beside the arguments"] if strays else []
    return [f"{name}: {repair}" for repair in repairs], [f"{name}: {problem}" for problem in problems]


def _choices(schemas: Mapping[str, Any]) -> str:
    names = [name[:_MAX_NAME_LENGTH] for name in schemas][:_MAX_NAMES]
    more = f" and {len(schemas) - len(names)} more" if len(schemas) > len(names) else ""
    return f"the tools are {', '.join(names)}{more}" if names else "there are no tools"


def _retry(problems: list[str], example: str) -> str:
    lines = [f"- {problem}" for problem in problems[:_MAX_PROBLEMS_IN_RETRY]]
    if more := len(problems) - len(lines):
        lines.append(f"- and {more} more")
    # A small model copies any outline that it is shown, so without an example the shape is given in words.
    is_shown = 0 < len(example) <= _MAX_EXAMPLE_LENGTH
    shape = f"in this shape: {example}" if is_shown else "as a JSON object with `name` and `arguments`."
    return "\n".join(["The tool call failed:", *lines, f"Reply with only the corrected call, {shape}"])
