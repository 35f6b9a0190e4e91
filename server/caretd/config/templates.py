"""A template: text with `$placeholders`. It has no expressions and no loops, so it can run nothing."""

from __future__ import annotations

import string
from typing import Annotated, get_args

from msgspec import Meta, Struct

from caretd.config.modes import Source

# No template may take these names. It may take `numbered`, as configurations that are in use might.
CODED_FORMATS = ("markdown", "xml", "comments", "located", "input_extra")

_Text = Annotated[str, Meta(max_length=10_000)]
_ITEM_FIELDS = ("text", "path", "line", "language", "source")
_LAYOUT_FIELDS = ("items", "question", "instruction", "prefix", "suffix", "path", "repository", *get_args(Source))
_SHORT_FIELDS = ("path", "line", "language", "source", "repository")


class Template(Struct, frozen=True, forbid_unknown_fields=True):
    """A prompt format, as text with placeholders."""

    item: _Text = "$path\n$text\n\n"
    layout: _Text = "$instruction\n$items$question"
    markers: Annotated[tuple[Annotated[str, Meta(min_length=2)], ...], Meta(max_length=100)] = ()  # broken up in text

    def __post_init__(self) -> None:
        _check("item", self.item, _ITEM_FIELDS)
        _check("layout", self.layout, _LAYOUT_FIELDS)
        slots = placeholders_of(self.layout)
        if "items" not in slots:
            raise ValueError("`layout` needs `$items`, for the sources that have no placeholder of their own")
        if "suffix" in slots and "prefix" not in slots:
            raise ValueError("`layout` may use `$suffix` only with `$prefix`")


def placeholders_of(text: str) -> list[str]:
    """In order, with repeats."""
    return [name for match in string.Template.pattern.finditer(text) if (name := match["named"] or match["braced"])]


def _check(key: str, text: str, known: tuple[str, ...]) -> None:
    if not string.Template(text).is_valid():
        raise ValueError(f"`{key}` has a lone `$`; write `$$` for a dollar sign")
    names = placeholders_of(text)
    for name in names:
        if name not in known:
            raise ValueError(f"`{key}` has no placeholder `${name}`; it may use {', '.join(known)}")
        if name not in _SHORT_FIELDS and names.count(name) > 1:
            raise ValueError(f"`{key}` may use `${name}` only once")
