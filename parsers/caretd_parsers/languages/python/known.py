"""The names of the standard library that change how Python is read. Each is known by its import."""

from __future__ import annotations

import re

from caretd_parsers.grammar.reader import Reader
from caretd_parsers.model.expressions import Expression

# Projects pass `typing`'s names on through a module of their own, for the sake of older versions.
_TYPING = re.compile(r"(?:^|\.)(?:_?(?:typing\w*|compat\w*|types)|collections\.abc)$")
_ENUM = re.compile(r"(?:(?:enum|aenum)\.)?(?:Int|Str|Repr)?Enum|enum\.(?:Int)?Flag")


def is_typing(path: str) -> bool:
    """Whether an imported name is `typing`'s, for all that is known. A star import gives no module."""
    module = path.rpartition(".")[0]
    return not module or _TYPING.search(module) is not None


def typing_name(reader: Reader, expression: Expression | None) -> str:
    """Such as `cast` or `Protocol`. Empty for a name from elsewhere."""
    module, _, name = reader.origin_of(expression).rpartition(".")
    return name if _TYPING.search(module) or (not module and _has_a_star(reader)) else ""


def is_enum(reader: Reader, base: Expression | None) -> bool:
    origin = reader.origin_of(base)
    return _ENUM.fullmatch(origin) is not None and ("." in origin or _has_a_star(reader))


def _has_a_star(reader: Reader) -> bool:
    """Otherwise a name that is not imported is the file's own."""
    return "" in reader.imports
