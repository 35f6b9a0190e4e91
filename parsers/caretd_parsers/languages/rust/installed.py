"""The crates that a package depends on, at their locked versions, and those of the standard library."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from caretd_parsers.grammar.modules import HomeKind, InstalledFiles
from caretd_parsers.grammar.paths import folder_of, join, newest_first
from caretd_parsers.grammar.tables import table
from caretd_parsers.languages.rust.manifests import Dependency, dependencies, library_root, locked_in, manifest_in

_STANDARD = {"std": "std", "core": "core", "alloc": "alloc", "alloc_crate": "alloc"}
_CHECKOUT = re.compile(r"git\+.*#([0-9a-f]{7})[0-9a-f]*")
_PLAIN_NAME = re.compile(r"[\w-]+")
_IMPLEMENTED = re.compile(r"^[ \t]*impl\b(?:<.*?>)? +(?:[^{\n]* for +)?(?:\w+::)*(\w+)", re.MULTILINE)
_DECLARED = re.compile(r"^[ \t]*pub (?:struct|enum|union) (\w+)", re.MULTILINE)
_MAX_FILES = 400  # of one crate, searched for `impl` blocks


def standard_crate(installed: InstalledFiles, name: str) -> list[str]:
    homes = installed.homes(HomeKind.RUST_SOURCE) if name in _STANDARD else ()
    return [join(home.folder, _STANDARD[name], "src/lib.rs") for home in homes]


def dependency_crate(installed: InstalledFiles, importer: str, name: str) -> list[str]:
    """The root file of the crate that `importer` knows by this name."""
    if any(importer.startswith(f"{home.folder}/") for home in installed.homes(HomeKind.RUST_SOURCE)):
        return standard_crate(installed, name)
    above = tuple(at for at in installed.above(importer) if installed.has(join(at, "Cargo.toml")))
    wanted = installed.cached((dependencies, above), lambda: list(dependencies(installed, above)))
    # Only its own manifest gives a library's name, so the likeliest is read first.
    for dependency in sorted(wanted, key=lambda each: each.name_in(installed, None) != name):
        if name not in _STANDARD and _PLAIN_NAME.fullmatch(dependency.package):
            folder = _package(installed, importer, above, dependency)
            if folder is not None and dependency.name_in(installed, folder) == name:
                return library_root(installed, folder)
    return []


def implementing(installed: InstalledFiles, path: str) -> Sequence[str]:
    """The files of its crate that have an `impl` block for a type that it declares."""
    if not (declared := set(_DECLARED.findall(installed.read(path)))):
        return ()
    top = next((join(at, "src") for at in installed.above(path) if installed.has(join(at, "Cargo.toml"))), "")
    is_standard = any(path.startswith(f"{home.folder}/") for home in installed.homes(HomeKind.RUST_SOURCE))
    if is_standard or not path.startswith(f"{top}/"):
        return ()
    is_fixed = any(path.startswith(f"{home.folder}/") for home in installed.homes(HomeKind.CARGO))
    blocks = _blocks_of_unpacked(top) if is_fixed else {}
    if not blocks:
        blocks |= installed.cached(("impl blocks", top), lambda: dict(_blocks_under(installed, top)))
    return [other for other, types in blocks.items() if other != path and not declared.isdisjoint(types)]


@lru_cache(maxsize=256)
def _blocks_of_unpacked(top: str) -> dict[str, set[str]]:
    """Filled once, since Cargo never changes a version that it has unpacked."""
    return {}


def _blocks_under(installed: InstalledFiles, top: str) -> Iterator[tuple[str, set[str]]]:
    """Each file, and the types that it adds to without declaring them."""
    paths = [top]
    for at, path in enumerate(paths):
        if at > _MAX_FILES:
            return
        if not path.endswith(".rs"):
            paths += (join(path, name) for name in installed.names_in(path))
        elif text := installed.read(path):
            yield path, set(_IMPLEMENTED.findall(text)).difference(_DECLARED.findall(text))


def _package(installed: InstalledFiles, importer: str, above: tuple[str, ...], dependency: Dependency) -> str | None:
    folders = chain(dependency.folders, _unpacked(installed, importer, dependency.package, dependency.version))
    question = _package, above, *dependency[:3]
    return installed.cached(question, lambda: next((at for at in folders if library_root(installed, at)), None))


def _unpacked(installed: InstalledFiles, importer: str, package: str, required: str) -> Iterator[str]:
    for version, source in _versions(installed, importer, package, required):
        if checkout := _CHECKOUT.fullmatch(source):
            yield from _in_checkouts(installed, package, checkout[1])
        elif source:
            yield from (join(registry, f"{package}-{version}") for registry in _registries(installed))
        for folder in installed.above("Cargo.lock"):
            yield from (join(folder, "vendor", each) for each in (f"{package}-{version}", package))


def _versions(installed: InstalledFiles, importer: str, package: str, required: str) -> list[tuple[str, str]]:
    """With their sources: the locked ones that fit, or without a lock those that are unpacked."""
    is_unpacked = any(importer.startswith(f"{home.folder}/") for home in installed.homes(HomeKind.CARGO))
    locks = (
        installed.read(join(at, "Cargo.lock")) for at in installed.above("Cargo.lock" if is_unpacked else importer)
    )
    versions = locked_in(next(filter(None, locks), "")).get(package) or {
        found[1]: "registry"
        for registry in _registries(installed)
        for name in installed.names_in(registry)
        if name.startswith(package) and (found := re.fullmatch(r"-(\d+\.\d.*)", name.removeprefix(package)))
    }
    series = re.match(r"[\^~=]? *((?:0\.)*\d+)", required)
    fitting = [version for version in versions if series and f"{version}.".startswith(f"{series[1]}.")]
    return [(version, versions[version]) for version in newest_first(fitting or versions)]


def _registries(installed: InstalledFiles) -> list[str]:
    homes = (home.folder for home in installed.homes(HomeKind.CARGO) if home.folder.endswith("registry/src"))
    return [join(home, name) for home in homes for name in installed.names_in(home)]


def _in_checkouts(installed: InstalledFiles, package: str, commit: str) -> Iterator[str]:
    homes = (home.folder for home in installed.homes(HomeKind.CARGO) if folder_of(home.folder).endswith("git"))
    folders = [join(home, name, commit) for home in homes for name in installed.names_in(home)]
    for _ in range(3):  # the package may be one of a workspace
        yield from (at for at in folders if table(manifest_in(installed, at), "package").get("name") == package)
        folders = [join(folder, name) for folder in folders for name in installed.names_in(folder)]
