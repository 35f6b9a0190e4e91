"""The fields of a `@ConfigurationProperties` class are given the settings of their names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from inflection import camelize, dasherize, underscore

from caretd_index.frameworks.linkers.key_files import find_keys, last_word_of
from caretd_index.frameworks.links import Implied, Lines, Link
from caretd_index.frameworks.project import site_of
from caretd_index.frameworks.routing.controllers import option_of
from caretd_index.frameworks.wiring import KeyFiles, Linker
from caretd_index.indexing.document import Definition, Document
from caretd_parsers.model.expressions import Call, last_name
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import Referent

SETTINGS = KeyFiles(Referent.SETTING, r"(?:^|/)(?:application|bootstrap)[\w-]*\.(?:properties|ya?ml)$")

_MARK = "ConfigurationProperties"


class PropertiesLinker(Linker):
    """`max-size`, `max_size` and `maxSize` are one name."""

    def places(self, target: Definition) -> Iterator[Lines]:
        if isinstance(target, Implied) and target.referent is Referent.SETTING and (word := last_word_of(target)):
            yield from self.wiring.holding(camelize(underscore(word), uppercase_first_letter=False), "java")

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for number, symbol in enumerate(document.facts.symbols if _MARK in document.text else ()):
            if symbol.kind in (Kind.FIELD, Kind.PROPERTY) and symbol.line in lines:
                name = self._name_of(Definition(document, number))
                spellings = dict.fromkeys([dasherize(underscore(name)), underscore(name), name] if name else ())
                if found := tuple(key for each in spellings for key in find_keys(self.wiring, SETTINGS, each)):
                    yield Link(document, symbol.line, symbol.column, symbol.name, Referent.SETTING, found)

    def _name_of(self, field: Definition) -> str:
        """A nested class goes by the field that holds it."""
        if (type := field.parent) is None:
            return ""
        for mark in type.symbol.decorators:
            if isinstance(mark, Call) and last_name(mark) == _MARK and mark.arguments:
                prefix = option_of(mark, "prefix") or option_of(mark, "value") or mark.arguments[0]
                return f"{self.wiring.constant(site_of(type), prefix)}.{field.symbol.name}"
        siblings = type.parent.children if type.parent else ()
        holders = (e for e in siblings if e.symbol.kind is Kind.FIELD and last_name(e.symbol.type) == type.symbol.name)
        return next((f"{outer}.{field.symbol.name}" for each in holders if (outer := self._name_of(each))), "")
