"""What Django's generic views and forms give their templates."""

from __future__ import annotations

import re
from collections.abc import Iterator

from caretd_index.frameworks.project import site_of
from caretd_index.frameworks.wiring import Given, Wiring
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import BoundMember, Foreign, Instance
from caretd_parsers.model.expressions import LIST, Literal, Name
from caretd_parsers.model.facts import Kind

_DEFAULT_TEMPLATE = re.compile(r"(\w+)/(\w+?)_(?:detail|list|form|confirm_delete)\.html$")


def view_variable(wiring: Wiring, template: Document, view: Definition | None, name: str) -> Iterator[Given]:
    model, stated = (
        (model_of_class(wiring, view), _attribute(wiring, view, "context_object_name")) if view else (None, "")
    )
    if view is None and (default := _DEFAULT_TEMPLATE.search(template.path)):
        modules = (document for document, _ in wiring.holding("models", "python") if f"{default[1]}/" in document.path)
        types = (each for document in modules for each in document.children() if each.symbol.name.lower() == default[2])
        model = next(filter(wiring.semantics.models.orm_of, types), None)
    if model:
        own, row = model.symbol.name.lower(), Instance(model)
        is_list = view is not None and any(
            "List" in path for path in wiring.origins(site_of(view), Name(view.symbol.name))
        )
        if name in ("object_list", "page_obj", f"{own}_list") or (name == stated and is_list):
            yield Given(site_of(model), (Foreign(LIST, ((row,),)),))
        elif name in ("object", own, stated):
            yield Given(site_of(model), (row,))


def model_of_class(wiring: Wiring, type: Definition) -> Definition | None:
    """The model of a view, a form, a serializer or an admin, which may inherit it."""
    semantics = wiring.semantics
    metas = (each.definition for each in semantics.member(Instance(type), "Meta"))
    for holder, name in ((each, name) for each in (type, *metas) for name in ("model", "queryset")):
        for member in semantics.member(Instance(holder), name):
            models = map(semantics.models.model_in, semantics.value_of(member.definition))
            if model := next(filter(None, models), None):
                return model
    return None


def _attribute(wiring: Wiring, type: Definition, name: str) -> str:
    values = (each.definition.symbol.value for each in wiring.semantics.member(Instance(type), name))
    return next((each.text or "" for each in values if isinstance(each, Literal)), "")


def form_field(wiring: Wiring, form: Definition, name: str) -> list[BoundMember]:
    """A model's form has the model's fields."""
    model = model_of_class(wiring, form) if wiring.semantics.member(Instance(form), "Meta") else None
    members = wiring.semantics.member(Instance(model), name) if model else []
    return [each for each in members if each.definition.symbol.kind is Kind.FIELD]
