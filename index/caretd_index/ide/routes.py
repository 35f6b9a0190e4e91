"""An application's routes, with their handlers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caretd_index.frameworks.application import Application
from caretd_index.frameworks.routing.route import ANY_METHOD, HTTP_METHODS, Route, Spot
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.snapshot import Snapshot


class ServedRoute(NamedTuple):
    """A route in the files as they are now."""

    route: Route
    document: Document
    handler: Definition | None  # None for a closure, and for what a library serves


class Routes(NamedTuple):
    """The routes that were asked for, and where others may be made."""

    found: Sequence[ServedRoute]
    unfollowed: Sequence[Spot]
    frameworks: Sequence[str]  # that have routes here
    total: int  # before the query chose among them

    def documents(self) -> set[Document]:
        return {document for each in self.found for document in (each.document, (each.handler or each).document)}


def routes_of(snapshot: Snapshot, application: Application, query: str) -> Routes:
    """A query is a URL that they serve, or words that they hold. It may begin with a method."""
    linker, words = application.routes, query.split()
    method = words.pop(0).upper() if words and words[0].upper() in HTTP_METHODS else ""
    # The two branches of a condition may add the same route.
    routes = (route for table in linker.tables.values() for route in table.routes)
    every = {(each.method, each.template, each.names, each.handler or each.spot): each for each in routes}.values()
    serving = set(linker.serving(method, words[0])) if len(words) == 1 and "/" in words[0] else set()
    found = []
    for route in (each for each in every if method in ("", each.method) or each.method == ANY_METHOD):
        text = " ".join(
            [route.pattern, *route.names, *(route.handler[:2] if route.handler else route.spot[:1])]
        ).lower()
        if (route in serving or all(word.lower() in text for word in words)) and (
            document := snapshot.document(route.spot.path)
        ):
            found.append(ServedRoute(route, document, linker.handler_of(route)))
    unfollowed = {spot[:2]: spot for table in linker.tables.values() for spot in table.unfollowed}
    return Routes(found, sorted(unfollowed.values()), list(linker.tables), len(every))
