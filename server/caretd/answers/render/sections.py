"""Formats for chat models: labelled sections, with the question last."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby

from caretd.answers.render.renderer import Renderer, line_of
from caretd.answers.result import Item
from caretd.config.modes import Source

_TITLES: dict[Source, str] = {
    "cursor": "Current file",
    "definition": "Definitions",
    "caller": "Uses",
    "similar": "Similar code",
    "edit": "Recent edits",
    "open": "Open files",
    "diagnostic": "Diagnostics",
    "search": "Search results",
    "map": "Repository map",
    "project": "Project",
    "memory": "Facts",
    "history": "Conversation",
    "tool": "Tools",
}
_BACKTICKS = re.compile("`{3,}")
_OPENS_A_BLOCK = re.compile(r"^(?=\s*[`~#<])")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Markdown(Renderer):
    """Headings and fenced code."""

    def render(self, items: Sequence[Item]) -> str:
        parts = [
            self.heading(source) + "".join(map(self.framed, group))
            for source, group in groupby(items, lambda item: item.source)
        ]
        if self.scene.instruction:
            parts.append(self.scene.instruction + "\n")
        if self.scene.question:
            parts.append(f"## Question\n{self.scene.question}\n")
        return "\n".join(parts)

    def heading(self, source: Source) -> str:
        return f"## {_TITLES[source]}\n"

    def framed(self, item: Item) -> str:
        fence = max(_BACKTICKS.findall(item.text), key=len, default="``") + "`"
        if item.document is None:
            return f"{fence}\n{item.text}\n{fence}\n"
        language = {"edit": "diff", "diagnostic": ""}.get(item.source, item.document.summary.language)
        label = _OPENS_A_BLOCK.sub("./", self.label(item))
        return f"{label}\n{fence}{language}\n{self.body(item)}\n{fence}\n"

    def body(self, item: Item) -> str:
        return item.text

    def remark(self, sentence: str) -> str:
        return f"({sentence})\n"

    def label(self, item: Item) -> str:
        return self.name_of(item)


class LocatedSections(Markdown):
    """For agents, which go on to open the file: `path:line` names where each run of lines starts."""

    def label(self, item: Item) -> str:
        if item.source == "search" and item.spans:
            shown = ", ".join(f"{start + 1}-{end}" if end > start + 1 else str(end) for start, end in item.spans)
            return f"{self.name_of(item)}:{line_of(item)} (lines {shown})"
        return f"{self.name_of(item)}:{','.join(str(start + 1) for start, _ in item.spans) or 1}"


class Xml(Renderer):
    """One element for each source, with escaped text."""

    def render(self, items: Sequence[Item]) -> str:
        parts = [
            f"<{source}>\n{''.join(map(self.framed, group))}</{source}>\n"
            for source, group in groupby(items, lambda item: item.source)
        ]
        closing = {"instruction": self.scene.instruction, "question": self.scene.question}
        return "".join([*parts, *(f"<{tag}>{_as_text(text)}</{tag}>\n" for tag, text in closing.items() if text)])

    def heading(self, source: Source) -> str:
        return f"<{source}>\n</{source}>\n"

    def remark(self, sentence: str) -> str:
        return f"<note>{_as_text(sentence)}</note>\n"

    def framed(self, item: Item) -> str:
        if item.document is None:
            return _as_text(item.text) + "\n"
        return f'<file path="{escape(self.name_of(item))}">\n{_as_text(item.text)}\n</file>\n'


def _as_text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", escape(text, quote=False))
