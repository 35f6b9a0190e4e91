"""Types that are written in comments, as PHPDoc, YARD and LuaCATS do."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import text_of

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_MAX_COMMENTS = 200
_TYPE_TOKEN = re.compile(r"\s*[|,:]\s*|\s+|[\w.\\$]+|.")


def comments_above(node: Node) -> str:
    """The run of comments that ends just above the statement that `node` is on the first line of."""
    line, start = node.start_point[0], node
    while start.parent and start.parent.start_point[0] == line:
        start = start.parent
    found: list[str] = []
    # The comment before a block's first statement lies outside the block, and `start` has climbed to that block.
    while (above := start.prev_sibling) and above.type == "comment" and len(found) < _MAX_COMMENTS:
        if above.end_point[0] != start.start_point[0] - 1:
            break
        found.append(text_of(above))
        start = above
    return "\n".join(reversed(found))


def tagged_types(comments: str, lead: str) -> list[tuple[str, str]]:
    """The type after each match of the regular expression `lead`, with the rest of its line."""
    return [split_type(match[1]) for match in re.finditer(rf"{lead}[ \t]+(\S.*)", comments)]


def split_type(text: str) -> tuple[str, str]:
    """A type ends at the first space that is neither inside brackets nor beside a `|`, `,` or `:`."""
    depth = 0
    for token in _TYPE_TOKEN.finditer(text):
        depth += (token[0] in "<([{") - (token[0] in ">)]}")
        if depth <= 0 and token[0].isspace():
            return text[: token.start()], text[token.end() :]
    return text, ""
