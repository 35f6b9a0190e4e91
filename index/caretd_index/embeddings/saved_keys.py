"""Each file's chunk keys, kept between runs so that a start need not read every file to work them out."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from caretd_index.embeddings.content import CONTENT_VERSION
from caretd_parsers import fingerprint

SavedKeys = dict[str, bytes]  # by a file's label

_NAME = "chunk-keys"
_CHECKSUM_BYTES = 4


def load_keys(folders: Iterable[Path]) -> SavedKeys:
    """From the first of these folders that has them whole, and from this version of the parsers."""
    for folder in folders:
        with suppress(OSError):
            content = (folder / _NAME).read_bytes()
            if content[:_CHECKSUM_BYTES] == _checksum(body := content[_CHECKSUM_BYTES:]):
                return msgspec.msgpack.decode(body, type=SavedKeys)
    return {}


def save_keys(folder: Path, keys: SavedKeys) -> None:
    body = msgspec.msgpack.encode(keys)
    with suppress(OSError):
        (folder / _NAME).touch(mode=0o600)
        (folder / _NAME).write_bytes(_checksum(body) + body)


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body, zlib.crc32(f"{fingerprint()}.{CONTENT_VERSION}".encode())).to_bytes(_CHECKSUM_BYTES)
