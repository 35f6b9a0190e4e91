"""The folders in which each language's tools keep libraries: by the user's environment, or where they usually do."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import platformdirs

from caretd_index.libraries.environment import Environment
from caretd_index.libraries.project import Project, newest_first, users_text
from caretd_index.libraries.python import python_homes, typeshed
from caretd_parsers.grammar.modules import Home, HomeKind

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp")

_USUAL = "its usual place"
_SYSTEM_HEADERS = (
    "/usr/local/include",
    "/opt/homebrew/include",
    "/opt/local/include",
    "/usr/include",
    "/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include",
)
_GEMS = (
    *(
        "~/.rbenv/versions/*/lib/ruby",
        "~/.asdf/installs/ruby/*/lib/ruby",
        "~/.local/share/mise/installs/ruby/*/lib/ruby",
    ),
    *("/var/lib", "/usr/local/lib/ruby", "/opt/homebrew/lib/ruby"),
)


class Finder(NamedTuple):
    """How to find one kind of library folder, and which files it serves."""

    find: Callable[[Project, Environment], Iterable[Home]]
    suffixes: tuple[str, ...]  # of the sources that may be read there
    family: str  # of the languages that look there
    is_standard: bool = False


def _named(environment: Environment, variable: str, inside: str = "") -> list[Home]:
    return [Home(str(folder / inside), variable) for folder in environment.folders(variable)]


def _usual(path: str) -> list[Home]:
    return [Home(os.path.expanduser(path), _USUAL)]


def _beside(project: Project, environment: Environment, program: str, inside: str) -> list[Home]:
    """In the installation that a program on PATH belongs to."""
    found = environment.program(program)
    if found is None or project.controls(found):
        return []
    return [Home(str(found.resolve().parent.parent / inside), f"beside the {program} on PATH")]


def _first(*homes: Home) -> list[Home]:
    return [home for home in homes if os.path.exists(home.folder)][:1]


def _go_setting(environment: Environment, name: str, inside: str = "") -> list[Home]:
    """`go env -w` keeps its settings in a file."""
    written = users_text(platformdirs.user_config_path("go", appauthor=False, roaming=True) / "env")
    saved = Environment(variables=dict(re.findall(r"(?m)^(\w+)=(.*)", written)))
    return _named(environment, name, inside) or _named(saved, name, inside)


def _go_modules(project: Project, environment: Environment) -> list[Home]:
    named = _go_setting(environment, "GOMODCACHE") or _go_setting(environment, "GOPATH", "pkg/mod")[:1]
    return named or _usual("~/go/pkg/mod")


def _go_path(project: Project, environment: Environment) -> list[Home]:
    return _go_setting(environment, "GOPATH", "src")


def _go_root(project: Project, environment: Environment) -> list[Home]:
    usual = [
        home
        for path in ("/usr/local/go", "/usr/lib/go", "/opt/homebrew/opt/go/libexec")
        for home in _usual(f"{path}/src")
    ]
    return _first(*_go_setting(environment, "GOROOT", "src"), *_beside(project, environment, "go", "src"), *usual)


def _cargo(project: Project, environment: Environment) -> Iterator[Home]:
    for home in _named(environment, "CARGO_HOME") or _usual("~/.cargo"):
        yield from (home._replace(folder=f"{home.folder}/{inside}") for inside in ("registry/src", "git/checkouts"))


def _rust_source(project: Project, environment: Environment) -> list[Home]:
    inside = "lib/rustlib/src/rust/library"
    rustup = Path((_named(environment, "RUSTUP_HOME") or _usual("~/.rustup"))[0].folder)
    chosen = [
        environment.value("RUSTUP_TOOLCHAIN"),
        project.choice_in("rust-toolchain.toml", r"""channel\s*=\s*["']([^"']+)"""),
        *re.findall(r'default_toolchain\s*=\s*"([^"]+)', users_text(rustup / "settings.toml")),
    ]
    toolchains = [
        Home(str(folder / inside), f"rustup's toolchain {name}")
        for name in filter(None, chosen)
        for folder in newest_first(rustup / "toolchains", "*")
        if folder.name.startswith(name)
    ]
    return _first(*_named(environment, "RUST_SRC_PATH"), *_beside(project, environment, "rustc", inside), *toolchains)


def _maven(project: Project, environment: Environment) -> list[Home]:
    settings = re.sub(r"(?s)<!--.*?-->", "", users_text(Path.home() / ".m2/settings.xml"))
    named = re.findall(r"<localRepository>\s*(.+?)\s*<", settings.replace("${user.home}", str(Path.home())))
    return [Home(folder, "Maven's settings.xml") for folder in named] or _usual("~/.m2/repository")


def _gradle(project: Project, environment: Environment) -> list[Home]:
    inside = "caches/modules-2/files-2.1"
    return _named(environment, "GRADLE_USER_HOME", inside) or _usual(f"~/.gradle/{inside}")


def _jdk(project: Project, environment: Environment) -> list[Home]:
    homes = [*_named(environment, "JAVA_HOME"), *_beside(project, environment, "java", "")]
    archives = _first(
        *(home._replace(folder=f"{home.folder}/{each}") for home in homes for each in ("lib/src.zip", "src.zip"))
    )
    return [home for home in archives if not project.controls(Path(home.folder))]


def _headers(project: Project, environment: Environment) -> list[Home]:
    named = [*_named(environment, "CPATH"), *_named(environment, "CONDA_PREFIX", "include")]
    return [*named, *_named(environment, "SDKROOT", "usr/include"), *(Home(path, _USUAL) for path in _SYSTEM_HEADERS)]


def _gems(project: Project, environment: Environment) -> Iterator[Home]:
    for variable in ("GEM_HOME", "GEM_PATH"):
        yield from _named(environment, variable)
    beside = [f"{home.folder}/gems/*" for home in _beside(project, environment, "ruby", "lib/ruby")]
    users = ("~/.gem/ruby/*", "~/.local/share/gem/ruby/*")
    for pattern in (*beside, *users, *(f"{folder}/gems/*" for folder in _GEMS)):
        folder, star, rest = os.path.expanduser(pattern).partition("*")
        yield from (Home(str(found), _USUAL) for found in newest_first(Path(folder), star + rest))


FINDERS = {
    HomeKind.PYTHON: Finder(python_homes, (".py", ".pyi"), "python"),
    HomeKind.TYPESHED: Finder(typeshed, (".pyi",), "python", is_standard=True),
    HomeKind.GO_MODULES: Finder(_go_modules, (".go",), "go"),
    HomeKind.GO_PATH: Finder(_go_path, (".go",), "go"),
    HomeKind.GO_ROOT: Finder(_go_root, (".go",), "go", is_standard=True),
    HomeKind.CARGO: Finder(_cargo, (".rs",), "rust"),
    HomeKind.RUST_SOURCE: Finder(_rust_source, (".rs",), "rust", is_standard=True),
    HomeKind.MAVEN: Finder(_maven, (".java", ".kt"), "java"),
    HomeKind.GRADLE: Finder(_gradle, (".java", ".kt"), "java"),
    HomeKind.JDK: Finder(_jdk, (".java",), "java", is_standard=True),
    HomeKind.HEADERS: Finder(_headers, HEADERS, "c"),
    HomeKind.GEMS: Finder(_gems, (".rb",), "ruby"),
}
