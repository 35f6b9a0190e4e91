"""How git converts a file between the repository and the work tree. See git's `gitattributes`. No filter is run."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from caretd_index.git.diffs import unquoted
from caretd_index.vfs.ignore import IgnoreRules
from caretd_index.vfs.work_tree.checkout import Checkout
from caretd_index.vfs.work_tree.git_config import text_of

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\n"

_LINE = re.compile(r'^[ \t]*+("(?:\\.|[^"\\\n])*+"|[^#!\s]\S*+)(.*)', re.MULTILINE)
_IDENT = re.compile(rb"\$Id:[^$\n]*+\$")
_MAX_NAME = 80
_SET, _UNSET = "+", "-"


class Conversion(NamedTuple):
    """What git does to one file."""

    has_line_ends: bool = False
    has_ident: bool = False
    encoding: str = ""
    filter: str = ""

    def stored_forms(self, data: bytes) -> Iterator[bytes]:
        """What the repository may hold for a file with these bytes."""
        yield data
        if self.filter == "lfs":
            yield b"%boid sha256:%b\nsize %d\n" % (LFS_POINTER, hashlib.sha256(data).hexdigest().encode(), len(data))
        with suppress(LookupError, ValueError):
            data = data.decode(self._codec).removeprefix("\ufeff").encode() if self.encoding else data
        yield (data := _IDENT.sub(b"$Id$", data) if self.has_ident else data)
        if self.has_line_ends:
            yield data.replace(b"\r\n", b"\n")

    def like(self, data: bytes, stored: bytes) -> bytes:
        """An older version, converted so that it is read as the file with `data` is."""
        if self.has_ident and (ident := _IDENT.search(data)):
            stored = stored.replace(b"$Id$", ident[0])
        with suppress(LookupError, ValueError):
            return stored.decode().encode(self._codec) if self.encoding and b"\0" not in data else stored
        return stored

    @property
    def _codec(self) -> str:
        return self.encoding.upper().removesuffix("-BOM")


class Attributes:
    """The attribute files of one checkout."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._lines_in = checkout, cache(self._read)
        self._macros, self._autocrlf = {"binary": ["-text"]}, checkout.config.is_true("core.autocrlf")
        self._info = checkout.info_file("attributes")
        self._users = checkout.config.named_file("core.attributesfile", "attributes")

    def conversion_of(self, path: str) -> Conversion:
        """`path` counts from the checkout's top, and has no link in it."""
        parts, top, found = path.split("/"), self._checkout.top, dict[str, str]()
        inner = [(top.joinpath(*parts[:at], ".gitattributes"), "/".join(parts[at:])) for at in range(len(parts))]
        for file, rest in [(self._users, path), *inner, (self._info, path)]:
            matched = (each for rules, words in self._lines_in(file) if rules.ignores(rest, False) for each in words)
            for word in (meant for each in matched for meant in self._macros.get(each, [each])):
                name, _, value = word.lstrip("-!").partition("=")
                found[name] = _UNSET if word[0] == "-" else "" if word[0] == "!" else value or _SET
        text = found.get("text") or found.get("crlf") or found.get("eol") or self._autocrlf
        names = (found.get(key, "").strip(_SET + _UNSET)[:_MAX_NAME] for key in ("working-tree-encoding", "filter"))
        return Conversion(bool(text) and text != _UNSET, found.get("ident") == _SET, *names)

    def _read(self, file: Path | None) -> list[tuple[IgnoreRules, list[str]]]:
        lines = [(unquoted(pattern), words.split()) for pattern, words in _LINE.findall(text_of(file) if file else "")]
        self._macros |= {name.removeprefix("[attr]"): words for name, words in lines if name.startswith("[attr]")}
        return [(IgnoreRules([pattern]), words) for pattern, words in lines if not pattern.startswith("[attr]")]
