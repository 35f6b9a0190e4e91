"""Python's imports among installed packages, and in typeshed's standard library."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from functools import partial

from caretd_parsers.grammar.modules import Home, HomeKind, InstalledFiles
from caretd_parsers.grammar.paths import folder_of, is_absolute, is_under, join

PIXI = ".pixi/envs"  # it holds one environment for each name
OWN_ENVIRONMENTS = (".venv", "venv", "env", f"{PIXI}/default")

_STUBS_FIRST = ("/__init__.pyi", ".pyi", "/__init__.py", ".py")
# What these give is known by name, and their stubs do not say what it means.
_KNOWN_BY_NAME = frozenset({"_typeshed", "abc", "builtins", "collections.abc", "typing", "typing_extensions"})


def relative_stem(importer: str, module: str) -> str:
    name = module.lstrip(".")
    return join(folder_of(importer), *[".."] * (len(module) - len(name) - 1), name.replace(".", "/"))


def in_packages(installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
    if module.startswith("."):
        stem = relative_stem(importer, module)
        # A package of stubs may cover only a part of its library.
        return _first(installed, stem) or _first(installed, stem.replace("-stubs/", "/"))
    if module in _KNOWN_BY_NAME:
        return ()
    if any(importer.startswith(f"{home.folder}/") for home in installed.homes(HomeKind.TYPESHED)):
        return in_typeshed(installed, module)
    package, *rest = module.split(".")
    if package in sys.stdlib_module_names:
        return ()
    for top in (f"{package}-stubs", package):
        for home in installed.cached(("sites", folder_of(importer)), lambda: list(_sites(installed, importer))):
            if not home.package:
                if top not in installed.cached(("packages", home.folder), partial(_packages_in, installed, home)):
                    continue
                stem = join(home.folder, top, *rest)
            elif f"{module}.".startswith(f"{home.package}.") and top == package:
                stem = join(home.folder, module.removeprefix(home.package).replace(".", "/"))
            else:
                continue
            if found := _first(installed, stem):
                return found
    return ()


def in_typeshed(installed: InstalledFiles, module: str) -> Sequence[str]:
    stems = (join(home.folder, module.replace(".", "/")) for home in installed.homes(HomeKind.TYPESHED))
    return _first(installed, next(stems, ""))


def _packages_in(installed: InstalledFiles, site: Home) -> set[str]:
    return {name.partition(".")[0] for name in installed.names_in(site.folder)}


def _first(installed: InstalledFiles, stem: str) -> list[str]:
    return next(([stem + ending] for ending in _STUBS_FIRST if stem and installed.has(stem + ending)), [])


def _sites(installed: InstalledFiles, importer: str) -> Iterator[Home]:
    """A part of a workspace may have an environment of its own."""
    homes, above = installed.homes(HomeKind.PYTHON), list(installed.above(importer))
    own = {folder: [Home(site) for site in _sites_in(installed, folder)] for folder in above}
    parts = [folder for folder in above if folder and is_under(folder, importer)]
    if is_absolute(importer):  # a library goes on in its own environment
        parts += (home.part for home in homes if is_under(home.folder, importer))
    for part in parts:
        yield from (*own.get(part, ()), *(home for home in homes if home.part == part))
    yield from (home for home in homes if not home.part)
    yield from (home for folder in above for home in own[folder])
    if not any(home.part in parts for home in homes):
        yield from homes


def _sites_in(installed: InstalledFiles, folder: str) -> Iterator[str]:
    named = (f"{PIXI}/{name}" for name in installed.names_in(join(folder, PIXI)))
    for environment in (join(folder, name) for name in dict.fromkeys([*OWN_ENVIRONMENTS, *named])):
        for version in installed.names_in(f"{environment}/lib"):
            if version.startswith(("python", "pypy")):
                yield f"{environment}/lib/{version}/site-packages"
        if "site-packages" in installed.names_in(f"{environment}/Lib"):
            yield f"{environment}/Lib/site-packages"
