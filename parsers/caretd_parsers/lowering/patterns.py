"""The names in a destructuring pattern, and the part of the value that each takes."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.grammar import Grammar, PatternName
from caretd_parsers.grammar.trees import child, parts_of, text_of
from caretd_parsers.model.expressions import TUPLE, Element, Expression, Literal, Member, Part

if TYPE_CHECKING:
    from caretd_parsers.grammar.reader import Reader
    from caretd_parsers.grammar.trees import Node


def unpack(grammar: Grammar, reader: Reader, pattern: Node, value: Expression | None) -> Iterable[PatternName]:
    if grammar.read_pattern:
        return grammar.read_pattern(reader, pattern, value)
    return _names(grammar, pattern, value)


def part_of(whole: Expression | None, position: int) -> Expression | None:
    if isinstance(whole, Literal) and whole.type == TUPLE:
        return whole.contents[position] if position < len(whole.contents) else None
    if isinstance(whole, Element) and whole.position < 0:
        return Element(whole.collection, position)
    return whole and Part(whole, position)


def _names(grammar: Grammar, pattern: Node, value: Expression | None) -> Iterator[PatternName]:
    pending = [PatternName(pattern, value)]
    while pending:
        node, value = target = pending.pop()
        if node.type in grammar.tuple_patterns:
            parts = parts_of(node)
            is_alone = len(parts) == 1 and node.child(0).type != "["
            commas = [each.start_byte for each in node.children if each.type == ","]  # `[, b]` skips a place
            places = (max(at, bisect(commas, part.start_byte)) for at, part in enumerate(parts))
            inside = [
                PatternName(part, value if is_alone else part_of(value, at))
                for part, at in zip(parts, places, strict=True)
            ]
        elif node.type in grammar.record_patterns:
            inside = [_field(part, value) for part in parts_of(node)]
        elif not node.named_child_count:
            yield target
            continue
        elif "pattern" not in node.type:  # a member or a subscript, which binds no name
            continue
        elif without_default := child(node, "left"):
            inside = [PatternName(without_default, value)]
        else:
            inside = [PatternName(part, None) for part in parts_of(node)]
        pending += reversed(inside)


def _field(part: Node, whole: Expression | None) -> PatternName:
    part = child(part, "left") or part  # without its default
    key = child(part, "key") or part
    return PatternName(child(part, "value") or part, None if key.named_child_count else Member(whole, text_of(key)))
