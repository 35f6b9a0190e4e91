"""From a module specifier to a file, as Node and TypeScript find it."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from caretd_parsers.grammar.modules import Files, InstalledFiles, Layout
from caretd_parsers.grammar.paths import folder_of, folders_above, join
from caretd_parsers.grammar.tables import table
from caretd_parsers.languages.javascript import aliases, nuxt
from caretd_parsers.languages.javascript.manifests import (
    entry_points,
    mapped,
    package_in,
    split_specifier,
    unexported,
)
from caretd_parsers.languages.javascript.tsconfig import TsProject, projects_for, projects_in
from caretd_parsers.languages.javascript.workspaces import linked_package

SUFFIX = re.compile(r"(?:\.d)?\.([cm]?)[jt]s(x?)$")

_PLAIN = (".js", ".jsx", ".mjs", ".cjs")
_COMPONENTS = (".vue", ".svelte", ".astro")
# What a suffix may stand for, by the letter that it has besides `js` or `ts`.
_SUFFIXES = {
    "": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    "x": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    "m": (".mts", ".d.mts", ".mjs"),
    "c": (".cts", ".d.cts", ".cjs"),
}
_OF_BUNDLERS = (*_SUFFIXES["m"], *_SUFFIXES["c"], ".vue")  # only they find these for a path without a suffix
_RELATIVE = re.compile(r"\.\.?(?:/|$)")
_BUILD_FOLDER = re.compile(r"^(?:dist|lib|out|build)(?:/(?:esm?|cjs|types|src))?(?=/)")


def in_workspace(layout: Layout, importer: str, module: str) -> Sequence[str]:
    """Several files where the project or the module format is not known, and they differ."""
    for projects in layout.cached((projects_for, importer), lambda: projects_for(layout, layout, importer)):
        ways = ((project, each) for project in projects for each in _conditions(layout, importer, project))
        if found := {path for way in ways for path in _InWorkspace(layout, importer, *way).find(module)}:
            return sorted(found)
    return ()


def is_built(layout: Layout, importer: str, module: str) -> bool:
    """Whether it is one of the workspace's packages, whose manifest names what a build writes."""
    name, subpath = split_specifier(module)
    folders = () if module.startswith(".") else linked_package(layout, importer, name)
    entries = (entry for each in folders for entry in entry_points(package_in(layout, each), subpath, {"import"}))
    return any(_BUILD_FOLDER.match(join(entry)) for entry in entries)


