"""Finds the Python environment of a project, and the folders on its `sys.path`."""

from __future__ import annotations

import ast
import hashlib
import os
import re
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import platformdirs

from caretd_index.libraries.environment import Environment
from caretd_index.libraries.project import Project, newest_first, text_of, users_text
from caretd_parsers.grammar.modules import Home
from caretd_parsers.grammar.tables import read_toml, strings, table
from caretd_parsers.languages.python.installed import OWN_ENVIRONMENTS, PIXI

FROM_EDITOR = "the editor's interpreter"

_SITES = ("lib/p*/site-packages", "lib64/p*/site-packages", "Lib/site-packages", "lib/python3*/dist-packages")
_EDITABLE_PACKAGES = re.compile(r"^MAPPING\b[^=]*= *(\{.*\})$", re.MULTILINE)
_SYSTEM_SITES = re.compile(r"^include-system-site-packages *= *true", re.MULTILINE | re.IGNORECASE)


class _Stores(NamedTuple):
    """The folders in which each tool may keep environments."""

    poetry: list[Path]
    pipenv: list[Path]


def python_homes(project: Project, environment: Environment) -> Iterator[Home]:
    """Those of the workspace's environment, and then of those that were made for its parts."""
    stores = _stores(environment)
    yield from _of_first(project, _prefixes(project, environment, stores))
    for part in project.parts:
        yield from (home._replace(part=part) for home in _of_first(project, _managed(project.root / part, stores)))


def _of_first(project: Project, prefixes: Iterable[tuple[Path, str]]) -> Iterator[Home]:
    for prefix, reason in prefixes:
        if sites := [site for site in map(project.folder_at, _sites(project, prefix)) if site]:
            for site in dict.fromkeys(sites):
                yield Home(str(site), reason)
                yield from _editables(project, site)
            return


def typeshed(project: Project, environment: Environment) -> Iterator[Home]:
    if (package := find_spec("typeshed_client")) and package.origin:
        yield Home(str(Path(package.origin).with_name("typeshed")), "it comes with caretd")


def _prefixes(project: Project, environment: Environment, stores: _Stores) -> Iterator[tuple[Path, str]]:
    if environment.interpreter:
        yield _prefix_of(project, Path(environment.interpreter)), FROM_EDITOR
    named = [(folder, name) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") for folder in environment.folders(name)]
    base = [each for each in named if os.path.isdir(each[0] / "condabin")]  # most shells activate it unasked
    chosen = [each for each in named if each not in base]
    yield from (each for each in chosen if each[1] in environment.variables)
    own = [*(project.root / name for name in OWN_ENVIRONMENTS), *sorted(newest_first(project.root / PIXI, "*"))]
    yield from ((prefix, "it lies in the project") for prefix in own)
    for folder in (project.root, *project.root.parents):
        yield from _managed(folder, stores) if folder.is_relative_to(project.top) else ()
    yield from ((folder, f"{name}, as an earlier client had it") for folder, name in chosen)
    pyenv = next(iter(environment.folders("PYENV_ROOT")), Path.home() / ".pyenv")
    if version := environment.value("PYENV_VERSION") or project.choice_in(".python-version", r"(?m)^\s*([^#\s]+)"):
        yield from _of_pyenv(pyenv, version)
    yield from base
    if program := environment.program("python3") or environment.program("python"):
        if program.parent.name == "shims":
            yield from _of_pyenv(pyenv, users_text(pyenv / "version").strip())
        else:
            yield _prefix_of(project, program), "the Python on PATH"


def _of_pyenv(pyenv: Path, version: str) -> Iterator[tuple[Path, str]]:
    for folder in newest_first(pyenv / "versions", "*"):
        if f"{folder.name}.".startswith(f"{version}."):
            yield folder, f"pyenv's version {version}"


def _stores(environment: Environment) -> _Stores:
    def chosen(variable: str, setting: object, usual: Path) -> list[Path]:
        written = [Path(os.path.expanduser(path)) for path in strings(setting)]
        return [*environment.folders(variable), *filter(Path.is_absolute, written), usual]

    usual = platformdirs.user_config_path("pypoetry", appauthor=False, roaming=True)
    settings = read_toml(users_text(chosen("POETRY_CONFIG_DIR", None, usual)[0] / "config.toml"))
    cache = chosen("POETRY_CACHE_DIR", settings.get("cache-dir"), platformdirs.user_cache_path("pypoetry", False))[0]
    poetry = chosen("POETRY_VIRTUALENVS_PATH", table(settings, "virtualenvs").get("path"), cache / "virtualenvs")
    return _Stores(poetry, chosen("WORKON_HOME", None, Path.home() / ".local/share/virtualenvs"))


def _managed(folder: Path, stores: _Stores) -> Iterator[tuple[Path, str]]:
    """Poetry and Pipenv name an environment by a hash of the project's path."""

    def mark(path: Path) -> str:
        return urlsafe_b64encode(hashlib.sha256(os.fsencode(os.path.normcase(path))).digest()).decode()[:8]

    for store in stores.poetry:
        made, used = newest_first(store, f"*-{mark(folder)}-py*"), read_toml(text_of(store / "envs.toml"))
        chosen = [store / f"{name}-py{table(used, name).get('minor')}" for name in used]  # by `poetry env use`
        made.sort(key=lambda prefix: prefix not in chosen)
        yield from ((prefix, "Poetry made it for this project") for prefix in made)
    for store in stores.pipenv:
        made = newest_first(store, f"*-{mark(folder / 'Pipfile')}")
        yield from ((prefix, "Pipenv made it for this project") for prefix in made)


def _prefix_of(project: Project, interpreter: Path) -> Path:
    is_virtual = os.path.lexists(interpreter.parent.parent / "pyvenv.cfg")
    folder = interpreter.parent if is_virtual or project.controls(interpreter) else interpreter.resolve().parent
    return folder.parent if folder.name in ("bin", "Scripts") else folder


def _sites(project: Project, prefix: Path) -> list[Path]:
    sites = [site for pattern in _SITES for site in newest_first(prefix, pattern)]
    if not sites or project.controls(prefix):
        return sites
    if settings := text_of(prefix / "pyvenv.cfg"):
        home = re.search(r"^home *= *(.+)", settings, re.MULTILINE)
        base = _prefix_of(project, Path(home[1], "python")) if home and _SYSTEM_SITES.search(settings) else prefix
        return sites + [site for pattern in _SITES for site in newest_first(base, pattern)]
    versions = [library.name for library in newest_first(prefix, "lib/python3.*")[:1]]
    users = [Path.home() / ".local/lib" / version / "site-packages" for version in versions]
    return [*users, *(prefix / "local/lib" / version / "dist-packages" for version in versions), *sites]


def _editables(project: Project, site: Path) -> Iterator[Home]:
    named: list[tuple[str, str]] = []
    for file in sorted(newest_first(site, "*.pth")):
        lines = text_of(file).split("\n")
        named += (("", line.strip()) for line in lines if line.strip() and not line.startswith(("#", "import")))
    for file in sorted(newest_first(site, "__editable__*_finder.py")):
        if mapping := _EDITABLE_PACKAGES.search(text_of(file)):
            with suppress(ValueError, SyntaxError, AttributeError, TypeError, RecursionError, MemoryError):
                named += ((str(name), str(path)) for name, path in ast.literal_eval(mapping[1]).items())
    for package, path in named:
        folder = project.folder_at(site / path)
        if folder and (folder.is_relative_to(project.top) or not project.controls(site)):
            yield Home(str(folder), "an editable install", package)
