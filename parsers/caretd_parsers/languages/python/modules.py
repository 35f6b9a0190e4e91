"""Python's imports. Any folder that is not itself a package may be on `sys.path`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from posixpath import splitext

from caretd_parsers.grammar.modules import InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, folders_above, is_sample, is_under, join, nearest, relative
from caretd_parsers.languages.python.installed import in_packages, in_typeshed, relative_stem
from caretd_parsers.languages.python.manifests import MANIFESTS, package_folders, path_dependencies

_SOURCES_FIRST = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


class PythonModules(ModuleRules):
    """How Python finds an imported module."""

    manifests = MANIFESTS

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        if module.startswith("."):
            return _first(layout, relative_stem(importer, module))
        stem, folder = module.replace(".", "/"), folder_of(importer)
        for name, root in layout.cached((_search_path, folder), lambda: list(_search_path(layout, importer))):
            is_namespace = root not in ("", folder) and is_under(root, importer) and self.is_standard(module)
            if not is_namespace and (found := _inside(layout, name, root, stem)):
                return found
        if module.partition(".")[0] in sys.stdlib_module_names:
            return ()
        renamed = layout.cached(_renamed, partial(_renamed, layout))
        paths = [path for name, root in renamed for path in _inside(layout, name, root, stem)]
        for tail in (stem + ending for ending in _SOURCES_FIRST):
            paths += (path for path in layout.ending_with(tail) if not _is_package(layout, path[: -len(tail)]))
            # The package itself may have the name of such a folder.
            if paths := [path for path in paths if not is_sample(importer, path.removesuffix(tail))]:
                return nearest(importer, paths)
        return ()

    def module_for(self, layout: Layout, importer: str, path: str, model: str) -> str:
        roots = [folder for folder in folders_above(path) if not _is_package(layout, folder)] or [""]
        top = model.partition(".")[0]  # it shows a package that has no __init__.py
        root = next((folder for folder in roots if top and path.startswith(join(folder, top) + "/")), roots[0])
        stem = splitext(path)[0].removesuffix("/__init__")
        words = relative(root, stem).split("/")
        if not model.startswith(".") or not importer.startswith(join(root, words[0]) + "/"):
            return ".".join(words)
        steps = relative(folder_of(importer), stem).split("/")
        return "." * (1 + steps.count("..")) + ".".join(step for step in steps if step != "..")

    def write_import(self, module: str, name: str, alias: str, model: str) -> str:
        return f"from {module} import {name}"

    def submodule(self, module: str, name: str) -> str:
        return module + name if module.endswith(".") else f"{module}.{name}"

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return in_packages(installed, importer, module)

    def is_standard(self, module: str) -> bool:
        return module.partition(".")[0] in sys.stdlib_module_names

    def library_asker(self, importer: str) -> str:
        return join(folder_of(importer), "__init__.py")

    def locate_standard(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return in_typeshed(installed, module)

    def prelude(self, name: str) -> Sequence[str]:
        return ("builtins",)


def _search_path(layout: Layout, importer: str) -> Iterator[tuple[str, str]]:
    """As `package_folders` gives them: what lies around the importer, and what its projects depend on."""
    for folder in folders_above(importer):
        usual = [] if folder and _is_package(layout, folder) else [("", folder), ("", join(folder, "src"))]
        yield from (*usual[:1], *package_folders(layout, folder), *usual[1:])
        for other in path_dependencies(layout, folder):
            yield from (*package_folders(layout, other), ("", join(other, "src")), ("", other))


def _renamed(layout: Layout) -> list[tuple[str, str]]:
    """The packages of all projects, where a folder may not show the name."""
    projects = dict.fromkeys(folder_of(path) for name in MANIFESTS for path in layout.ending_with(name))
    return [each for project in projects for each in package_folders(layout, project) if each[0]]


def _inside(layout: Layout, name: str, root: str, stem: str) -> list[str]:
    is_inside = not name or f"{stem}/".startswith(f"{name}/")
    return _first(layout, join(root, stem[len(name) :].lstrip("/"))) if is_inside else []


def _first(layout: Layout, stem: str) -> list[str]:
    return next(([path] for ending in _SOURCES_FIRST if layout.has(path := (stem + ending).lstrip("/"))), [])


def _is_package(layout: Layout, folder: str) -> bool:
    return layout.has(join(folder, "__init__.py"))
