"""Requests, the names of URLs, and strings that name a handler."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from caretd_index.frameworks.links import Expectation, Implied, Lines, Link, gap_among, implied
from caretd_index.frameworks.routing.route import ANY_METHOD, HTTP_METHODS, Route, Spot
from caretd_index.frameworks.routing.table import RouteTable, table_of, words_of
from caretd_index.frameworks.wiring import Linker, Quoted, Typing, Wiring
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.values import Gap, Instance
from caretd_index.workers.pacing import Sliced, at_once
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.occurrences import Role
from caretd_parsers.model.terms import HOLE, Referent, Term, TermKind

_REQUEST = re.compile(rf"(?:({'|'.join(HTTP_METHODS)}) +)?(/\S*)", re.IGNORECASE)
_VERB = re.compile(rf"(?:^|_|Method)({'|'.join(HTTP_METHODS)})(?![a-z])", re.IGNORECASE)
_PATH_START = re.compile(r"""["'`}](?:https?://[^/]+)?/""")
_TYPED_PATH = re.compile(r"""["'`](?:\$?\{[^{}]*\})?(/[^"'`\s]*)$""")
_HELPER = re.compile(r"(\w+)_(?:path|url)")  # Rails'
_SEPARATOR = re.compile(r"[:.]")
_ROOT_WORDS = ("get", "post", "fetch", "visit")
_MAX_EXPECTED = 12


