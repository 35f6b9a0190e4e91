"""From code to the templates that it renders, and from a template's expressions back to the code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import basename

from caretd_index.frameworks.linkers.template_variables import TemplateVariables, templates_named
from caretd_index.frameworks.links import Expectation, Implied, Lines, Link, gap_among, implied
from caretd_index.frameworks.project import decorated_by, family_of
from caretd_index.frameworks.routing.route import handler_in
from caretd_index.frameworks.wiring import Dialect, Framework, Linker, Typing, Wiring
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.semantics.values import Gap, Instance
from caretd_parsers.model.expressions import (
    Call,
    Expression,
    Labelled,
    Literal,
    Member,
    Name,
    Record,
    Typed,
    last_name,
    named_by,
)
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind
from caretd_parsers.model.occurrences import Role
from caretd_parsers.model.terms import HOLE, Referent, Term, TermKind
from caretd_parsers.templates.go import DEFINITION
from caretd_parsers.templates.names import WHOLE, TemplateName

_MEMBER_KINDS = CALLABLE_KINDS | {Kind.FIELD, Kind.PROPERTY, Kind.CONSTANT}
_GETTER = re.compile(r"(?:get|is)([A-Z])(\w*)")
_IN_TEMPLATES = re.compile(r"(?:^|/)(?:templates?|views)/(.+)")


class TemplateLinker(Linker):
    """A member is exact where all that render its template are seen to pass one type."""

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self._variables = TemplateVariables(wiring)
        self._registered: dict[tuple[Framework, str], list[Definition]] = {}
        self._registering_files: dict[Dialect, set[Document]] = {}

    @cached_property
    def _dialects(self) -> dict[Framework, Dialect]:
        return {each: each.templates for each in self.wiring.frameworks if each.templates}

    @cached_property
    def _in_use(self) -> dict[Framework, Dialect]:
        """Those that have files. A service may use a framework for its routes alone."""
        return {each: dialect for each, dialect in self._dialects.items() if self.wiring.paths(dialect.files)}

    def places(self, target: Definition) -> Iterator[Lines]:
        wiring, symbol = self.wiring, target.symbol
        if isinstance(target, Implied) and target.referent is Referent.TEMPLATE:
            yield from wiring.holding(basename(symbol.name).partition(".")[0].lstrip("_"))
            return
        dialects = [dialect for each, dialect in self._in_use.items() if each.family == family_of(target.document)]
        if dialects and (symbol.kind in _MEMBER_KINDS or symbol.decorators or isinstance(target, Implied)):
            for name in {*_spellings(target), *(name for each in dialects for name in self._names_of(target, each))}:
                yield from (each for each in wiring.holding(name) if wiring.template_framework(each[0]))

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        if not self._dialects:
            return
        for quoted in self.wiring.quoted(document, lines, Referent.TEMPLATE):
            found = [*map(_file_symbol, templates_named(self.wiring, quoted))] or self._defined(
                quoted.framework, quoted.text
            )
            if found or (quoted.is_proven and HOLE not in quoted.text):
                yield quoted.link(found, gap_among(found, quoted.is_proven))
        if (framework := self.wiring.template_framework(document)) and (dialect := framework.templates):
            for name in self.wiring.template_names(document, lines):
                yield from self._of_name(document, framework, name)
            if document.language and document.summary.has_regions and family_of(document) == framework.family:
                yield from (link for line in lines for link in self._of_code(document, dialect, line))

    def declared_on(self, document: Document, line: int) -> Iterator[Definition]:
        for found in DEFINITION.finditer(document.line(line)) if self.wiring.template_framework(document) else ():
            yield implied(Referent.TEMPLATE, Kind.TEMPLATE, document, (line, found.start(1)), found[1])

    def named(self, name: str) -> Iterator[Definition]:
        paths = self.wiring.snapshot.layout.ending_with(name) if self._dialects and "." in name else ()
        documents = filter(self.wiring.template_framework, map(self.wiring.document, paths))
        yield from map(_file_symbol, documents)

    def expected(self, typing: Typing) -> Iterator[Expectation]:
        document, line, _ = typing.site
        if document.language and not document.language.is_data:
            return
        if (framework := self.wiring.template_framework(document)) is None or not framework.templates:
            return
        dot = re.search(r"\.\w*$", typing.typed)
        chain = _before_dot(framework.templates, document, line, dot.start() + 1) if dot else None
        if not chain and (variable := re.search(r"([@$]?\w+)(?:\.|->)\w*$", typing.typed)):
            chain = Name(variable[1])
        for value in (value for given in self._variables.evaluate(document, chain) for value in given.values):
            members = self.semantics.members(value) if isinstance(value, Instance) else ()
            yield from (Expectation(m.definition, Referent.FIELD) for m in members if not m.definition.symbol.private)
        for view in self._variables.views_of(document):
            yield Expectation(view, Referent.TEMPLATE)
        names = self.wiring.template_names(document, range(document.line_count))
        roots = {each.expression.name for each in names if isinstance(each.expression, Name)}
        roots.update(re.findall(r"[@$]\w+", document.text) if framework.family == family_of(document) else ())
        for given in (each for name in sorted({*roots, WHOLE}) for each in self._variables.given(document, name)):
            yield from (
                Expectation(value.type, Referent.VALUE) for value in given.values if isinstance(value, Instance)
            )

    def _of_name(self, document: Document, framework: Framework, name: TemplateName) -> Iterator[Link]:
        place = document, name.line, name.column, name.text, name.referent
        if isinstance(name.expression, Member):
            given = self._variables.evaluate(document, name.expression.base)
            members = (
                each for one in given for value in one.values for each in self._variables.members(value, name.text)
            )
            found = tuple(dict.fromkeys(self.semantics.canonical(each.definition) for each in members))
            is_known = bool(given) and all(each.values for each in given)
            is_ours = all(isinstance(value, Instance) for each in given for value in each.values)
            if found or (is_known and is_ours):
                yield Link(*place, found, gap_among(found))
            if not is_known:
                yield Link(*place, (), Gap.TEMPLATE)
        elif name.referent in (Referent.FILTER, Referent.TAG, Referent.VALUE):
            is_called = name.referent is not Referent.VALUE or document.line(name.line)[name.column :].startswith(
                f"{name.text}("
            )
            if found := tuple(self._registered_as(framework, name.text) if is_called else ()):
                yield Link(*place, found, gap_among(found), Role.CALL)

    def _of_code(self, document: Document, dialect: Dialect, line: int) -> Iterator[Link]:
        """Where the template's code is a language that we resolve, only its variables and helpers are news."""
        for occurrence in occurrences_in(document, line, line + 1):
            found, name = self._variables.semantics.resolve(document, occurrence), document.name_of(occurrence)
            if isinstance(named_by(occurrence.expression), Member):
                meant = tuple(dict.fromkeys(map(self.semantics.canonical, found.definitions)))
            else:
                meant = () if found.locals or found.definitions else tuple(dialect.helpers(self.wiring, document, name))
            if meant:
                yield Link(
                    document, line, occurrence.column, name, Referent.VALUE, meant, gap_among(meant), occurrence.role
                )

    def _defined(self, framework: Framework, name: str) -> list[Definition]:
        """Go's templates also go by the names that they define."""
        lines = self.wiring.holding(name) if framework.family == "go" and HOLE not in name else ()
        found = (each for document, numbers in lines for line in numbers for each in self.declared_on(document, line))
        return [each for each in found if each.symbol.name == name][:1]

    def _registered_as(self, framework: Framework, name: str) -> list[Definition]:
        if (framework, name) not in self._registered:
            registrars, wiring = self._dialects[framework].registrars.split(), self.wiring
            own = (each for each in self.semantics.definitions(name) if _registered_name(each, registrars) == name)
            quoting = re.compile(rf"""["']{re.escape(name)}["']""").search
            found = list(own)
            for document, lines in wiring.holding(name, framework.family) if registrars else ():
                if any(word in document.text for word in registrars):
                    strings = wiring.terms_on(document, [at for at in lines if quoting(document.line(at))])
                    found += (
                        each for s in list(strings) if s.text == name for each in self._registering(s, registrars)
                    )
            self._registered[framework, name] = list(dict.fromkeys(found))
        return self._registered[framework, name]

    def _registering(self, string: Term, registrars: list[str]) -> Iterator[Definition]:
        """What a string gives a name to: by a decorator, a call, a subscript or a map."""
        wiring, holder = self.wiring, string.parent
        holder = holder.parent if holder and holder.kind is TermKind.MAP and not string.is_key else holder
        if not (holder and string.is_plain and (holder.text or last_name(_type_of(holder))) in registrars):
            return
        document = wiring.document(string.path)
        if holder.parent and holder.parent.kind is TermKind.DECORATOR:
            yield from filter(None, [decorated_by(document, holder)])
            return
        holder = holder.parent if holder.kind is TermKind.INDEX and holder.parent else holder
        value = holder.argument(string.text if string.is_key else -1)
        yield handler_in(wiring, value) or implied(
            Referent.FILTER, Kind.FUNCTION, document, (string.line, string.column), string.text
        )

    def _may_register(self, dialect: Dialect) -> set[Document]:
        """By the postings, which spares unpacking every file that has a common name."""
        if dialect not in self._registering_files:
            holding = (each for word in dialect.registrars.split() for each, _ in self.wiring.holding(word))
            self._registering_files[dialect] = set(holding)
        return self._registering_files[dialect]

    def _names_of(self, target: Definition, dialect: Dialect) -> Iterator[str]:
        """Under which it may be registered."""
        document, registrars = target.document, dialect.registrars.split()
        yield from filter(None, [_registered_name(target, registrars)])
        if target.symbol.kind in CALLABLE_KINDS and registrars:
            for user, lines in self.wiring.holding(target.symbol.name, family_of(document)):
                near = [user.line(at) for at in lines] if user in self._may_register(dialect) else ()
                yield from (name for line in near for name in re.findall(r"""["'](\w+)["']\s*[,:\]]""", line))


