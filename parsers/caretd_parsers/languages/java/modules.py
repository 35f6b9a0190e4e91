"""Java's packages, by what the files declare rather than by where they lie."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath

from caretd_parsers.grammar.modules import InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, nearest
from caretd_parsers.languages.java.installed import in_jars, in_jdk


class JavaModules(ModuleRules):
    """How Java finds an imported type."""

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        """A package gives its files; a type, nested or not, gives the file of the outermost."""
        if files := layout.in_package(module):
            return files
        while "." in module:
            module, _, name = module.rpartition(".")
            if files := layout.in_package(module):
                return nearest(importer, (path for path in files if PurePosixPath(path).stem == name))
        return ()

    def module_for(self, layout: Layout, importer: str, path: str, model: str) -> str:
        return layout.package_of(path)

    def write_import(self, module: str, name: str, alias: str, model: str) -> str:
        return f"import {module}.{name};"

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        if "/src.zip/" in importer:
            return in_jdk(installed, module)
        return () if module.startswith(("java.", "kotlin.")) else in_jars(installed, importer, module)

    def locate_standard(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return in_jdk(installed, module)

    def prelude(self, name: str) -> Sequence[str]:
        return [f"java.{package}.{name}" for package in ("lang", "util")] if name[:1].isupper() else []

    def module_named_after(self, scope: str, name: str) -> str | None:
        return f"{scope}.{name}" if scope else None

    def submodule(self, module: str, name: str) -> str:
        return f"{module}.{name}"

    def shares_private(self, path: str, other: str) -> bool:
        return path == other

    def neighbours(self, layout: Layout, path: str) -> Sequence[str]:
        if package := layout.package_of(path):
            return [other for other in layout.in_package(package) if other != path]
        beside = layout.files_in(folder_of(path))
        return [other for other in beside if other != path and other.endswith((".java", ".kt"))]
