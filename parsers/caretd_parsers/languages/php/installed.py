"""The classes in Composer's `vendor`, by its class map and by the namespaces of its installed packages."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from caretd_parsers.grammar.modules import InstalledFiles
from caretd_parsers.grammar.paths import join

_MAPPED = re.compile(r"^ *'([^']+)' => \$vendorDir \. '/([^']+)'", re.MULTILINE)


def in_vendor(installed: InstalledFiles, importer: str, name: str) -> Sequence[str]:
    for folder in (join(folder, "vendor/composer") for folder in installed.above(importer)):
        if file := _class_map(installed.read(join(folder, "autoload_classmap.php"))).get(name):
            return [join(folder, "..", file)]
        for prefix, inside in _namespaces(installed.read(join(folder, "installed.json"))):
            path = join(folder, inside, name.removeprefix(prefix).replace("\\", "/")) + ".php"
            if name.startswith(prefix) and installed.has(path):
                return [path]
    return ()


@lru_cache(maxsize=8)
def _class_map(script: str) -> Mapping[str, str]:
    return {name.replace("\\\\", "\\"): file for name, file in _MAPPED.findall(script)}


@lru_cache(maxsize=8)
def _namespaces(listing: str) -> Sequence[tuple[str, str]]:
    """Each with the folder of its classes, the longest first."""
    found: list[tuple[str, str]] = []
    with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
        listed = json.loads(listing)
        for package in listed if isinstance(listed, list) else listed["packages"]:
            root = package.get("install-path") or f"../{package['name']}"
            for standard in ("psr-4", "psr-0"):
                for prefix, folders in ((package.get("autoload") or {}).get(standard) or {}).items():
                    repeated = prefix.replace("\\", "/") if standard == "psr-0" else ""
                    folders = [folders] if isinstance(folders, str) else folders
                    found += ((prefix, join(root, folder, repeated)) for folder in folders)
    return sorted(found, key=lambda entry: -len(entry[0]))
