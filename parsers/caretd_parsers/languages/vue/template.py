"""Vue's directives, and the blocks of its single-file components."""

from __future__ import annotations

import re
from collections.abc import Iterator

from caretd_parsers.grammar.builtins import words
from caretd_parsers.languages.html.markup import Attribute, Tag, split_at_commas
from caretd_parsers.languages.html.templates import HtmlTemplate, camel_case
from caretd_parsers.syntax.regions import Span

_DIRECTIVE = re.compile(r"(?:v-([\w-]+):?|([:.@#]))(\[[^]]*]|[^.]*)")
_SHORTHANDS = {":": "bind", ".": "bind", "@": "on", "#": "slot"}
_BUILT_IN = words("bind cloak else else-if html if memo model on once pre show text")
_NOT_PROPERTIES = words("class is key ref style")
_LOOP = re.compile(r"\s*(?:\((.*?)\)|(.*?))\s+(?:in|of)\s(.*)", re.DOTALL)
_BOUND_IN_STYLE = re.compile(r"""v-bind\(\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^()\n]*))\s*\)""")


class VueTemplate(HtmlTemplate):
    """Reads the code out of a Vue component's markup."""

    opener = "{{"

    def element(self, tag: Tag) -> None:
        if tag.name == "style" and tag.content:
            for bound in _BOUND_IN_STYLE.finditer(self.text, *tag.content):
                self.expression(Span(*bound.span(bound.lastindex or 0)))
        elif tag.name == "template" and tag.value_of(self.text, "lang") not in ("", "html"):
            self.unread.append(Span(tag.end, max(tag.end, self.text.rfind("</template"))))
        if self.is_component(tag.name):
            self.call(tag, _properties(tag))
        directives = [(each, found) for each in tag.attributes if (found := _DIRECTIVE.match(each.name))]
        for at, (attribute, found) in enumerate(directives):
            if found[1] == "for" and attribute.value:  # it governs the attributes before it too
                self._for(attribute.value, tag.start, tag.start if at else attribute.value.end)
        for attribute, found in sorted(directives, key=lambda each: _kind(each[1]) == "slot"):
            self._directive(attribute, found)
        for name, _, value, _ in tag.attributes:
            if name == "ref" and value:
                self.mention(self.read(value), value.start)

    def is_component(self, name: str) -> bool:
        return (name[:1].isupper() or "-" in name or "." in name) and self.is_name(name)

    def _for(self, value: Span, start: int, visible_from: int) -> None:
        if loop := _LOOP.fullmatch(self.text, *value):
            variables = split_at_commas(self.text, Span(*loop.span(2 if loop[1] is None else 1)))
            self.loop(variables, Span(*loop.span(3)), start, visible_from)

    def _directive(self, attribute: Attribute, found: re.Match[str]) -> None:
        kind, argument, start, value = _kind(found), found[3], attribute.start + found.start(3), attribute.value
        if argument.startswith("["):
            self.expression(Span(start + 1, start + len(argument) - 1))
        if kind not in (*_BUILT_IN, "for", "slot"):
            self.mention(f"v-{kind}", attribute.start)
        if value is None:
            if kind == "bind":
                self.mention(argument, start, camel_case(argument))
        elif kind == "slot":
            self.parameters(value, value.start)
        elif kind == "on" and argument:
            self.statements(value)
        elif kind != "for":
            self.expression(value)


def _kind(directive: re.Match[str]) -> str:
    return directive[1] or _SHORTHANDS[directive[2]]


def _properties(tag: Tag) -> Iterator[Attribute]:
    for attribute in tag.attributes:
        if (found := _DIRECTIVE.match(attribute.name)) and _kind(found) in ("bind", "model"):
            attribute = Attribute(found[3], attribute.start + found.start(3), None)
        elif found:
            continue
        if attribute.name not in _NOT_PROPERTIES:
            yield attribute
