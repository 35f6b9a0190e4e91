"""The routes that Django REST framework makes from a view set: its standard actions, and those that it marks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from caretd_index.frameworks.project import Project, site_of
from caretd_index.frameworks.routing.route import Route, Spot, id_of, spot_of
from caretd_index.indexing.document import Definition
from caretd_index.semantics.values import Instance
from caretd_parsers.model.expressions import Call, Member, Name, last_name
from caretd_parsers.model.terms import HOLE, Term, TermKind

# Each action's method, whether it is about one row, and the word that the name of a base which gives it has.
_ACTIONS = {
    "list": ("GET", False, "List|ModelViewSet"),
    "create": ("POST", False, "Create|.ModelViewSet"),
    "retrieve": ("GET", True, "Retrieve|ModelViewSet"),
    "update": ("PUT", True, "Update|.ModelViewSet"),
    "partial_update": ("PATCH", True, "Update|.ModelViewSet"),
    "destroy": ("DELETE", True, "Destroy|.ModelViewSet"),
}


def viewset_routes(
    project: Project, call: Term, outer: str, namespaces: Sequence[str], slash: str, respell: Callable[[str], str]
) -> Iterator[Route | Spot]:
    semantics, written, named = project.semantics, call.argument("prefix", 0), call.argument("viewset", 1)
    viewset = next(iter(project.resolve(named).definitions), None) if named else None
    if written is None or viewset is None or HOLE in (text := project.text(written)):
        yield spot_of(call)
        return
    spot, stated = spot_of(written), call.argument("basename", "base_name", 2)
    basename = project.text(stated) if stated else _model_name(project, viewset)
    key = _constant(project, viewset, "lookup_url_kwarg") or _constant(project, viewset, "lookup_field") or "pk"

    def route(method: str, is_detail: bool, end: str, name: str, handler: Definition) -> Route:
        own = "/".join(filter(None, (respell(text), f"{{{key}}}" * is_detail, respell(end))))
        names = tuple(f"{each}{basename}-{name}" for each in namespaces)
        return Route(method, outer + own + slash * bool(own), spot, id_of(project, handler), names, spot)

    bases = " ".join(project.origins(site_of(viewset), Name(viewset.symbol.name)))
    for action, (method, is_detail, words) in _ACTIONS.items():
        own = [each.definition for each in semantics.member(Instance(viewset), action)]
        if own or any(word in bases for word in words.split("|")):
            yield route(method, is_detail, "", "detail" if is_detail else "list", own[0] if own else viewset)
    for member in (each.definition for each in semantics.members(Instance(viewset))):
        symbol = member.symbol
        is_marked = any(last_name(each) == "action" for each in symbol.decorators)
        for mark in project.terms_on(member.document, range(symbol.start, symbol.line) if is_marked else ()):
            if mark.kind is TermKind.CALL and mark.text == "action":
                detail, listed = mark.argument("detail", 1), mark.argument("methods", 0)
                is_detail = detail is not None and member.document.line(detail.line).startswith("True", detail.column)
                end = project.text(mark.argument("url_path")) or symbol.name
                name = project.text(mark.argument("url_name")) or symbol.name.replace("_", "-")
                for method in [project.text(each).upper() for each in listed.elements()] if listed else ["GET"]:
                    yield route(method, is_detail, end, name, member)


def _model_name(project: Project, viewset: Definition) -> str:
    semantics = project.semantics
    for member in semantics.member(Instance(viewset), "queryset"):
        rows = member.definition.symbol.value
        while rows:  # a method of the project's own may end the chain
            for value in semantics.evaluate(site_of(member.definition), rows):
                if model := semantics.models.model_in(value):
                    return model.symbol.name.lower()
            rows = rows.callee if isinstance(rows, Call) else rows.base if isinstance(rows, Member) else None
    return HOLE


def _constant(project: Project, type: Definition, name: str) -> str:
    members = (each.definition for each in project.semantics.member(Instance(type), name))
    return next((project.constant(site_of(each), each.symbol.value) for each in members), "").replace(HOLE, "")
