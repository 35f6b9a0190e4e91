"""The one place that decides what may be read besides the indexed files.

A path belongs to the project or to one home, and neither a link nor a `..` takes it out of there.
"""

from __future__ import annotations

import os
import posixpath
import re
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from caretd_index.libraries.archives import names_inside, split_archive
from caretd_index.libraries.environment import Environment
from caretd_index.libraries.homes import FINDERS, HEADERS
from caretd_index.libraries.project import Project
from caretd_index.vfs.gate import Gate
from caretd_index.vfs.opening import is_link, open_for_reading
from caretd_index.vfs.reading import FileMetadata, UnreadableError, decode, metadata_of
from caretd_index.vfs.roots import INSTALLED, WORKSPACE, SourceRoot
from caretd_parsers.grammar.modules import Home, HomeKind

Answer = TypeVar("Answer")

_INSTALLED_TREES = frozenset({"node_modules", "site-packages", "vendor"})
_ONLY_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
# Any other header that git ignores is often the one with the passwords.
_BUILD_FOLDER = re.compile(r"(?:^|/)(?:_?build[^/]*|[^/]*-build[^/]*|out|gen|generated|vcpkg_installed)/")
_STANDARD_PACKAGES = re.compile(
    r"/node_modules/(?:@typescript/[^/]+|typescript)/lib/lib\.|/site-packages/typeshed_client/typeshed/"
)
_MAX_OF_A_MANIFEST = 16 << 20


class LibraryFile(NamedTuple):
    """A file of an installed library that may be read."""

    path: str  # as answers name it: relative inside the workspace, and otherwise absolute
    real: str
    root: SourceRoot


class _Place(NamedTuple):
    real: str
    base: str  # the project's or the home's folder
    kind: HomeKind | None


