"""What a bad `caretd.toml` seems to deny. That holds all the same, since a typo must not expose a secret."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from difflib import get_close_matches

from caretd.config.settings import MAX_DENIED

EVERYTHING = "*"

_LIKE_DENY = ("deny", "denied", "denylist", "exclude", "ignore", "block", "blocklist", "blacklist", "skip", "secrets")
_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_BARE = r"""[^\s"'“”‘’,\[\]{}#=]+"""
_HEAD = re.compile(
    r"""^[ \t]*(?:\[+(?P<table>[\w.\- ]+)\]+[ \t]*(?:#.*)?$|(?P<key>["']?\w[\w.\-"' ]*)[=:\[])""", re.MULTILINE
)
_PART = re.compile(rf"#.*|(?P<string>{_STRING})|(?P<bare>{_BARE})")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


def meant_denials(text: str) -> list[str]:
    """The file need not be TOML, so each statement is taken to last until the next key or table."""
    heads, table, patterns = list(_HEAD.finditer(text)), "", list[str]()
    for head, following in zip(heads, [*heads[1:], None], strict=False):
        table, value = head["table"] or table, text[head.end() : following.start() if following else None]
        is_list = value.lstrip().startswith("[") and "markers" not in head[0]  # no other setting is one
        words = _WORD.findall(f"{table} {head['key'] or ''} {value.partition('[')[0] if '{' in value else ''}")
        if is_list or any(get_close_matches(word.lower(), _LIKE_DENY, 1, 0.74) for word in words):
            patterns += (pattern for pattern in _patterns_in(value) if not pattern.startswith("!"))
    return patterns if len(patterns) <= MAX_DENIED else [EVERYTHING]


def _patterns_in(value: str) -> Iterator[str]:
    for part in _PART.finditer(value):
        if part["string"]:
            try:
                yield tomllib.loads(f"pattern = {part['string']}")["pattern"]
            except ValueError:
                yield part["string"][1:-1].replace("\\", "/")  # a path as Windows writes it
        elif part["bare"]:
            yield part["bare"]
