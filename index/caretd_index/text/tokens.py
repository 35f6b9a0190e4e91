"""Exact token counts from the rank tables that ship with caretd, so counting never needs a network."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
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
_MAX_LINE_LENGTH, _MAX_ITEM_LENGTH = 200, 3000  # of those whose counts are kept


def count_tokens(text: str, encoding: str = DEFAULT_ENCODING) -> int:
    """Special-token strings count as the plain text that they are."""
    if len(text) > _MAX_ITEM_LENGTH:
        return _count(text, encoding)
    return _count_item(text, encoding)


def count_lines(lines: Sequence[str]) -> int:
    """In the default encoding, each line by itself, which is within about a token of their joined count."""
    if max(map(len, lines), default=0) <= _MAX_LINE_LENGTH:  # the usual case, without a call into Python for each line
        return sum(map(_count_short_line, lines))
    return sum(
        _count_short_line(line) if len(line) <= _MAX_LINE_LENGTH else count_tokens(line + "\n") for line in lines
    )


@lru_cache(16_384)
def _count_short_line(line: str) -> int:
    return _count(line + "\n", DEFAULT_ENCODING) if line else 0  # an empty line joins the line end before it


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


# Most of an answer's items and frames come back with the next keystroke.
_count_item = lru_cache(1024)(_count)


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
