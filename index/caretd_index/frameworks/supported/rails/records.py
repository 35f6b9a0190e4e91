"""Active Record's columns, which only `db/schema.rb` declares, and the symbols in its queries and callbacks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from inflection import camelize, singularize, tableize

from caretd_index.frameworks.linkers.fields import FieldLinker
from caretd_index.frameworks.links import Implied, Lines, Link, implied
from caretd_index.frameworks.wiring import Quoted
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.semantics.types.orms import ACTIVE_RECORD
from caretd_index.semantics.values import Gap, Instance, Site
from caretd_parsers.model.expressions import Keyword, Member, Name, named_by
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import Referent

ON_THE_CLASS = "belongs_to has_one has_many has_and_belongs_to_many validates validates_uniqueness_of"

_SCHEMA = re.compile(
    r"""\s*(?:create_table\s+["':](?P<table>\w+)|t\.(?!index|check_constraint)\w+\s+["':](?P<column>\w+))"""
)
_TABLE_NAME = re.compile(r"""self\.table_name\s*=\s*["':](\w+)""")
_ATTRIBUTE = re.compile(r"(\w+?)(?:\?|_changed\?|_was)?")


class RecordLinker(FieldLinker):
    """A column is a field of the model whose table has it."""

    orm = ACTIVE_RECORD

    def places(self, target: Definition) -> Iterator[Lines]:
        name = target.symbol.name
        if isinstance(target, Implied) and target.referent is Referent.FIELD:
            yield from (
                each for word in (name, f"{name}_changed", f"{name}_was") for each in self.wiring.holding(word, "ruby")
            )
        elif target.symbol.kind is Kind.METHOD:
            yield from (each for each in self.wiring.holding(name, "ruby") if f":{name}" in each[0].text)
        else:
            yield from super().places(target)

    def links_in(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        wiring, semantics = self.wiring, self.semantics
        for quoted in wiring.quoted(document, lines, Referent.FIELD):
            yield from self._of_symbol(quoted) if quoted.text.isidentifier() else ()
        for quoted in wiring.quoted(document, lines, Referent.MODEL):
            name = quoted.text.rpartition("::")[2]
            yield from [quoted.link([model], None, name)] if (model := semantics.models.named(name, document)) else ()
        for quoted in wiring.quoted(document, lines, Referent.METHOD):
            own = semantics.own_instance(Site(document, quoted.line, quoted.column))
            yield from (
                quoted.link([each.definition], None) for each in (semantics.member(own, quoted.text) if own else ())
            )
        yield from (link for line in lines if self._tables for link in self._of_attributes(document, line))

    def declared_on(self, document: Document, line: int) -> Iterator[Definition]:
        columns = (column for table in self._tables.values() for column in table.values())
        yield from (
            (c for c in columns if c.symbol.line == line and c.document is document)
            if "schema" in document.path
            else ()
        )

    def named(self, name: str) -> Iterator[Definition]:
        holder, _, last = re.sub("#", ".", name).rpartition(".")
        for table, columns in self._tables.items():
            yield from (
                [columns[last]] if last in columns and holder in ("", table, camelize(singularize(table))) else ()
            )

    def member(self, model: Definition, name: str) -> Definition | None:
        return super().member(model, name) or self._columns_of(model).get(name)

    def fields_after(self, model: Definition, typed: str) -> Iterable[Definition]:
        members = (each.definition for each in self.semantics.members(Instance(model)))
        return [*self._columns_of(model).values(), *(each for each in members if each.symbol.kind is Kind.PROPERTY)]

    def _of_symbol(self, quoted: Quoted) -> Iterator[Link]:
        assert quoted.holder
        site, rows = self.wiring.site(quoted.holder), quoted.holder.receiver
        receiver = rows.expression if rows else Name("self")
        if model := self.model_of(site, receiver):
            field = self.member(model, quoted.text)
            yield from [quoted.link([field], None)] if field else ()
        elif rows and quoted.holder.text != "new" and not self.is_something_else(site, receiver):
            yield quoted.link((), Gap.MODEL)

    def _of_attributes(self, document: Document, line: int) -> Iterator[Link]:
        for occurrence in occurrences_in(document, line, line + 1):
            found, named = _ATTRIBUTE.fullmatch(document.name_of(occurrence)), named_by(occurrence.expression)
            if not (found and found[1] in self._names) or isinstance(named, Keyword):
                continue
            semantics, site = (
                self.wiring.in_templates if document.summary.has_regions else self.semantics,
                Site(document, line, occurrence.column),
            )
            resolved = semantics.resolve(document, occurrence)
            if resolved.definitions or resolved.locals or document.declared_at(line, occurrence.column, found[0]):
                continue
            values = semantics.evaluate(site, named.base if isinstance(named, Member) else Name("self"))
            models = {each.type for each in values if isinstance(each, Instance) and self.is_model(each.type)}
            columns = tuple(dict.fromkeys(filter(None, (self._columns_of(each).get(found[1]) for each in models))))
            if columns or (not values and isinstance(named, Member)):
                gap = Gap.UNTYPED if not columns else Gap.AMBIGUOUS if columns[1:] else None
                yield Link(document, line, occurrence.column, found[1], Referent.FIELD, columns, gap, occurrence.role)

    def _columns_of(self, model: Definition) -> dict[str, Definition]:
        """A subclass shares its base's table."""
        for type in (base.type for base, _ in self.semantics.mro(Instance(model))):
            stated = _TABLE_NAME.search("\n".join(type.document.lines(type.symbol.start, type.symbol.end)))
            for name in [stated[1]] if stated else (type.symbol.qualified_name.replace(".", ""), type.symbol.name):
                if columns := self._tables.get(name if stated else tableize(name)):
                    return columns
        return {}

    @cached_property
    def _names(self) -> set[str]:
        return {name for columns in self._tables.values() for name in columns}

    @cached_property
    def _tables(self) -> dict[str, dict[str, Definition]]:
        tables: dict[str, dict[str, Definition]] = {}
        for document in map(self.wiring.document, self.wiring.snapshot.layout.ending_with("db/schema.rb")):
            table = ""
            for line, text in enumerate(document.text.split("\n")):
                if (found := _SCHEMA.match(text)) and not (name := found["column"]):
                    table = found["table"]
                elif found:
                    place, whole = (line, found.start("column")), f"{table}.{name}"
                    tables.setdefault(table, {})[name] = implied(
                        Referent.FIELD, Kind.FIELD, document, place, name, whole
                    )
        return tables
