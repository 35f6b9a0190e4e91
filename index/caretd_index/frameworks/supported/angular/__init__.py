from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname, join, normpath

from caretd_index.frameworks.project import site_of
from caretd_index.frameworks.rules import Argument
from caretd_index.frameworks.wiring import Dialect, Framework, Given, Quoted, Wiring
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Instance
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.markup import read_angular
from caretd_parsers.templates.names import WHOLE


def _beside(wiring: Wiring, quoted: Quoted) -> list[str]:
    return [normpath(join(dirname(quoted.document.path), quoted.text))]


def _component(wiring: Wiring, template: Document, view: Definition | None, name: str) -> Iterator[Given]:
    """A template's bare names are members of the class that names it, or that it stands in."""
    for type in ([view] if view else template.children()) if name == WHOLE else ():
        if any(last_name(each) == "Component" for each in type.symbol.decorators):
            yield Given(site_of(type), (Instance(type),))


FRAMEWORK = Framework(
    name="Angular",
    family="javascript",
    words="angular",
    strings=(Argument(Referent.TEMPLATE, "Component", "angular", ("templateUrl",)),),
    templates=Dialect(
        files=r"\.(?:html|ts)$",
        telltale=r"\A\s*[<@{][^%]|@Component\(",
        read=read_angular,
        find=_beside,
        registrars="Pipe",
        variable=_component,
    ),
)
