"""The token counter that a request asks for."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import lru_cache, partial

from caretd.answers.errors import BadRequestError
from caretd.config.settings import Config
from caretd_index.text.tokens import ENCODINGS, count_tokens
from caretd_index.vfs.reading import FileMetadata, metadata_of

Count = Callable[[str], int]

OWN_TOKENIZER = "tokenizer"


def counter_for(encoding: str | None, config: Config) -> tuple[str, Count]:
    """With no encoding named, a configured `tokenizer.json` counts."""
    name = encoding or (OWN_TOKENIZER if config.tokenizer else config.encoding)
    if name == OWN_TOKENIZER and config.tokenizer:
        path = os.path.expanduser(config.tokenizer)
        return name, _from_file(path, metadata_of(path, follow_links=True))
    if name not in ENCODINGS:
        choices = ", ".join([*ENCODINGS, *([OWN_TOKENIZER] if config.tokenizer else [])])
        raise BadRequestError(f"encoding: {name[:80]!r} is unknown; it may be {choices}")
    return name, partial(count_tokens, encoding=name)


@lru_cache(maxsize=2)
def _from_file(path: str, metadata: FileMetadata | None) -> Count:
    """The metadata makes the cache miss when the file changes."""
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(path).compile()
    except Exception as error:  # the library raises nothing narrower
        raise BadRequestError(f"tokenizer: cannot load {path}: {error}") from None
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids)
