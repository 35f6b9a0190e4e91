"""From a span to its JSON. json-repair guesses freely, so it sees only the structure, with a number for each value."""

from __future__ import annotations

import json
import math
import re
from contextlib import suppress
from typing import Any

import json_repair

from caretd.features.tool_calls.spans import ObjectSpan, Scalar

_MAX_MENDED = 2000  # keys and values
_LITERALS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}
_NO_VALUES = ("undefined", "nan", "infinity", "nil")
_BARE_WORD = re.compile(r"[./]{0,3}[^\W\d][\w./-]*(?<!\.)")
_ESCAPE = re.compile(r"""((?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt])|\\(')|(\\)""")
_UNCLEAR = "the JSON has a missing value, a repeated key or stray quotes, so its meaning is unclear"


class BrokenJsonError(ValueError):
    """Its message says what is wrong with the JSON, in words for the model."""


def mended(text: str, span: ObjectSpan) -> tuple[Any, bool]:
    """The value, and whether its syntax had to be mended. It has the span's keys and values, in order, and no other."""
    values = [_value_of(scalar) for scalar in span.scalars]
    structure = span.structure + "}" * len(span.unclosed)
    try:
        shape = json.loads(structure)
    except ValueError as error:
        if len(values) > _MAX_MENDED or len(structure) > 10 * _MAX_MENDED:
            raise BrokenJsonError("the JSON is not valid, and is too large to mend") from error
        try:
            shape = json_repair.loads(structure, skip_json_loads=True)
        except (ValueError, RecursionError):
            raise BrokenJsonError(_UNCLEAR) from error
    remaining = list(enumerate(values))[::-1]
    value = _filled(shape, remaining)
    if remaining or structure.count("{") + structure.count("[") != _containers_in(shape):
        raise BrokenJsonError(_UNCLEAR)
    try:
        json.loads(text[span.start : span.end] + "}" * len(span.unclosed))
    except ValueError:
        return value, True
    return value, False


def _filled(shape: Any, remaining: list[tuple[int, object]]) -> Any:
    if isinstance(shape, list):
        return [_filled(each, remaining) for each in shape]
    if isinstance(shape, dict):
        filled = {_filled(key, remaining): _filled(each, remaining) for key, each in shape.items()}
        if len(filled) == len(shape) and all(isinstance(key, str) for key in filled):
            return filled
    elif remaining and shape == str(remaining[-1][0]):
        return remaining.pop()[1]
    raise BrokenJsonError(_UNCLEAR)


def _containers_in(shape: Any) -> int:
    if not isinstance(shape, dict | list):
        return 0
    return 1 + sum(map(_containers_in, shape.values() if isinstance(shape, dict) else shape))


def _value_of(scalar: Scalar) -> object:
    text = scalar.text
    if scalar.is_quoted:
        return _unescaped(text)
    if text in _LITERALS:
        return _LITERALS[text]
    with suppress(ValueError):
        if isinstance(number := json.loads(text), int) or math.isfinite(number):
            return number
    if _BARE_WORD.fullmatch(text) and text.lower() not in _NO_VALUES:
        return text
    raise BrokenJsonError(f"`{text[:40]}` is not a JSON value")


def _unescaped(text: str) -> str:
    """A backslash that escapes nothing is itself, as in `\\d+`. Then the `\\n` of `C:\\new\\dir` could be either."""
    escapes = _ESCAPE.findall(text)
    if any(lone for _, _, lone in escapes) and any(escape and escape != '\\"' for escape, _, _ in escapes):
        raise BrokenJsonError("a string has both escaped and unescaped backslashes; write each backslash as two")
    return _ESCAPE.sub(lambda escape: escape[2] or escape[3] or json.loads(f'"{escape[1]}"'), text)
