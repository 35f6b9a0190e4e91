"""How a language finds the files behind an import. The index supplies the `Layout`; nothing here reads a disk."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol, TypeVar

Answer = TypeVar("Answer")


class Layout(Protocol):
    """The indexed files of a workspace. Paths are relative, with `/`; the root folder is "". Results are sorted."""

    def has(self, path: str) -> bool: ...

    def files_in(self, folder: str) -> Sequence[str]:
        """The files directly inside `folder`."""

    def ending_with(self, tail: str) -> Sequence[str]:
        """The files whose last path segments are `tail`, such as `go.mod` or `net/http.h`."""

    def folders_ending_with(self, tail: str) -> Sequence[str]: ...

    def in_package(self, package: str) -> Sequence[str]:
        """The files whose `FileFacts.package` this is."""

    def package_of(self, path: str) -> str: ...

    def read(self, path: str) -> str:
        """The text of a manifest, or "" when there is none."""

    def read_unindexed(self, path: str) -> str:
        """Like `read`, for one that another names, and that may be ignored or a part of a library."""

    def cached(self, question: Hashable, answer: Callable[[], Answer]) -> Answer:
        """For a search that many imports share."""


class ModuleRules:
    """The default suits a language without imports. The index caches answers until the layout changes."""

    manifests: tuple[str, ...] = ()  # how the paths end that these rules may `read`
    default_exports = False  # a module that is imported whole may be one function or class
    has_globals = False  # `sees` may say yes
    global_types = False  # a type that no import leads to may be declared anywhere in the workspace
    implicit_modules = False  # a module can be named without an import
    opens_imports = False  # a module that is imported under no name gives all of its names, to this file alone
    names_modules_in_full = False  # by a `Required`, which is also the `value` of the module's symbol
    separator = "."  # between the words of a module's name
    shares_packages = False  # the files of a library's module see one another's names

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        """The files that make up `module`, as `importer` means it."""
        return ()

    def is_built(self, layout: Layout, importer: str, module: str) -> bool:
        """Whether it is what a build writes, so that `locate` could only guess at its source."""
        return False

    def module_for(self, layout: Layout, importer: str, path: str, model: str) -> str:
        """How `importer` would name the module of `path`, in the style of the name `model`. "" if that is not known."""
        return ""

    def write_import(self, module: str, name: str, alias: str, model: str) -> str | None:
        """The statement that lets a file use `name` as `alias`, in the style of the statement `model`."""
        return None

    def submodule(self, module: str, name: str) -> str | None:
        """How to spell `name` as a module inside `module`, where the language has such a thing."""
        return None

    def split(self, module: str) -> tuple[str, str] | None:
        """The module around `module`, or "", and its name in there; where one module can pass on another."""
        return None

    def neighbours(self, layout: Layout, path: str) -> Sequence[str]:
        """The files whose top-level names `path` sees without an import."""
        return ()

    def sees(self, layout: Layout, path: str, other: str) -> bool:
        """Whether `path` may mean a top-level name of `other` that it finds nowhere nearer, as with a global."""
        return False

    def automatic_module(self, name: str) -> str | None:
        """The module whose default export a framework may give this name, without an import."""
        return None

    def project_aliases(self, layout: Layout, path: str) -> Mapping[str, str]:
        """The dotted names that the whole project imports, by the names that it gives them."""
        return {}

    def twins(self, path: str) -> Sequence[str]:
        """The files that may declare its symbols, itself included. The implementation is first."""
        return ()

    def automatic_names(self, path: str) -> Sequence[str]:
        """The names that a framework may give the default export of `path`."""
        return ()

    def shares_private(self, path: str, other: str) -> bool:
        """Whether `other` may use what `path` declares as private."""
        return True

    def locate_installed(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        """Like `locate`, among the libraries. `importer` may be one of their files."""
        return ()

    def locate_standard(self, installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
        """Like `locate`, in the standard library."""
        return ()

    def is_standard(self, module: str) -> bool:
        """Whether its name alone shows that no installed package has it."""
        return False

    def library_asker(self, importer: str) -> str:
        """What `locate_installed` needs to know of the path of an importer in the workspace."""
        return importer

    def standard_asker(self, importer: str) -> str:
        """What `locate_standard` needs to know of the importer's path."""
        return ""

    def prelude(self, name: str) -> Sequence[str]:
        """The modules of the standard library that may declare a name which needs no import."""
        return ()

    def additions(self, installed: InstalledFiles, paths: Sequence[str]) -> Sequence[str]:
        """The files of a library that may add members to the types of these."""
        return ()

    def module_named_after(self, scope: str, name: str) -> str | None:
        """The module that declares `name` in a library's package or namespace, where files are named by a rule."""
        return None


class HomeKind(StrEnum):
    """A kind of folder in which a toolchain keeps libraries."""

    PYTHON = "Python packages"
    TYPESHED = "Python's standard library"
    GO_MODULES = "Go modules"
    GO_PATH = "GOPATH"
    GO_ROOT = "Go's standard library"
    CARGO = "Rust crates"
    RUST_SOURCE = "Rust's standard library"
    MAVEN = "Maven artifacts"
    GRADLE = "Gradle artifacts"
    JDK = "the JDK's sources"
    HEADERS = "system headers"
    GEMS = "Ruby gems"


class Home(NamedTuple):
    """A folder of libraries that the user or a tool has chosen, and never the repository."""

    folder: str
    reason: str = ""
    package: str = ""  # if the folder is one package, and does not hold several
    part: str = ""  # the folder of the workspace that it serves, if not all of it


class InstalledFiles(Protocol):
    """A guarded look at what is not indexed: the rest of the project, and the homes, whose paths are absolute.

    Whatever else a path leads to does not exist here. An archive of sources is a folder.
    """

    def homes(self, kind: HomeKind) -> Sequence[Home]: ...

    def has(self, path: str) -> bool: ...

    def names_in(self, folder: str) -> Sequence[str]:
        """The names of the files and folders directly inside `folder`."""

    def read(self, path: str) -> str: ...

    def read_unindexed(self, path: str) -> str:
        """The same, under the name that `Layout` has for it."""

    def above(self, path: str) -> Iterable[str]:
        """From the folder of `path` up to its home, or to the top of the repository."""

    def cached(self, question: Hashable, answer: Callable[[], Answer]) -> Answer:
        """For a search that many imports share."""


Files = Layout | InstalledFiles
