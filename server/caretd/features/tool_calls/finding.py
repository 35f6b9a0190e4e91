"""The calls that a reply tries to make, in any of the shapes that models write."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from caretd.features.tool_calls.mending import BrokenJsonError, mended
from caretd.features.tool_calls.spans import MAX_DEPTH, ObjectSpan, spans_in

_NAME_KEYS = ("name", "tool", "tool_name", "function", "action")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input", "params", "tool_input", "action_input")
_WRAPPER_KEYS = ("tool_calls", "calls", "content", "function", "function_call", "functionCall", "tool_call")
_ENVELOPE_KEYS = ("id", "call_id", "type", "thought")
_THINKING = re.compile(r"\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_NAME_BEFORE = re.compile(r"(?:([\w.-]+)\(|<function=([\w.-]+)>|Action: *([\w.-]+)\s+Action Input:)\s*\Z")
_CLOSING_PARENTHESIS = re.compile(r"\s*+,?\s*+\)")
_MAX_LEAD_LENGTH = 120
_NOT_CLOSED = (
    "the call is cut off, or leaves a string, list or object open, so an argument may be missing; "
    "write all of its arguments and close every bracket"
)


class ToolCall(NamedTuple):
    """A tool's name and its arguments, before they are validated."""

    name: str
    arguments: Any


class Attempt(NamedTuple):
    """A call as the reply has it, not yet validated."""

    call: ToolCall
    strays: tuple[str, ...] = ()  # the keys that stood beside its name and its arguments


@dataclass(slots=True)
class ParsedReply:
    """The attempted calls in a reply, and what was mended to read them."""

    attempts: list[Attempt] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def find_calls(text: str, names: Collection[str]) -> ParsedReply:
    """JSON that looks like no call is passed over."""
    reading = ParsedReply()
    thinking = _THINKING.match(text)
    for span in spans_in(text, thinking.end() if thinking else 0):
        lead = _NAME_BEFORE.search(text[max(span.start - _MAX_LEAD_LENGTH, 0) : span.start])
        name = lead[lead.lastindex or 0] if lead else ""
        words = {scalar.text for scalar in span.scalars}
        is_named = name in names
        is_cut = span.is_cut or (span.unclosed and span.end >= len(text.rstrip()))
        if not (is_named or any(word in names or word in _ARGUMENT_KEYS for word in words) or is_cut):
            continue
        repairs: list[str] = []
        try:
            value = _value_in(text, span, repairs, holds_arguments=is_named)
            if is_named and lead and lead[1] and not _CLOSING_PARENTHESIS.match(text, span.end):
                raise BrokenJsonError(f"`{name}(` is not closed after its object; put all arguments in that one object")
            is_open = bool(span.unclosed)
            found = [Attempt(ToolCall(name, value))] if is_named else list(_attempts_in(value, names, repairs, is_open))
            if is_open and not found:
                raise BrokenJsonError(_NOT_CLOSED)
        except BrokenJsonError as error:
            reading.problems.append(str(error))
            continue
        if found and (text[: span.start].strip() or text[span.end :].strip()):
            repairs.insert(0, "took the call out of the text around it")
        reading.attempts += found
        reading.repairs += repairs if found else []
    return reading


def _value_in(text: str, span: ObjectSpan, repairs: list[str], *, holds_arguments: bool) -> Any:
    if len(span.unclosed) > MAX_DEPTH:
        raise BrokenJsonError(f"the JSON is nested more than {MAX_DEPTH} deep")
    # Only a brace that closes no arguments can be added, since nothing that matters could have stood before it.
    if span.is_cut or len(span.unclosed) > (0 if holds_arguments else 1):
        raise BrokenJsonError(_NOT_CLOSED)
    value, was_mended = mended(text, span)
    repairs += ["added the missing closing brace"] if span.unclosed else []
    repairs += ["mended the JSON's syntax"] if was_mended else []
    return value


def _attempts_in(value: Any, names: Collection[str], repairs: list[str], is_open: bool = False) -> Iterator[Attempt]:
    """`is_open` says that the reply lacked this value's own closing brace."""
    if isinstance(value, list):
        for each in value:
            yield from _attempts_in(each, names, repairs)
    if not isinstance(value, dict):
        return
    name_key = next((key for key in _NAME_KEYS if isinstance(value.get(key), str)), None)
    argument_key = next((key for key in _ARGUMENT_KEYS if key in value), None)
    if name_key and argument_key:
        if (name_key, argument_key) != ("name", "arguments"):
            repairs.append(f"read `{name_key}` and `{argument_key}` as the name and the arguments")
        strays = tuple(key for key in value if key not in (name_key, argument_key, *_ENVELOPE_KEYS))
        yield Attempt(ToolCall(value[name_key], _arguments(value[argument_key], repairs)), strays)
    elif name_key and value[name_key] in names:
        if is_open:
            raise BrokenJsonError(_NOT_CLOSED)
        arguments = {key: each for key, each in value.items() if key != name_key}
        repairs += ["took the keys beside the name as the arguments"] if arguments else []
        yield Attempt(ToolCall(value[name_key], arguments))
    elif len(value) == 1 and (name := next(iter(value))) in names:
        repairs.append("took the only key as the tool's name")
        yield Attempt(ToolCall(name, _arguments(value[name], repairs)))
    else:
        for key in _WRAPPER_KEYS:
            yield from _attempts_in(value.get(key), names, repairs)


def _arguments(value: Any, repairs: list[str]) -> Any:
    """OpenAI's format has them as JSON inside a string."""
    if value is None or value == "":
        return {}
    if isinstance(value, str):
        text = value.strip()
        if (span := next(spans_in(text), None)) and (span.start, span.end) == (0, len(text)):
            repairs.append("read the arguments out of a string")
            return _value_in(text, span, repairs, holds_arguments=True)
    return value
