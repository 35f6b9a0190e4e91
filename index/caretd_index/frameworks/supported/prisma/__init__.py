from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from caretd_index.frameworks.links import Expectation, Lines, Link
from caretd_index.frameworks.project import family_of
from caretd_index.frameworks.wiring import Framework, Linker, Typing
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.semantics.values import Gap
from caretd_parsers.model.expressions import Expression, Member, last_name, named_by
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import Referent, Term, TermKind

_QUERY = re.compile(r"(?:find|create|update|delete)\w*|upsert|count|aggregate|groupBy")


class PrismaLinker(Linker):
    """`client.user.findMany({ where: { email } })` names a model and its fields."""

    def places(self, target: Definition) -> Iterator[Lines]:
        if target.document.summary.language == "prisma":
            name = target.symbol.name
            yield from (each for word in {name, name[:1].lower() + name[1:]} for each in self.wiring.holding(word))

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        if document.summary.language == "prisma":
            yield from self._in_schema(document, lines)
        elif family_of(document) == "javascript":
            for term in list(self.wiring.terms_on(document, lines)):
                if term.is_key and term.is_plain and (field := self._field(self._model_at(term), term.text)):
                    yield Link(document, term.line, term.column, term.text, Referent.FIELD, (field,))
            yield from (link for line in lines for link in self._of_members(document, line))

    def expected(self, typing: Typing) -> Iterator[Expectation]:
        for model in filter(None, map(self._queried, typing.callees)):
            yield from (Expectation(each, Referent.FIELD) for each in model.children)

    def _in_schema(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for line, found in (
            (at, each) for at in lines for each in re.finditer(r"\w+", document.line(at).partition("//")[0])
        ):
            around, before = document.enclosing(line), found.string[: found.start()]
            model = around.parent or around if around else None
            if around and re.search(r"references:\s*\[[^]]*$", before):
                model = self._model(last_name(around.symbol.type))
            meant = self._field(model, found[0]) if before.count("[") > before.count("]") else self._model(found[0])
            if meant and not document.declared_at(line, found.start(), found[0]):
                yield Link(document, line, found.start(), found[0], Referent.FIELD, (meant,))

    def _of_members(self, document: Document, line: int) -> Iterator[Link]:
        """A row's own type is generated, and so is not read."""
        for occurrence in occurrences_in(document, line, line + 1):
            if isinstance(named := named_by(occurrence.expression), Member):
                following = re.match(
                    r"\s*\.(\w+)", document.text[document.offset(line, occurrence.column + occurrence.length) :][:200]
                )
                place = document, line, occurrence.column, named.name
                if following and (model := self._queried(Member(named, following[1]))):
                    yield Link(*place, Referent.MODEL, (model,))
                elif self.semantics.resolve(document, occurrence).gap:
                    yield Link(*place, Referent.FIELD, (), Gap.UNTYPED, occurrence.role)

    def _model_at(self, key: Term) -> Definition | None:
        """Under a relation's key are the fields of the model that it leads to."""
        labels: list[str] = []
        for holder in key.ancestors():
            if holder.kind is TermKind.CALL:
                model = self._queried(named_by(holder.expression))
                for label in reversed(labels):
                    model = self._model(last_name(field.symbol.type)) if (field := self._field(model, label)) else model
                return model
            labels.append(holder.label)
        return None

    def _queried(self, callee: Expression | None) -> Definition | None:
        if not (isinstance(callee, Member) and isinstance(callee.base, Member) and _QUERY.fullmatch(callee.name)):
            return None
        name = callee.base.name
        return self._model(name[:1].upper() + name[1:]) or self._model(name)

    def _model(self, name: str) -> Definition | None:
        types = (each for each in self.semantics.definitions(name) if each.symbol.kind in (Kind.CLASS, Kind.ENUM))
        return next((each for each in types if each.document.summary.language == "prisma"), None)

    @staticmethod
    def _field(model: Definition | None, name: str) -> Definition | None:
        return next((each for each in model.children if each.symbol.name == name), None) if model else None


FRAMEWORK = Framework(name="Prisma", family="prisma", words="model", linkers=(PrismaLinker,))
