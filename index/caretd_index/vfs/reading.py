"""From a file on disk to its text, or to the reason why it has none for us."""

from __future__ import annotations

import codecs
import errno
import os
import re
import stat
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from caretd_index.vfs.opening import open_for_reading
from caretd_index.vfs.reasons import Cause, Reason

MAX_FILE_SIZE = 2 << 20
MAX_LINE_LENGTH = 20_000

_MINIFIED_LINE = 1000  # on average
_COARSEST_CLOCK_NS = 2_000_000_000
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)  # UTF-32 LE's begins as UTF-16's does
_MAX_NUL_SHARE = 0.05  # source code may hold a few in its strings
_SURE = 0.9  # chardet's confidence in a byte order mark or a declared coding is higher
_ASCII_LINE = re.compile(rb"^[\t\r -~]*\n", re.MULTILINE)
_LINE_END = re.compile("\r\n?")


class UnreadableError(Exception):
    """A file has no text for us."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.reason = Reason(cause, detail)


class FileMetadata(NamedTuple):
    """Differs after any write, since the change time cannot be set back, unless the clock has not moved on."""

    size: int
    modified_ns: int
    changed_ns: int
    inode: int

    @classmethod
    def of(cls, status: os.stat_result) -> FileMetadata:
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)

    def is_recent(self) -> bool:
        # On Windows the change time is the time of creation.
        return any(abs(time.time_ns() - at) < _COARSEST_CLOCK_NS for at in (self.modified_ns, self.changed_ns))


def metadata_of(file: str | Path, *, follow_links: bool = False) -> FileMetadata | None:
    try:
        return FileMetadata.of(os.stat(file, follow_symlinks=follow_links))
    except (OSError, ValueError):
        return None


def read_text(file: str | Path) -> str:
    """Raises what `read_bytes` does."""
    return decode(read_bytes(file))[0]


def read_bytes(file: str | Path, limit: int = MAX_FILE_SIZE, past_it: Cause = Cause.TOO_LARGE) -> bytes:
    """Follows no link and waits on no pipe. Raises `FileNotFoundError` or `UnreadableError`."""
    try:
        with open(file, "rb", opener=lambda name, _: open_for_reading(name)) as stream:
            status = os.fstat(stream.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError(Cause.NOT_A_FILE)
            check_size(status.st_size, limit, past_it)
            return stream.read(status.st_size)  # if it has grown since, its metadata says so
    except (FileNotFoundError, NotADirectoryError):
        raise FileNotFoundError(file) from None
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise UnreadableError(Cause.LINK) from None
        raise UnreadableError(Cause.UNREADABLE, str(error.strerror)) from None


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding if that is only a guess."""
    try:
        text, guess = data.decode("utf-8-sig"), ""
    except UnicodeDecodeError:
        text, guess = _decode_detected(data)
    if text.count("\0") > _MAX_NUL_SHARE * len(text):
        raise UnreadableError(Cause.BINARY)
    return normalised(text), guess


def _decode_detected(data: bytes) -> tuple[str, str]:
    if b"\0" in data and not data.startswith(_WIDE_MARKS):
        raise UnreadableError(Cause.BINARY)
    import chardet  # it takes longer to load than most workspaces' files do to read

    # Lines of plain code would drown the few that tell. The first two may declare the coding.
    *head, rest = data.split(b"\n", 2)
    sample = b"\n".join([*head, _ASCII_LINE.sub(b"", rest)])
    era = chardet.EncodingEra.ALL if b"coding" in b"".join(head) else chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, prefer_superset=True)
    if (encoding := found["encoding"]) is None:
        raise UnreadableError(Cause.BINARY)
    return data.decode(encoding, "replace"), "" if found["confidence"] > _SURE else encoding


def normalised(text: str) -> str:
    """With "\\n" for every line end, and a visible sign for NUL, at which parsers stop."""
    return (_LINE_END.sub("\n", text) if "\r" in text else text).replace("\0", "\u2400")


def check_size(size: int, limit: int = MAX_FILE_SIZE, past_it: Cause = Cause.TOO_LARGE) -> None:
    if size > limit:
        raise UnreadableError(past_it, f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB")


def check_lines(text: str, lines: Sequence[str] = ()) -> None:
    """Whoever has the text's `lines` spares splitting it."""
    if len(text) > MAX_LINE_LENGTH:
        lines = lines or text.split("\n")
        if max(map(len, lines)) > MAX_LINE_LENGTH:
            raise UnreadableError(Cause.LONG_LINE, f"{MAX_LINE_LENGTH:,}")
        if len(text) > _MINIFIED_LINE * len(lines):
            raise UnreadableError(Cause.MINIFIED)
