"""Exact token counts from the rank tables that ship with caretd, so counting never needs a network."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tiktoken

DEFAULT_ENCODING = "o200k_base"
ENCODINGS = (DEFAULT_ENCODING, "cl100k_base")

_VOCABULARIES = Path(__file__).with_name("vocabularies")
_BETWEEN_TOKENS = b"\xc0\xc1"  # no token holds it
_GZIP = 31  # zlib's name for that format

# tiktoken's pattern overflows its stack on about a megabyte of white space, so longer runs are encoded in parts.
_MAX_BLANK_RUN_LENGTH = 100_000
_BLANK_RUN = re.compile(r"\s{1000,}")
_MAX_LINE_LENGTH = 200  # of those whose counts are kept
_MAX_ANSWER_LENGTH = 40_000  # up to which a text is counted line by line, since most of its lines were counted before
# In both encodings a token ends at a line's end, unless a blank line or a slash follows.
_BETWEEN_LINES = re.compile(r"\n(?=[!-.0-~]|[ \t]+[!-~])")


def count_tokens(text: str, encoding: str = DEFAULT_ENCODING) -> int:
    """Special-token strings count as the plain text that they are."""
    if len(text) > _MAX_ANSWER_LENGTH:
        return _count(text, encoding)
    *lines, last = _BETWEEN_LINES.split(text)
    count_line, count_last = _kept_counts(encoding)
    return _sum_of(lines, count_line, encoding) + (
        count_last(last) if len(last) <= _MAX_LINE_LENGTH else _count(last, encoding)
    )


def count_lines(lines: Sequence[str]) -> int:
    """In the default encoding, each line by itself, which is within about a token of their joined count."""
    count_line, _ = _kept_counts(DEFAULT_ENCODING)
    return _sum_of(
        list(filter(None, lines)), count_line, DEFAULT_ENCODING
    )  # an empty line joins the line end before it


def _sum_of(lines: Sequence[str], count_line: Callable[[str], int], encoding: str) -> int:
    if max(map(len, lines), default=0) <= _MAX_LINE_LENGTH:  # the usual case, without a call into Python for each line
        return sum(map(count_line, lines))
    return sum(count_line(line) if len(line) <= _MAX_LINE_LENGTH else _count(line + "\n", encoding) for line in lines)


@lru_cache(maxsize=len(ENCODINGS))
def _kept_counts(encoding: str) -> tuple[Callable[[str], int], Callable[[str], int]]:
    """For a line with its end, and for one without."""
    return lru_cache(16_384)(lambda line: _count(line + "\n", encoding)), lru_cache(1024)(
        partial(_count, encoding=encoding)
    )


def _count(text: str, encoding: str) -> int:
    encode = _load(encoding).encode_ordinary
    if len(text) <= _MAX_BLANK_RUN_LENGTH:
        return len(encode(text))
    cuts = [
        cut
        for run in _BLANK_RUN.finditer(text)
        for cut in range(run.start() + _MAX_BLANK_RUN_LENGTH, run.end(), _MAX_BLANK_RUN_LENGTH)
    ]
    return sum(len(encode(text[start:end])) for start, end in zip([0, *cuts], [*cuts, None], strict=True))


@cache
def _load(name: str) -> tiktoken.Encoding:
    import tiktoken  # the parsers' processes count nothing

    try:
        tokens = zlib.decompress((_VOCABULARIES / f"{name}.tokens.gz").read_bytes(), _GZIP)
    except zlib.error:
        raise RuntimeError(f"the {name} rank table is damaged: reinstall caretd") from None
    ranks = dict(zip(tokens.split(_BETWEEN_TOKENS), count()))
    pattern = (_VOCABULARIES / f"{name}.pattern").read_text("utf-8").removesuffix("\n")
    encoding = tiktoken.Encoding(name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    ranks.clear()  # the native core has its own copy
    return encoding
