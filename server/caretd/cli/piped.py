"""Text on standard input."""

from __future__ import annotations

from caretd.daemon.client import INVALID_PARAMS, RequestError
from caretd.lsp.wire import MAX_DIFF_CHARACTERS, MAX_QUERY_CHARACTERS
from caretd.reasons import in_words
from caretd_index.vfs.reading import UnreadableError, decode

_MAX_CHARACTER_BYTES = 4


def piped_query() -> str:
    return _piped("query", MAX_QUERY_CHARACTERS)


def piped_diff() -> str:
    return _piped("diff", MAX_DIFF_CHARACTERS)


def _piped(name: str, limit: int) -> str:
    """Reads no further than a text within the limit could reach, with a byte order mark."""
    most_bytes = _MAX_CHARACTER_BYTES * (limit + 1)
    with open(0, "rb", closefd=False) as stream:
        data = stream.read(most_bytes + 1)
    try:
        if len(data) <= most_bytes and len(text := decode(data)[0]) <= limit:
            return text
    except UnreadableError as error:
        raise OSError(f"standard input is {in_words(error.reason)}") from None
    raise RequestError(INVALID_PARAMS, f"standard input is longer than the limit for a {name}, {limit:,} characters")
