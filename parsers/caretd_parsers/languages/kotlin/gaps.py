"""Valid Kotlin that the grammar misreads, often at the cost of the whole class around it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from caretd_parsers.syntax.conditionals import blanked

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_MISREAD = re.compile(
    rb"actual(?= constructor\b)"
    rb"|@\w+(?:\([^()\n]*\))?(?=\s+get\(\))"  # a getter's annotation
    rb"|context\(\w+(?::[^\n=]{1,300}|(?:, \w+)*)\)(?=\s+(?:[@(]|(?:\w+ ){0,6}(?:fun|val|var|class)\b))"
    rb"|suspend(?= \{)"
    rb'|\$(?<![\w"$}]\$)\$+(?=")'
)
_STRING_WITH_PLAIN_DOLLARS = re.compile(rb'\$\$"[^"\n]*"')
_PLAIN_DOLLAR = re.compile(rb"(?<!\$)\$(?=\{)")
_CALL_LIKE_AN_ACCESSOR = re.compile(rb"(\n *va[lr] [^\n]*\n *) (?=get\([^)]|set\([^\n(),]*,)")
_GUARD = re.compile(rb"(\n +(?:!?is [\w.<>*]+|[A-Z][\w.]*)) if(?= [^\n]*->)")
_BODY_ON_ONE_LINE = re.compile(rb"(?:class|object|interface)\b[^\n{]*+\{[^\n]*\}")
_AFTER_A_MEMBER = re.compile(rb"(?<=[^\s{;]) \}")  # the grammar wants a line break or a semicolon there


def mend(root: Node) -> dict[int, str]:
    """The grammar may read an annotated class as an expression, and lose it. This gives the annotations their own."""
    endings = {}
    for node in (node for node in root.named_children if node.type == "annotated_expression"):
        annotation = node.children[0]
        while (node := node.children[-1]).type == "annotated_expression":
            annotation = node.children[0]
        last = node if node.type == "parenthesized_expression" else annotation  # which holds its arguments
        if last is node or last.end_point[0] < node.start_point[0]:
            endings[last.end_point[0]] = " {}"
    return endings


def mask(source: bytes) -> bytes:
    source = _STRING_WITH_PLAIN_DOLLARS.sub(lambda found: _PLAIN_DOLLAR.sub(b" ", found[0]), source)
    source = _MISREAD.sub(blanked, source).replace(b"= []", b"= 0 ")  # the grammar has no empty list
    source = _GUARD.sub(rb"\1  ,", source).replace(b"@all:", b"@get:")
    source = _CALL_LIKE_AN_ACCESSOR.sub(rb"\1;", source)
    source = _BODY_ON_ONE_LINE.sub(lambda found: _AFTER_A_MEMBER.sub(b";}", found[0]), source)
    at = source.find(b"@", source.rfind(b"\n") + 1)  # the scanner never returns from an annotation that ends the file
    return source if at < 0 else source[:at].ljust(len(source))
