"""What Spring puts in a view's model under a name that is not written."""

from __future__ import annotations

from collections.abc import Iterator

from caretd_index.frameworks.project import site_of
from caretd_index.frameworks.wiring import Given, Wiring
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.semantics.values import BoundMember, Instance, Site
from caretd_parsers.model.expressions import Call, Literal, last_name


def model_attribute(wiring: Wiring, template: Document, view: Definition | None, name: str) -> Iterator[Given]:
    """A parameter or a lone attribute goes by its type's name, and a `@ModelAttribute` method serves all views."""
    if view is None:
        return
    semantics, document, symbol = wiring.semantics, view.document, view.symbol
    values = [value for each in symbol.parameters for value in semantics.read_type(each.type, view)]
    for line, column, _, _, call in occurrences_in(document, symbol.start, symbol.end):
        if isinstance(call, Call) and last_name(call) in ("addAttribute", "addObject") and len(call.arguments) == 1:
            values += semantics.evaluate(Site(document, line, column), call.arguments[0])
    for method in view.parent.children if view.parent else ():
        for mark in (each for each in method.symbol.decorators if last_name(each) == "ModelAttribute"):
            stated = mark.arguments[0] if isinstance(mark, Call) and mark.arguments else None
            if isinstance(stated, Literal) and stated.text == name:
                yield Given(site_of(method), semantics.result_of(BoundMember(method)))
            values += semantics.result_of(BoundMember(method)) if stated is None else ()
    wanted = name[:1].upper() + name[1:]
    yield from (Given(site_of(view), (v,)) for v in values if isinstance(v, Instance) and v.type.symbol.name == wanted)