def _before_dot(dialect: Dialect, document: Document, line: int, column: int) -> Expression | None:
    """The template is read with a name after the dot, since none may be typed yet."""
    at = document.offset(line, column)
    names = dialect.read(f"{document.text[:at]}x{document.text[at:]}")
    typed = next((each.expression for each in names if (each.line, each.column) == (line, column)), None)
    return typed.base if isinstance(typed, Member) else None


def _type_of(term: Term) -> Expression | None:
    return term.expression.type if isinstance(term.expression, Typed) else None


def _file_symbol(document: Document) -> Implied:
    name = inner[1] if (inner := _IN_TEMPLATES.search(document.path)) else basename(document.path)
    return implied(Referent.TEMPLATE, Kind.TEMPLATE, document, (0, 0), name, document.path, document.line_count)


def _spellings(member: Definition) -> Iterator[str]:
    yield member.symbol.name
    if getter := _GETTER.fullmatch(member.symbol.name):
        yield getter[1].lower() + getter[2]


def _registered_name(definition: Definition, registrars: list[str]) -> str:
    for decorator in (each for each in definition.symbol.decorators if last_name(each) in registrars):
        for at, argument in enumerate(decorator.arguments if isinstance(decorator, Call) else ()):
            if isinstance(argument, Record) and "name" in argument.keys:
                argument = Labelled("name", argument.values[argument.keys.index("name")])
            is_first = not at and last_name(decorator) != "inclusion_tag"
            stated = (
                argument.value if isinstance(argument, Labelled) and argument.label == "name" else is_first and argument
            )
            if isinstance(stated, Literal) and stated.text:
                return stated.text
        return definition.symbol.name
    return ""
