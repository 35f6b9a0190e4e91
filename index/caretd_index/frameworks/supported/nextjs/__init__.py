from __future__ import annotations

import re
from collections.abc import Iterator

from caretd_index.frameworks.project import Project
from caretd_index.frameworks.routing.route import ANY_METHOD, HTTP_METHODS, Route, Spot, id_of
from caretd_index.frameworks.wiring import Framework
from caretd_index.indexing.document import Definition
from caretd_index.indexing.purposes import is_test
from caretd_parsers.model.facts import Import

_FILE = r"(?:src/)?(?:app/(?P<folder>(?:.*/)?)(?P<sort>route|page)|pages/(?P<page>.*))\.[jt]sx?$"
_PARAMETER = re.compile(r"\[(\[)?(\.\.\.)?([\w-]+)\]\]?")


def _read_routes(project: Project) -> Iterator[Route | None]:
    """The folders are the routes."""
    manifests = (
        each for each in map(project.document, project.paths(r"(?:^|/)package\.json$")) if '"next"' in each.text
    )
    roots = {each.path.removesuffix("package.json") for each in manifests}
    roots.update(path.rpartition("next.config.")[0] for path in project.paths(r"(?:^|/)next\.config\.\w+$"))
    for root in sorted(roots):
        for path in project.paths(pattern := f"^{re.escape(root)}{_FILE}"):
            found = re.match(pattern, path)
            assert found
            segments = (found["page"] or found["folder"]).removesuffix("index").split("/")
            if not (any(each.startswith("_") for each in segments) or is_test(path) or path.endswith(".d.ts")):
                yield from _of_file(project, path, segments, found["sort"] == "route")
            yield None


def _of_file(project: Project, path: str, segments: list[str], has_methods: bool) -> Iterator[Route]:
    shown = (each for each in segments if each and not each.startswith(("(", "@")))
    template = "/" + _PARAMETER.sub(lambda found: f"{{{'*' * bool(found[2])}{found[3]}}}", "/".join(shown))
    document = project.document(path)
    for name in HTTP_METHODS if has_methods else ("default",):
        aliases = [each for each in document.facts.imports if each.alias == name]
        meant = project.semantics.imported(document, aliases[0] if aliases else Import("", name, name, 0, 0))
        handler = next((each for each in meant if isinstance(each, Definition)), None)
        if handler or aliases or not has_methods:
            own = handler.symbol if handler and handler.document is document else None
            spot = (
                Spot(path, own.line, own.column, own.name) if own else Spot(path, aliases[0].start if aliases else 0, 0)
            )
            method = name if has_methods else ANY_METHOD if segments[0] == "api" else "GET"
            yield Route(method, template, spot, id_of(project, handler))


FRAMEWORK = Framework(name="Next.js", family="javascript", words="", routes=_read_routes)
