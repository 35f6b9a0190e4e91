"""Routes that are added by calling a router, which may be mounted in another."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from caretd_index.frameworks.links import Lines
from caretd_index.frameworks.project import MAX_STEPS, Project, decorated_by
from caretd_index.frameworks.routing.loops import unrolled
from caretd_index.frameworks.routing.route import (
    ANY_METHOD,
    HTTP_METHODS,
    Route,
    Spot,
    handler_in,
    id_of,
    joined,
    respelt,
    spot_of,
)
from caretd_index.indexing.document import Definition
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.facade import Local
from caretd_parsers.model.bindings import Origin
from caretd_parsers.model.expressions import Required, last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind
from caretd_parsers.model.terms import HOLE, Term, TermKind

_USUAL_NAMES = ("app", "router", "mux", "api", "server")
_WITH_METHOD = re.compile(r"(?:([A-Z]+) +)?[\w.-]*(/.*)")  # Go's `GET example.com/a`
_PACKAGES_OWN = Spot("", 0, 0)
_MAX_PREFIXES = 16


@dataclass(frozen=True)
class Routers:
    """One framework's routers. Each of the strings of names has spaces between them."""

    family: str
    library: str  # see `Project.is_from`
    words: str  # that a file has if it imports the library
    syntax: re.Pattern[str]
    apps: str  # the functions and types that make a router which is served
    verbs: str  # methods that are named after an HTTP method, or serve any
    parts: str = ""  # those that make one which must be mounted
    adders: str = ""  # methods that are given the HTTP methods
    default_method: str = ANY_METHOD
    groups: str = ""  # methods that give a router, or pass one to a closure, under the prefix that they are given
    mounts: str = ""
    prefix_label: str = ""  # in a maker, and in a mount
    mount_replaces_prefix: bool = False
    keeps_slash: bool = True
    name_label: str = ""  # a route's name, which is otherwise its handler's. Without it, routes have no names
    is_router_itself: bool = False  # the package has a default one

    def __call__(self, project: Project) -> Iterator[Route | Spot | None]:
        return _RouterReader(self, project).read()


class _Router(NamedTuple):
    spot: Spot  # where it is made
    prefix: str = ""
    parent: _Router | None = None
    name: str = ""  # a namespace for its routes' names
    needs_mount: bool = False


