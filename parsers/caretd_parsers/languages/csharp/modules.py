"""C#'s namespaces, by what the files declare rather than by where they lie."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from caretd_parsers.grammar.modules import Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, folders_above

_GLOBAL_USING = re.compile(r'^global +using +([\w.]+);|<Using +Include="([\w.]+)" */>', re.MULTILINE)
_ALIAS = re.compile(r'^global +using +(\w+) *= *([\w.]+);|<Using +Include="([\w.]+)" +Alias="(\w+)"', re.MULTILINE)


class Namespaces(ModuleRules):
    """How C# finds the files of a namespace."""

    manifests = (".csproj", "Usings.cs")
    global_types = True  # `global using` may stand in any file, and a file may declare several namespaces

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        """A namespace gives its files; a type, as in `using static`, gives the files that are named after it."""
        names = [module, *(f"{outer}.{module}" for outer in _outwards(layout.package_of(importer)))]
        for name in names:
            if files := layout.in_package(name):
                return files
        for name in names:
            namespace, _, type_ = name.rpartition(".")
            if files := layout.in_package(namespace):
                return [path for path in files if path.rpartition("/")[2].partition(".")[0] == type_]
        return ()

    def submodule(self, module: str, name: str) -> str:
        return f"{module}.{name}"

    def project_aliases(self, layout: Layout, path: str) -> Mapping[str, str]:
        return {each[0] or each[3]: each[1] or each[2] for each in _in_project(layout, path, _ALIAS)}

    def neighbours(self, layout: Layout, path: str) -> Sequence[str]:
        package = layout.package_of(path)
        beside = [] if package else [other for other in layout.files_in(folder_of(path)) if other.endswith(".cs")]
        namespaces = dict.fromkeys([*_outwards(package), *map("".join, _in_project(layout, path, _GLOBAL_USING))])
        found = [*beside, *(other for namespace in namespaces for other in layout.in_package(namespace))]
        return [other for other in dict.fromkeys(found) if other != path]


def _outwards(namespace: str) -> Iterator[str]:
    while namespace:
        yield namespace
        namespace = namespace.rpartition(".")[0]


def _in_project(layout: Layout, path: str, using: re.Pattern[str]) -> Iterator[tuple[str, ...]]:
    """The matches in the nearest project file, and in a `GlobalUsings.cs` or `Usings.cs` beside it."""
    for folder in folders_above(path):
        files = layout.files_in(folder)
        if any(name.endswith(".csproj") for name in files):
            for name in files:
                if name.endswith(Namespaces.manifests):
                    yield from using.findall(layout.read(name))
            return
