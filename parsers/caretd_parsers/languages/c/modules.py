"""Includes. The build's search path is unknown, so a header is the nearest file whose path ends as it is spelt."""

from __future__ import annotations

from collections.abc import Sequence

from caretd_parsers.grammar.modules import InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, folders_above, join, nearest
from caretd_parsers.languages.c.installed import in_include_folders


class Includes(ModuleRules):
    """How C and C++ find headers."""

    global_types = True  # a header often declares a type that only its includer sees in full

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        for folder in folders_above(importer):
            for path in (join(folder, module), join(folder, "include", module)):
                if path != importer and layout.has(path):
                    return [path]
        if module.startswith("."):
            return ()
        found = [path for path in layout.ending_with(module) if path != importer]
        public = [path for path in found if folder_of(path.removesuffix(module)).endswith("include")]
        return nearest(importer, public or found)

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return in_include_folders(installed, importer, module)
