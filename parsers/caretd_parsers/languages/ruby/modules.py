"""`require` and its kin. Whatever loads a Ruby file, its constants are there for all."""

from __future__ import annotations

import re
from collections.abc import Sequence

from caretd_parsers.grammar.modules import InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, join, nearest
from caretd_parsers.languages.ruby.installed import in_gems

_WORD_BREAK = re.compile(r"(?<=[a-z\d])(?=[A-Z])")


class RubyModules(ModuleRules):
    """How Ruby finds a required file or a constant."""

    has_globals = True
    global_types = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        file = module if module.endswith((".rb", ".rake")) else f"{module}.rb"
        if module.startswith("."):
            path = join(folder_of(importer), file)
            return [path] if layout.has(path) else ()
        # A bare name such as `json` is another gem's, unless it lies directly in a folder on the usual load path.
        roots = ("lib/", "test/", "spec/", "") if "/" in module else ("lib/", "test/", "spec/")
        found = next((paths for root in roots if (paths := layout.ending_with(root + file))), ())
        return nearest(importer, found) or ([file] if layout.has(file) else [])

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return in_gems(installed, importer, module)

    def module_named_after(self, scope: str, name: str) -> str | None:
        return _WORD_BREAK.sub("_", join(*scope.split("."), name)).lower() if name[:1].isupper() else None

    def sees(self, layout: Layout, path: str, other: str) -> bool:
        return True
