"""A file's tokens, without all that a formatter may change: layout, comments, quotes and spare punctuation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING
from zlib import crc32

from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.trees import parse_tree
from caretd_parsers.model.bindings import COLUMN_BITS
from caretd_parsers.syntax.parsing import is_too_deep

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

Token = tuple[int, int]  # a position, and a hash of the text
OPEN, CLOSE = 0, 1  # stand around each node's parts, so that precedence and indentation count

_SPARE = frozenset({"(", ")", ",", ";"})
_LAYOUT = frozenset({"line_continuation", "empty_statement"})
_WRAPPERS = frozenset({"type", "type_parameter"})  # Python's, which a type in brackets does not get
_INTERPOLATION = re.compile("interpolation|substitution")
_STRING = re.compile(r"(?<!concatenated_)string|quote_scalar")
_QUOTED = re.compile(rb"""(\w*)("{3}|'{3}|["'])(.*)\2""", re.DOTALL)
_ESCAPED_QUOTE = re.compile(rb"""\\(["'])""")
_WORD = re.compile(rb"\w+|[^\w\s]")


def tokens_of(language: Language | None, text: str) -> list[Token]:
    """In the order of the text. Columns are in bytes."""
    source = text.encode(errors="replace")
    if language is None or not (language.is_program or language.is_data) or is_too_deep(text):
        return [
            (line << COLUMN_BITS, crc32(each.rstrip())) for line, each in enumerate(source.split(b"\n")) if each.strip()
        ]
    if (language.compose and not language.is_data) or language.name == "html":
        return list(_words(source))
    return list(_walk(parse_tree(language.grammar, source).root_node, source))


def _words(source: bytes) -> Iterator[Token]:
    """For a file that has no one tree."""
    for line, text in enumerate(source.replace(b"'", b'"').split(b"\n")):
        yield from ((line << COLUMN_BITS | w.start(), crc32(w[0])) for w in _WORD.finditer(text) if w[0] not in b",;")


def _walk(root: Node, source: bytes) -> Iterator[Token]:
    pending: list[Node | Token] = [root]
    position = 0
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            yield position, node[1]
            continue
        type, parts = node.type, node.children
        if "comment" in type or type in _LAYOUT or node.is_missing:
            continue
        position = max(position, node.start_point[0] << COLUMN_BITS | node.start_point[1])
        if not parts or (_STRING.search(type) and not any(_INTERPOLATION.search(part.type) for part in parts)):
            text = source[node.start_byte : node.end_byte]
            if text.strip() and (type not in _SPARE or _separates_clauses(node)):
                yield position, crc32(_plain(node, text))
            continue
        if type == "union_type" and node.named_child_count == 1:  # the `|` before the first of several lines
            pending += node.named_children
            continue
        if not ("parenthesized" in type or type in _WRAPPERS or _only_brackets_one(node)):
            yield position, OPEN
            pending.append((0, CLOSE))
        end = node.end_byte
        for part in reversed(parts):  # some grammars give text between the parts no node
            pending += [(0, crc32(gap))] if (gap := source[part.end_byte : end].strip(b" \t\n\\;")) else []
            pending.append(part)
            end = part.start_byte
        pending += [(0, crc32(gap))] if (gap := source[node.start_byte : end].strip()) else []


def _only_brackets_one(node: Node) -> bool:
    """As in `(a) => 1` and `for (a) in b`."""
    is_pattern = node.type == "tuple_pattern" and node.child_count == 3
    return is_pattern or ("parameter" in node.type and node.named_child_count == 1)


def _separates_clauses(node: Node) -> bool:
    return node.type == ";" and node.parent is not None and node.parent.type.startswith("for")


def _plain(node: Node, text: bytes) -> bytes:
    if node.type in ("string_start", "string_end"):
        return text.lower().replace(b"'", b'"')
    if not node.is_named or (quoted := _QUOTED.fullmatch(text)) is None:
        return b" ".join(text.split()) if node.type == "jsx_text" else _ESCAPED_QUOTE.sub(rb"\1", text)
    is_docstring = node.parent is not None and node.parent.type == "expression_statement"
    content = b" ".join(quoted[3].split()) if is_docstring else quoted[3]
    return quoted[1].lower().strip(b"u") + b'"' + _ESCAPED_QUOTE.sub(rb"\1", content)
