"""The lines with which the map opens."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from caretd.answers.listing import counted
from caretd.answers.render.renderer import one_line
from caretd_index.ide import Analysis, Routes

_MAX_LISTED = 8
_MAX_MANIFESTS = 3
_MAX_LENGTH = 100  # of one entry, which a repository's own files may choose
_DOMINANT = 0.3  # the share of all routes above which a prefix is taken apart


async def overview_lines(analysis: Analysis) -> list[str]:
    """The most important first."""
    overview, routes = analysis.overview(), await analysis.routes("")
    languages = [f"{name} ({lines:,} lines)" for name, lines in overview.languages]
    lines = [
        _line("Built with", [*routes.frameworks, *languages]),
        _line("Test and lint", [f"`{command}`" for command in overview.commands], 6),
        _line("Entry points", overview.entry_points, 5),
        _routes_in_brief(routes),
        _line("Main folders, in lines of code", [f"{path} {lines:,}" for path, lines in overview.folders]),
        *(_line(f"{path} needs", names) for path, names in overview.dependencies[:_MAX_MANIFESTS]),
    ]
    return [one_line(line) for line in lines if line]


def _line(title: str, entries: Sequence[str], most: int = _MAX_LISTED) -> str:
    shown = [each if len(each) <= _MAX_LENGTH else f"{each[:_MAX_LENGTH]}…" for each in entries[:most]]
    return f"{title}: {', '.join(shown)}{', …' * (len(entries) > most)}" if entries else ""


def _routes_in_brief(routes: Routes) -> str:
    paths = [[part for part in each.route.pattern.split("/") if part] for each in routes.found]
    groups = sorted(_prefixes(paths, 1, len(paths)), key=lambda each: -each[1])
    title = f"{counted(len(paths), 'route')}{' or more' * bool(routes.unfollowed)}"
    return _line(title, [f"{prefix} ({number})" for prefix, number in groups])


def _prefixes(paths: Iterable[list[str]], depth: int, total: int) -> Iterator[tuple[str, int]]:
    paths = list(paths)
    groups = Counter(tuple(path[:depth]) for path in paths)
    last_listed = groups.most_common(_MAX_LISTED)[-1][1] if len(groups) > _MAX_LISTED else 0
    for prefix, number in groups.items():
        is_dominant = number > max(_DOMINANT * total, _MAX_LISTED) and len(prefix) == depth
        inside = (path for path in paths if tuple(path[:depth]) == prefix)
        parts = list(_prefixes(inside, depth + 1, total)) if is_dominant else []
        # It stays whole if none of its parts is large enough to be listed.
        yield from parts if any(each > last_listed for _, each in parts) else [("/" + "/".join(prefix), number)]
