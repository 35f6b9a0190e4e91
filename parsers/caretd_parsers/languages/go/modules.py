"""Go's packages: a folder each, named by the `go.mod` above it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from caretd_parsers.grammar.modules import InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, folders_above, join, nearest, relative
from caretd_parsers.languages.go.installed import in_goroot, in_modules

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_LOCAL_REPLACEMENT = re.compile(r"^\s*(?:replace\s+)?([^\s/]\S*)(?: +v\S+)?\s+=>\s+(\.\S*)", re.MULTILINE)


class GoModules(ModuleRules):
    manifests = ("go.mod",)
    separator = "/"
    shares_packages = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        for folder in _folders(layout, importer, module):
            if files := [path for path in layout.files_in(folder) if path.endswith(".go") and not _is_test(path)]:
                return files
        return ()

    def module_for(self, layout: Layout, importer: str, path: str, model: str) -> str:
        for folder in folders_above(path):
            if name := _MODULE.search(layout.read(join(folder, "go.mod"))):
                return join(name[1], relative(folder, folder_of(path)))
        return ""

    def write_import(self, module: str, name: str, alias: str, model: str) -> str:
        return f'import "{module}"'

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return in_modules(installed, importer, module)

    def locate_standard(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return in_goroot(installed, module)

    def additions(self, installed: InstalledFiles, paths: Sequence[str]) -> Sequence[str]:
        return paths

    def shares_private(self, path: str, other: str) -> bool:
        return folder_of(path) == folder_of(other)

    def neighbours(self, layout: Layout, path: str) -> Sequence[str]:
        package = layout.package_of(path)
        return [
            other
            for other in layout.files_in(folder_of(path))
            if other != path
            and other.endswith(".go")
            and (_is_test(path) or not _is_test(other))
            and (not package or layout.package_of(other) == package)
        ]


def _folders(layout: Layout, importer: str, module: str) -> Iterator[str]:
    above = [join(folder, "go.mod") for folder in folders_above(importer)]
    roots = [
        (name, join(folder_of(manifest), target))
        for manifest in above
        for name, target in _LOCAL_REPLACEMENT.findall(layout.read(manifest))
    ]
    for manifest in [*above, *layout.ending_with("go.mod")]:
        roots += [(name, folder_of(manifest)) for name in _MODULE.findall(layout.read(manifest))]
    for name, root in sorted(roots, key=lambda root: -len(root[0])):
        if f"{module}/".startswith(f"{name}/"):
            yield join(root, module[len(name) + 1 :])
    # A vendored copy or a GOPATH has the whole path. Without any go.mod, a part of it has to do.
    parts = module.split("/")
    if "." in parts[0] or not roots:
        for skipped in range(1 if roots else max(len(parts) - 1, 1)):
            yield from nearest(importer, layout.folders_ending_with("/".join(parts[skipped:])))
        if not roots and len(parts) > 1:
            yield parts[-1]


def _is_test(path: str) -> bool:
    return path.endswith("_test.go")
