"""Reads JSON manifests, and what a `package.json` says about its modules. A broken manifest says nothing."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from typing import Any

from caretd_parsers.grammar.modules import Files
from caretd_parsers.grammar.paths import join
from caretd_parsers.grammar.tables import strings, table

Manifest = Mapping[str, Any]

_STRING = r'("(?:\\.|[^"\\])*")'
_COMMENTS = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMAS = re.compile(_STRING + r"|,(?=\s*[]}])")


@lru_cache(maxsize=1024)
def read_manifest(text: str) -> Manifest:
    try:
        return parse_manifest(text)
    except (ValueError, RecursionError):
        return {}


def parse_manifest(text: str) -> Manifest:
    """JSON, with the comments and trailing commas that TypeScript allows. An error has the right line and column."""
    plain = _TRAILING_COMMAS.sub(_blank_unless_string, _COMMENTS.sub(_blank_unless_string, text))
    manifest = json.loads(plain) if plain.strip() else {}
    if not isinstance(manifest, dict):
        raise ValueError("it is not a JSON object")
    return manifest


def _blank_unless_string(found: re.Match[str]) -> str:
    return found[1] or re.sub(".", " ", found[0])


def package_in(files: Files, folder: str) -> Manifest:
    return read_manifest(files.read(join(folder, "package.json")))


def split_specifier(module: str) -> tuple[str, str]:
    """The package's name, and the path inside it."""
    parts, length = module.split("/"), 2 if module.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def entry_points(package: Manifest, subpath: str, conditions: Container[str]) -> Iterator[str]:
    """The paths in a package that may hold `subpath`, which is "" for itself. What `exports` chooses comes first."""
    exports, name = package.get("exports"), f"./{subpath}" if subpath else "."
    exports = table(exports) if any(key.startswith(".") for key in table(exports)) else {".": exports}
    yield from mapped(exports, name, conditions)
    yield from unexported(package, subpath, conditions)
    yield from mapped(exports, name)  # the chosen one may be a build's output, and another its source
    yield subpath or "./"


def unexported(package: Manifest, subpath: str, conditions: Container[str]) -> Iterator[str]:
    """By the fields that are older than `exports`."""
    declared = [subpath] if subpath else list(strings([package.get("types"), package.get("typings")]))
    # Ranges with an upper end serve compilers that are long out of use.
    versioned = next((paths for ranges, paths in table(package, "typesVersions").items() if "<" not in ranges), None)
    typed = [
        target for name in declared or ["index.d.ts"] for target in mapped(table(versioned), join(name))
    ] + declared
    plain = [subpath] if subpath else list(strings([package.get("source"), package.get("main"), package.get("module")]))
    yield from typed + plain if "types" in conditions else plain + typed


def mapped(targets: Manifest, name: str, conditions: Container[str] | None = None) -> Iterator[str]:
    """The targets of `name` itself, or else those of the one pattern that fits it best."""
    if name in targets:
        yield from strings(targets[name], conditions)
        return
    for pattern in sorted(targets, key=lambda pattern: (-pattern.find("*"), -len(pattern))):
        prefix, star, suffix = pattern.partition("*")
        if star and name.startswith(prefix) and name[len(prefix) :].endswith(suffix):
            matched = name[len(prefix) : len(name) - len(suffix)]
            yield from (target.replace("*", matched) for target in strings(targets[pattern], conditions))
            return
