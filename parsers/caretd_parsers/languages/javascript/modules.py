"""The import rules of JavaScript and TypeScript."""

from __future__ import annotations

import re
from collections.abc import Sequence
from posixpath import splitext

from caretd_parsers.grammar.modules import InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, join, relative
from caretd_parsers.languages.javascript import aliases, nuxt
from caretd_parsers.languages.javascript.specifiers import SUFFIX, in_libraries, in_workspace, is_built

_TWIN = re.compile(r"(.*)\.(?:d\.([cm]?)ts|([cm]?)jsx?)")
_LIBRARIES = {
    "lib:language": re.compile(r"lib\.es(?:5|20\d\d\.(?:array|collection|core|object|promise|string))\.d\.ts"),
    "lib:browser": re.compile(r"lib\.dom\.d\.ts"),
}


class NodeModules(ModuleRules):
    """How JavaScript and TypeScript find an imported module."""

    # A `tsconfig.json` may extend a file of any name.
    manifests = (".json", ".jsonc", "pnpm-workspace.yaml", *aliases.CONFIGURATIONS)
    default_exports = True
    has_globals = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        if module.startswith(nuxt.COMPONENTS):
            return nuxt.component(layout, importer, module.removeprefix(nuxt.COMPONENTS))
        return in_workspace(layout, importer, module)

    def is_built(self, layout: Layout, importer: str, module: str) -> bool:
        return is_built(layout, importer, module)

    def module_for(self, layout: Layout, importer: str, path: str, model: str) -> str:
        way = relative(folder_of(importer), path)
        way = way if way.startswith("../") else f"./{way}"
        if not (suffix := SUFFIX.search(model)):
            return SUFFIX.sub(lambda own: own[1] and f".{own[1]}js", way).removesuffix("/index")
        return SUFFIX.sub(r".\1js", way) if "j" in suffix[0] and way.endswith(("ts", "tsx")) else way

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

    def twins(self, path: str) -> Sequence[str]:
        found = _TWIN.fullmatch(path)
        stem, letter = (found[1], found[2] or found[3] or "") if found else ("", "")
        return [f"{stem}.{letter}js", f"{stem}.jsx", f"{stem}.d.{letter}ts"] if found else ()

    def shares_private(self, path: str, other: str) -> bool:
        return path == other

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return in_libraries(installed, importer, module)

    def locate_standard(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        """TypeScript 7 keeps these files in a package for each platform, which pnpm hoists into a folder of its own."""
        for top in (join(folder, "node_modules") for folder in installed.above(importer) if module in _LIBRARIES):
            scopes = (join(top, inside, "@typescript") for inside in ("", ".pnpm/node_modules", ".bun/node_modules"))
            native = (join(scope, name) for scope in scopes for name in installed.names_in(scope))
            for folder in (join(package, "lib") for package in (join(top, "typescript"), *native)):
                if names := list(filter(_LIBRARIES[module].fullmatch, installed.names_in(folder))):
                    return [join(folder, name) for name in names]
        return ()

    def library_asker(self, importer: str) -> str:
        return join(folder_of(importer), "index" + splitext(importer)[1])

    def standard_asker(self, importer: str) -> str:
        return join(folder_of(importer), "index.ts")

    def prelude(self, name: str) -> Sequence[str]:
        return list(_LIBRARIES)
