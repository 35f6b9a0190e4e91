"""`@import`. `build.zig` is a program, so only the modules that it spells out are known."""

from __future__ import annotations

import re
from collections.abc import Sequence

from caretd_parsers.grammar.modules import Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, folders_above, is_sample, join, nearest

_ROOT = re.compile(r'\.root_source_file *= *(?:\w+\.path\(|\.\{ *\.path *= *)"([^"]+)"')
_VARIABLE = re.compile(r"\bconst (\w+) *=")
_NAMED = re.compile(
    r'(?:\.add(?:Module|Import|AnonymousImport)\(\s*"([^"]+)",|\.name = "([^"]+)",\s*\.module =)\s*([\w.]*)'
)


class ZigModules(ModuleRules):
    """How Zig finds an imported file or module."""

    manifests = ("build.zig",)

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        """A module that no `build.zig` names is taken to be the file of that name."""
        if module.endswith(".zig"):
            return [path] if layout.has(path := join(folder_of(importer), module)) else []
        for folder in folders_above(importer):
            if roots := _roots(layout.read(join(folder, "build.zig")), module):
                return sorted({path for root in roots if layout.has(path := join(folder, root))})
        named = () if module in ("std", "builtin") else layout.ending_with(f"{module}.zig")
        return nearest(importer, (path for path in named if not is_sample(importer, path)))


def _roots(script: str, module: str) -> list[str]:
    """The root file of each module that is given this name."""
    variables, roots = dict[str, str](), list[str]()
    for statement in re.sub("//.*", "", script).split(";"):
        if (root := _ROOT.search(statement)) and (variable := _VARIABLE.search(statement)):
            variables[variable[1]] = root[1]
        for named in _NAMED.finditer(statement):
            if module in named.groups()[:2]:
                roots += [variables[named[3]]] if named[3] in variables else _ROOT.findall(statement, named.end())[:1]
    return roots
