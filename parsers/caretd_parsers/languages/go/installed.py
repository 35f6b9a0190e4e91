"""Go's packages outside the workspace's own modules: `replace`, `vendor`, the module cache, `GOPATH` and `GOROOT`."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence

from caretd_parsers.grammar.modules import HomeKind, InstalledFiles
from caretd_parsers.grammar.paths import folder_of, join
from caretd_parsers.languages.go.manifests import Manifest, main_manifests, sources_of

_VERSION = re.compile(r"v\d[\w.+-]*")
_IMPORT_PATH = re.compile(r"\w[\w.~+-]*(?:/\w[\w.~+-]*)*")
_OWN_SYSTEM = {"win32": "windows", "darwin": "darwin"}.get(sys.platform, "linux")
_SYSTEMS = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos"
_PROCESSORS = "386 arm loong64 mips mipsle mips64 mips64le ppc ppc64 ppc64le riscv64 s390x sparc64 wasm"
_NOT_BUILT_HERE = frozenset({"test", *_SYSTEMS.split(), *_PROCESSORS.split()}) - {_OWN_SYSTEM}


def in_modules(installed: InstalledFiles, importer: str, package: str) -> Sequence[str]:
    if not _IMPORT_PATH.fullmatch(package):
        return ()
    return next(filter(None, (_files_in(installed, folder) for folder in _folders(installed, importer, package))), ())


def in_goroot(installed: InstalledFiles, package: str) -> Sequence[str]:
    homes = installed.homes(HomeKind.GO_ROOT) if _IMPORT_PATH.fullmatch(package) else ()
    return [path for home in homes for path in _files_in(installed, join(home.folder, package))]


def _files_in(installed: InstalledFiles, folder: str) -> list[str]:
    names = (name for name in installed.names_in(folder) if name.endswith(".go") and not name.startswith((".", "_")))
    return [join(folder, name) for name in names if _NOT_BUILT_HERE.isdisjoint(name[:-3].split("_")[1:][-2:])]


def _folders(installed: InstalledFiles, importer: str, package: str) -> Iterator[str]:
    """The workspace's choice of versions holds in the libraries too."""
    is_cached = any(importer.startswith(home.folder) for home in installed.homes(HomeKind.GO_MODULES))
    for path in ("go.mod", importer) if is_cached else (importer, "go.mod"):
        for (folder, module, version), inside in sources_of(manifests := _manifests(installed, path), package):
            if folder is not None:
                yield join(folder, inside)
            yield from (join(each.folder, "vendor", package) for each in manifests[:1])
            if _IMPORT_PATH.fullmatch(module) and _VERSION.fullmatch(version):
                escaped = re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", f"{module}@{version}")
                yield from (join(home.folder, escaped, inside) for home in installed.homes(HomeKind.GO_MODULES))
    if "." in package.partition("/")[0]:
        yield from (join(folder, "vendor", package) for folder in installed.above(importer))
        for spelling in (package, re.sub(r"/v\d+(?=/|$)", "", package, count=1)):  # GOPATH has one major version
            yield from (join(home.folder, spelling) for home in installed.homes(HomeKind.GO_PATH))


def _manifests(installed: InstalledFiles, path: str) -> Sequence[Manifest]:
    question = main_manifests, folder_of(path)
    return installed.cached(question, lambda: main_manifests(installed.read, installed.above(path)))
