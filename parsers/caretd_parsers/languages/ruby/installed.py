"""The files of installed gems, at the versions of `Gemfile.lock`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from caretd_parsers.grammar.modules import HomeKind, InstalledFiles
from caretd_parsers.grammar.paths import folder_of, join, newest_first

_LOCKED = re.compile(r"^    (\w[\w.-]*) \((\d[\w.-]*)\)$", re.MULTILINE)
_REQUIRE_PATHS = re.compile(r"\.require_paths = (.*)")
_UNPACKED = re.compile(r"(.+?)-\d+\..*")


def in_gems(installed: InstalledFiles, importer: str, feature: str) -> Sequence[str]:
    file = f"{feature.removesuffix('.rb')}.rb"
    if feature.startswith("."):
        folders: Sequence[str] = [folder_of(importer)]
    else:
        places = tuple(installed.above("Gemfile.lock" if "/gems/" in importer else importer))
        folders = installed.cached(("load path", places), lambda: list(_load_path(installed, places)))
        top = file.partition("/")[0]
        folders = [folder for folder in folders if top in installed.names_in(folder)]
    return next(([path] for folder in folders if installed.has(path := join(folder, file))), ())


def _load_path(installed: InstalledFiles, places: Sequence[str]) -> Iterator[str]:
    bundles = [join(place, "vendor/bundle/ruby") for place in places]
    homes = [join(bundle, version) for bundle in bundles for version in installed.names_in(bundle)]
    homes += (home.folder for home in installed.homes(HomeKind.GEMS))
    lock = next(filter(None, (installed.read(join(place, "Gemfile.lock")) for place in places)), "")
    locked, seen = {f"{name}-{version}" for name, version in _LOCKED.findall(lock)}, set[str]()
    for home in homes:
        for name in newest_first(installed.names_in(join(home, "gems"))):
            if (gem := _UNPACKED.fullmatch(name)) and gem[1] not in seen and (name in locked or not lock):
                seen.add(gem[1])
                listed = _REQUIRE_PATHS.search(installed.read(join(home, "specifications", f"{name}.gemspec")))
                paths = re.findall(r'"([^"]*)"', listed[1]) if listed else ["lib"]
                yield from (join(home, "gems", name, path) for path in paths)