class _RouterReader:
    def __init__(self, rules: Routers, project: Project) -> None:
        self._rules, self._project = rules, project
        self._verbs, self._adders, self._groups = (
            {*each.split()} for each in (rules.verbs, rules.adders, rules.groups)
        )
        self._mounting, self._parts = set(rules.mounts.split()), set(rules.parts.split())
        self._makers = {*rules.apps.split(), *self._parts}
        self._mounts: dict[Spot, list[tuple[_Router, str | None]]] = {}
        self._traced: dict[Term, list[_Router]] = {}
        self._unfollowed: dict[Spot, None] = {}

    def read(self) -> Iterator[Route | Spot | None]:
        adding: list[tuple[Term, list[_Router]]] = []
        for document, lines in self._candidates():
            for call in [term for term in self._project.terms_on(document, lines) if term.kind is TermKind.CALL]:
                is_adding = call.text in self._verbs or call.text in self._adders
                routers = self._trace(call.receiver) if is_adding or call.text in self._mounting else []
                for each in unrolled(self._project, call) if routers else ():
                    if not (call.text in self._mounting and self._mount(each, routers)) and is_adding:
                        adding.append((each, routers))
                yield None
        for call, routers in adding:
            yield from self._routes(call, routers)
        yield from self._unfollowed

    def _candidates(self) -> Iterator[Lines]:
        """Lines with one of the methods: in a file that imports the library, or beside the name of a router."""
        project, family = self._project, self._rules.family
        importers = {document for word in self._rules.words.split() for document, _ in project.holding(word, family)}
        names = set(_USUAL_NAMES)
        for document in importers:
            symbols = document.facts.symbols
            names.update(s.name for s in symbols if self._makers & {last_name(s.value), last_name(s.type)})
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

    def _mount(self, call: Term, parents: list[_Router]) -> bool:
        """Whether one of its arguments is a router."""
        project, rules = self._project, self._rules
        inside = [each for part in call.parts for each in self._unwrapped(part)]
        children = [router for each in inside for router in self._trace(each)]
        first = call.option(rules.prefix_label) or call.argument(0)
        if stripped := next((each for each in inside if each.text == "StripPrefix"), None):
            first = stripped.argument(0)
        elif call.text in self._adders:  # the inner router sees the whole path
            first = None
        is_prefix = first is not None and (first.key or first is not call.parts[-1]) and not self._trace(first)
        prefixes: list[str | None] = [project.text(each) for each in first.elements()] if first and is_prefix else []
        if (first and not first.key and prefixes == [HOLE] and handler_in(project, first)) or self._is_call(first):
            prefixes = []  # middleware
        if children and any(HOLE in (each or "") for each in prefixes):
            self._unfollowed[spot_of(call)] = None
        if not children and rules.prefix_label and call.text not in self._adders and len(call.positional) == 1:
            self._unfollowed[spot_of(call)] = None
        for child in children:
            while child.parent:
                child = child.parent
            self._mounts.setdefault(child.spot, []).extend((p, each) for p in parents for each in prefixes or [None])
        return bool(children)

    @staticmethod
    def _is_call(term: Term | None) -> bool:
        return term is not None and not term.key and term.kind in (TermKind.CALL, TermKind.CLOSURE)

    def _unwrapped(self, term: Term) -> Iterator[Term]:
        """A router may be passed through middleware, or stand in a list."""
        yield term
        if term.kind in (TermKind.CALL, TermKind.LIST) and not self._trace(term):
            yield from (each for part in term.positional for each in self._unwrapped(part))

    def _trace(self, term: Term | None, steps: int = 2 * MAX_STEPS) -> list[_Router]:
        if term is None or not steps:
            return []
        if term not in self._traced:
            self._traced[term] = []
            self._traced[term] = list(dict.fromkeys(self._routers_in(term, steps - 1)))
        return self._traced[term]

    def _routers_in(self, term: Term, steps: int) -> Iterator[_Router]:
        project = self._project
        if term.kind is TermKind.ASSIGNMENT:
            yield from self._trace(term.argument(0), steps)
        elif term.kind is TermKind.CALL and not isinstance(term.expression, Required):
            yield from self._given_by(term, steps)
        elif term.kind in (TermKind.OTHER, TermKind.CALL) and term.expression:
            found = project.resolve(term)
            routers = [each for value in project.assigned(term) for each in self._trace(value, steps)]
            for local in (each for each in found.locals if each.binding.origin is Origin.PARAMETER):
                routers += self._passed_to(local, steps)
            for field in (each for each in found.definitions if each.symbol.kind is Kind.FIELD and not routers):
                routers += self._stored_in(field, steps)
            yield from routers or self._by_type(term, found.variables)

    def _given_by(self, call: Term, steps: int) -> Iterator[_Router]:
        project, rules = self._project, self._rules
        outer = self._trace(call.receiver, steps)
        functions = (each for each in project.resolve(call).definitions if each.symbol.kind in CALLABLE_KINDS)
        if outer and call.text in self._groups:
            first = call.argument(0)
            prefix = project.text(first) if first and first.kind in (TermKind.STRING, TermKind.OTHER) else ""
            yield from (_Router(spot_of(call), prefix, each) for each in outer)
        elif returned := [
            each for f in functions for value in project.returned(f) for each in self._trace(value, steps)
        ]:
            yield from returned
        elif maker := self._maker_of(call):
            name = project.text(call.argument(0)) if rules.mount_replaces_prefix and maker in self._parts else ""
            yield _Router(
                spot_of(call), project.text(call.option(rules.prefix_label)), None, name, maker in self._parts
            )
        elif outer and outer != [_Router(_PACKAGES_OWN)]:
            yield from outer

    def _maker_of(self, term: Term) -> str:
        site = self._project.site(term)
        if not self._project.is_from(site, term.expression, self._rules.library):
            return ""
        paths = (path.removesuffix(".default") for path in self._project.origins(site, term.expression))
        return next((name for path in paths if (name := re.split(r"[./]", path)[-1]) in self._makers), "")

    def _by_type(self, term: Term, meant: list[Local | Definition]) -> Iterator[_Router]:
        """One whose making is not seen, so that it may have a prefix which we do not know."""
        rules, project = self._rules, self._project
        if not meant and rules.is_router_itself and project.is_from(project.site(term), term.expression, rules.library):
            yield _Router(_PACKAGES_OWN)
        elif meant and (maker := self._maker_of(term)):
            yield _Router(spot_of(term), needs_mount=maker in self._parts)
        elif rules.family == "javascript" and last_name(term.expression) in ("app", "router"):
            is_passed = any(isinstance(each, Local) and each.binding.origin is Origin.PARAMETER for each in meant)
            yield from [_Router(spot_of(term), needs_mount=True)] if is_passed else ()

    def _passed_to(self, parameter: Local, steps: int) -> Iterator[_Router]:
        project, (document, binding) = self._project, parameter
        for closure in (each for each in project.terms_on(document, [binding.line]) if each.kind is TermKind.CLOSURE):
            if closure.parent and closure.parent.text in self._groups and closure.column <= binding.column:
                yield from self._trace(closure.parent, steps)
                return
        function = document.enclosing(binding.line, binding.column)
        names = [each.name for each in function.symbol.parameters] if function else []
        if function and binding.name in names:
            yield from self._from_callers(function, names.index(binding.name), binding.name, steps)

    def _from_callers(self, function: Definition, position: int, label: str, steps: int) -> Iterator[_Router]:
        project, name = self._project, function.symbol.name
        if function.symbol.kind is Kind.CONSTRUCTOR and (type := function.parent):
            function, name = type, type.symbol.name
        is_exported = name in ("default", "exports")
        folder, _, stem = f"/{function.document.path}".rpartition(".")[0].rpartition("/")
        word = (folder.rpartition("/")[2] if stem == "index" else stem) if is_exported else name
        for document, lines in project.holding(word, self._rules.family):
            aliases = {each.alias for each in document.facts.imports if is_exported and word in each.module}
            lines = [*lines, *(at for at in range(document.line_count) if any(a in document.line(at) for a in aliases))]
            for call in list(project.terms_on(document, sorted(set(lines)))) if not is_test(document.path) else ():
                if call.kind is not TermKind.CALL or not call.parts:
                    continue
                if function in project.resolve(call).definitions:
                    yield from self._trace(call.argument(label, position), steps)
                elif call.text in self._groups and function in project.resolve(call.parts[-1]).definitions:
                    yield from self._trace(call, steps)

    def _stored_in(self, field: Definition, steps: int) -> Iterator[_Router]:
        """As in `s.router = r`, or `Server{router: r}`."""
        project, name = self._project, field.symbol.name
        for document, lines in project.holding(name, self._rules.family):
            setting = [at for at in lines if re.search(rf"\b{name}\s*[:=]", document.line(at))]
            for term in list(project.terms_on(document, setting)) if _are_beside(document.path, field) else ():
                holder = term.parent if term.is_key else term if term.kind is TermKind.ASSIGNMENT else None
                if holder and term.text == name:
                    yield from self._trace(holder.argument(name if term.is_key else 0), steps)

    def _prefixes(self, router: _Router, steps: int = 2 * MAX_STEPS) -> list[tuple[str, str]]:
        """Each whole prefix under which it serves, with the namespace there."""
        mounts = [(router.parent, None)] if router.parent else dict.fromkeys(self._mounts.get(router.spot, ()))
        found = [
            (
                self._joined(outer, given or "", "" if given and self._rules.mount_replaces_prefix else router.prefix),
                name,
            )
            for parent, given in (mounts if steps else ())
            if parent.spot != router.spot
            for outer, name in self._prefixes(parent, steps - 1)
        ]
        if (not found and router.needs_mount) or HOLE in router.prefix:
            self._unfollowed[router.spot] = None
        named = (
            (prefix, ".".join(filter(None, (name, router.name)))) for prefix, name in found or [(router.prefix, "")]
        )
        return list(dict.fromkeys(named))[:_MAX_PREFIXES]

    def _joined(self, *parts: str) -> str:
        return joined(*parts, keeps_slash=self._rules.keeps_slash) if any(parts) else ""

    def _routes(self, call: Term, routers: list[_Router]) -> Iterator[Route | Spot]:
        project, rules, arguments = self._project, self._rules, call.positional
        methods = [call.text.upper() if call.text.upper() in HTTP_METHODS else ANY_METHOD]
        if call.text in self._adders:
            listed = call.option("methods")
            if len(arguments) > 2 and not listed and _method_in(project, arguments[0]):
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
        stated = call.option(rules.name_label) if rules.name_label else None
        stated = stated if stated and stated.is_plain else None
        name = stated.text if stated else handler.symbol.name if handler and rules.name_label else ""
        for written in first.elements() if first else [call]:
            path = project.text(written) if first else ""
            if HOLE in path:
                yield spot_of(written)
            if not path.strip(HOLE + "/") and HOLE in path:
                continue
            split = _WITH_METHOD.fullmatch(path) if rules.is_router_itself else None
            method, path = (split[1], split[2].removesuffix("{$}")) if split else (None, path)
            for prefix, namespace in (each for router in routers for each in self._prefixes(router)):
                template = respelt(self._joined(prefix, path) or "/", rules.syntax)
                names = (".".join(filter(None, (namespace, name))),) if name else ()
                for each in methods or [method or rules.default_method]:
                    named_at = spot_of(stated) if stated else None
                    yield Route(each, template, spot_of(written), id_of(project, handler), names, named_at)


def _has_path(call: re.Match[str]) -> bool:
    return re.match(r"""\s*(?:[fr]?["'`]/|$)""", call.string[call.end() :]) is not None


def _are_beside(path: str, field: Definition) -> bool:
    return path.rpartition("/")[0] == field.document.path.rpartition("/")[0]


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
