"""Laravel's `Route::` calls, under the groups around them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from inflection import singularize

from caretd_index.frameworks.project import Project
from caretd_index.frameworks.routing.route import ANY_METHOD, BRACES, Route, Spot, id_of, joined, respelt, spot_of
from caretd_index.indexing.document import Definition
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.values import Declared, Instance
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import HOLE, Term, TermKind

_VERBS = {name: name.upper() for name in ("get", "post", "put", "patch", "delete", "options")} | {
    "any": ANY_METHOD, "redirect": ANY_METHOD, "view": "GET", "match": "",
}  # fmt: skip
_ACTIONS = {
    "index": ("", ["GET"]),
    "create": ("create", ["GET"]),
    "store": ("", ["POST"]),
    "show": ("{}", ["GET"]),
    "edit": ("{}/edit", ["GET"]),
    "update": ("{}", ["PUT", "PATCH"]),
    "destroy": ("{}", ["DELETE"]),
}


def read_routes(project: Project) -> Iterator[Route | Spot | None]:
    for document, lines in project.holding("Route", "php"):
        starts = [at for at in lines if "Route::" in document.line(at) and not is_test(document.path)]
        for first in list(project.terms_on(document, starts)):
            is_first = first.kind is TermKind.CALL and first.receiver and first.receiver.kind is TermKind.OTHER
            if is_first and project.is_from(project.site(first), first.expression, "Route"):
                yield from _of_chain(project, _chain(first))
            yield None


def _of_chain(project: Project, chain: dict[str, Term]) -> Iterator[Route | Spot]:
    call = next((each for name, each in chain.items() if name in _VERBS or name.lower().endswith("resource")), None)
    written = call.argument(1 if call.text == "match" else 0, "uri") if call else None
    if call is None or written is None:
        return
    groups = [_chain(each) for each in call.ancestors() if each.text == "group" and call.text not in _chain(each)][::-1]
    outer = "api" if re.search(r"(?:^|/)routes/api(?:\.php$|/)", call.path) else ""
    prefix = joined(outer, *(project.text(_attribute(each, "prefix")) for each in (*groups, chain)))
    before = "".join(project.text(_attribute(each, "name", "as")) for each in groups)
    own = project.text(written)
    yield from [spot_of(written)] * (HOLE in prefix + own)
    if own == HOLE:
        return
    if call.text not in _VERBS:
        yield from _of_resource(project, chain, call, written, prefix, before)
        return
    action, name = call.argument(2 if call.text == "match" else 1), _attribute(chain, "name", "as")
    controller = next(filter(None, (_attribute(each, "controller") for each in reversed(groups))), None)
    handler, naming = _handler(project, action, controller) if call.text not in ("view", "redirect") else (None, None)
    names = (before + project.text(name),) if name else ()
    for method in [_VERBS[call.text]] if _VERBS[call.text] else [e.text.upper() for e in call.parts[0].elements()]:
        template = respelt(joined(prefix, own), BRACES)
        yield Route(
            method, template, spot_of(written), id_of(project, handler), names, spot_of(name) if name else None, naming
        )


def _of_resource(
    project: Project, chain: dict[str, Term], call: Term, written: Term, prefix: str, before: str
) -> Iterator[Route]:
    folder, _, name = written.text.strip("/").rpartition("/")
    *parents, last = name.split(".")
    base = joined(prefix, folder, *(f"{each}/{_parameter(each)}" for each in parents), last)
    listed = {
        word: [e.text for p in t.parts for e in p.elements()] for word in ("only", "except") if (t := chain.get(word))
    }
    for word in ("only", "except"):
        listed.update({word: [each.text for each in option.elements()]} if (option := call.option(word)) else {})
    without = [*listed.get("except", ()), *(("create", "edit") if call.text == "apiResource" else ())]
    controller, spot = _class_in(project, call.argument(1)), spot_of(written)
    for action, (end, methods) in _ACTIONS.items():
        if action in listed.get("only", _ACTIONS) and action not in without:
            handler = id_of(project, _method(project, controller, action))
            for method in methods:
                path = joined(base, end.format(_parameter(last)))
                yield Route(method, path, spot, handler, (f"{before}{name}.{action}",), spot, spot if handler else None)


def _handler(project: Project, action: Term | None, controller: Term | None) -> tuple[Definition | None, Spot | None]:
    """`[Cart::class, "show"]`, `"Cart@show"`, `"show"` in a controller's group, or a class that can be called."""
    action = action.argument("uses") if action and action.kind is TermKind.MAP else action
    if action is None or action.kind is TermKind.CLOSURE:
        return None, None
    named = action.parts[-1] if action.kind is TermKind.LIST and action.parts else action
    type = _class_in(
        project,
        action.parts[0] if named is not action else action if "@" in named.text or not named.text else controller,
    )
    name = named.text.rpartition("@")[2]
    spot = Spot(named.path, named.line, named.column + len(named.text) - len(name), name) if name else None
    return _method(project, type, name or "__invoke"), spot


def _class_in(project: Project, term: Term | None) -> Definition | None:
    if term and term.is_plain:
        name = term.text.partition("@")[0].rpartition("\\")[2]
        return next((each for each in project.semantics.definitions(name) if each.symbol.kind is Kind.CLASS), None)
    return next((each.definition for each in project.values(term) if isinstance(each, Declared)), None)


def _method(project: Project, type: Definition | None, name: str) -> Definition | None:
    return next((each.definition for each in project.semantics.member(Instance(type), name)), None) if type else None


def _chain(call: Term) -> dict[str, Term]:
    """All the calls of `Route::a()->b()->c()`, by name."""
    while call.receiver and call.receiver.kind is TermKind.CALL:
        call = call.receiver
    calls = [call]
    while following := calls[-1].called_next:
        calls.append(following)
    return {each.text: each for each in calls}


def _attribute(chain: dict[str, Term], *names: str) -> Term | None:
    """Given by a call of its own, or in the array of a group."""
    called = (chain[name].argument(0) for name in names if name in chain)
    return next(filter(None, (*called, *(each.option(*names) for each in chain.values()))), None)


def _parameter(resource: str) -> str:
    return f"{{{singularize(resource).replace('-', '_')}}}"
