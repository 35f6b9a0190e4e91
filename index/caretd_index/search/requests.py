"""The handlers of the requests and URLs that a query names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from caretd_index.frameworks.application import Application
from caretd_index.frameworks.routing.route import HTTP_METHODS
from caretd_index.frameworks.routing.table import words_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.search.query import SearchQuery
from caretd_index.semantics.facade import Semantics

_REQUEST = re.compile(
    rf"""(?:\b({"|".join(HTTP_METHODS)}) +["`]?|(?<![\w./:~<-]))(?:https?://[\w.:-]+)?((?:/[\w{{}}:-]+)+/?)(?![\w/]|\.\w)"""
)
_MAX_REQUESTS, _MAX_ROUTES = 5, 4
_MAX_READ = 20_000  # characters


def match_requests(snapshot: Snapshot, query: SearchQuery) -> Iterator[QueryMatch | None]:
    """A route counts if the path has one of its words, since one of parameters alone fits any file's path too."""
    named = dict.fromkeys(found.groups("") for found in _REQUEST.finditer(query.text, 0, _MAX_READ))
    if not named:
        return
    kind = MatchKind.THE_NAME if _REQUEST.fullmatch(query.text.strip()) else MatchKind.NAME_IN_TITLE
    routes = Application(Semantics(snapshot)).routes
    yield from routes.preparing()
    for method, path in islice(named, _MAX_REQUESTS):
        serving = [each for each in routes.serving(method, path) if words_of(each) - {""}]
        for route in serving[:_MAX_ROUTES]:
            handlers = routes.handlers(route, method)
            handler = handlers[-1] if method and route.handler else handlers[0]
            declared = handler if route.handler else None
            yield QueryMatch(
                kind, 1, handler.document, handler.symbol.line, declared, f"{route.method} {route.pattern}"
            )
