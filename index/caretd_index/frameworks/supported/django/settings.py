"""`settings.NAME` is a constant of whichever module is the project's settings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from caretd_index.frameworks.links import Lines, Link
from caretd_index.frameworks.wiring import Linker
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.semantics.values import Site
from caretd_parsers.model.expressions import Member, last_name, named_by
from caretd_parsers.model.terms import Referent

_SETTINGS = re.compile(r"(?:^|/)(?:\w*settings\w*(?:/\w+)?)\.py$")


class SettingLinker(Linker):
    """Each of several settings modules declares the same setting, so a read is a use of all."""

    def places(self, target: Definition) -> Iterator[Lines]:
        if _is_setting(target):
            yield from self.wiring.holding(target.symbol.name, "python")

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for line in (at for at in lines if "settings." in document.line(at)):
            for occurrence in occurrences_in(document, line, line + 1):
                named, site = named_by(occurrence.expression), Site(document, line, occurrence.column)
                is_read = isinstance(named, Member) and named.name.isupper() and last_name(named.base) == "settings"
                if isinstance(named, Member) and is_read and self.wiring.is_from(site, named.base, r"django\.conf"):
                    place = document, line, occurrence.column, named.name, Referent.SETTING
                    yield from (
                        [Link(*place, found, None, occurrence.role)] if (found := self._named(named.name)) else ()
                    )
        for quoted in self.wiring.quoted(document, lines, Referent.SETTING):
            if quoted.framework.name == "Django" and (found := self._named(quoted.text)):
                yield quoted.link(found, None)

    def _named(self, name: str) -> tuple[Definition, ...]:
        return tuple(
            dict.fromkeys(map(self.semantics.canonical, filter(_is_setting, self.semantics.definitions(name))))
        )


def _is_setting(definition: Definition) -> bool:
    is_constant = definition.symbol.name.isupper() and definition.parent is None
    return is_constant and _SETTINGS.search(definition.document.path) is not None
