"""`require`, without `package.path`: what a rockspec says, or the nearest file whose path ends in the module's name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from caretd_parsers.grammar.modules import Layout, ModuleRules
from caretd_parsers.grammar.paths import folders_above, join, nearest

_LISTED = re.compile(r"""[{,;]\s*(?:\[["'])?([\w.-]+)(?:["']\])? *= *["']([^"']+\.lua)["']""")


class LuaModules(ModuleRules):
    """How Lua finds a required module."""

    manifests = (".rockspec",)
    has_globals = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        for folder in folders_above(importer):
            listed = layout.cached((_listed, folder), lambda: _listed(layout, folder))  # noqa: B023
            if module in listed and layout.has(path := join(folder, listed[module])):
                return [path]
        stem = module.replace(".", "/")
        tails = f"{stem}.lua", f"{stem}/init.lua"
        found = [path for tail in tails for path in layout.ending_with(tail) if path != importer]
        usual = [path for path in found if path in tails or path.endswith(_under_usual_roots(tails))]
        return nearest(importer, usual or found)

    def sees(self, layout: Layout, path: str, other: str) -> bool:
        return True  # globals, and the classes that annotations declare


def _listed(layout: Layout, folder: str) -> dict[str, str]:
    rockspecs = (layout.read(path) for path in layout.files_in(folder) if path.endswith(".rockspec"))
    return dict(_LISTED.findall("".join(rockspecs)))


def _under_usual_roots(tails: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{root}/{tail}" for root in ("lua", "src", "lib") for tail in tails)