def in_libraries(installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
    """Declarations, wherever they are, before JavaScript."""
    project = TsProject() if "node_modules/" in importer else projects_for(installed, None, importer)[0][0]
    search = _InLibraries(installed, importer, project, {"types", *_conditions(installed, importer, project)[0]})
    return search.find(module, unwanted=_PLAIN) or search.find(module)


def _conditions(files: Files, importer: str, project: TsProject) -> list[set[str]]:
    """The keys of `exports` that hold. A `.js` file may use `import` or `require` unless its package says which."""
    system, resolution = ("".join(project.values(name)).lower() for name in ("module", "moduleResolution"))
    kind = package_in(files, _package_around(files, importer)).get("type")
    if (suffix := SUFFIX.search(importer)) and suffix[1]:
        formats = ["import" if suffix[1] == "m" else "require"]
    elif importer.endswith(".js") and kind != "module":
        formats = ["require"] if kind == "commonjs" else ["require", "import"]
    else:
        formats = ["require" if system == "commonjs" or (system.startswith("node") and kind != "module") else "import"]
    shared = {"default", *project.values("customConditions")}
    shared |= set() if resolution == "bundler" or system == "preserve" else {"node"}
    shared |= set() if importer.endswith(_PLAIN) else {"types"}
    return [{each, *shared} for each in formats]


def _package_around(files: Files, path: str) -> str:
    return next((folder for folder in folders_above(path) if files.has(join(folder, "package.json"))), "")


class _Search(ABC):
    """A path that ends in a slash is a folder."""

    def __init__(self, files: Files, importer: str, project: TsProject, conditions: set[str]) -> None:
        self.files, self.importer, self.project, self.conditions = files, importer, project, conditions

    def find(self, module: str, unwanted: tuple[str, ...] = ()) -> list[str]:
        paths = (file for path in self._paths(module) for file in self._files_at(path))
        return next(([path] for path in paths if not path.endswith(unwanted) and self.files.has(path)), [])

    def aliased(self, module: str) -> Iterable[str]:
        return ()

    @abstractmethod
    def in_packages(self, module: str) -> Iterator[str]: ...

    def inside(self, folder: str, entries: Iterable[str]) -> Iterator[str]:
        """The paths of what a package's manifest names."""
        return (_joined(folder, entry) for entry in entries)

    def _paths(self, module: str) -> Iterator[str]:
        if _RELATIVE.match(module):
            yield (path := _joined(folder_of(self.importer), module))
            yield from self.project.twins(path)
            return
        yield from self.aliased(module)
        if not module.startswith("#"):
            yield from self.in_packages(module)
            return
        folder = _package_around(self.files, self.importer)
        imports = table(package_in(self.files, folder), "imports")
        for target in (*mapped(imports, module, self.conditions), *mapped(imports, module)):
            yield from self.inside(folder, [target]) if _RELATIVE.match(target) else self.in_packages(target)

    def _files_at(self, path: str, reads_manifest: bool = True) -> Iterator[str]:
        folder, stems = join(path), [] if path.endswith("/") else [path]
        if path.endswith(_COMPONENTS):
            yield path
        elif suffix := SUFFIX.search(path):
            yield from () if path.endswith(_PLAIN) else [path]
            yield from self._with([path[: suffix.start()]], _SUFFIXES[suffix[1] or suffix[2]])
        yield from self._with(stems, _SUFFIXES[""])
        if reads_manifest and (package := package_in(self.files, folder)):
            for entry in self.inside(folder, unexported(package, "", self.conditions)):
                yield from self._files_at(entry, reads_manifest=False)
        yield from self._with([join(folder, "index")], _SUFFIXES[""])
        yield from self._with([*stems, join(folder, "index")], _OF_BUNDLERS)

    def _with(self, stems: Sequence[str], suffixes: Sequence[str]) -> Iterator[str]:
        """JavaScript means the file that Node would run, and TypeScript the one that the compiler would read."""
        if "types" not in self.conditions:
            suffixes = sorted(suffixes, key=lambda suffix: suffix not in _PLAIN)
        platforms = self.project.values("moduleSuffixes") or [""]
        return (stem + platform + suffix for stem in stems for suffix in suffixes for platform in platforms)


class _InWorkspace(_Search):
    files: Layout

    def aliased(self, module: str) -> Iterator[str]:
        yield from self.project.aliased(module)
        yield from nuxt.aliased_paths(self.files, self.importer, module)
        yield from aliases.aliased_paths(self.files, self.importer, module)

    def in_packages(self, module: str) -> Iterator[str]:
        layout, (name, subpath) = self.files, split_specifier(module)
        question = linked_package, folder_of(self.importer), name
        for folder in layout.cached(question, lambda: linked_package(layout, self.importer, name)):
            yield from self.inside(folder, entry_points(package_in(layout, folder), subpath, self.conditions))
            yield join(folder, "src", subpath)

    def inside(self, folder: str, entries: Iterable[str]) -> Iterator[str]:
        """A manifest names what a build writes, which is seldom checked in. A `lib` may be the source itself."""
        for entry in entries:
            path, projects = _joined(folder, entry), projects_in(self.files, self.files, folder)
            sources = [source for project in projects for source in project.sources_of(path)]
            if not sources and join(entry).startswith("lib/"):
                yield path
            if _BUILD_FOLDER.match(join(entry)):
                sources.append(join(folder, _BUILD_FOLDER.sub("src", join(entry))))
            yield from (spelling for source in sources for spelling in (source, SUFFIX.sub("", source)))
            yield path


class _InLibraries(_Search):
    files: InstalledFiles

    def in_packages(self, module: str) -> Iterator[str]:
        name, subpath = split_specifier(module)
        types = "@types/" + name.removeprefix("@").replace("/", "__")
        places = [(name, subpath), (types, subpath), ("@types/node", module.removeprefix("node:"))]
        for folder in self.files.above(self.importer):
            for package, inside in places:
                if self.files.has(join(root := join(folder, "node_modules", package), "package.json")):
                    yield from self.inside(root, entry_points(package_in(self.files, root), inside, self.conditions))


def _joined(folder: str, path: str) -> str:
    return join(folder, path) + ("/" if path.rpartition("/")[2] in ("", ".", "..") else "")
