"""Module specifiers, as Node and TypeScript resolve them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from caretd_parsers.grammar.modules import InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, folders_above, join, relative
from caretd_parsers.languages.javascript import nuxt
from caretd_parsers.languages.javascript.manifests import (
    aliased_paths,
    entry_points,
    private_imports,
    read_manifest,
    relative_paths,
)

_TYPED = (".ts", ".tsx", ".d.ts", ".mts", ".d.mts", ".cts", ".d.cts")
_SUFFIXES = (*_TYPED, ".js", ".jsx", ".mjs", ".cjs", ".vue")
_COMPONENTS = (".vue", ".svelte", ".astro")
_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|lib|out|build)(?:/(?:esm|cjs|types|src))?(?=/)")
_LIBRARIES = {
    "lib:language": re.compile(r"lib\.es(?:5|20\d\d\.(?:array|collection|core|object|promise|string))\.d\.ts"),
    "lib:browser": re.compile(r"lib\.dom\.d\.ts"),
}


class NodeModules(ModuleRules):
    manifests = (".json", ".jsonc")  # a `tsconfig.json` may extend a file of any name
    default_exports = True
    has_globals = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        if module.startswith(nuxt.COMPONENTS):
            return nuxt.component(layout, importer, module.removeprefix(nuxt.COMPONENTS))
        paths = chain(_workspace_paths(layout, importer, module), nuxt.aliased_paths(layout, importer, module))
        return _first(layout, paths, _SUFFIXES)

    def module_for(self, layout: Layout, importer: str, path: str, model: str) -> str:
        way = relative(folder_of(importer), path)
        way = way if way.startswith("../") else f"./{way}"
        if suffix := _SUFFIX.search(model):
            return _SUFFIX.sub(suffix[0], way)
        return _SUFFIX.sub("", way).removesuffix("/index")

    def write_import(self, module: str, name: str, alias: str, model: str) -> str:
        quote, space = '"' if '"' in model else "'", "" if re.search(r"\{\S", model) else " "
        bound = alias if name == "default" else f"{{{space}{name}{space}}}"
        end = ";" if not model or ";" in model else ""
        if "require(" in model:
            return f"const {bound} = require({quote}{module}{quote}){end}"
        return f"import {bound} from {quote}{module}{quote}{end}"

    def sees(self, layout: Layout, path: str, other: str) -> bool:
        return nuxt.is_imported_automatically(layout, path, other)

    def automatic_module(self, name: str) -> str | None:
        return nuxt.COMPONENTS + name if name[:1].isupper() else None

    def automatic_names(self, path: str) -> Sequence[str]:
        return nuxt.component_names(path)

    def shares_private(self, path: str, other: str) -> bool:
        return path == other

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        if not module.startswith("."):
            paths = list(_installed_paths(installed, importer, module))
        else:
            paths = list(relative_paths(installed, importer, module))
        return _first(installed, paths, _TYPED) or _first(installed, paths, _SUFFIXES)

    def locate_standard(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        for folder in (join(folder, "node_modules/typescript/lib") for folder in installed.above(importer)):
            if module in _LIBRARIES and (names := installed.names_in(folder)):
                return [join(folder, name) for name in names if _LIBRARIES[module].fullmatch(name)]
        return ()

    def library_asker(self, importer: str) -> str:
        return join(folder_of(importer), "index.ts")

    standard_asker = library_asker

    def prelude(self, name: str) -> Sequence[str]:
        return list(_LIBRARIES)


def _workspace_paths(layout: Layout, importer: str, module: str) -> Iterator[str]:
    if module.startswith("."):
        yield from relative_paths(layout, importer, module)
        return
    yield from aliased_paths(layout, importer, module)
    if module.startswith("#"):
        for folder in folders_above(importer):
            package = read_manifest(layout.read(join(folder, "package.json")))
            yield from _with_sources(folder, private_imports(package, module))
        return
    name, subpath = _split(module)
    for manifest in layout.ending_with("package.json"):
        package = read_manifest(layout.read(manifest))
        if package.get("name") == name:
            yield from _with_sources(folder_of(manifest), entry_points(package, subpath))
            yield join(folder_of(manifest), "src", subpath)


def _with_sources(folder: str, entries: Iterable[str]) -> Iterator[str]:
    """A package's manifest names what its build writes, which is seldom checked in."""
    for entry in entries:
        yield join(folder, _BUILD_FOLDER.sub("src", entry))
        yield join(folder, entry)


def _installed_paths(installed: InstalledFiles, importer: str, module: str) -> Iterator[str]:
    name, subpath = _split(module)
    types = "@types/" + name.removeprefix("@").replace("/", "__")
    places = [(name, subpath), (types, subpath), ("@types/node", module.removeprefix("node:"))]
    for folder in installed.above(importer):
        if module.startswith("#"):
            own = read_manifest(installed.read(join(folder, "package.json")))
            yield from (join(folder, entry) for entry in private_imports(own, module))
        for package, inside in places:
            root = join(folder, "node_modules", package)
            if installed.has(manifest := f"{root}/package.json"):
                yield from (
                    join(root, entry) for entry in entry_points(read_manifest(installed.read(manifest)), inside)
                )


def _split(module: str) -> tuple[str, str]:
    """The package's name, and the path inside it."""
    parts, length = module.split("/"), 2 if module.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _first(files: Layout | InstalledFiles, paths: Iterable[str], suffixes: tuple[str, ...]) -> list[str]:
    for path in paths:
        if path.endswith(_TYPED + _COMPONENTS) and files.has(path):
            return [path]
        for stem in (_SUFFIX.sub("", path), join(path, "index")):
            for suffix in suffixes:
                if files.has(stem + suffix):
                    return [stem + suffix]
    return []
