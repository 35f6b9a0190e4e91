"""What `Cargo.toml` and `Cargo.lock` say. A broken one says nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from caretd_parsers.grammar.modules import Files
from caretd_parsers.grammar.paths import is_absolute, join
from caretd_parsers.grammar.tables import Table, read_toml, strings, table

_KINDS = ("dependencies", "dev-dependencies", "build-dependencies")
_LOCKED = re.compile(r'^name = "([\w-]+)"\nversion = "(\d[\w.+-]*)"\n(?:source = "(.*)")?', re.MULTILINE)


class Dependency(NamedTuple):
    """One entry of a package's dependencies, with what it inherits from its workspace."""

    package: str
    alias: str  # "" if it keeps the name of its library
    version: str
    folders: list[str]  # of its `path`, or of a `[patch]` for it

    def name_in(self, files: Files, folder: str | None) -> str:
        """What the code calls it, if it is the package in this folder."""
        return (self.alias or (folder is not None and library_name(files, folder)) or self.package).replace("-", "_")


@lru_cache(maxsize=8)
def locked_in(text: str) -> Mapping[str, Mapping[str, str]]:
    """For each package, the source of each version. Cargo alone writes this long file, so its layout is fixed."""
    packages: dict[str, dict[str, str]] = {}
    for name, version, source in _LOCKED.findall(text):
        packages.setdefault(name, {})[version] = source
    return packages


def manifest_in(files: Files, package: str) -> Table:
    return read_toml(files.read(join(package, "Cargo.toml")))


def library_name(files: Files, package: str) -> str:
    manifest = manifest_in(files, package)
    return str(table(manifest, "lib").get("name") or table(manifest, "package").get("name", "")).replace("-", "_")


def library_root(files: Files, package: str) -> list[str]:
    root = join(package, str(table(manifest_in(files, package), "lib").get("path", "src/lib.rs")))
    return [root] if files.has(root) else []


def dependencies(files: Files, above: Iterable[str]) -> Iterator[Dependency]:
    """Those of the nearest package. `above` are the folders from a file upwards."""
    manifests = [(folder, found) for folder in above if (found := manifest_in(files, folder))]
    if not manifests:
        return
    own, manifest = manifests[0]
    manifests += (
        (at := join(own, each), manifest_in(files, at)) for each in strings(manifest.get("package"), ["workspace"])
    )
    top, shared = next((each for each in manifests if "workspace" in each[1]), manifests[0])
    holders = (manifest, *table(manifest, "target").values())
    for key, entry in (item for holder in holders for kind in _KINDS for item in table(holder, kind).items()):
        base = own
        if table(entry).get("workspace"):
            base, entry = top, table(shared, "workspace", "dependencies").get(key)
        settings = table(entry) or {"version": entry}
        package = str(settings.get("package", key))
        patches = table(shared, "patch", str(settings.get("git", settings.get("registry", "crates-io"))))
        places = [(base, settings)] if "path" in settings else []
        places += (
            (top, table(patch)) for name, patch in patches.items() if table(patch).get("package", name) == package
        )
        folders = [join(at, path) for at, each in places for path in strings(each.get("path")) if not is_absolute(path)]
        yield Dependency(package, key if "package" in settings else "", str(settings.get("version", "")), folders)
