"""A call to show a model, with each field that the tool's schema requires."""

from __future__ import annotations

import json
import math
from typing import Any

_MAX_VALUES = 200  # a schema may refer to itself, or require a million items
_FORMATS = {
    "date": "2030-01-31",
    "date-time": "2030-01-31T12:00:00Z",
    "email": "name@example.com",
    "uri": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


def example_call(name: str, schema: Any) -> str:
    """Empty when the schema is malformed or has no small example. A `pattern` is not followed."""
    try:
        arguments = _Filler(schema).value_for({"type": "object"} | (schema or {}), name)
        return json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return ""


def placeholder_for(field: str) -> str:
    return f"<{field}>"


class _Filler:
    def __init__(self, root: Any) -> None:
        self._root, self._steps = root, 0

    def value_for(self, schema: Any, name: str) -> Any:
        schema = self._flattened(schema)
        if "const" in schema:
            return schema["const"]
        if stated := schema.get("examples") or schema.get("enum"):
            return stated[0]
        if schema.get("default") is not None:
            return schema["default"]
        kind = schema.get("type", "object" if "properties" in schema or "required" in schema else "string")
        match next((each for each in kind if each != "null"), "null") if isinstance(kind, list) else kind:
            case "object":
                properties = schema.get("properties", {})
                return {key: self.value_for(properties.get(key, {}), key) for key in schema.get("required", ())}
            case "array":
                count = min(max(schema.get("minItems", 1), 1), schema.get("maxItems", math.inf))
                items = schema.get("prefixItems") or (schema.get("items", {}) for _ in range(count))
                return [self.value_for(item, name) for item in items]
            case "integer" | "number":
                return _number_for(schema)
            case "boolean":
                return True
            case "null":
                return None
        text = _FORMATS.get(schema.get("format", "")) or placeholder_for(name)
        return text.ljust(min(schema.get("minLength", 0), _MAX_VALUES), "x")[: schema.get("maxLength")]

    def _flattened(self, schema: Any) -> dict[str, Any]:
        """With its `$ref`, all of `allOf`, and one of its alternatives merged in."""
        self._steps += 1
        if self._steps > _MAX_VALUES:
            raise ValueError("the example is too large")
        merged = {} if schema is True else dict(schema)
        parts = [*merged.get("allOf", ())]
        for key in ("anyOf", "oneOf"):
            parts += [each for each in merged.get(key, ()) if each != {"type": "null"}][:1]
        if merged.get("$ref", "").startswith("#"):
            target = self._root
            for step in merged["$ref"].split("/")[1:]:
                target = target[step.replace("~1", "/").replace("~0", "~")]
            parts.append(target)
        for part in map(self._flattened, parts):
            for key, value in part.items():
                if key == "properties":
                    merged[key] = value | merged.get(key, {})
                elif key == "required":
                    merged[key] = [*merged.get(key, ()), *value]
                else:
                    merged.setdefault(key, value)
        return merged


def _number_for(schema: dict[str, Any]) -> Any:
    above, below = schema.get("exclusiveMinimum", -math.inf), schema.get("exclusiveMaximum", math.inf)
    low, high = schema.get("minimum", above + 1), schema.get("maximum", below - 1)
    if low > high:
        return (schema.get("minimum", above) + schema.get("maximum", below)) / 2
    return min(max(schema.get("multipleOf", 1), low), high)
