"""Rust's module tree, by where the files lie, and the crates of the workspace, by their `Cargo.toml`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from caretd_parsers.grammar.modules import Files, InstalledFiles, Layout, ModuleRules
from caretd_parsers.grammar.paths import folder_of, folders_above, join, nearest
from caretd_parsers.grammar.tables import strings
from caretd_parsers.languages.rust.installed import dependency_crate, implementing, standard_crate
from caretd_parsers.languages.rust.manifests import dependencies, library_name, library_root, manifest_in

_ROOT_FILES = ("lib.rs", "main.rs")
_TARGET_FOLDERS = ("tests", "examples", "benches", "src/bin")  # each file directly inside is a crate
_PRELUDE = {
    "Box": "alloc::boxed",
    "Iterator": "core::iter::traits::iterator",
    "Option": "core::option",
    "Result": "core::result",
    "String": "alloc::string",
    "Vec": "alloc::vec",
}


class RustModules(ModuleRules):
    """How Rust finds the module or crate of a path."""

    manifests = ("Cargo.toml",)
    has_globals = True
    implicit_modules = True
    separator = "::"

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        return _follow(layout, importer, module, partial(_library, layout, importer))

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        return _follow(installed, importer, module, partial(dependency_crate, installed, importer))

    def locate_standard(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        first, _, rest = module.partition("::")
        roots = standard_crate(installed, first)
        return self.locate_installed(installed, roots[0], f"crate::{rest}") if roots and rest else roots

    def sees(self, layout: Layout, path: str, other: str) -> bool:
        return _package_of(layout, path) == _package_of(layout, other)

    def prelude(self, name: str) -> Sequence[str]:
        return [_PRELUDE[name]] if name in _PRELUDE else []

    def additions(self, installed: InstalledFiles, paths: Sequence[str]) -> Sequence[str]:
        return [other for path in paths for other in implementing(installed, path)]

    def submodule(self, module: str, name: str) -> str:
        return f"{module}::{name}"

    def split(self, module: str) -> tuple[str, str]:
        outer, _, name = module.rpartition("::")
        return outer, name


def _follow(layout: Files, importer: str, module: str, crate_named: Callable[[str], list[str]]) -> list[str]:
    first, *rest = module.split("::")
    if first == "crate":
        files = _crate_roots(layout, importer)
    elif first in ("self", "super"):
        files, rest = [importer], [first] * (first == "super") + rest
    else:
        files = _step(layout, importer, first) or crate_named(first)
    is_nested = files and len(rest) > 1 and rest[-1] != "super" and not rest[-1].endswith(".rs")
    if is_nested and (found := _step(layout, _through_folders(layout, files[0], rest[:-1]), rest[-1])):
        return found
    for name in rest:
        files = _step(layout, files[0], name) if files else []
    return files


def _through_folders(layout: Files, path: str, names: Sequence[str]) -> str:
    """The file that a module would have. One that is written inline has none, but its folder may hold submodules."""
    for name in names:
        is_folders = path.endswith("/mod.rs") or _is_root(layout, path)
        own = folder_of(path) if is_folders else path.removesuffix(".rs")
        path = join(folder_of(own) if name == "super" else join(own, name.removeprefix("r#")), "mod.rs")
    return path


def _step(layout: Files, path: str, name: str) -> list[str]:
    folder = folder_of(path)
    if name.endswith(".rs"):  # from `#[path]`
        return _existing(layout, join(folder, name))
    if name == "super":
        folder = folder_of(folder) if path.endswith("/mod.rs") else folder
        return _existing(layout, f"{folder}.rs", join(folder, "mod.rs")) or _crate_roots(layout, path)
    owns_folder = path.endswith("/mod.rs") or _is_root(layout, path)
    stem = join(folder if owns_folder else path.removesuffix(".rs"), name.removeprefix("r#"))
    return [found for found in _existing(layout, f"{stem}.rs", f"{stem}/mod.rs") if found != path]


def _is_root(layout: Files, path: str) -> bool:
    package = _package_of(layout, path)
    return (
        path.rpartition("/")[2] in _ROOT_FILES
        or folder_of(path) in (join(package, folder) for folder in _TARGET_FOLDERS)
        or path in (join(package, "build.rs"), *_declared_roots(layout, package))
    )


def _crate_roots(layout: Files, path: str) -> list[str]:
    """Only `mod` statements tell whether a file is the library's or the program's, so it may be either's."""
    package = _package_of(layout, path)
    declared = list(_declared_roots(layout, package))
    if path.rpartition("/")[2] in _ROOT_FILES or path in declared:
        return [path]
    for folder in folders_above(path):
        usual = [join(folder, name) for name in _ROOT_FILES]
        if roots := _existing(layout, *usual) or [root for root in declared if folder_of(root) == folder]:
            return roots
        if folder == package or _is_root(layout, path):
            break
    return [path]


def _library(layout: Layout, importer: str, name: str) -> list[str]:
    """A package sees only itself and what it depends on. One that lists nothing yet may mean any."""
    package = _package_of(layout, importer)
    crates = layout.cached((_crates, package), partial(_crates, layout, package))
    if name in crates or len(crates) > 1:
        return [] if (folder := crates.get(name)) is None else library_root(layout, folder)
    named = (each for each in map(folder_of, layout.ending_with("Cargo.toml")) if library_name(layout, each) == name)
    return nearest(importer, (root for each in named for root in library_root(layout, each)))


def _crates(layout: Layout, package: str) -> dict[str, str | None]:
    """The folder of each by its name. None for one that is installed."""
    crates: dict[str, str | None] = {library_name(layout, package): package}
    for dependency in dependencies(layout, folders_above(join(package, "Cargo.toml"))):
        folder = next(iter(dependency.folders), None)
        crates[dependency.name_in(layout, folder)] = folder
    return crates


def _declared_roots(layout: Files, package: str) -> Iterator[str]:
    targets = [manifest_in(layout, package).get(kind) for kind in ("lib", "bin", "test", "bench", "example")]
    for path in strings(targets, ["path"]):
        yield from _existing(layout, join(package, path))


def _package_of(layout: Files, path: str) -> str:
    return next((folder for folder in folders_above(path) if layout.has(join(folder, "Cargo.toml"))), "")


def _existing(layout: Files, *paths: str) -> list[str]:
    return [path for path in paths if layout.has(path)]