class LibraryFiles:
    """Implements `caretd_parsers.grammar.modules.InstalledFiles`. It remembers all it sees, so it is soon replaced."""

    def __init__(self, gate: Gate, environment: Environment, manifests: Sequence[str] = ()) -> None:
        self.made_at = time.monotonic()
        self._gate, self._environment, self._project = gate, environment, Project(gate.root, manifests)
        self._root, self._top = gate.root.as_posix(), self._project.top.as_posix()
        self._homes: dict[HomeKind, list[Home]] = {}
        self._places: dict[str, _Place | None] = {}
        self._answers: dict[Hashable, Any] = {}

    def homes(self, kind: HomeKind) -> Sequence[Home]:
        if kind not in self._homes:
            self._homes[kind] = []
            for home in FINDERS[kind].find(self._project, self._environment):
                spelt = Path(home.folder)
                real = spelt.resolve() if kind is HomeKind.JDK else self._project.folder_at(spelt)
                if real and spelt.is_absolute():
                    self._homes[kind].append(home._replace(folder=self._shown(real.as_posix())))
        return self._homes[kind]

    def has(self, path: str) -> bool:
        file, member = split_archive(path)
        if (place := self._place(file)) is None or not os.path.isfile(place.real):
            return False
        return not member or posixpath.basename(member) in names_inside(place.real, posixpath.dirname(member))

    def names_in(self, folder: str) -> Sequence[str]:
        return self.cached(("names in", folder), lambda: self._list(folder))

    def read(self, path: str) -> str:
        place = self._place(path)
        if place is None or not os.path.isfile(place.real) or (metadata := metadata_of(place.real)) is None:
            return ""
        return (_manifest_text.__wrapped__ if metadata.is_recent() else _manifest_text)(place.real, metadata)

    def read_unindexed(self, path: str) -> str:
        return self.read(path) if _is_inside(self._full(path), self._top) else ""

    def above(self, path: str) -> Iterator[str]:
        full = self._full(path)
        base = (self._zone_of(full) or (full,))[0]
        while full != base and _is_inside(full, base):
            full = posixpath.dirname(full)
            yield self._shown(full)

    def cached(self, question: Hashable, answer: Callable[[], Answer]) -> Answer:
        if question not in self._answers:
            self._answers[question] = answer()
        given: Answer = self._answers[question]
        return given

    def source(self, path: str) -> LibraryFile | None:
        """The file, if answers may quote it. Its root is the workspace if it is for the index to read."""
        file, member = split_archive(path)
        if not self.has(path) or member == "" or (place := self._place(file)) is None:
            return None
        real = f"{place.real}/{member}" if member else place.real
        root = self._root_of(place._replace(real=real))
        return root and LibraryFile(self._shown(real), real, root)

    def _root_of(self, place: _Place) -> SourceRoot | None:
        if place.kind:
            finder = FINDERS[place.kind]
            return SourceRoot(place.base, True, finder.is_standard) if place.real.endswith(finder.suffixes) else None
        installed = INSTALLED if _is_inside(place.real, self._root) else SourceRoot(place.base, True)
        gate = self._gate if installed is INSTALLED else self._project_gate
        inside = place.real[len(gate.root.as_posix()) :].strip("/")
        if not gate.refusal(inside):
            return WORKSPACE if installed is INSTALLED else installed
        if _STANDARD_PACKAGES.search(place.real):
            return installed._replace(is_standard=True)
        is_generated = inside.endswith(_ONLY_DECLARATIONS) or (
            inside.endswith(HEADERS) and _BUILD_FOLDER.search(inside)
        )
        if is_generated or not _INSTALLED_TREES.isdisjoint(inside.split("/")):
            return installed
        for kind, finder in FINDERS.items():  # the user may keep a tool's home in the project
            if kind is not HomeKind.PYTHON and inside.endswith(finder.suffixes):
                folders = (self._full(home.folder) for home in self.homes(kind))
                if any(_is_inside(place.real, folder) and not _is_inside(self._root, folder) for folder in folders):
                    return installed._replace(is_standard=finder.is_standard)
        return None

    @cached_property
    def _project_gate(self) -> Gate:
        return self._gate if self._top == self._root else Gate(self._project.top, self._gate.deny)

    def _list(self, folder: str) -> Sequence[str]:
        file, member = split_archive(folder)
        with suppress(OSError):
            if place := self._place(file):
                return sorted(os.listdir(place.real) if member is None else names_inside(place.real, member))
        return ()

    def _place(self, path: str) -> _Place | None:
        full = self._full(path)
        return self._follow(full) if os.path.isabs(path) or _is_inside(full, self._top) else None

    def _follow(self, full: str) -> _Place | None:
        if full not in self._places:
            self._places[full] = None  # a link may lead to itself
            with suppress(OSError, ValueError, RecursionError):
                self._places[full] = self._step_to(full)
        return self._places[full]

    def _step_to(self, full: str) -> _Place | None:
        if (zone := self._zone_of(full)) is None:
            return None
        base, kind = zone
        if full == base:
            return _Place(base, base, kind)
        if (folder := self._follow(posixpath.dirname(full))) is None:
            return None
        real = posixpath.join(folder.real, posixpath.basename(full))
        if self._is_secret(_Place(real, base, kind)):
            return None
        if is_link(os.lstat(real)):
            target = Path(os.path.realpath(real)).as_posix()
            return self._follow(target) if _is_inside(target, base) else None
        return _Place(real, base, kind)

    def _is_secret(self, place: _Place) -> bool:
        inside, is_folder = place.real[len(place.base) :].strip("/"), os.path.isdir(place.real)
        if place.kind:
            return self._gate.denies(inside, is_folder)
        own = place.real[len(self._root) :].strip("/") if _is_inside(place.real, self._root) else ""
        is_refused = self._gate.secrecy(own, is_folder) if own else self._project_gate.secrecy(inside, is_folder)
        return bool(is_refused) or posixpath.basename(inside) == ".git"

    def _zone_of(self, full: str) -> tuple[str, HomeKind | None] | None:
        if _is_inside(full, self._top):
            return self._top, None
        for kinds in (list(self._homes), FINDERS):  # finding all of them takes a while
            homes = [(home.folder, kind) for kind in kinds for home in self.homes(kind) if os.path.isabs(home.folder)]
            if around := [home for home in homes if _is_inside(full, home[0])]:
                return max(around, key=lambda home: len(home[0]))
        return None

    def _full(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._root, path)).replace(os.sep, "/")

    def _shown(self, full: str) -> str:
        return full[len(self._root) :].strip("/") if _is_inside(full, self._root) else full


def _is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


@lru_cache(maxsize=256)
def _manifest_text(file: str, metadata: FileMetadata) -> str:
    with suppress(OSError, UnreadableError), open(file, "rb", opener=lambda name, _: open_for_reading(name)) as stream:
        return decode(stream.read(_MAX_OF_A_MANIFEST))[0]
    return ""
