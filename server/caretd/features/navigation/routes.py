"""An application's routes as text: for `caretd/routes`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from caretd.answers.listing import Listing, counted
from caretd.answers.render.renderer import one_line
from caretd.features.wording import label_of
from caretd_index.ide import Routes, ServedRoute

_MAX_PLACES = 5
_NONE = "No routes were found. caretd reads those of the frameworks in its manual, so search for the path as text too."


class RouteListing(Listing[tuple[str, ServedRoute]]):
    """By the file that holds each handler. Each folder's are under its prefix."""

    noun = "routes"

    def __init__(self, folders: Mapping[str, Routes]) -> None:
        entries = [(prefix, each) for prefix, routes in folders.items() for each in routes.found]
        super().__init__(sorted(entries, key=_file_of))
        self._folders = folders
        self.unfollowed = [(prefix, spot) for prefix, each in folders.items() for spot in each.unfollowed]

    def head(self, shown: Sequence[tuple[str, ServedRoute]]) -> Iterator[str]:
        total, found = sum(each.total for each in self._folders.values()), len(self.entries)
        names = ", ".join(dict.fromkeys(name for each in self._folders.values() for name in each.frameworks))
        yield f"{f'{found} of ' * (found < total)}{counted(total, 'route')} ({names})" if names else _NONE
        if places := [f"{one_line(prefix + spot.path)}:{spot.line + 1}" for prefix, spot in self.unfollowed]:
            more = f" and {len(places) - _MAX_PLACES} more" * (len(places) > _MAX_PLACES)
            yield (
                "This list may be short, or lack a prefix (…): routes are computed or come from a library at "
                f"{', '.join(places[:_MAX_PLACES])}{more}."
            )

    def body(self, shown: Sequence[tuple[str, ServedRoute]]) -> Iterator[str]:
        for label, entries in groupby(shown, _file_of):
            yield label
            for _, (route, _, handler) in entries:
                name = f" as {route.names[0]}" if route.names and (route.name_spot or not handler) else ""
                served = f" {handler.symbol.qualified_name}" if handler else ""
                line = handler.symbol.line if handler else route.spot.line
                yield one_line(f"  {line + 1}: {route.method} {route.pattern}{served}{name}")


def _file_of(entry: tuple[str, ServedRoute]) -> str:
    return label_of(entry[0], (entry[1].handler or entry[1]).document)
