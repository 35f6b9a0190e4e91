"""Where the value of a repeated assignment can reach. Grammars name these nodes alike, so one reading serves all."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.trees import end_line
from caretd_parsers.model.bindings import Binding

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_LOOP = re.compile(r"(?:for|foreach|while|until|repeat|loop)(?:_in)?(?:_statement|_expression|_modifier)?|do_statement")
_BRANCH = re.compile(
    r"(?:if|elif|elsif|else|unless|while|until|case|when|try|except|rescue|ternary|conditional|boolean|binary)(?:_|$)"
    r"|operator_assignment"
)
_MAX_DEPTH = 40


def with_flow(binding: Binding, name: Node, function_start: int, closures: Iterable[tuple[int, int]]) -> Binding:
    """`closures` are the lines of those above it in its function, which may run after it."""
    above = [(binding.line - start, binding.line - end) for start, end in closures]
    is_conditional, node = False, name
    for _ in range(_MAX_DEPTH):
        if (parent := node.parent) is None or parent.start_byte <= function_start:
            break
        if parent.start_point[0] == binding.line and _BRANCH.match(parent.type):
            is_conditional |= parent.child_by_field_name("condition") != node
        if _LOOP.fullmatch(parent.type):
            above.append((binding.line - parent.start_point[0], binding.line - end_line(parent)))
        node = parent
    return replace(binding, is_conditional=is_conditional, reaches_above=tuple(above))
