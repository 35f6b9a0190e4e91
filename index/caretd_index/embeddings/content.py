"""What a model reads of a passage, and the hash that its vector is filed under."""

from __future__ import annotations

import re
from array import array
from hashlib import blake2b

from caretd_index.indexing.document import Document
from caretd_index.indexing.passage import Passage

Key = int  # 64 bits, signed

# Part of the name of all that is stored: raise it when a function here changes.
CONTENT_VERSION = 3

_MAX_CONTENT_LENGTH = 3000
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def content_of(passage: Passage) -> str:
    """The text under its symbol's full name. The path is left out, so a moved file keeps its vectors."""
    holder = passage.holder
    title = f"{holder.symbol.owner} {holder.symbol.qualified_name}" if holder else ""
    return f"{title}\n{passage.text[:_MAX_CONTENT_LENGTH]}"


def key_of(passage: Passage) -> Key:
    return int.from_bytes(blake2b(content_of(passage).encode("utf-8", "replace"), digest_size=8).digest(), signed=True)


def keys_of(document: Document) -> array[Key]:
    """One for each chunk."""
    return array("q", [key_of(Passage(document, number)) for number in range(len(document.facts.chunks))])


def as_prose(text: str) -> str:
    """Identifiers as separate words, without punctuation: closer to what models know, and half as many tokens."""
    return " ".join(_WORD.findall(text)).lower()
