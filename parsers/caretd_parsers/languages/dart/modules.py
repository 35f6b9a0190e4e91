"""Dart's relative and `package:` imports, by each `pubspec.yaml`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from caretd_parsers.grammar.modules import Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, folders_above, is_sample, join, nearest

_PACKAGE_NAME = re.compile(r"""^name:\s*["']?(\w+)""", re.MULTILINE)
_BY_PATH = re.compile(r"""^ +(\w+):(?: *\{ *|\s*\n +)path: *["']?([^\s"',}]+)""", re.MULTILINE)


class DartModules(ModuleRules):
    """How Dart finds an imported library."""

    manifests = ("pubspec.yaml",)
    opens_imports = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        paths = [join(folder_of(importer), module)]
        if module.startswith("package:"):
            package, _, inside = module.removeprefix("package:").partition("/")
            paths = [join(folder, "lib", inside) for folder in _folders(layout, importer, package)]
        return nearest(importer, filter(layout.has, paths))


def _folders(layout: Layout, importer: str, package: str) -> list[str]:
    for folder in folders_above(importer):
        if path := dict(_BY_PATH.findall(layout.read(join(folder, "pubspec.yaml")))).get(package):
            return [join(folder, path)]
    named = (each for each in layout.ending_with("pubspec.yaml") if package in _PACKAGE_NAME.findall(layout.read(each)))
    return [folder_of(manifest) for manifest in named if not is_sample(importer, manifest)]
