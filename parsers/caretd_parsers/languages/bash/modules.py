"""`source`, where the start of the path is mostly a variable: beside the script, or the nearest that ends alike."""

from __future__ import annotations

from collections.abc import Sequence

from caretd_parsers.grammar.modules import Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, join, nearest


class ShellModules(ModuleRules):
    """How a shell script finds what it sources."""

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        for file in (module, f"{module}.bash"):  # Bats' `load` adds the suffix
            beside = join(folder_of(importer), file)
            if layout.has(beside):
                return [beside]
            if found := layout.ending_with(join(file).lstrip("/").replace("../", "")):
                return nearest(importer, found)
        return ()
