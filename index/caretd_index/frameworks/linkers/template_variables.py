"""What a template's variables hold: whatever is passed under their names by those that render or include it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from posixpath import basename
from weakref import ref

from caretd_index.frameworks.project import MAX_STEPS
from caretd_index.frameworks.rules import Argument
from caretd_index.frameworks.wiring import Dialect, Given, Quoted, Wiring
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import BoundMember, Declared, Instance, Site, Value, Values
from caretd_parsers.model.expressions import Element, Expression, Member, Name
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind
from caretd_parsers.model.terms import HOLE, Referent, Term, TermKind
from caretd_parsers.templates.names import WHOLE

MAX_RENDERERS = 30  # of one template. Beyond it, its variables count as unknown

_MAKING_MAPS = ("dict", "update")


def templates_named(wiring: Wiring, quoted: Quoted) -> list[Document]:
    dialect = quoted.framework.templates
    paths = dialect.find(wiring, quoted) if dialect and HOLE not in quoted.text else ()
    return list(filter(None, map(wiring.snapshot.document, dict.fromkeys(paths))))


class TemplateVariables:
    """The variables of one snapshot's templates."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._given: dict[tuple[Document, str], list[Given]] = {}
        self._renderers: dict[Document, list[Quoted]] = {}
        self._depth = 0
        own = ref(self)

        def given(site: Site, name: str) -> Values:
            variables = own()  # held weakly, since a cycle would keep an old revision until the collector comes
            return variables._values_in_code(site, name) if variables else ()

        self.semantics = wiring.in_templates = Semantics(wiring.snapshot, given=given)

    def views_of(self, template: Document) -> list[Definition]:
        """The functions and classes that render it."""
        return list(dict.fromkeys(filter(None, map(_view_of, self.renderers(template)))))

    def renderers(self, template: Document) -> list[Quoted]:
        if template not in self._renderers:
            wiring, word = self._wiring, basename(template.path).partition(".")[0].lstrip("_")
            found = self._renderers[template] = []
            is_named = re.compile(rf"""["'/.:{{-]{re.escape(word)}(?:["'.}}]| ::)|(?::|x-){re.escape(word)}""").search
            for document, lines in wiring.holding(word) if word else ():
                naming = [at for at in lines if is_named(document.line(at))]
                quoted = wiring.quoted(document, naming, Referent.TEMPLATE) if not is_test(document.path) else ()
                named = ((each, templates_named(wiring, each)) for each in quoted if word in each.text)
                found += [each for each, files in named if template.path in (file.path for file in files)]
        return self._renderers[template]

    def given(self, template: Document, name: str) -> list[Given]:
        if (template, name) not in self._given and self._depth < MAX_STEPS:
            self._given[template, name] = []
            self._depth += 1
            self._given[template, name] = list(dict.fromkeys(self._find(template, name)))
            self._depth -= 1
        return self._given.get((template, name), [])

    def evaluate(self, template: Document, expression: Expression | None) -> list[Given]:
        """One entry for each way in which it may be given. Nothing, where none is seen."""
        match expression:
            case Name(name):
                return self.given(template, name)
            case Member(base, name):
                outer = self.evaluate(template, base)
                found = [
                    Given(site, tuple(v for each in values for v in self._member(site, each, name)))
                    for site, values in outer
                ]
                is_map = base == Name(WHOLE) and not any(isinstance(v, Instance) for e in outer for v in e.values)
                return self.given(template, name) or found if is_map else found
            case Element(collection, position):
                elements = self._wiring.semantics.elements
                outer = self.evaluate(template, collection)
                return [
                    Given(site, tuple(v for each in values for v in elements(site, each, position)))
                    for site, values in outer
                ]
        return []

    def members(self, value: Value, name: str) -> list[BoundMember]:
        """A property of Java's may be a field, a getter or both."""
        capital = name[:1].upper() + name[1:]
        is_java = isinstance(value, Instance) and value.type.document.facts.language == "java"
        names = (f"get{capital}", f"is{capital}", name) if is_java else (name,)
        found = (self._wiring.semantics.member(value, each) for each in names if isinstance(value, Instance | Declared))
        dialects = (each.templates for each in self._wiring.frameworks if each.templates)
        made = (list(d.member(self._wiring, value.type, name)) for d in dialects if isinstance(value, Instance))
        return next(filter(None, chain(found, made)), [])[:1]

    def _values_in_code(self, site: Site, name: str) -> Values:
        """For templates whose code is Ruby or PHP."""
        return tuple(value for each in self.given(site.document, name) for value in each.values)

    def _member(self, site: Site, value: Value, name: str) -> Values:
        """A template calls a method without brackets."""
        semantics = self._wiring.semantics
        for member in self.members(value, name):
            if member.definition.symbol.kind in CALLABLE_KINDS:
                return semantics.result_of(member)
        return semantics.attribute(site, value, name)

    def _find(self, template: Document, name: str) -> Iterator[Given]:
        framework = self._wiring.template_framework(template)
        if framework is None or (dialect := framework.templates) is None:
            return
        yield from dialect.variable(self._wiring, template, None, name)
        renderers = self.renderers(template)
        if len(renderers) > MAX_RENDERERS:
            yield Given(Site(template, 0), ())
            return
        for renderer in renderers:
            passed = renderer.in_template.passed if renderer.in_template else None
            if passed is not None and name in passed:
                yield from self.evaluate(renderer.document, passed[name]) or [Given(Site(template, 0), ())]
            elif found := list(self._passed_by(dialect, renderer, name) if renderer.holder else ()):
                yield from found
            elif view := _view_of(renderer):
                yield from dialect.variable(self._wiring, template, view, name)
            elif passed is not None or name.startswith("@"):
                yield from self.given(renderer.document, name)

    def _passed_by(self, dialect: Dialect, renderer: Quoted, name: str) -> Iterator[Given]:
        """What the view stores under the name, by any of the usual means."""
        document, call, view, key = renderer.document, renderer.holder, _view_of(renderer), name.lstrip("$")
        assert call
        if name == WHOLE:
            context = renderer.rule.context if isinstance(renderer.rule, Argument) else ()
            yield from map(self._given_as, filter(None, [call.argument(*context)]))
            return
        start, end = (view.symbol.start, view.symbol.end) if view else (call.line, call.end)
        lines = [at for at in range(start, end) if key in document.line(at)]
        for string in list(self._wiring.terms_on(document, lines)):
            holder = string.parent
            if not (holder and string.is_plain and string.text == key):
                continue
            if string.is_key and (holder.kind is TermKind.MAP or holder is call or holder.text in _MAKING_MAPS):
                yield from map(self._given_as, filter(None, [holder.argument(key)]))
            elif holder.kind is TermKind.INDEX and holder.parent and holder.parent.receiver is holder:
                yield from map(self._given_as, holder.parent.parts if holder.parent.kind is TermKind.ASSIGNMENT else ())
            elif holder.text in dialect.setters.split() and holder.parts[0] is string and holder.parts[1:]:
                yield self._given_as(holder.parts[1])
            elif holder.text == "compact":
                yield Given(site := self._wiring.site(string), self.semantics.evaluate(site, Name(name)))

    def _given_as(self, value: Term) -> Given:
        site = self._wiring.site(value)
        semantics = self.semantics if site.document.summary.has_regions else self._wiring.semantics
        return Given(site, semantics.evaluate(site, value.expression))


def _view_of(renderer: Quoted) -> Definition | None:
    """The function that names the template, or the class whose attribute does."""
    around = renderer.document.enclosing(renderer.line) if not renderer.in_template else None
    return around.parent if around and around.symbol.kind is Kind.FIELD else around
