"""The comment above a declaration, and the first line of prose in it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from caretd_parsers.grammar.language import Language
from caretd_parsers.model.facts import NO_LINE

_MAX_DOC_LENGTH = 240
_MARKERS = re.compile(r"""^(?:[rRuU]?(?:"{3}|'{3}|["'](?=.*["']$))|[/*#!:=\-\s]+)|</?summary>""")
_DIRECTIVE = re.compile(r"[@<]|(?:go|type|nolint|noqa|pylint|fmt):|eslint-|prettier-|#?(?:end)?region\b")


def comment_start(language: Language, lines: Sequence[str], line: int) -> int:
    """The first line of the comments that stand directly above `line`, or `line` itself."""
    marker, block = language.line_comment, language.grammar.block_comment
    while line:
        above = lines[line - 1].strip()
        if marker and above.startswith(marker):
            line -= 1
        elif block and above.endswith(block[1]):
            first = line - 1
            while first and block[0] not in lines[first]:
                first -= 1
            if not lines[first].lstrip().startswith(block[0]):
                break
            line = first
        else:
            break
    return line


def first_prose(lines: Sequence[str], first_line: int) -> tuple[str, int]:
    """Given the lines of a comment or docstring, and the number of the first."""
    for number, line in enumerate(lines, first_line):
        prose = _MARKERS.sub("", line.strip()).removesuffix("*/").removesuffix('"""').removesuffix("'''").strip()
        if prose.startswith(("@param", "@return")):
            break
        if any(map(str.isalpha, prose)) and not _DIRECTIVE.match(prose):
            return prose[:_MAX_DOC_LENGTH], number
    return "", NO_LINE
