"""Where a type test holds. Grammars agree closely enough on conditionals for one reading to serve them all."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import child, parts_of, text_of

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_AND, _OR, _NOT = frozenset({"and", "&&"}), frozenset({"or", "||"}), frozenset({"not", "!"})
_NAMED_SIGNS = ("logical_and_operator", "logical_or_operator", "prefix_operator")  # Dart's
_LEAVES = ("return", "raise", "throw", "continue", "break", "jump")
_MAX_STEPS = 12


def where_it_holds(test: Node) -> Iterator[tuple[Node, Node]]:
    """The first and the last node of each stretch of code that runs only if `test` is true."""
    node, is_true = test, not any(part.type == "!is" for part in test.children)
    for _ in range(_MAX_STEPS):
        if (parent := node.parent) is None:
            return
        signs = {text_of(part) for part in parent.children if not part.is_named or part.type in _NAMED_SIGNS}
        if signs & _NOT:
            is_true = not is_true
        elif signs & (_OR if is_true else _AND):
            return  # the rest of the condition may let other types in
        elif signs & (_AND | _OR):
            if (right := parts_of(parent)[-1]) != node:
                yield right, right
        elif "parenthesized" not in parent.type:
            yield from _governed_by(node, parent, is_true)
            return
        node = parent


def _governed_by(condition: Node, statement: Node, is_true: bool) -> Iterator[tuple[Node, Node]]:
    parts = parts_of(statement)
    at = parts.index(condition)
    if statement.type.startswith("assert"):
        yield from _rest_of_block(statement) if is_true else ()
    elif _condition_of(statement) == condition and (branches := parts[at + 1 :]):
        if is_true:
            yield branches[0], branches[0]
            return
        if branches[1:]:
            yield branches[1], branches[-1]
        if any(node.type.startswith(_LEAVES) for node in (branches[0], *parts_of(branches[0])[-1:])):
            yield from _rest_of_block(statement)
    elif statement.type == "conditional_expression" and at == 1 and len(parts) == 3:  # `a if test else b`
        yield (parts[0], parts[0]) if is_true else (parts[2], parts[2])


def _condition_of(statement: Node) -> Node | None:
    is_branching = statement.type in ("if_statement", "conditional_expression") and child(statement, "consequence")
    return child(statement, "condition") or (child(statement, 0) if is_branching else None)


def _rest_of_block(statement: Node) -> Iterator[tuple[Node, Node]]:
    if statement.parent and (following := statement.next_named_sibling):
        yield following, statement.parent
