"""Translates markup into the script that it stands for. Each template language adds its own attributes and blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from caretd_parsers.languages.html.markup import Attribute, EndTag, Tag, scan
from caretd_parsers.syntax.regions import Span, Translation

_VOID = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"]
)
_SCRIPT_TYPE = re.compile(r"|module|(?:text|application)/(?:(?:java|ecma|type)script|babel|jsx)", re.IGNORECASE)
_NAME = re.compile(r"[A-Za-z_$][\w$]*(?:-\w+)*")
_PATH = re.compile(r"[\w$]+(?:\.[\w$]+)+")
_MAX_DEPTH = 64  # scopes


class HtmlTemplate:
    """Plain HTML, whose only code outside scripts is in handlers such as `onclick`."""

    opener = ""

    def __init__(self, text: str, start: int = 0) -> None:
        self.text, self.code = text, Translation(text)
        self.scripts: list[Span] = []
        self.dialects: set[str] = set()  # the `lang` of each script
        self.unread: list[Span] = []
        self._open: list[tuple[str, int]] = []  # elements and blocks, each with the number of scopes that it opened
        self._depth = 0
        self.code.add("() => {\n", start)
        for item in scan(text, self.opener, start):
            if isinstance(item, Tag):
                self.start_element(item)
            elif isinstance(item, EndTag):
                self.end_element(item)
            else:
                self.interpolation(item)
        self.code.add("}\n" * (self._depth + 1), len(text))

    def start_element(self, tag: Tag) -> None:
        if tag.content and tag.name.lower() == "script" and _SCRIPT_TYPE.fullmatch(tag.value_of(self.text, "type")):
            self.scripts.append(tag.content)
            self.dialects.add(tag.value_of(self.text, "lang"))
        self.begin(tag.name)
        self.element(tag)
        if tag.is_empty or tag.name in _VOID:
            self.end(tag.name, tag.end)

    def end_element(self, tag: EndTag) -> None:
        if self.is_component(tag.name):
            self._component(tag.name, tag.start + 2)
            self.code.add(";\n", tag.end)
        self.end(tag.name, tag.end)

    def element(self, tag: Tag) -> None:
        for attribute in tag.attributes:
            if attribute.value and attribute.name.lower().startswith("on") and "{{" not in self.read(attribute.value):
                self.statements(attribute.value)

    def interpolation(self, span: Span) -> None:
        self.expression(span)

    def is_component(self, name: str) -> bool:
        return False

    def begin(self, name: str) -> None:
        self._open.append((name, 0))

    def end(self, name: str, at: int) -> None:
        """With all that was left open inside it."""
        for index in range(len(self._open) - 1, max(len(self._open) - _MAX_DEPTH, 0) - 1, -1):
            if self._open[index][0] == name:
                scopes = sum(count for _, count in self._open[index:])
                self.code.add("}\n" * scopes, at)
                self._depth -= scopes
                del self._open[index:]
                return

    def open_scope(self, header: str, at: int) -> None:
        """It lasts until the innermost element or block ends."""
        if self._open and self._depth < _MAX_DEPTH:
            self._open[-1] = self._open[-1][0], self._open[-1][1] + 1
            self._depth += 1
            self.code.add(header + " {\n", at)
        else:
            self.code.add(header + " {}\n", at)

    def read(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def expression(self, span: Span) -> None:
        if self.read(span).strip():
            self.code.add(";[", span.start)
            self.code.copy(span)
            self.code.add("\n];\n", span.end)

    def statements(self, span: Span) -> None:
        self.code.add("{ ", span.start)
        self.code.copy(span)
        self.code.add("\n}\n", span.end)

    def mention(self, name: str, start: int, spelt: str = "") -> None:
        """A name that stands for a value without being an expression, as a shorthand attribute does."""
        if _NAME.fullmatch(name):
            self.code.add(";[", start)
            self.code.respell(spelt or camel_case(name), Span(start, start + len(name)))
            self.code.add("];\n", start + len(name))

    def parameters(self, span: Span, start: int) -> None:
        self.code.add(";(", start)
        self.code.copy(span)
        self.open_scope(") =>", span.end)

    def loop(self, variables: Sequence[Span], collection: Span, start: int, visible_from: int) -> None:
        self.code.add("for (const ", start)
        self.code.copy(variables[0])
        self.code.add(" of (", collection.start)
        self.code.copy(collection)
        self.open_scope(")!)", visible_from)  # a variable holds from where this `!` stands
        for counter in variables[1:]:
            self.code.add("let ", start)
            self.code.copy(counter)
            self.code.add(" = undefined;\n", visible_from)

    def call(self, tag: Tag, properties: Iterator[Attribute]) -> None:
        """A component is called with its properties, as in JSX."""
        self._component(tag.name, tag.start + 1)
        self.code.add("({", tag.start + 1)
        for name, start, *_ in properties:
            if _NAME.fullmatch(name):
                self.code.respell(camel_case(name), Span(start, start + len(name)))
                self.code.add(": undefined, ", start)
        self.code.add("});\n", tag.start + 1)

    def is_name(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name) or _PATH.fullmatch(name))

    def _component(self, name: str, start: int) -> None:
        spelt = name if "." in name else name[0].upper() + camel_case(name)[1:]
        self.code.add(";", start)
        self.code.respell(spelt, Span(start, start + len(name)))


class BracedTemplate(HtmlTemplate):
    """Svelte and Astro, where expressions stand in single braces."""

    opener = "{"

    def element(self, tag: Tag) -> None:
        if self.is_component(tag.name):
            self.call(tag, map(self._as_property, tag.attributes))
        for attribute in tag.attributes:
            self.attribute(attribute)

    def attribute(self, attribute: Attribute) -> None:
        for span in attribute.expressions:
            self.interpolation(span)

    def is_component(self, name: str) -> bool:
        return (name[:1].isupper() or "." in name) and self.is_name(name)

    def _as_property(self, attribute: Attribute) -> Attribute:
        if attribute.value and not attribute.name:
            return Attribute(self.read(attribute.value), attribute.value.start, None)
        name = attribute.name.removeprefix("bind:")
        return Attribute("" if name == "this" else name, attribute.start + len(attribute.name) - len(name), None)


def camel_case(name: str) -> str:
    first, *rest = name.split("-")
    return first + "".join(word[:1].upper() + word[1:] for word in rest)
