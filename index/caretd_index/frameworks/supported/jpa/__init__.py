from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from caretd_index.frameworks.links import Lines, Link
from caretd_index.frameworks.project import decorated_by, family_of
from caretd_index.frameworks.rules import Argument
from caretd_index.frameworks.wiring import Framework, Linker, Quoted
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Foreign, Instance
from caretd_parsers.model.expressions import Generic, last_name
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import Referent

_LIBRARY = "persistence|springframework"
_ALIAS = re.compile(r"(?i:from|join(?:\s+fetch)?|update)\s+([\w.]+)\s+(?i:as\s+)?(\w+)")
_PATH = re.compile(r"(?<![\w:.])(\w+)((?:\.\w+)+)")
_DERIVED = re.compile(r"(?:find|read|get|query|search|stream|count|exists|delete|remove)\w*?By(?=[A-Z])")
_JOINING = re.compile(r"(?:And|Or|OrderBy|Asc|Desc)(?=[A-Z])")


class EntityLinker(Linker):
    """Fields in annotations, in JPQL, and in the names of Spring Data's derived queries."""

    def places(self, target: Definition) -> Iterator[Lines]:
        name, wiring = target.symbol.name, self.wiring
        if family_of(target.document) == "java" and (target.symbol.kind is Kind.FIELD or _is_entity(target)):
            yield from wiring.holding(name, "java")
            for document, _ in wiring.holding("data", "java"):
                methods = (each for each in document.facts.symbols if name[:1].upper() + name[1:] in each.name)
                yield document, [each.line for each in methods]

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        if family_of(document) != "java":
            return
        for quoted in self.wiring.quoted(document, lines, Referent.FIELD):
            marked = decorated_by(document, quoted.holder) if quoted.holder else None
            entity = marked and (self._entity_in(marked) if marked.symbol.kind is Kind.FIELD else self._served(marked))
            for name in re.finditer(r"(?:^|,\s*)(\w+)", quoted.text) if entity else ():
                yield from (quoted.link([each], None, name[1], name.start(1)) for each in self._field(entity, name[1]))
        queries = {
            each.holder: each
            for at in lines
            for each in self.wiring.quoted(document, range(max(at - 12, 0), at + 1), Referent.SCHEMA)
        }
        yield from (link for each in queries.values() for link in self._of_query(each) if link.line in lines)
        for number, symbol in enumerate(document.facts.symbols):
            if symbol.line in lines and symbol.is_abstract and _DERIVED.match(symbol.name):
                yield from self._of_method(Definition(document, number))

    def _of_query(self, query: Quoted) -> Iterator[Link]:
        """Its text may be joined from several strings, so each of its lines is read."""
        assert query.term
        document, aliases = query.document, dict[str, Definition | None]()
        lines = {at: document.line(at) for at in range(query.line, query.term.end)}
        for line, text in lines.items():
            for alias in _ALIAS.finditer(text):
                first, *rest = alias[1].split(".")
                entity = aliases.get(first) or next(filter(_is_entity, self.semantics.definitions(first)), None)
                if entity and not rest:
                    yield Link(document, line, alias.start(1), first, Referent.MODEL, (entity,))
                aliases[alias[2]] = (
                    entity if not rest else next(map(self._entity_in, self._field(entity, rest[0])), None)
                )
        for line, path in ((at, each) for at, text in lines.items() for each in _PATH.finditer(text)):
            entity = aliases.get(path[1])
            for name in re.compile(r"\w+").finditer(path.string, *path.span(2)):
                fields = self._field(entity, name[0])
                yield from (Link(document, line, name.start(), name[0], Referent.FIELD, (each,)) for each in fields)
                entity = self._entity_in(fields[0]) if fields else None

    def _of_method(self, method: Definition) -> Iterator[Link]:
        symbol, entity = method.symbol, self._served(method)
        if entity is None or any(last_name(each) == "Query" for each in symbol.decorators):
            return
        for start in (each.end() for pattern in (_DERIVED, _JOINING) for each in pattern.finditer(symbol.name)):
            yield from self._of_path(method, entity, start)

    def _of_path(self, method: Definition, entity: Definition, start: int) -> Iterator[Link]:
        """`OwnerCity` is the `city` of the `owner`."""
        symbol, members = method.symbol, (each.definition for each in self.semantics.members(Instance(entity)))
        rest = symbol.name[start : start + 1].lower() + symbol.name[start + 1 :]
        fields = (each for each in members if each.symbol.kind is Kind.FIELD)
        if fitting := [each for each in fields if re.match(rf"{re.escape(each.symbol.name)}(?![a-z])", rest)]:
            field = max(fitting, key=lambda each: len(each.symbol.name))
            yield Link(method.document, symbol.line, symbol.column + start, field.symbol.name, Referent.FIELD, (field,))
            if inner := self._entity_in(field):
                end = start + len(field.symbol.name)
                yield from self._of_path(method, inner, end + symbol.name.startswith("_", end))

    def _field(self, entity: Definition | None, name: str) -> list[Definition]:
        members = self.semantics.member(Instance(entity), name) if entity else []
        return [each.definition for each in members if each.definition.symbol.kind is Kind.FIELD]

    def _entity_in(self, field: Definition) -> Definition | None:
        for value in self.semantics.value_of(field):
            inner = value.arguments[-1] if isinstance(value, Foreign) and value.arguments else (value,)
            return next((each.type for each in inner if isinstance(each, Instance)), None)
        return None

    def _served(self, method: Definition) -> Definition | None:
        """The entity of the repository that declares it."""
        repository = method.parent
        for base in repository.symbol.bases if repository else ():
            if repository and isinstance(base, Generic) and last_name(base).endswith("Repository") and base.arguments:
                types = self.semantics.read_type(base.arguments[0], repository)
                return next((each.type for each in types if isinstance(each, Instance)), None)
        return None


def _is_entity(type: Definition) -> bool:
    return any(last_name(each) == "Entity" for each in type.symbol.decorators)


FRAMEWORK = Framework(
    name="JPA",
    family="java",
    words="persistence",
    strings=(
        Argument(Referent.FIELD, "OneToMany OneToOne ManyToMany EntityGraph", _LIBRARY, ("mappedBy", "attributePaths")),
        Argument(Referent.FIELD, "OrderBy", _LIBRARY, (0, "value")),
        Argument(Referent.SCHEMA, "Query NamedQuery createQuery", _LIBRARY, (0, "value", "query")),
    ),
    linkers=(EntityLinker,),
)
