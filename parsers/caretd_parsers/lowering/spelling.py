"""Headers, and the values in them, as one short line each, without comments."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import text_of

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

LONG = 160  # past this, brackets are emptied
_SHORT_PART = 40  # what is no longer than this stays, even then
_MAX_LENGTH = 600
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_MAY_HOLD_COMMENT = re.compile(r"#|/[/*]|--")
_LINE_BREAK_TRACES = re.compile(r"(?<=[(\[]) |,? (?=[)\]])| (?=\??\.\w)|(?<=\w\.) |(?<=\)\.) |\\ ")


def spell(node: Node) -> str:
    """Long text loses what is inside its brackets, so that a chain such as `a(...).b` keeps its end."""
    if node.end_byte - node.start_byte > LONG:
        return _join_parts(node, node.start_byte, node.end_byte, _SHORT_PART)
    text = text_of(node)
    if "\n" not in text:
        return " ".join(text.split()) if "  " in text or "\t" in text else text
    return (
        _join_parts(node, node.start_byte, node.end_byte, LONG) if _MAY_HOLD_COMMENT.search(text) else _one_line(text)
    )


def spell_span(node: Node, start: int, end: int, text: str) -> str:
    """`text`, which is the bytes from `start` to `end` of `node`, with its brackets left full."""
    if _MAY_HOLD_COMMENT.search(text):
        return _join_parts(node, start, end, None)
    return (_one_line(text) if "\n" in text else " ".join(text.split()))[:_MAX_LENGTH]


def _one_line(text: str) -> str:
    return _LINE_BREAK_TRACES.sub("", " ".join(text.split()))


def _join_parts(root: Node, start: int, end: int, longest_part: int | None) -> str:
    parts: list[str] = []
    pending, position, length = [root], start, 0
    while pending and length < _MAX_LENGTH:
        node = pending.pop()
        first, last = node.byte_range
        if last <= start or first >= end or node.is_extra:
            continue
        is_long = longest_part is not None and last - first > longest_part
        is_string = "string" in node.type and start <= first and last <= end
        if is_string or not node.child_count:
            part = '""' if is_long and is_string else text_of(node)
        elif is_long and (brackets := _brackets_around(node)):
            part = brackets
        elif start <= first and last <= end and not is_long and not _MAY_HOLD_COMMENT.search(text := text_of(node)):
            part = text
        else:
            pending.extend(reversed(node.children))
            continue
        parts.append(f" {part}" if first > position else part)
        position, length = last, length + len(part)
    return _one_line("".join(parts))[:_MAX_LENGTH]


def _brackets_around(node: Node) -> str:
    opener = node.child(0).type
    if opener not in _BRACKETS or "parenthesized" in node.type:
        return ""
    closer = node.child(node.child_count - 1).type
    return opener + closer if closer == _BRACKETS[opener] else ""
