"""What NestJS puts before a controller's paths: the global prefix, and a version."""

from __future__ import annotations

from collections.abc import Iterator

from caretd_index.frameworks.project import Project, site_of
from caretd_index.frameworks.routing.controllers import elements_of, option_of
from caretd_index.frameworks.routing.route import joined
from caretd_index.indexing.document import Definition
from caretd_parsers.model.expressions import Call, Expression, last_name
from caretd_parsers.model.terms import Term


def whole_patterns(project: Project, handler: Definition, pattern: str) -> list[str]:
    prefix = ""
    if call := next(_calls(project, handler, "setGlobalPrefix"), None):
        excluded = (each.argument("path") or each for each in (call.option("exclude") or call).parts)
        is_excluded = call.option("exclude") and pattern in (joined(project.text(each)) for each in excluded)
        prefix = "" if is_excluded else project.text(call.argument(0))
    return [joined(prefix, version, pattern) for version in _versions(project, handler)]


def _versions(project: Project, handler: Definition) -> list[str]:
    call = next(_calls(project, handler, "enableVersioning"), None)
    if call is None or ((type := call.option("type")) and last_name(type.expression) != "URI"):
        return [""]
    lead = project.text(stated) if (stated := call.option("prefix")) and stated.is_plain else "" if stated else "v"
    holder, default = handler.parent or handler, call.option("defaultVersion")
    marks = (each for each in handler.symbol.decorators if isinstance(each, Call) and last_name(each) == "Version")
    written: list[Expression | None] = [
        *(argument for mark in marks for argument in mark.arguments),
        *(option_of(mark, "version") for mark in holder.symbol.decorators),
    ]
    stated_here = elements_of(next(filter(None, written), None))
    versions = [(each, project.constant(site_of(handler), each)) for each in stated_here]
    versions = versions or [(each.expression, project.text(each)) for each in (default.elements() if default else ())]
    return ["" if last_name(each) == "VERSION_NEUTRAL" else lead + text for each, text in versions] or [""]


def _calls(project: Project, handler: Definition, name: str) -> Iterator[Term]:
    """In the application that has the handler, which starts in a folder above it."""
    for document, lines in project.holding(name, "javascript"):
        if handler.document.path.startswith(document.path.rpartition("/")[0]):
            yield from (call for call in project.terms_on(document, lines) if call.text == name)
