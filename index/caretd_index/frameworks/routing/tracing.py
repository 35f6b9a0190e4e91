"""Which routers an expression means: through variables, fields, parameters, groups and what functions return."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from caretd_index.frameworks.project import MAX_STEPS, Project
from caretd_index.frameworks.routing.callers import Callers, as_parameter
from caretd_index.frameworks.routing.loops import unrolled
from caretd_index.frameworks.routing.route import Spot, spot_of
from caretd_index.frameworks.routing.router_rules import RouterRules
from caretd_index.indexing.document import Definition
from caretd_index.semantics.facade import Local
from caretd_parsers.model.bindings import Origin
from caretd_parsers.model.expressions import Required, last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind
from caretd_parsers.model.terms import Term, TermKind

_PACKAGES_OWN = Spot("", 0, 0)


class Router(NamedTuple):
    """One that is made, or a group inside another."""

    spot: Spot  # where it is made
    prefix: str = ""
    parent: Router | None = None
    name: str = ""  # a namespace for its routes' names
    needs_mount: bool = False

    @property
    def root(self) -> Router:
        return self.parent.root if self.parent else self


class Tracer:
    """For the routers of one framework."""

    def __init__(self, rules: RouterRules, project: Project) -> None:
        self._rules, self._project = rules, project
        self._parts = set(rules.parts.split())
        self.makers = {*rules.apps.split(), *self._parts}
        self._nesting = {*rules.groups.split(), *rules.scopes.split()}
        self.callers = Callers(project)
        self._traced: dict[Term, list[Router]] = {}

    def instances(self, call: Term) -> list[Term]:
        """What a router's call in a loop or in a helper stands for."""
        calls = [each for turn in unrolled(self._project, call) for each in self.callers.inlined(turn)]
        # A pattern of one caller must not be paired with the router of another.
        if len(self.trace(call.receiver)) > 1 and any(each.receiver is call.receiver for each in calls):
            return unrolled(self._project, call)
        return [each for turn in calls for each in unrolled(self._project, turn)]

    def trace(self, term: Term | None, steps: int = 2 * MAX_STEPS) -> list[Router]:
        if term is None or not steps:
            return []
        if term not in self._traced:
            self._traced[term] = []
            self._traced[term] = list(dict.fromkeys(self._routers_in(term, steps - 1)))
        return self._traced[term]

    def _routers_in(self, term: Term, steps: int) -> Iterator[Router]:
        project = self._project
        if term.kind is TermKind.ASSIGNMENT:
            yield from self.trace(term.argument(0), steps)
        elif term.kind is TermKind.CALL and not isinstance(term.expression, Required):
            yield from self._given_by(term, steps)
        elif term.kind in (TermKind.OTHER, TermKind.CALL) and term.expression:
            found = project.resolve(term)
            routers = [each for value in project.assigned(term) for each in self.trace(value, steps)]
            for local in (each for each in found.locals if each.binding.origin is Origin.PARAMETER):
                routers += self._passed_to(local, steps)
            for field in (each for each in found.definitions if each.symbol.kind is Kind.FIELD and not routers):
                routers += self._stored_in(field, steps)
            yield from routers or self._by_type(term, found.variables)

    def _given_by(self, call: Term, steps: int) -> Iterator[Router]:
        project, rules = self._project, self._rules
        outer = self.trace(call.receiver, steps)
        functions = (each for each in project.resolve(call).definitions if each.symbol.kind in CALLABLE_KINDS)
        if outer and call.text in rules.groups.split():
            for each in self.instances(call):
                prefix = project.text(each.argument(0))
                yield from (Router(spot_of(call), prefix, parent) for parent in self.trace(each.receiver, steps))
        elif returned := [
            each for f in functions for value in project.returned(f) for each in self.trace(value, steps)
        ]:
            yield from returned
        elif maker := self._maker_of(call):
            name = project.text(call.argument(0)) if rules.mount_replaces_prefix and maker in self._parts else ""
            yield Router(spot_of(call), project.text(call.option(rules.prefix_label)), None, name, maker in self._parts)
        elif outer and outer != [Router(_PACKAGES_OWN)]:
            yield from outer

    def _maker_of(self, term: Term) -> str:
        site = self._project.site(term)
        if not self._project.is_from(site, term.expression, self._rules.library):
            return ""
        paths = (path.removesuffix(".default") for path in self._project.origins(site, term.expression))
        return next((name for path in paths if (name := re.split(r"[./]", path)[-1]) in self.makers), "")

    def _by_type(self, term: Term, meant: list[Local | Definition]) -> Iterator[Router]:
        """One whose making is not seen, so that it may have a prefix which we do not know."""
        rules, project = self._rules, self._project
        if not meant and rules.is_router_itself and project.is_from(project.site(term), term.expression, rules.library):
            yield Router(_PACKAGES_OWN)
        elif meant and (maker := self._maker_of(term)):
            yield Router(spot_of(term), needs_mount=maker in self._parts)
        elif rules.family == "javascript" and last_name(term.expression) in ("app", "router"):
            is_passed = any(isinstance(each, Local) and each.binding.origin is Origin.PARAMETER for each in meant)
            yield from [Router(spot_of(term), needs_mount=True)] if is_passed else ()

    def _passed_to(self, local: Local, steps: int) -> Iterator[Router]:
        project, (document, binding) = self._project, local
        for closure in (each for each in project.terms_on(document, [binding.line]) if each.kind is TermKind.CLOSURE):
            if closure.parent and closure.parent.text in self._nesting and closure.column <= binding.column:
                yield from self.trace(closure.parent, steps)
                return
        if parameter := as_parameter(local):
            for call in self.callers.of(parameter.function):
                yield from self.trace(parameter.given_by(call), steps)
            for call in self.callers.beside(parameter.function):
                if call.text in self._nesting and parameter.function in project.resolve(call.parts[-1]).definitions:
                    yield from self.trace(call, steps)

    def _stored_in(self, field: Definition, steps: int) -> Iterator[Router]:
        """As in `s.router = r`, or `Server{router: r}`."""
        project, name = self._project, field.symbol.name
        for document, lines in project.holding(name, self._rules.family):
            setting = [at for at in lines if re.search(rf"\b{name}\s*[:=]", document.line(at))]
            for term in list(project.terms_on(document, setting)) if _are_beside(document.path, field) else ():
                holder = term.parent if term.is_key else term if term.kind is TermKind.ASSIGNMENT else None
                if holder and term.text == name:
                    yield from self.trace(holder.argument(name if term.is_key else 0), steps)


def _are_beside(path: str, field: Definition) -> bool:
    return path.rpartition("/")[0] == field.document.path.rpartition("/")[0]
