"""What the linkers of ORMs share: which model a query is about, and where a field's name may stand."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from caretd_index.frameworks.links import Expectation, Lines, Link
from caretd_index.frameworks.project import MAX_STEPS
from caretd_index.frameworks.wiring import Linker, Quoted, Typing
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.types.orms import Orm
from caretd_index.semantics.values import Declared, Foreign, Gap, Instance, Site
from caretd_parsers.model.expressions import Call, Expression, Member, last_name
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import Referent

_MIGRATION = re.compile(r"(?:^|/)(?:migrations|db/migrate|alembic/versions)/")
_TYPED_NAME = re.compile(r"\w*$")


class FieldLinker(Linker):
    """One ORM's. A migration names the fields that a model had at its time, so it is left to the mentions."""

    orm: ClassVar[Orm]

    def places(self, target: Definition) -> Iterator[Lines]:
        model = target if target.symbol.kind is Kind.CLASS else target.parent
        if model and self.is_model(model):
            yield from self.naming(target.symbol.name)

    def naming(self, name: str) -> Iterator[Lines]:
        """The lines on which it may be in a string or a label, or a part of a longer name."""
        word = re.escape(name)
        is_named = re.compile(
            rf"""["':_.%(\[ ]{word}(?![^\W_]|[(.])|\b{word}(?:_|\s*[=:])|["'].*\b{word}\b.*["']"""
        ).search
        for document, lines in self.wiring.holding(name, self.orm.family):
            yield document, [at for at in lines if is_named(document.line(at))]

    def links(self, document: Document, lines: Sequence[int]) -> Iterable[Link]:
        is_code = document.language is not None and document.language.family == self.orm.family
        return self.links_in(document, lines) if is_code and not _MIGRATION.search(document.path) else ()

    def links_in(self, document: Document, lines: Sequence[int]) -> Iterable[Link]:
        raise NotImplementedError

    def expected(self, typing: Typing) -> Iterator[Expectation]:
        rules = self.wiring.rules(Referent.FIELD, self.orm.family) if typing.callees else ()
        for callee in (each for each in typing.callees if isinstance(each, Member)):
            if any(callee.name in rule.words for _, rule in rules) and (
                model := self.model_of(typing.site, callee.base)
            ):
                typed = _TYPED_NAME.search(typing.typed)
                yield from (
                    Expectation(each, Referent.FIELD) for each in self.fields_after(model, typed[0] if typed else "")
                )
                return

    def fields_after(self, model: Definition, typed: str) -> Iterable[Definition]:
        members = (each.definition for each in self.semantics.members(Instance(model)))
        return (each for each in members if each.symbol.kind is Kind.FIELD and isinstance(each.symbol.value, Call))

    def is_model(self, type: Definition) -> bool:
        return self.semantics.models.orm_of(type) is self.orm

    def model_of(self, site: Site, rows: Expression | None, steps: int = MAX_STEPS) -> Definition | None:
        """A method that the project adds to a query is taken to give rows of the same model."""
        found = {self.semantics.models.model_in(value) for value in self.semantics.evaluate(site, rows)} - {None}
        if len(found) == 1 and (model := found.pop()):
            return model if self.is_model(model) else None
        if not (steps and isinstance(rows, Call) and isinstance(rows.callee, Member)) or found:
            return None
        is_query = any(isinstance(each, Foreign) for each in self.semantics.evaluate(site, rows.callee.base))
        is_chained = isinstance(rows.callee.base, Call) and not self.semantics.evaluate(site, rows)
        is_listed = last_name(rows) in self.orm.one | self.orm.pairs
        return self.model_of(site, rows.callee.base, steps - 1) if (is_query or is_chained) and not is_listed else None

    def is_something_else(self, site: Site, receiver: Expression | None) -> bool:
        """Whether it is known, and is no query."""
        values = self.semantics.evaluate(site, receiver)
        queries = (
            e for e in values if isinstance(e, Instance | Declared) or getattr(e, "name", "") in ("", "QuerySet")
        )
        return bool(values) and not any(queries)

    def member(self, model: Definition, name: str) -> Definition | None:
        found = self.semantics.member(Instance(model), name)
        return self.semantics.canonical(found[0].definition) if found else None

    def field_link(self, quoted: Quoted, model: Definition | None, name: str, start: int = -1) -> Link:
        """Where the model is not known, it may be any model's field."""
        field = self.member(model, name) if model else None
        return quoted.link([field] if field else (), None if model else Gap.MODEL, name, start)
