"""Checks a call's arguments against its tool's JSON Schema."""

from __future__ import annotations

import json
from contextlib import suppress
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

_MAX_ERRORS = 20
_MAX_MESSAGE_LENGTH = 200
_SCALAR_TYPES = {int: ("integer", "number"), float: ("number",), bool: ("boolean",)}
_ADDING_PROPERTIES = (
    "additionalProperties", "patternProperties", "unevaluatedProperties", "dependentSchemas",
    "$ref", "allOf", "anyOf", "oneOf", "if",
)  # fmt: skip


class SchemaUnusableError(ValueError):
    """The tool's schema is at fault, so a second try would not help."""


def check_arguments(arguments: dict[str, Any], schema: Any) -> tuple[list[str], list[str]]:
    """Repairs and problems. A number or boolean in quotes loses them, in place, where the schema wants that."""
    if not isinstance(schema, dict | bool) or (
        isinstance(schema, dict) and not isinstance(schema.get("$schema", ""), str)
    ):
        raise SchemaUnusableError("it is not a JSON Schema")
    try:
        kind = validator_for(schema, Draft202012Validator)
        kind.check_schema(schema)
        validator = kind(schema, registry=Registry())  # an empty registry retrieves nothing
        repairs = [
            f"`{_place(error)}`: took the quotes off {error.instance}"
            for error in list(validator.iter_errors(arguments))
            if _unquote(arguments, error)
        ]
        return repairs, [_described(error) for error in islice(validator.iter_errors(arguments), _MAX_ERRORS)]
    except SchemaError as error:
        raise SchemaUnusableError(_described(error)) from None
    except Unresolvable as error:
        raise SchemaUnusableError(
            f"`$ref` {error.ref[:_MAX_MESSAGE_LENGTH]} is not in it, and is not fetched"
        ) from None
    except (RecursionError, ArithmeticError) as error:
        raise SchemaUnusableError(f"it cannot be applied ({type(error).__name__})") from None


def may_take(schema: Any, key: str) -> bool:
    """False only if the schema plainly lists its arguments, and the key is not among them."""
    if not (isinstance(schema, dict) and isinstance(listed := schema.get("properties"), dict)):
        return True
    return key in listed or any(schema.get(keyword, False) is not False for keyword in _ADDING_PROPERTIES)


def _unquote(arguments: dict[str, Any], error: ValidationError) -> bool:
    if not (error.absolute_path and isinstance(error.instance, str) and error.instance[:1] not in "[{"):
        return False
    # An optional field is commonly `anyOf` its type and null.
    stated = [each.validator_value for each in (error, *error.context) if each.validator == "type"]
    wanted = {name for names in stated for name in (names if isinstance(names, list) else [names])}
    with suppress(ValueError):
        value = json.loads(error.instance)
        if (
            wanted.intersection(_SCALAR_TYPES.get(type(value), ()))
            and json.dumps(value, allow_nan=False) == error.instance
        ):
            *path, last = error.absolute_path
            holder: Any = arguments
            for step in path:
                holder = holder[step]
            holder[last] = value
            return True
    return False


def _place(error: ValidationError | SchemaError) -> str:
    return ".".join(map(str, error.absolute_path))[:_MAX_MESSAGE_LENGTH]


def _described(error: ValidationError | SchemaError) -> str:
    """A message starts with the value, which may be long, and ends with the cause."""
    message, half = error.message, _MAX_MESSAGE_LENGTH // 2
    if len(message) > _MAX_MESSAGE_LENGTH:
        message = f"{message[:half]} […] {message[-half:]}"
    return f"`{_place(error)}`: {message}" if error.absolute_path else message
