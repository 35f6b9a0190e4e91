"""A Swift module is a build target. The manifest is a program, so targets are told from the customary folders."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from caretd_parsers.grammar.modules import Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, nearest

_TARGET_HOLDERS = ("Sources", "Tests")


class SwiftModules(ModuleRules):
    """How Swift finds the files of a module."""

    has_globals = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        folders = nearest(importer, _targets_named(layout, module))
        return [path for folder in folders for path in layout.files_in(folder) if path.endswith(".swift")]

    def neighbours(self, layout: Layout, path: str) -> Sequence[str]:
        return [other for other in layout.files_in(folder_of(path)) if other != path and other.endswith(".swift")]

    def sees(self, layout: Layout, path: str, other: str) -> bool:
        """Anything but tests, from outside them. Looser than Swift, but asked only when nothing nearer has the name."""
        return "Tests" not in other.split("/") or "Tests" in path.split("/")


def _targets_named(layout: Layout, module: str) -> Iterator[str]:
    for holder in _TARGET_HOLDERS:
        yield from layout.folders_ending_with(f"{holder}/{module}")
