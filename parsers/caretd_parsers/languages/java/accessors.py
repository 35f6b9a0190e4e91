"""JavaBeans' convention, by which Java's methods and Kotlin's properties stand for one another."""

from __future__ import annotations

import re

_ACCESSOR = re.compile(r"(?:get|set|is|with)([A-Z]+?)(?=[A-Z][a-z]|[^A-Z]|$)(.*)")


def property_of(method: str) -> list[str]:
    """`getURLPath` gives `urlPath`. A setter may also be that of an `isOpen`."""
    found = _ACCESSOR.fullmatch(method)
    return [found[1].lower() + found[2], *[f"is{method[3:]}"] * method.startswith("set")] if found else []


def accessor_of(verb: str, property: str) -> str:
    name = property[2:] if re.match(r"is[A-Z]", property) else property
    return verb + name[:1].upper() + name[1:]
