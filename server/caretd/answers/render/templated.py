"""Formats that are configuration: the fill-in-the-middle layouts, and users' own."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence

from caretd.answers.render.renderer import Renderer, Scene, line_of, one_line
from caretd.answers.result import Item
from caretd.config.templates import Template, placeholders_of


class Templated(Renderer):
    """A format that a template defines."""

    def __init__(self, scene: Scene, template: Template) -> None:
        super().__init__(scene)
        self._item, self._layout = string.Template(template.item), string.Template(template.layout)
        self._slots = placeholders_of(template.layout)
        self._marker_start = re.compile(f"(?={'|'.join(map(re.escape, template.markers)) or '(?!)'})(.)", re.DOTALL)

    def render(self, items: Sequence[Item]) -> str:
        others, prefix, suffix = self.around_cursor(items)
        scene = self.scene
        texts = {
            "prefix": prefix,
            "suffix": suffix,
            "question": scene.question,
            "path": one_line(scene.prefix + scene.document.path) if scene.document else "",
            "repository": one_line(scene.repository),
        }
        values = dict.fromkeys([*self._slots, "items"], "") | {name: self._defused(texts[name]) for name in texts}
        for item in others:
            values[self._slot_of(item)] += self.framed(item)
        return self._layout.substitute(values, instruction=scene.instruction)

    def framed(self, item: Item) -> str:
        return self._item.substitute(
            text=self._defused(item.text),
            path=self._defused(self.name_of(item)),
            line=line_of(item) if item.spans else "",
            language=item.document.facts.language if item.document else "",
            source=item.source,
        )

    def in_order(self, items: Sequence[Item]) -> list[Item]:
        others = self.around_cursor(items)[0]
        return sorted(items, key=lambda item: self._slots.index(self._slot_of(item) if item in others else "prefix"))

    def around_cursor(self, items: Sequence[Item]) -> tuple[list[Item], str, str]:
        return super().around_cursor(items) if "prefix" in self._slots else (list(items), "", "")

    def _slot_of(self, item: Item) -> str:
        return item.source if item.source in self._slots else "items"

    def _defused(self, text: str) -> str:
        """A zero-width space after a marker's first character makes it plain text to a tokenizer."""
        return self._marker_start.sub("\\1\u200b", text)
