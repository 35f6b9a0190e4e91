"""The resources of Flask-RESTful and Flask-RESTX: classes that an `Api` serves from an application or a blueprint."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from caretd_index.frameworks.project import MAX_STEPS, Project, decorated_by
from caretd_index.frameworks.routing.loops import unrolled
from caretd_index.frameworks.routing.route import (
    ANGLES,
    ANY_METHOD,
    Route,
    Spot,
    handler_in,
    id_of,
    joined,
    methods_of,
    respelt,
    spot_of,
)
from caretd_index.frameworks.routing.routers import RouterReader
from caretd_index.indexing.purposes import is_test
from caretd_parsers.model.terms import HOLE, Term, TermKind

_LIBRARIES = ("flask_restful", "flask_restx", "flask_restplus")
_BETWEEN_WORDS = re.compile(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z0-9])(?=[A-Z])")


class ResourceReader:
    """It builds on Flask's own routers, which must have been read."""

    def __init__(self, project: Project, flask: RouterReader) -> None:
        self._project, self._flask = project, flask
        self._apps: dict[Spot, list[Term]] = {}  # of each API
        self._apis: dict[Spot, list[tuple[Term, Term | None]]] = {}  # of each namespace, with the path there

    def read(self) -> Iterator[Route | Spot | None]:
        if not any(self._project.holding(library, "python") for library in _LIBRARIES):
            return
        for call, api in self._calls("init_app"):
            self._apps.setdefault(spot_of(api), []).extend(call.parts[:1])
        for call, api in self._calls("add_namespace"):
            for namespace in self._makers(call.argument("ns", 0)):
                self._apis.setdefault(spot_of(namespace), []).append((api, call.argument("path", 1)))
            yield None
        for call, holder in self._calls("route", "add_resource"):
            yield from self._routes(call, holder)

    def _calls(self, *methods: str) -> Iterator[tuple[Term, Term]]:
        """Each with the call that made its API or namespace."""
        project = self._project
        for method in methods:
            for document, lines in project.holding(method, "python"):
                for call in list(project.terms_on(document, lines)) if not is_test(document.path) else ():
                    if call.kind is TermKind.CALL and call.text == method and (makers := self._makers(call.receiver)):
                        yield from product(unrolled(project, call), makers)

    def _makers(self, term: Term | None, steps: int = MAX_STEPS) -> list[Term]:
        project = self._project
        if term is None or not steps:
            return []
        if term.kind is not TermKind.CALL:
            values = [*project.assigned(term), *self._flask.tracer.callers.passed_as(term)]
            return [each for value in values for each in self._makers(value, steps - 1)]
        return [term] if project.is_from(project.site(term), term.expression, "|".join(_LIBRARIES)) else []

    def _routes(self, call: Term, holder: Term) -> Iterator[Route | Spot]:
        project, urls = self._project, call.positional
        if call.text == "route":
            resource = decorated_by(project.document(call.path), call)
        else:
            resource, urls = handler_in(project, call.argument(0)), urls[1:]
        stated = call.option("endpoint")
        name = project.text(stated) if stated else self._name(resource.symbol.name, holder) if resource else HOLE
        listed = {project.text(each).upper() for each in only.parts} if (only := call.option("methods")) else None
        served = {m: each for m, each in methods_of(project, resource).items() if not listed or m in listed}
        for url, (prefix, blueprint) in product(urls, self._prefixes(holder)):
            template = respelt(joined(prefix, project.text(url), keeps_slash=True), ANGLES)
            names = () if HOLE in name else (".".join(filter(None, (blueprint, name))),)
            named_at = spot_of(stated) if stated and stated.is_plain else None
            for method, handler in served.items() or [(ANY_METHOD, resource)]:
                yield Route(method, template, spot_of(url), id_of(project, handler), names, named_at)
            if HOLE in template:
                yield spot_of(url)

    def _name(self, resource: str, holder: Term) -> str:
        project = self._project
        if project.is_from(project.site(holder), holder.expression, "flask_restful"):
            return resource.lower()
        namespace = project.text(holder.argument("name", 0)) if self._is_namespace(holder) else ""
        return "_".join(filter(None, (namespace, _BETWEEN_WORDS.sub("_", resource).lower())))

    def _prefixes(self, holder: Term) -> list[tuple[str, str]]:
        """Each with the name of its blueprint."""
        project = self._project
        if not self._is_namespace(holder):
            apps = [holder.argument("app", 0), *self._apps.get(spot_of(holder), ())]
            routers = (router for each in apps for router in self._flask.tracer.trace(each))
            outer = [each for router in routers for each in self._flask.mounts.prefixes(router)] or [("", "")]
            return [(joined(prefix, project.text(holder.option("prefix"))), name) for prefix, name in outer]
        own = project.text(holder.argument("path", 2) or holder.argument("name", 0))
        apis = [*((each, None) for each in self._makers(holder.receiver)), *self._apis.get(spot_of(holder), ())]
        return [
            (joined(prefix, project.text(path) or own), name)
            for api, path in apis
            if not self._is_namespace(api)
            for prefix, name in self._prefixes(api)
        ] or [(joined(HOLE, own), "")]

    def _is_namespace(self, maker: Term) -> bool:
        origins = self._project.origins(self._project.site(maker), maker.expression)
        return any(each.lower().endswith(".namespace") for each in origins)
