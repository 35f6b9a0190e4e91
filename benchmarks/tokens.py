"""Token counts by tiktoken itself, so that caretd's own counting is checked and not trusted."""

from __future__ import annotations

import base64
import gzip
import os
import tempfile
from functools import cache
from pathlib import Path
from unittest import mock

import tiktoken

ENCODING = "o200k_base"

VOCABULARIES = Path(__file__).parents[1] / "index" / "caretd_index" / "text" / "vocabularies"
_NAME_IN_TIKTOKENS_CACHE = "fb374d419588a4632f3f557e76b4b70aebbca790"


def count_tokens(text: str) -> int:
    return len(encode(text))


def encode(text: str) -> list[int]:
    return load_encoding().encode_ordinary(text)


def published_table(name: str) -> bytes:
    """The tokens that caretd ships, in the form in which tiktoken publishes them."""
    tokens = gzip.decompress((VOCABULARIES / f"{name}.tokens.gz").read_bytes()).split(b"\xc0\xc1")
    return b"".join(b"%b %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens))


@cache
def load_encoding() -> tiktoken.Encoding:
    """tiktoken finds the table in its cache, checks it against its own hash, and downloads nothing."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, TIKTOKEN_CACHE_DIR=folder):
        Path(folder, _NAME_IN_TIKTOKENS_CACHE).write_bytes(published_table(ENCODING))
        return tiktoken.get_encoding(ENCODING)
