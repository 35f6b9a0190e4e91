"""Searches files that are not indexed for whole words. Runs on a thread."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from caretd_index.vfs.opening import open_for_reading
from caretd_index.vfs.reading import MAX_LINE_LENGTH, UnreadableError
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.secrets.masking import mask_plain_text

MAX_FILE_BYTES = 64 << 20
MAX_BYTES = 512 << 20  # for one search
MAX_LINES = 10_000  # in one file

_BINARY_PROBE = 8000  # as much as git looks at


class Match(NamedTuple):
    """The first place on a line where a word stands."""

    path: str
    line: int
    column: int
    length: int
    text: str  # the line with its secrets masked, unless it is too long


def grep(root: str, paths: Iterable[str], words: Sequence[str]) -> tuple[list[Match], dict[str, Reason]]:
    """The matches, and why some files were not searched to their end. The paths have passed the gate."""
    matches, unsearched, room = list[Match](), dict[str, Reason](), MAX_BYTES
    for path in sorted(paths):
        try:
            data = _text_bytes(os.path.normpath(os.path.join(root, path)), min(room, MAX_FILE_BYTES))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            unsearched[path] = Reason(Cause.UNREADABLE, str(error.strerror))
            continue
        except UnreadableError as error:
            unsearched[path] = error.reason
            continue
        room -= len(data)
        if any(word.encode(errors="replace") in data for word in words):
            found = list(_matches_in(path, data.decode("utf-8-sig", "replace"), words))
            matches += found[:MAX_LINES]
            unsearched |= {path: Reason(Cause.TOO_MANY_MATCHES, f"{MAX_LINES:,}")} if found[MAX_LINES:] else {}
    return matches, unsearched


def _text_bytes(file: str, limit: int) -> bytes:
    """Nothing, for a binary file."""
    if os.path.realpath(file) != file:
        return b""
    with open(file, "rb", opener=lambda name, _: open_for_reading(name)) as stream:
        status = os.fstat(stream.fileno())
        head = stream.read(_BINARY_PROBE) if stat.S_ISREG(status.st_mode) else b"\0"
        is_wide = head.startswith((b"\xff\xfe", b"\xfe\xff"))
        if b"\0" in head and not is_wide:
            return b""
        if status.st_size > limit:
            raise UnreadableError(Cause.TOO_LARGE_TO_SEARCH, f"{MAX_FILE_BYTES >> 20} MiB of {MAX_BYTES >> 20} in all")
        data = head + stream.read(limit)
    return data.decode("utf-16", "replace").encode() if is_wide else data


def _matches_in(path: str, text: str, words: Sequence[str]) -> Iterator[Match]:
    # Each word comes before its look-behind, so that the search can skip ahead to it.
    pattern = re.compile("|".join(rf"{word}(?<!\w{word})(?!\w)" for word in map(re.escape, words)))
    line = start = end = 0
    for _ in range(MAX_LINES + 1):
        if (found := pattern.search(text, end)) is None:
            return
        line += text.count("\n", start, found.start())
        start, end = text.rfind("\n", 0, found.start()) + 1, text.find("\n", found.end()) % (len(text) + 1)
        whole = mask_plain_text(text[start:end].rstrip("\r")) if end - start <= MAX_LINE_LENGTH else ""
        yield Match(path, line, found.start() - start, len(found[0]), whole)
