"""`app.config["NAME"]` is a constant of the project's settings, or a key that its code sets."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from caretd_index.frameworks.links import Implied, Lines, Link, implied
from caretd_index.frameworks.wiring import Linker, Quoted
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Gap
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.occurrences import Role
from caretd_parsers.model.terms import Referent

_SETTINGS = re.compile(r"(?:^|/)\w*(?:config|settings)\w*(?:/\w+)?\.py$")


class ConfigLinker(Linker):
    """Which module or class an application is configured from is decided as it runs."""

    def places(self, target: Definition) -> Iterator[Lines]:
        if _is_setting(target) or (isinstance(target, Implied) and target.referent is Referent.SETTING):
            yield from self.wiring.holding(target.symbol.name, "python")

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for quoted in self._keys(document, lines):
            if constants := list(filter(_is_setting, self.semantics.definitions(quoted.text))):
                yield quoted.link(constants, Gap.CONVENTION)
            else:
                yield quoted.link([_symbol(quoted)], None)._replace(role=Role.WRITE if _is_set(quoted) else Role.READ)

    def declared_on(self, document: Document, line: int) -> Iterator[Definition]:
        return (_symbol(each) for each in self._keys(document, [line]) if _is_set(each))

    def named(self, name: str) -> Sequence[Definition]:
        keys = (
            key for each in (self.wiring.holding(name, "python") if name.isupper() else ()) for key in self._keys(*each)
        )
        return [_symbol(each) for each in keys if each.text == name and _is_set(each)][:1]

    def _keys(self, document: Document, lines: Sequence[int]) -> Iterator[Quoted]:
        found = self.wiring.quoted(document, lines, Referent.SETTING)
        return (each for each in found if each.framework.name == "Flask" and each.text.isidentifier())


def _is_setting(definition: Definition) -> bool:
    return definition.symbol.name.isupper() and _SETTINGS.search(definition.document.path) is not None


def _is_set(key: Quoted) -> bool:
    return re.match(r"""["']?\]?\s*=[^=]""", key.document.line(key.line)[key.column + len(key.text) :]) is not None


def _symbol(key: Quoted) -> Implied:
    return implied(Referent.SETTING, Kind.KEY, key.document, (key.line, key.column), key.text)
