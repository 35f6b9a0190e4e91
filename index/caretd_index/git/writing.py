"""Writes replacements as a patch that `git apply` takes, against the bytes that the files have on disk."""

from __future__ import annotations

import hashlib
import json
import re
import zlib
from base64 import b85encode
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from caretd_index.indexing.document import Document
from caretd_index.vfs.reading import UnreadableError, decode, read_bytes
from caretd_index.vfs.secrets.masking import masked
from caretd_index.vfs.work_tree.checkout import Checkout

LineEdit = tuple[int, int, int, str]  # a line, a column, a length and the new text
_ByteEdit = tuple[int, int, bytes]

_CODECS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_MAX_COPIED = 0xFFFFFF  # bytes, by one instruction of a delta
_MAX_INSERTED = 127
_BYTES_ON_A_LINE = 52


class WrittenPatch(NamedTuple):
    """A patch, and the files that it may not fit."""

    text: str
    unsaved: list[str]  # it is written against their buffers
    left_out: list[str]  # the new text cannot be spelt in their encoding


def write_patch(root: Path, edits: Mapping[Document, Sequence[LineEdit]], moves: Mapping[str, str]) -> WrittenPatch:
    """Its paths start at the top of the repository. It quotes no masked secret."""
    checkout, parts, unsaved, left_out = Checkout.around(root), list[str](), list[str](), list[str]()
    prefix = checkout.prefix_of(root)
    for document, replacements in edits.items():
        data, text = _saved(root, document)
        if masked(text, document.summary.masks) != document.text:
            unsaved.append(document.path)
            text = document.text
            data = (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode(errors="replace")
        if (changes := _in_bytes(data, text, document, replacements)) is None:
            left_out.append(document.path)
            continue
        old, new = prefix + document.path, prefix + moves.get(document.path, document.path)
        parts.append(f"diff --git {_quoted(f'a/{old}')} {_quoted(f'b/{new}')}\n")
        parts += [f"rename from {_quoted(old)}\nrename to {_quoted(new)}\n"] * (old != new)
        secrets = {text.count("\n", 0, start) for start, _ in document.summary.masks}
        if hunks := _hunks(data, _applied(data, changes), secrets):
            ends = ["\t" * (" " in path) for path in (old, new)]
            parts.append(f"--- {_quoted(f'a/{old}')}{ends[0]}\n+++ {_quoted(f'b/{new}')}{ends[1]}\n{hunks}")
        else:
            parts.append(_binary(data, changes, "sha256" if checkout.hash_bytes == 32 else "sha1"))
    return WrittenPatch("".join(parts), unsaved, left_out)


def _saved(root: Path, document: Document) -> tuple[bytes, str]:
    try:
        return (data := read_bytes(root / document.path)), decode(data)[0]
    except (FileNotFoundError, UnreadableError):
        return b"", ""


def _in_bytes(data: bytes, text: str, document: Document, edits: Sequence[LineEdit]) -> list[_ByteEdit] | None:
    """The nth time that the text has the old name is the nth time that the bytes have it, in the right codec."""
    offsets = [document.offset(line, column) for line, column, _, _ in edits]
    old = text[offsets[0] : offsets[0] + edits[0][2]]
    in_text = [each.start() for each in re.finditer(f"(?={re.escape(old)})", text)]
    for codec in [each for each in _CODECS[::-1] if data.startswith("\ufeff".encode(each))][:1] or _CODECS[:1]:
        name = old.encode(codec)
        in_data = [each.start() for each in re.finditer(b"(?=%b)" % re.escape(name), data)]
        can_spell = codec != "utf-8" or _is_utf8(data) or all(each[3].isascii() for each in edits)
        if len(in_data) == len(in_text) and can_spell:
            starts = (in_data[bisect_left(in_text, offset)] for offset in offsets)
            return [(at, at + len(name), each[3].encode(codec)) for at, each in zip(starts, edits, strict=True)]
    return None


def _applied(data: bytes, edits: Sequence[_ByteEdit]) -> bytes:
    ends = [0, *(end for _, end, _ in edits)]
    return (
        b"".join(data[done:start] + new for done, (start, _, new) in zip(ends, edits, strict=False)) + data[ends[-1] :]
    )


def _hunks(before: bytes, after: bytes, secrets: set[int]) -> str:
    """With a line of context on each side. Nothing, if git needs a line that cannot be shown: it must have the next."""
    if not _is_utf8(before) or b"\0" in before or _LONE_RETURN.search(before):
        return ""
    old, new = (_LINE.findall(each.decode()) for each in (before, after))
    runs: list[list[int]] = []
    for line in (at for at, (one, other) in enumerate(zip(old, new, strict=True)) if one != other):
        if not secrets.isdisjoint((line, line + 1)):
            return ""
        start, end = line - (line > 0 and line - 1 not in secrets), min(line + 2, len(old))
        runs[-1:] = [[runs[-1][0], end]] if runs and start <= runs[-1][1] else [*runs[-1:], [start, end]]
    return "".join(row for start, end in runs for row in _hunk(old, new, start, end))


def _hunk(old: Sequence[str], new: Sequence[str], start: int, end: int) -> Iterator[str]:
    yield f"@@ -{start + 1},{end - start} +{start + 1},{end - start} @@\n"
    for one, other in zip(old[start:end], new[start:end], strict=True):
        for row in [f" {one}"] if one == other else [f"-{one}", f"+{other}"]:
            yield row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n"


def _binary(data: bytes, edits: Sequence[_ByteEdit], hash_name: str) -> str:
    """A delta, which copies all else from the file and so quotes none of it. See `gitformat-pack`."""
    after, done = _applied(data, edits), 0
    delta = bytearray(_size(len(data)) + _size(len(after)))
    for start, end, new in [*edits, (len(data), len(data), b"")]:
        for at in range(done, start, _MAX_COPIED):
            delta += b"\xff" + at.to_bytes(4, "little") + min(start - at, _MAX_COPIED).to_bytes(3, "little")
        for piece in (new[at : at + _MAX_INSERTED] for at in range(0, len(new), _MAX_INSERTED)):
            delta += bytes([len(piece)]) + piece
        done = end
    ids = [hashlib.new(hash_name, b"blob %d\0%b" % (len(each), each)).hexdigest() for each in (data, after)]
    packed = zlib.compress(delta)
    pieces = (packed[at : at + _BYTES_ON_A_LINE] for at in range(0, len(packed), _BYTES_ON_A_LINE))
    rows = (chr(len(each) + (64 if len(each) <= 26 else 70)) + b85encode(each, pad=True).decode() for each in pieces)
    return "\n".join([f"index {ids[0]}..{ids[1]}", "GIT binary patch", f"delta {len(delta)}", *rows, "", ""])


def _size(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _size(number >> 7)


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _quoted(path: str) -> str:
    if json.dumps(path, ensure_ascii=False) == f'"{path}"':
        return path
    return '"' + "".join(f"\\{ord(each):03o}" if each < " " or each in '"\\' else each for each in path) + '"'
