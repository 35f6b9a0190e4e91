"""Routes that are added by calling a router, which may be mounted in another."""

from __future__ import annotations

import re
from collections.abc import Iterator

from caretd_index.frameworks.links import Lines
from caretd_index.frameworks.project import Project, decorated_by
from caretd_index.frameworks.routing.mounts import Mounts
from caretd_index.frameworks.routing.route import (
    ANY_METHOD,
    HTTP_METHODS,
    Route,
    Spot,
    handler_in,
    id_of,
    methods_of,
    respelt,
    spot_of,
)
from caretd_index.frameworks.routing.router_rules import RouterRules
from caretd_index.frameworks.routing.tracing import Router, Tracer
from caretd_index.indexing.purposes import is_test
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import HOLE, Term, TermKind

_USUAL_NAMES = ("app", "router", "mux", "api", "server")
_WITH_METHOD = re.compile(r"(?:([A-Z]+) +)?[\w.-]*(/.*)")  # Go's `GET example.com/a`


class Routers(RouterRules):
    """Reads the routes of one framework by these rules."""

    def __call__(self, project: Project) -> Iterator[Route | Spot | None]:
        return RouterReader(self, project).read()


class RouterReader:
    """Its mounts are known once it has been read to the end."""

    def __init__(self, rules: RouterRules, project: Project) -> None:
        self._rules, self._project = rules, project
        self._verbs, self._adders, self._mounting = (
            {*each.split()} for each in (rules.verbs, rules.adders, rules.mounts)
        )
        self.tracer = Tracer(rules, project)
        self.mounts = Mounts(rules, project, self.tracer)

    def read(self) -> Iterator[Route | Spot | None]:
        adding: list[tuple[Term, list[Router]]] = []
        for document, lines in self._candidates():
            for call in [term for term in self._project.terms_on(document, lines) if term.kind is TermKind.CALL]:
                is_adding = call.text in self._verbs or call.text in self._adders
                is_mounting = call.text in self._mounting
                if (is_adding or is_mounting) and self.tracer.trace(call.receiver):
                    for each in self.tracer.instances(call):
                        if not (routers := self.tracer.trace(each.receiver)):
                            yield spot_of(each)
                        elif not (is_mounting and self.mounts.add(each, routers)) and is_adding:
                            adding.append((each, routers))
                elif is_adding and self._may_add_a_route(call):
                    yield spot_of(call)
                yield None
        for call, routers in adding:
            yield from self._routes(call, routers)
        yield from self.mounts.unfollowed

    def _may_add_a_route(self, call: Term) -> bool:
        """On a router that was not traced. A call of the project's own method, or of another library's, does not."""
        project = self._project
        if call.parent and call.parent.kind is TermKind.DECORATOR:
            decorated, path = decorated_by(project.document(call.path), call), project.text(call.argument(0))
            is_like_one = path.startswith("/") and not (decorated and decorated.symbol.kind is Kind.CLASS)
        else:
            is_like_one = call.text in self._adders and len(call.parts) > 1
        if not (is_like_one and call.receiver) or project.resolve(call).definitions:
            return False
        site, router = project.site(call), call.receiver.expression
        return not project.origins(site, router) or project.is_from(site, router, self._rules.library)

    def _candidates(self) -> Iterator[Lines]:
        """Lines with one of the methods: in a file that imports the library, or beside the name of a router."""
        project, family = self._project, self._rules.family
        importers = {document for word in self._rules.words.split() for document, _ in project.holding(word, family)}
        names = set(_USUAL_NAMES)
        for document in importers:
            symbols = document.facts.symbols
            names.update(s.name for s in symbols if self.tracer.makers & {last_name(s.value), last_name(s.type)})
        importers.update(document for name in sorted(names) for document, _ in project.holding(name, family))
        found: dict[str, set[int]] = {}
        for word in sorted(self._verbs | self._adders | self._mounting):
            for document, lines in project.holding(word, family):
                if document in importers and not is_test(document.path):
                    called = re.compile(rf"(\w*)(\)?)\s*\.\s*{word}\s*\(")
                    calls = ((at, call) for at in lines for call in called.finditer(document.line(at)))
                    is_own = any(re.search(self._rules.library, each.module) for each in document.facts.imports)
                    wanted = (at for at, call in calls if is_own or call[1] in names or _has_path(call))
                    found.setdefault(document.path, set()).update(wanted)
        return ((project.document(path), sorted(lines)) for path, lines in sorted(found.items()) if lines)

    def _routes(self, call: Term, routers: list[Router]) -> Iterator[Route | Spot]:
        project, rules, arguments = self._project, self._rules, call.positional
        methods = [call.text.upper() if call.text.upper() in HTTP_METHODS else ANY_METHOD]
        if call.text in self._adders:
            listed = call.option("methods")
            if len(arguments) > 2 and not listed and any(_method_in(project, each) for each in arguments[0].elements()):
                listed, arguments = arguments[0], arguments[1:]
            methods = [_method_in(project, each) or ANY_METHOD for each in listed.elements()] if listed else []
        is_decorator = call.parent is not None and call.parent.kind is TermKind.DECORATOR
        first = call.option("path", "rule") or next(iter(arguments), None)
        if _continues_a_route(call, self._verbs):
            first = None
        elif first is None or not (is_decorator or call.parts[1:]):
            return
        handler = (
            decorated_by(project.document(call.path), call)
            if is_decorator
            else handler_in(project, call.option("view_func", "endpoint") or next(reversed(arguments), None))
        )
        by_method = methods_of(project, handler)
        stated = call.option(rules.name_label) if rules.name_label else None
        stated = stated or next((each.argument(0, "name") for each in call.parts if each.text == "as_view"), None)
        stated = stated if stated and stated.is_plain else None
        name = stated.text if stated else handler.symbol.name if handler and rules.name_label else ""
        for written in first.elements() if first else [call]:
            path = project.text(written) if first else ""
            spot = spot_of(_filling_of(written))
            if HOLE in path:
                yield spot
            if not path.strip(HOLE + "/") and HOLE in path:
                continue
            split = _WITH_METHOD.fullmatch(path) if rules.is_router_itself else None
            method, path = (split[1], split[2].removesuffix("{$}")) if split else (None, path)
            for prefix, namespace in (each for router in routers for each in self.mounts.prefixes(router)):
                template = respelt(self.mounts.joined(prefix, path) or "/", rules.syntax)
                names = (".".join(filter(None, (namespace, name))),) if name else ()
                for each in methods or by_method or [method or rules.default_method]:
                    named_at, serving = spot_of(stated) if stated else None, by_method.get(each, handler)
                    yield Route(each, template, spot, id_of(project, serving), names, named_at)


def _filling_of(pattern: Term) -> Term:
    """The string that a loop or a caller has put into it, or else itself."""
    holes = pattern.descendants() if pattern.kind is TermKind.STRING else ()
    elsewhere = (each for each in holes if each.path != pattern.path or not pattern.line <= each.line < pattern.end)
    return next((each for each in elsewhere if each.is_plain), pattern)


def _has_path(call: re.Match[str]) -> bool:
    return re.match(r"""\s*(?:[fr]?["'`]/|$)""", call.string[call.end() :]) is not None


def _method_in(project: Project, term: Term) -> str:
    """`"get"`, or a constant such as `http.MethodGet`."""
    word = project.text(term).replace(HOLE, "") or last_name(term.expression).removeprefix("Method")
    return word.upper() if word.upper() in HTTP_METHODS else ""


def _continues_a_route(call: Term, verbs: set[str]) -> bool:
    """Express's `route("/a").get(b).post(c)`."""
    inner = call.receiver
    while inner and inner.kind is TermKind.CALL and inner.text in verbs:
        inner = inner.receiver
    return inner is not None and inner.kind is TermKind.CALL and inner.text == "route"
