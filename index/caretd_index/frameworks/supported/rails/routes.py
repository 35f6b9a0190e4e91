"""`config/routes.rb`: nested scopes, and the seven routes that `resources` stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from inflection import pluralize, singularize

from caretd_index.frameworks.project import Project
from caretd_index.frameworks.routing.loops import unrolled
from caretd_index.frameworks.routing.route import ANY_METHOD, COLONS, Route, Spot, id_of, joined, respelt, spot_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.values import Instance
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import HOLE, Term, TermKind

_VERBS = ("get", "post", "put", "patch", "delete", "options", "match", "root", "mount")
_LEVELS = ("member", "collection", "new")
_PASSING_ON = ("draw", "constraints", "defaults", "shallow", "authenticate", "authenticated", "unauthenticated")
_ACTIONS = {
    "index": ("collection", "", ["GET"]),
    "create": ("collection", "", ["POST"]),
    "new": ("new", "", ["GET"]),
    "edit": ("member", "edit", ["GET"]),
    "show": ("member", "", ["GET"]),
    "update": ("member", "", ["PATCH", "PUT"]),
    "destroy": ("member", "", ["DELETE"]),
}
_OPTIONS = ("to", "as", "action", "controller", "via", "on", "constraints", "defaults", "format", "path", "at")
_MAX_DEPTH = 30


class _Level(NamedTuple):
    """Where a route is added."""

    path: str = ""
    before: str = ""  # in a route's name, before its own word
    after: str = ""


class _Scope(NamedTuple):
    level: _Level = _Level()
    module: str = ""
    controller: str = ""
    resource: dict[str, _Level] | None = None
    shallow: _Level | None = None  # the level outside all resources, where members are not nested
    outside: _Level = _Level()
    depth: int = 0


def read_routes(project: Project) -> Iterator[Route | Spot | None]:
    for path in (each for each in project.paths(r"(?:^|/)config/routes\.rb$") if not is_test(each)):
        yield from _RailsReader(project, path).of_file(project.document(path), _Scope())


class _RailsReader:
    def __init__(self, project: Project, path: str) -> None:
        self._project, self._root = project, path.removesuffix("config/routes.rb")
        self._inside: dict[Term | Document, list[Term]] = {}
        self._concerns: dict[str, Term] = {}

    def of_file(self, document: Document, scope: _Scope) -> Iterator[Route | Spot | None]:
        if document not in self._inside:
            self._inside[document] = []
            for call in list(self._project.terms_on(document, range(document.line_count))):
                if call.kind is TermKind.CALL and not (call.parent and call.parent.kind is TermKind.CALL):
                    around = next((each for each in call.ancestors() if each.kind is TermKind.CALL), document)
                    self._inside.setdefault(around, []).append(call)
        return self._block(document, scope)

    def _block(self, holder: Term | Document, scope: _Scope) -> Iterator[Route | Spot | None]:
        for call in self._inside.get(holder, ()) if scope.depth < _MAX_DEPTH else ():
            yield from self._statement(call, scope._replace(depth=scope.depth + 1))
            yield None

    def _statement(self, call: Term, scope: _Scope) -> Iterator[Route | Spot | None]:
        word, first = call.text, self._text(call, 0)
        if word in _VERBS and not call.receiver:
            yield from (route for each in unrolled(self._project, call) for route in self._of_verb(each, scope))
        elif word in ("resources", "resource"):
            for name in (each for each in call.positional if each.kind is not TermKind.CLOSURE):
                yield from self._of_resource(call, name, scope) if name.is_plain else [spot_of(name)]
        elif word in ("namespace", "scope", "controller"):
            yield from self._block(call, self._scoped(call, scope))
        elif word in _LEVELS and scope.resource:
            yield from self._block(call, scope._replace(level=scope.resource[word]))
        elif word == "concern":
            self._concerns[first] = call
        elif word == "concerns":
            yield from self._of_concerns(call.positional, scope)
        elif word == "draw" and (
            drawn := self._project.paths(f"^{re.escape(f'{self._root}config/routes/{first}.rb')}$")
        ):
            yield from self.of_file(self._project.document(drawn[0]), scope)
        elif word in _PASSING_ON or call in self._inside:
            yield from self._block(call, scope._replace(shallow=scope.outside) if word == "shallow" else scope)
        elif word.startswith(("devise_for", "use_")):
            yield spot_of(call)

    def _scoped(self, call: Term, scope: _Scope) -> _Scope:
        first, (path, before, after) = self._text(call, 0), scope.level
        own = first * (call.text == "namespace")
        given = self._text(call, "path") if call.option("path") else first * (call.text != "controller")
        module, name = (self._text(call, label) if call.option(label) else own for label in ("module", "as"))
        controller = first if call.text == "controller" else self._text(call, "controller") or scope.controller
        level = _Level(joined(path, given), _name(before, name), after)
        outside = scope.outside if scope.resource else level
        return scope._replace(level=level, module=joined(scope.module, module), controller=controller, outside=outside)

    def _of_resource(self, call: Term, written: Term, scope: _Scope) -> Iterator[Route | Spot | None]:
        is_many, (outer, before, _) = call.text == "resources", scope.level
        name, key = self._text(call, "as") or written.text, self._text(call, "param") or "id"
        segment, one = (
            self._text(call, "path") if call.option("path") else written.text,
            singularize(name) if is_many else name,
        )
        shallow = scope.outside if call.option("shallow") else scope.shallow
        near = shallow if shallow and is_many else scope.level
        base, single = joined(outer, segment), joined(near.path, segment)
        levels = {
            "collection": _Level(base, "", _name(before, name + "_index" * (is_many and one == name))),
            "new": _Level(joined(base, "new"), "", _name("new", before, one)),
            "member": _Level(joined(single, f":{key}" * is_many), "", _name(near.before, one)),
        }
        nested = _Level(joined(single, f":{one}_{key}" * is_many), _name(near.before, one))
        controller = self._text(call, "controller") or (written.text if is_many else pluralize(written.text))
        module = joined(scope.module, self._text(call, "module"))
        inner = scope._replace(level=nested, module=module, controller=controller, resource=levels, shallow=shallow)
        yield from self._block(call, inner)
        yield from self._of_concerns(listed.elements() if (listed := call.option("concerns")) else [], inner)
        only, without = ([e.text for e in o.elements()] if (o := call.option(w)) else None for w in ("only", "except"))
        for action, (level, end, methods) in _ACTIONS.items():
            if (only is None or action in only) and action not in (without or ()) and (is_many or action != "index"):
                path, _, after = levels[level]
                whole = joined(path, end) + self._format_of(call)
                for method in methods:
                    yield self._route(method, whole, written, inner, f"#{action}", _name(end, after))

    def _of_concerns(self, names: list[Term], scope: _Scope) -> Iterator[Route | Spot | None]:
        for concern in filter(None, (self._concerns.get(each.text) for each in names)):
            yield from self._block(concern, scope)

    def _of_verb(self, call: Term, scope: _Scope) -> Iterator[Route | Spot]:
        pair = next((each for each in call.parts[:1] if each.key and each.label not in _OPTIONS), None)
        written, target = (pair.key, pair) if pair else (call.argument(0), call.option("to"))
        if call.text == "mount":
            written, target = call.option("at") or pair, None
        elif call.text == "root":
            written, target = None, target or written
        own = self._project.text(written)
        if HOLE in own or not (written or call.text == "root"):
            yield spot_of(call)
            return
        on, levels = self._text(call, "on"), (scope.resource or {}).values()
        path, before, after = scope.resource[on] if scope.resource and on in _LEVELS else scope.level
        word = (
            "root"
            if call.text == "root"
            else re.sub(r"[/-]", "_", own.strip("/")) * bool(re.fullmatch(r"[\w/-]+", own))
        )
        stated = call.option("as")
        name = _name(before, stated.text if stated else word, after) if (stated.text if stated else word) else ""
        controller, _, action = own.strip("/").replace("-", "_").rpartition("/")
        controller = self._text(call, "controller") or ("" if scope.controller else controller)
        meant = self._project.text(target) if target else f"{controller}#{self._text(call, 'action') or action}"
        via = call.option("via")
        methods = [e.text.upper().replace("ALL", ANY_METHOD) for e in via.elements()] if via else [call.text.upper()]
        is_usual = own in _ACTIONS.keys() - {"edit"} and self._is_symbol(written) and (path, before, after) in levels
        whole = joined(path, self._text(call, "path") or own * (not is_usual)) + self._format_of(call)
        for method in ({"ROOT": "GET", "MOUNT": ANY_METHOD, "MATCH": ANY_METHOD}.get(each, each) for each in methods):
            route = self._route(method, whole, written or call, scope, meant, name, stated)
            naming = target or call.option("action")
            if naming and naming.is_plain and (last := naming.text.rpartition("#")[2]):
                route = route._replace(
                    handler_spot=Spot(naming.path, naming.line, naming.column + len(naming.text) - len(last), last)
                )
            yield route

    def _route(
        self, method: str, path: str, written: Term, scope: _Scope, target: str, name: str, stated: Term | None = None
    ) -> Route:
        controller, _, action = target.rpartition("#")
        controller = controller or scope.controller
        handler = self._action(joined("" if controller.startswith("/") else scope.module, controller), action)
        spot, template = spot_of(written), respelt(re.sub(r"(?<=.)/\(/?", "(/", path), COLONS)
        names, named_at = (name,) * bool(name), spot_of(stated or written) if name else None
        return Route(method, template, spot, id_of(self._project, handler), names, named_at, spot if handler else None)

    def _action(self, controller: str, action: str) -> Definition | None:
        path = f"{self._root}app/controllers{controller}_controller.rb"
        document = self._project.ask((Document, path), lambda snapshot: snapshot.document(path))
        for number, symbol in enumerate(document.facts.symbols if document else ()):
            if document and symbol.kind is Kind.CLASS and symbol.name.endswith("Controller"):
                members = self._project.semantics.member(Instance(Definition(document, number)), action)
                return members[0].definition if members else None
        return None

    def _format_of(self, call: Term) -> str:
        option = call.option("format")
        is_required = option and self._project.document(option.path).line(option.line).startswith("true", option.column)
        return ".:format" if is_required else ""

    def _is_symbol(self, term: Term | None) -> bool:
        return term is not None and self._project.document(term.path).line(term.line)[: term.column].endswith(":")

    def _text(self, call: Term, place: int | str) -> str:
        term = call.argument(place) if isinstance(place, int) else call.option(place)
        return self._project.text(term) if term and term.kind is TermKind.STRING else ""


def _name(*words: str) -> str:
    return "_".join(filter(None, words))
