"""A system, and a way to ask it and to frame its answer: `caretd,without=similar,budget=200`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, get_args

from benchmarks.peers.methods import METHODS
from benchmarks.questions import Snippet
from caretd.config.modes import Source

SYSTEMS = ("none", "caretd", *METHODS)


class Variant(NamedTuple):
    label: str
    system: str
    budget: int | None = None
    without: tuple[str, ...] = ()
    is_reversed: bool = False
    has_paths: bool = True
    last: tuple[str, ...] = ()  # the sources whose snippets are moved nearest the cursor
    threshold: float | None = None

    def framed(self, snippets: Sequence[Snippet], language: str) -> str:
        """One frame for all systems, with the best snippet nearest the cursor, so that only what they chose differs."""
        mark = "#" if language == "python" else "//"
        lines: list[str] = []
        best_last = snippets if self.system == "caretd" else snippets[::-1]
        best_last = sorted(best_last, key=lambda snippet: snippet.source in self.last)
        for snippet in reversed(best_last) if self.is_reversed else best_last:
            if snippet.path:
                lines += [f"From {snippet.path}:" if self.has_paths else "", *snippet.text.splitlines()]
        return "".join(f"{mark} {line}".rstrip() + "\n" for line in lines)


def variant(text: str) -> Variant:
    """An argparse type."""
    system, *options = text.split(",")
    if system not in SYSTEMS:
        raise ValueError(text)
    read = Variant(text, system)
    for option in options:
        match option.split("="):
            case ["budget", tokens] if int(tokens) > 0:
                read = read._replace(budget=int(tokens))
            case ["without", source] if system == "caretd" and source in get_args(Source):
                read = read._replace(without=(*read.without, source))
            case ["last", source] if system == "caretd" and source in get_args(Source):
                read = read._replace(last=(*read.last, source))
            case ["threshold", least] if system == "caretd":
                read = read._replace(threshold=float(least))
            case ["reversed"]:
                read = read._replace(is_reversed=True)
            case ["no-paths"]:
                read = read._replace(has_paths=False)
            case _:
                raise ValueError(text)
    return read
