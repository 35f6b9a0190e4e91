"""What `go.mod` and `go.work` say about where a module's source is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from caretd_parsers.grammar.paths import is_absolute, join, newest_first

_DIRECTIVE = re.compile(r"^[ \t]*(\w+)[ \t]*(?:\(([^)]*)|(.*))", re.MULTILINE)
_WORD = re.compile(r'"([^"]*)"|`([^`]*)`|(\S+)')


class Manifest(NamedTuple):
    """A `go.mod` or a `go.work`."""

    folder: str
    module: str
    required: dict[str, str]
    replaced: dict[tuple[str, str], list[str]]  # by the module, and its version or ""
    used: list[str]


class Source(NamedTuple):
    """Where a module comes from: a folder, or else the module cache."""

    folder: str | None
    module: str = ""
    version: str = ""


@lru_cache(maxsize=1024)
def read_manifest(folder: str, text: str) -> Manifest:
    name, manifest = "", Manifest(folder, "", {}, {}, [])
    for verb, block, line in _DIRECTIVE.findall(re.sub("//.*", "", text)):
        for entry in (block or line).split("\n"):
            match verb, *("".join(word).replace("\\", "/") for word in _WORD.findall(entry)):
                case "module", module:
                    name = module
                case "require", module, version:
                    manifest.required[module] = version
                case "replace", module, "=>", *target if target:
                    manifest.replaced[module, ""] = target
                case "replace", module, version, "=>", *target if target:
                    manifest.replaced[module, version] = target
                case "use", path if not is_absolute(path):
                    manifest.used.append(join(folder, path))
    return manifest._replace(module=name)


def main_manifests(read: Callable[[str], str], above: Iterable[str]) -> list[Manifest]:
    """The nearest `go.mod` in these folders; or the nearest `go.work` with all of its modules, if that is one."""
    own: list[Manifest] = []
    folders = list(above)
    for at, folder in enumerate(folders):
        if text := read(join(folder, "go.mod")):
            own, folders = [read_manifest(folder, text)], folders[at:]
            break
    for work in (read_manifest(folder, text) for folder in folders if (text := read(join(folder, "go.work")))):
        used = [read_manifest(folder, read(join(folder, "go.mod"))) for folder in work.used]
        # Above the workspace, the same folder has another spelling.
        names = [each.module for each in used] if is_absolute(work.folder) else []
        return [work, *used] if all(each in used or each.module in names for each in own) else own
    return own


def sources_of(manifests: Sequence[Manifest], package: str) -> Iterator[tuple[Source, str]]:
    """The modules that may hold a package, the longest name first, each with the package's folder in it."""
    parts = package.split("/")
    for length in range(len(parts), 0, -1):
        if source := _source_of(manifests, "/".join(parts[:length])):
            yield source, "/".join(parts[length:])


def _source_of(manifests: Sequence[Manifest], module: str) -> Source | None:
    if own := [each for each in manifests if each.module == module]:
        return Source(own[0].folder)
    version = "".join(newest_first(each.required[module] for each in manifests if module in each.required)[:1])
    for each in manifests:
        if target := each.replaced.get((module, version)) or each.replaced.get((module, "")):
            is_folder = target[0].startswith(".")
            return Source(join(each.folder, target[0])) if is_folder else Source(None, target[0], "".join(target[1:]))
    return Source(None, module, version) if version else None
