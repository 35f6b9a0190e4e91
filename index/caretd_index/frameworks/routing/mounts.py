"""Where each router is mounted, and so under which prefixes it serves."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from caretd_index.frameworks.project import MAX_STEPS, Project
from caretd_index.frameworks.routing.route import Spot, handler_in, joined, spot_of
from caretd_index.frameworks.routing.router_rules import RouterRules
from caretd_index.frameworks.routing.tracing import Router, Tracer
from caretd_parsers.model.terms import HOLE, Term, TermKind

_MAX_PREFIXES = 16


class Mounts:
    """Add all of one framework's mounts before asking for prefixes."""

    def __init__(self, rules: RouterRules, project: Project, tracer: Tracer) -> None:
        self._rules, self._project, self._trace = rules, project, tracer.trace
        self._callers = tracer.callers
        self._parents: dict[Spot, list[tuple[Router, str | None]]] = {}
        self._with_unknown_child: set[Spot] = set()
        self.unfollowed: dict[Spot, None] = {}

    def add(self, call: Term, parents: list[Router]) -> bool:
        """Whether one of its arguments is a router."""
        rules, is_adder = self._rules, call.text in self._rules.adders.split()
        inside = [each for part in call.parts for each in self._unwrapped(part)]
        children = [router for each in inside for router in self._trace(each)]
        if stripped := next((each for each in inside if each.text == "StripPrefix"), None):
            prefixes = self._prefixes_in(call, stripped.argument(0))
        else:  # under an adder, the inner router sees the whole path
            prefixes = [] if is_adder else self._prefixes_in(call, call.option(rules.prefix_label) or call.argument(0))
        for child in children:
            self._parents.setdefault(child.root.spot, []).extend(product(parents, prefixes or [None]))
        if children and any(HOLE in (each or "") for each in prefixes):
            self.unfollowed[spot_of(call)] = None
        if not (children or is_adder) and rules.prefix_label and len(call.positional) == 1:
            self.unfollowed[spot_of(call)] = None
        last = call.argument("app", -1) if any(prefixes) else None
        if last and any(map(self._may_be_an_unknown_router, self._callers.passed_as(last) or [last])):
            self._with_unknown_child.update(each.root.spot for each in parents)
        return bool(children)

    def prefixes(self, router: Router, steps: int = 2 * MAX_STEPS) -> list[tuple[str, str]]:
        """Each whole prefix under which it serves, with the namespace there."""
        mounts = [(router.parent, None)] if router.parent else dict.fromkeys(self._parents.get(router.spot, ()))
        replaces = self._rules.mount_replaces_prefix
        found = [
            (self.joined(outer, given or "", "" if given and replaces else router.prefix), name)
            for parent, given in (mounts if steps else ())
            if parent.spot != router.spot
            for outer, name in self.prefixes(parent, steps - 1)
        ]
        is_lost = not found and self._may_be_the_unknown_child(router)
        if is_lost or (not found and router.needs_mount) or HOLE in router.prefix:
            self.unfollowed[router.spot] = None
        found = found or [(self.joined(HOLE, router.prefix) if is_lost else router.prefix, "")]
        named = ((prefix, ".".join(filter(None, (name, router.name)))) for prefix, name in found)
        return list(dict.fromkeys(named))[:_MAX_PREFIXES]

    def joined(self, *parts: str) -> str:
        return joined(*parts, keeps_slash=self._rules.keeps_slash) if any(parts) else ""

    def _prefixes_in(self, call: Term, first: Term | None) -> list[str | None]:
        if first is None or first is call.argument("app", -1):
            return []
        if any(map(self._trace, self._unwrapped(first))):
            return []
        prefixes: list[str | None] = [self._project.text(each) for each in first.elements()]
        is_middleware = self._rules.mounts_middleware and prefixes == [HOLE] and self._is_function(first)
        return [] if is_middleware else prefixes

    def _is_function(self, term: Term) -> bool:
        return term.kind in (TermKind.CALL, TermKind.CLOSURE) or handler_in(self._project, term) is not None

    def _may_be_an_unknown_router(self, term: Term) -> bool:
        """What a library's function gives has none of the project's routes."""
        if any(map(self._trace, self._unwrapped(term))) or (self._rules.mounts_middleware and self._is_function(term)):
            return False
        found = self._project.resolve(term)
        return bool(found.locals or found.definitions) or term.kind is not TermKind.CALL

    def _may_be_the_unknown_child(self, router: Router) -> bool:
        if not (self._with_unknown_child and (router.needs_mount or self._rules.mounts_apps)):
            return False
        around = list(self._with_unknown_child)
        for spot in around:
            around += {each.root.spot for each, _ in self._parents.get(spot, ())}.difference(around)
        return router.spot not in around

    def _unwrapped(self, term: Term) -> Iterator[Term]:
        """A router may be passed through middleware, or stand in a list."""
        yield term
        if term.kind in (TermKind.CALL, TermKind.LIST) and not self._trace(term):
            yield from (each for part in term.positional for each in self._unwrapped(part))
