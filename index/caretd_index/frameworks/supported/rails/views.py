"""Rails' conventions between controllers, views and helpers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname

from inflection import underscore

from caretd_index.frameworks.project import site_of
from caretd_index.frameworks.wiring import Given, Quoted, Wiring
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Instance
from caretd_parsers.model.facts import Kind

_HOME = re.compile(r"(.*?app/)(?:views/(.*)/[^/]*|controllers/(.*)_controller\.rb|mailers/(.*)\.rb|.*)$")


def find_view(wiring: Wiring, quoted: Quoted) -> list[str]:
    """A view's `render` means a partial, and a controller's a whole view."""
    root, own = _home_of(quoted.document.path)
    label = quoted.term.label if quoted.term else ""
    is_partial = label == "partial" or (not label and "/views/" in f"/{quoted.document.path}")
    for folder in [dirname(quoted.text)] if "/" in quoted.text else [own, "application"]:
        name, files = "_" * is_partial + basename(quoted.text), wiring.snapshot.layout.files_in(f"{root}views/{folder}")
        if found := [path for path in files if basename(path).partition(".")[0] == name]:
            return [path for path in found if ".html." in path] or found
    return []


def instance_variable(wiring: Wiring, template: Document, view: Definition | None, name: str) -> Iterator[Given]:
    for field in _instance_variables(wiring, template, name) if view is None else ():
        yield Given(site_of(field), wiring.semantics.value_of(field))


def helpers_named(wiring: Wiring, template: Document, name: str) -> Iterator[Definition]:
    if name.startswith("@"):
        yield from _instance_variables(wiring, template, name)
    for method in (each for each in wiring.semantics.definitions(name) if each.symbol.kind is Kind.METHOD):
        is_shared = re.search(rf"helper_method[^\n]*:{re.escape(name)}(?!\w)", method.document.text)
        yield from [method] if is_shared or "app/helpers/" in method.document.path else ()


def message_keys(quoted: Quoted) -> list[str]:
    """`t(".title")` lies under the path of its view, or of its action."""
    document, (_, own) = quoted.document, _home_of(quoted.document.path)
    scope = quoted.holder.option("scope") if quoted.holder else None
    if not quoted.text.startswith("."):
        return [".".join([*(each.text for each in (scope.elements() if scope else ())), quoted.text])]
    around = document.enclosing(quoted.line)
    last = around.symbol.name if around else basename(document.path).partition(".")[0].lstrip("_")
    return [f"{own.replace('/', '.')}.{last}{quoted.text}"]


def _instance_variables(wiring: Wiring, template: Document, name: str) -> list[Definition]:
    root, own = _home_of(template.path)
    paths = (f"{root}controllers/{own}_controller.rb", f"{root}mailers/{own}.rb")
    for document in filter(None, map(wiring.snapshot.document, paths if name.startswith("@") else ())):
        for number, symbol in enumerate(document.facts.symbols):
            if symbol.kind is Kind.CLASS and f"{underscore(symbol.name)}.rb" == basename(document.path):
                members = wiring.semantics.member(Instance(Definition(document, number)), name)
                return [wiring.semantics.canonical(each.definition) for each in members[:1]]
    return []


def _home_of(path: str) -> tuple[str, str]:
    """Its `app` folder, and the folder of its views inside that."""
    found = _HOME.match(path)
    return (found[1], found[2] or found[3] or found[4] or "") if found else ("app/", "")
