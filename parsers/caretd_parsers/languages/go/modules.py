"""Go's packages: a folder each, named by the `go.mod` above it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from caretd_parsers.grammar.modules import InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, folders_above, is_sample, is_under, join, nearest, relative
from caretd_parsers.languages.go.installed import in_goroot, in_modules
from caretd_parsers.languages.go.manifests import Manifest, main_manifests, read_manifest, sources_of


class GoModules(ModuleRules):
    """How Go finds an imported package."""

    manifests = ("go.mod", "go.work")
    separator = "/"
    shares_packages = True

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        for folder in _folders(layout, importer, module):
            inside = [path for path in layout.files_in(folder) if path.endswith(".go")]
            if files := [path for path in inside if not _is_test(path)]:
                # A package's external tests also see its own tests, which is what an `export_test.go` is for.
                tests = filter(_is_test, inside) if _is_test(importer) and folder == folder_of(importer) else ()
                return [*files, *(each for each in tests if not layout.package_of(each).endswith("_test"))]
        return ()

    def module_for(self, layout: Layout, importer: str, path: str, model: str) -> str:
        for folder in folders_above(path):
            if name := _manifest_in(layout, folder).module:
                return join(name, relative(folder, folder_of(path)))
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


def _folders(layout: Layout, importer: str, package: str) -> Iterator[str]:
    above = list(folders_above(importer))
    main = layout.cached((main_manifests, above[0]), lambda: main_manifests(partial(_read, layout), above))
    sources = list(sources_of(main, package))
    yield from (join(source.folder, inside) for source, inside in sources if source.folder is not None)
    modules = layout.cached(_modules, partial(_modules, layout))
    if not sources:  # nothing says where it is
        for name in (package, *folders_above(package)):
            roots = [manifest for manifest in modules.get(name, ()) if not is_sample(importer, manifest)]
            yield from (join(folder_of(root), package[len(name) + 1 :]) for root in nearest(importer, roots))
    # A vendored copy or a GOPATH has the whole path. Without any go.mod, a part of it has to do.
    parts = package.split("/")
    if "." in parts[0] or not modules:
        for skipped in range(1 if modules else max(len(parts) - 1, 1)):
            folders = layout.folders_ending_with(tail := "/".join(parts[skipped:]))
            tops = {folder: folder[: -len(tail)].removesuffix("vendor/").rstrip("/") for folder in folders}
            yield from nearest(importer, (each for each in folders if not main or is_under(tops[each], importer)))
        if not modules and len(parts) > 1:
            yield parts[-1]


def _read(layout: Layout, path: str) -> str:
    """Git often ignores a `go.work`."""
    return layout.read_unindexed(path) if path.endswith("go.work") else layout.read(path)


def _modules(layout: Layout) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for path in layout.ending_with("go.mod"):
        if name := _manifest_in(layout, folder_of(path)).module:
            by_name.setdefault(name, []).append(path)
    return by_name


def _manifest_in(layout: Layout, folder: str) -> Manifest:
    return read_manifest(folder, layout.read(join(folder, "go.mod")))


def _is_test(path: str) -> bool:
    return path.endswith("_test.go")
