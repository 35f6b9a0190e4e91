"""From a file on disk to its text, or to the reason why it has none for us."""

from __future__ import annotations

import codecs
import errno
import os
import re
import stat
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from caretd_index.vfs.opening import open_for_reading

LARGEST_FILE = 2 << 20
LONGEST_LINE = 20_000
UNREADABLE = "unreadable"  # how a reason begins that may pass while the file stays as it is

_MINIFIED_LINE = 1000  # on average
_COARSEST_CLOCK_NS = 2_000_000_000
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16's, with which it starts
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE_END = re.compile("\r\n?")


class UnreadableError(Exception):
    """Its message is the reason."""


class Stamp(NamedTuple):
    """Differs after any write, since the change time cannot be set back, unless the clock has not moved on."""

    size: int
    modified_ns: int
    changed_ns: int
    inode: int

    @classmethod
    def of(cls, status: os.stat_result) -> Stamp:
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)

    def is_recent(self) -> bool:
        # On Windows the change time is the time of creation.
        return any(abs(time.time_ns() - at) < _COARSEST_CLOCK_NS for at in (self.modified_ns, self.changed_ns))


def stamp_of(file: str | Path, *, follow_links: bool = False) -> Stamp | None:
    try:
        return Stamp.of(os.stat(file, follow_symlinks=follow_links))
    except (OSError, ValueError):
        return None


def read_text(file: str | Path) -> str:
    """Follows no link and waits on no pipe. Raises `FileNotFoundError` or `UnreadableError`."""
    return read_decoded(file)[0]


def read_decoded(file: str | Path) -> tuple[str, bool]:
    """Like `read_text`, and whether the file was in Unicode, without which its encoding is a guess."""
    try:
        with open(file, "rb", opener=lambda name, _: open_for_reading(name)) as stream:
            status = os.fstat(stream.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("not a regular file")
            check_size(status.st_size)
            data = stream.read(LARGEST_FILE + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise FileNotFoundError(file) from None
    except OSError as error:
        reason = "a symbolic link" if error.errno == errno.ELOOP else f"{UNREADABLE}: {error.strerror}"
        raise UnreadableError(reason) from None
    check_size(len(data))
    return decode(data)


def decode(data: bytes) -> tuple[str, bool]:
    text, encoding = _text_and_encoding(data)
    if "\0" in text:
        raise UnreadableError("binary, or UTF-16 without a byte order mark")
    return with_plain_line_ends(text), encoding.startswith("utf")


def _text_and_encoding(data: bytes) -> tuple[str, str]:
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    data = data[len(mark) :]
    for encoding in (_MARKS.get(mark, "utf-8"), "utf-8", "windows-1252"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding), encoding
    return data.decode("latin-1"), "latin-1"


def with_plain_line_ends(text: str) -> str:
    return _LINE_END.sub("\n", text) if "\r" in text else text


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise UnreadableError(f"larger than the limit of {LARGEST_FILE >> 20} MiB")


def check_lines(text: str, lines: Sequence[str] = ()) -> None:
    """Whoever has the text's `lines` spares splitting it."""
    if len(text) > LONGEST_LINE:
        lines = lines or text.split("\n")
        if max(map(len, lines)) > LONGEST_LINE:
            raise UnreadableError(f"a line is longer than the limit of {LONGEST_LINE:,} characters")
        if len(text) > _MINIFIED_LINE * len(lines):
            raise UnreadableError("minified")
