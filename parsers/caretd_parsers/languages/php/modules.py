"""PHP's namespaces, by what the files declare, so that no autoloader's settings are needed; and included files."""

from __future__ import annotations

from collections.abc import Sequence

from caretd_parsers.grammar.modules import InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, join, nearest
from caretd_parsers.languages.php.installed import in_vendor


class PhpModules(ModuleRules):
    """How PHP finds a used class or an included file."""

    has_globals = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        if module.endswith((".php", ".inc", ".phtml")):
            beside = join(folder_of(importer), module)
            return [beside] if layout.has(beside) else nearest(importer, layout.ending_with(join(module)))
        # The index joins the parts of a name that is spelt out in full with dots.
        namespace = module.replace(".", "\\")
        return layout.in_package(namespace) or layout.in_package(f"{layout.package_of(importer)}\\{namespace}")

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return in_vendor(installed, importer, module.replace(".", "\\").lstrip("\\"))

    def module_named_after(self, scope: str, name: str) -> str | None:
        return self.submodule(scope, name) if name[:1].isupper() else None

    def submodule(self, module: str, name: str) -> str:
        return f"{module}\\{name}".lstrip("\\")

    def neighbours(self, layout: Layout, path: str) -> Sequence[str]:
        return [other for other in layout.in_package(layout.package_of(path)) if other != path]

    def sees(self, layout: Layout, path: str, other: str) -> bool:
        return not layout.package_of(other)
