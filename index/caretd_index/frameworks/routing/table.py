"""All the routes of a project. They are kept until something that they were read from changes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from caretd_index.frameworks.project import Project
from caretd_index.frameworks.routing.route import ANY_METHOD, Route, RouteReader, Spot
from caretd_index.indexing.dependencies import Query
from caretd_index.indexing.document import Document, SymbolId
from caretd_index.indexing.file_cache import FileCache
from caretd_index.indexing.tables import Tables
from caretd_index.semantics.facade import Semantics
from caretd_index.workers.pacing import Sliced
from caretd_parsers.model.facts import FileFacts
from caretd_parsers.model.terms import HOLE

Key = TypeVar("Key")
Value = TypeVar("Value")

_MAX_COMPARED = 100
_MAX_VARIANTS = 16
_WHOLE_PROJECT = Document("", "", FileFacts(""))  # a cache files each value under a document
_CACHES: WeakKeyDictionary[Tables, FileCache[_Kept]] = WeakKeyDictionary()
_ORIGIN = re.compile(rf"https?://(?:localhost|127\.0\.0\.1|testserver|{HOLE})[^/]*")
_OPTIONAL = re.compile(r"\(([^()]*)\)|(/\{\?\w+\})")


class RouteTable:
    """The routes of one framework."""

    def __init__(self, routes: Sequence[Route], unfollowed: Sequence[Spot]) -> None:
        self.routes, self.unfollowed = routes, unfollowed

    @cached_property
    def by_handler(self) -> dict[SymbolId, list[Route]]:
        return _grouped((route.handler, route) for route in self.routes if route.handler)

    @cached_property
    def by_name(self) -> dict[str, list[Route]]:
        return _grouped((name, route) for route in self.routes for name in route.names)

    @cached_property
    def by_line(self) -> dict[tuple[str, int], list[Route]]:
        spots = ((spot, route) for route in self.routes for spot in (route.spot, route.name_spot, route.handler_spot))
        return _grouped(dict.fromkeys((spot[:2], route) for spot, route in spots if spot))

    def matching(self, method: str, url: str) -> Iterator[tuple[tuple[bool, int], Route]]:
        """Each route that may serve a request, with how well it fits: wholly or by its end, and by how many words."""
        path = re.split(r"[?#]", _ORIGIN.sub("", url))[0]
        segments = _segments(path.lstrip(HOLE))
        if not segments and path != "/":
            return
        plain = [*segments[:-1], *(re.sub(rf"\.\w+$|(?<=.){HOLE}$", "", each) for each in segments[-1:])]
        keys = {*segments, *plain}
        for variant, route in (each for key in (*keys, "") for each in self._by_last_word.get(key, ())):
            if method in ("", route.method) or route.method == ANY_METHOD:
                # An unknown prefix may be the request's first segments.
                has_prefix = route.template.startswith(f"/{HOLE}/") and last_word_of(variant)
                start = max(len(segments) - len(variant), 0) if has_prefix else 0
                fits = (
                    (not skipped, words)
                    for skipped in range(max(len(variant) - len(segments), 0) + 1)
                    for each in (segments[start:], plain[start:])
                    if (words := _fit(variant[skipped:], each)) is not None and (words or not (skipped or HOLE in path))
                )
                if best := max(fits, default=None):
                    yield best, route

    @cached_property
    def _by_last_word(self) -> dict[str, list[tuple[list[str], Route]]]:
        variants = (
            (_segments(each.replace(HOLE, "")), route) for route in self.routes for each in _variants(route.template)
        )
        return _grouped((last_word_of(segments), (segments, route)) for segments, route in variants)


class _Kept(NamedTuple):
    table: RouteTable
    queries: Sequence[Query]


def table_of(semantics: Semantics, read: RouteReader) -> Sliced[RouteTable]:
    snapshot = semantics.snapshot
    reader = yield from _CACHES.setdefault(snapshot.tables, FileCache(None, _MAX_COMPARED)).reader(snapshot)
    kept = reader.get(_WHOLE_PROJECT, question := (id(read), snapshot.is_actual))
    if kept and all(query.holds(snapshot) for query in kept.queries):
        return kept.table
    project, found = Project(Semantics(snapshot)), dict[Route | Spot | None, None]()
    project.queries = {}
    with project.semantics.tracking() as reads:  # no other work shares this resolver, so it may pause here
        for each in read(project):
            found[each] = None
            yield
    table = RouteTable([e for e in found if isinstance(e, Route)], [e for e in found if isinstance(e, Spot)])
    reader.put(_WHOLE_PROJECT, question, _Kept(table, list(project.queries.values())), reads.dependencies())
    return table


def last_word_of(segments: Sequence[str]) -> str:
    return next((each for each in reversed(segments) if "{" not in each), "")


def words_of(route: Route) -> set[str]:
    """One of these stands in each request for it. The empty one, where its pattern has only parameters."""
    return {last_word_of(_segments(each.replace(HOLE, ""))) for each in _variants(route.template)}


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]


def _variants(template: str) -> list[str]:
    """With and without each optional part."""
    found, pending = [], [template]
    for each in pending:
        if (part := _OPTIONAL.search(each)) is None or len(pending) > _MAX_VARIANTS:
            found.append(each)
        else:
            inner = (part[1] if part[2] is None else part[2].replace("?", ""), "")
            pending += [each[: part.start()] + text + each[part.end() :] for text in inner]
    return found


def _fit(pattern: Sequence[str], segments: Sequence[str]) -> int | None:
    """How many words the two have in common, if they fit. What the request computes can only be a parameter."""
    words = 0
    for at, wanted in enumerate(pattern):
        if wanted.startswith("{*"):
            return words
        if at == len(segments) or not (wanted == segments[at] or ("{" in wanted and _takes(wanted)(segments[at]))):
            return None
        words += "{" not in wanted
    return words if len(pattern) == len(segments) else None


@lru_cache(maxsize=1024)
def _takes(segment: str) -> Callable[[str], object]:
    """Atomic groups, so that many parameters in one segment cannot make it backtrack."""
    first, *rest = map(re.escape, re.split(r"(?:\{[^{}]*\})+", segment))
    middle = "".join(f"(?>.+?{each})" for each in rest[:-1])
    return re.compile(first + middle + "".join(f".+{each}" for each in rest[-1:])).fullmatch


def _grouped(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    groups: dict[Key, list[Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