class RouteLinker(Linker):
    """A request is a possible use of its handler, since a server of another project may be meant."""

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self._tables: dict[str, RouteTable] | None = None

    @property
    def tables(self) -> dict[str, RouteTable]:
        """By their frameworks' names."""
        at_once(self.preparing())
        return self._tables or {}

    def preparing(self) -> Sliced[None]:
        if self._tables is None:
            tables = {}
            for framework in self.wiring.frameworks:
                if framework.routes:
                    tables[framework.name] = yield from table_of(self.semantics, framework.routes)
            self._tables = {name: table for name, table in tables.items() if table.routes or table.unfollowed}

    def routes_to(self, target: Definition) -> list[Route]:
        if isinstance(target, Implied):
            on_line = self._on_line(target.document, target.symbol.line)
            return [route for route in on_line if target.id in (each.id for each in self._implied_by(route))]
        routes = [route for table in self.tables.values() for route in table.by_handler.get(target.id, ())]
        inline = (r for r in self._inline.get(target.document.path, ()) if self.handlers(r, "")[-1:] == [target])
        is_verb = target.symbol.name.upper() in HTTP_METHODS and target.parent
        return [*routes, *inline, *(self.routes_to(target.parent) if is_verb and target.parent else ())]

    def handler_of(self, route: Route) -> Definition | None:
        return self.wiring.snapshot.definition(route.handler) if route.handler else None

    def handlers(self, route: Route, method: str) -> list[Definition]:
        """A class, and its methods for the request. For a closure, the route itself and what it stands in."""
        if (handler := self.handler_of(route)) is None:
            around = self.wiring.document(route.spot.path).enclosing(route.spot.line)
            is_function = around is not None and around.symbol.kind in (Kind.FUNCTION, Kind.METHOD)
            return [self._route_symbol(route), *([around] if around and is_function else ())]
        names = [method] if method else HTTP_METHODS if handler.symbol.kind is Kind.CLASS else ()
        members = (each for name in names for each in self.semantics.member(Instance(handler), name.lower()))
        return [handler, *(each.definition for each in members if handler.symbol.kind is Kind.CLASS)]

    def serving(self, method: str, url: str) -> list[Route]:
        fits = [each for table in self.tables.values() for each in table.matching(method, url)]
        best = max((fit for fit, _ in fits), default=None)
        return list(dict.fromkeys(route for fit, route in fits if fit == best))

    def places(self, target: Definition) -> Iterator[Lines]:
        routes = self.routes_to(target) if self.tables else []
        for spot in {spot for route in routes for spot in (route.handler_spot, route.spot) if spot}:
            yield self.wiring.document(spot.path), [spot.line]
        for name in {_SEPARATOR.split(name)[-1] for route in routes for name in route.names}:
            for word in (name, f"{name}_path", f"{name}_url"):
                holding = self.wiring.holding(word)
                yield from ((each, [at for at in lines if word in each.line(at)]) for each, lines in holding)
        is_name = isinstance(target, Implied) and target.referent is Referent.URL_NAME
        for word in {word for route in routes if not is_name for word in words_of(route)}:
            has_it = re.compile(rf"/{re.escape(word)}" if word else r"""["'`]/(?:[^/"'`]*/?)["'`?]""").search
            for each, lines in (
                entry for key in ([word] if word else _ROOT_WORDS) for entry in self.wiring.holding(key)
            ):
                yield each, [at for at in lines if has_it(each.line(at))]

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        if not self.tables:
            return
        yield from self._requests(document, [at for at in lines if _PATH_START.search(document.line(at))])
        for quoted in self.wiring.quoted(document, lines, Referent.URL_NAME):
            yield from self._named_routes(quoted) if HOLE not in quoted.text else ()
        for line in lines:
            yield from self._helpers(document, line) if "Rails" in self.tables else ()
            for route in self._on_line(document, line):
                if (spot := route.handler_spot) and spot.line == line and (handler := self.handler_of(route)):
                    is_also_the_path = spot == route.spot  # so a rename must not edit it unasked
                    gap = None if spot.text == handler.symbol.name and not is_also_the_path else Gap.ROUTE
                    yield Link(document, line, spot.column, spot.text, Referent.HANDLER, (handler,), gap)

    def declared_on(self, document: Document, line: int) -> Iterator[Definition]:
        for route in self._on_line(document, line):
            yield from (each for each in self._implied_by(route) if each.symbol.line == line)

    def named(self, name: str) -> Iterator[Definition]:
        if request := _REQUEST.fullmatch(name):
            for route in self.serving((request[1] or "").upper(), request[2]):
                yield self.handlers(route, "")[0]
            return
        name = helper[1] if (helper := _HELPER.fullmatch(name)) and "Rails" in self.tables else name
        for table in self.tables.values():
            wholes = [name] if name in table.by_name else [e for e in table.by_name if _SEPARATOR.split(e)[-1] == name]
            yield from (each for whole in wholes for each in self._name_symbols(table.by_name[whole], whole))

    def expected(self, typing: Typing) -> Iterator[Expectation]:
        if not (typing.callees and (typed := _TYPED_PATH.search(typing.typed))):
            return
        path, method = re.sub(r"\$?\{[^{}]*\}", HOLE, typed[1]), _method_named(last_name(typing.callees[0]))
        routes = (route for table in self.tables.values() for route in table.routes)
        begun = (
            r
            for r in routes
            if r.pattern.startswith(path) and method in ("", r.method, r.method == ANY_METHOD and method)
        )
        for route in list(dict.fromkeys([*self.serving(method, path), *begun]))[:_MAX_EXPECTED]:
            yield Expectation(self.handlers(route, method)[0], Referent.REQUEST)

    @cached_property
    def _inline(self) -> dict[str, list[Route]]:
        groups: dict[str, list[Route]] = {}
        for route in (route for table in self.tables.values() for route in table.routes if not route.handler):
            groups.setdefault(route.spot.path, []).append(route)
        return groups

    def _on_line(self, document: Document, line: int) -> list[Route]:
        return [route for table in self.tables.values() for route in table.by_line.get((document.path, line), ())]

    def _implied_by(self, route: Route) -> Iterator[Definition]:
        if route.names and route.name_spot:
            yield from self._name_symbols([route], route.names[0])
        yield self._route_symbol(route)

    def _route_symbol(self, route: Route) -> Definition:
        return self._symbol(Referent.REQUEST, route.spot, f"{route.method} {route.pattern}")

    def _name_symbols(self, routes: Iterable[Route], name: str) -> list[Definition]:
        """Routes of one name are one symbol. One that goes by its handler's name has none of its own."""
        found: dict[object, Definition] = {}
        for route in routes:
            own = self._symbol(Referent.URL_NAME, route.name_spot, route.names[0]) if route.name_spot else None
            if symbol := own or self.handler_of(route):
                found.setdefault(symbol.id, symbol)
        return list(found.values())

    def _symbol(self, referent: Referent, spot: Spot, whole: str) -> Implied:
        return implied(referent, Kind.ROUTE, self.wiring.document(spot.path), spot[1:3], spot.text or whole, whole)

    def _named_routes(self, quoted: Quoted) -> Iterator[Link]:
        name, tables = quoted.text, self.tables.values()
        routes = [route for table in tables for route in table.by_name.get(name, ())]
        if is_relative := name.startswith("."):  # Flask's, within the blueprint
            routes = [
                route for table in tables for route in table.routes if route.names[:1] and route.names[0].endswith(name)
            ]
            routes = [route for route in routes if route.spot.path == quoted.document.path] or routes
        if symbols := self._name_symbols(routes, name):
            own = symbols[0].symbol.name
            link = quoted.link(symbols, gap_among(symbols, quoted.is_proven), own if name.endswith(own) else "")
            yield from self._with_handlers(link, routes)
        elif quoted.is_proven and not is_relative and "/" not in name:
            yield quoted.link((), None)

    def _helpers(self, document: Document, line: int) -> Iterator[Link]:
        for occurrence in occurrences_in(document, line, line + 1) if _HELPER.search(document.line(line)) else ():
            helper = _HELPER.fullmatch(document.name_of(occurrence))
            if helper and not (
                self.semantics.is_declared(helper[0]) or self.semantics.resolve(document, occurrence).locals
            ):
                routes = self.tables["Rails"].by_name.get(helper[1], [])
                symbols = tuple(self._name_symbols(routes, helper[1]))
                link = Link(
                    document, line, occurrence.column, helper[1], Referent.URL_NAME, symbols, gap_among(symbols)
                )
                yield from self._with_handlers(link, routes)

    def _with_handlers(self, link: Link, routes: Sequence[Route]) -> Iterator[Link]:
        yield link
        handlers = (each for route in routes if route.handler for each in self.handlers(route, ""))
        if others := tuple(each for each in dict.fromkeys(handlers) if each not in link.targets):
            yield link._replace(targets=others, gap=Gap.ROUTE, role=Role.CALL)

    def _requests(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        """In a test, any string that looks like a path counts, since many are kept in a variable first."""
        requests = {(each.line, each.column): each for each in self.wiring.quoted(document, lines, Referent.REQUEST)}
        strings = {place: (each.term, each.text, _method_of(self.wiring, each)) for place, each in requests.items()}
        for term in self.wiring.terms_on(document, lines if is_test(document.path) else ()):
            if term.kind is TermKind.STRING and not (term.parent and term.parent.kind is TermKind.STRING):
                is_stored = term.parent is not None and term.parent.kind in (TermKind.ASSIGNMENT, TermKind.LIST)
                strings.update({(term.line, term.column): (term, term.text, "")} if is_stored else {})
        for (line, column), (string, written, method) in strings.items():
            url = self.wiring.text(string) if string else written
            is_declaration = any(route.spot[1:3] == (line, column) for route in self._on_line(document, line))
            if re.match(rf"{HOLE}*/|https?://", url) and not is_declaration and (routes := self.serving(method, url)):
                targets = (each for r in routes for each in (self._route_symbol(r), *self.handlers(r, method)))
                length = len(re.split(r"""["'`]""", document.line(line)[column:])[0])
                place = document, line, column, url.replace(HOLE, "…")
                yield Link(*place, Referent.REQUEST, tuple(dict.fromkeys(targets)), Gap.ROUTE, Role.CALL, length)


def _method_of(wiring: Wiring, request: Quoted) -> str:
    """Empty where it is not known."""
    if request.in_template or request.holder is None:
        return request.in_template.method if request.in_template else ""
    call = request.holder.parent if request.holder.is_key else request.holder
    assert call
    stated: Term | None = call.option("method", "type") or next(
        (e for e in call.positional if e is not request.term), None
    )
    if stated and stated.kind in (TermKind.STRING, TermKind.OTHER) and not _method_named(call.text):
        return _method_named(wiring.text(stated).replace(HOLE, "") or last_name(stated.expression))
    is_plain_fetch = call.text in ("fetch", "visit", "useSWR") and all(
        e.kind is not TermKind.OTHER for e in call.parts[1:]
    )
    return _method_named(call.text) or "GET" * is_plain_fetch


def _method_named(name: str) -> str:
    found = _VERB.search(name.replace("For", "_").replace("Json", "").replace("JSON", "").removesuffix("Async"))
    return found[1].upper() if found else ""
