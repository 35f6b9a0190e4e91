"""The commands that run some tests, for a POSIX shell in the workspace's folder. They are only ever printed."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from posixpath import basename, dirname, join, relpath
from typing import NamedTuple

from caretd_index.impact.testing import Test
from caretd_index.indexing.snapshot import Snapshot
from caretd_parsers.grammar.paths import folders_above

MAX_NAMED_TESTS = 4  # in one file. If more are reached, it runs whole
MAX_FILTERS = 20  # for the tools that otherwise run a whole package

Files = Mapping[str, Sequence[str]]  # the names of the tests, by their file's path from the command's folder

_PLAIN_NAME = re.compile(r"\w+(?:\.\w+)*")
_SUITE = re.compile(r"(?!\w*(?:Mixin|Base|Abstract))(?:Test\w*|\w*(?:Tests?|TestCase))")
_JEST = tuple(f"jest.config.{each}" for each in ("js", "ts", "mjs", "cjs", "json"))
_VITEST = tuple(f"vitest.config.{each}" for each in ("js", "ts", "mjs", "mts"))


class _Runner(NamedTuple):
    folder: str  # in which it runs
    words: tuple[str, ...]
    select: Callable[[Files], Sequence[str]]


def commands_for(snapshot: Snapshot, tests: Sequence[Test]) -> list[str]:
    """In the order of their first tests. A test whose runner is not known has none."""
    by_file: dict[str, list[str]] = {}
    for path, name in (each for each in tests if each.path.isprintable()):
        by_file.setdefault(path, []).append(name)
    groups: dict[_Runner, dict[str, Sequence[str]]] = {}
    for path, names in by_file.items():
        if runner := _runner_of(snapshot, path):
            are_plain = all(map(_PLAIN_NAME.fullmatch, names))
            groups.setdefault(runner, {})[relpath(f"/{path}", f"/{runner.folder}")] = names if are_plain else ()
    return [
        f"(cd {shlex.quote(_as_path(runner.folder))} && {command})" if runner.folder else command
        for runner, files in groups.items()
        for command in [shlex.join([*runner.words, *runner.select(files)])]
    ]


def _runner_of(snapshot: Snapshot, path: str) -> _Runner | None:
    document = snapshot.document(path)

    def having(*names: str, word: str = "") -> Iterator[str]:
        """The folders above it with such a file, the nearest first."""
        for folder in folders_above(path):
            files = filter(None, (snapshot.document(join(folder, name)) for name in names))
            yield from [folder] if any(not word or word in each.text for each in files) else ()

    def nearest(*names: str, word: str = "") -> str | None:
        return next(having(*names, word=word), None)

    match document.language.family if document and document.language else "":
        case "python":
            settings = nearest("pyproject.toml", "setup.cfg", "tox.ini", word="pytest")
            is_pytest = settings is not None or nearest("pytest.ini", "conftest.py") is not None
            if not is_pytest and (folder := nearest("manage.py")) is not None:
                return _Runner(folder, ("python", "manage.py", "test"), _django_labels)
            return _Runner(
                nearest("pyproject.toml", "pytest.ini", "setup.cfg", "setup.py") or "", ("pytest",), _node_ids
            )
        case "javascript":
            found = [
                (folder, words)
                for words, configurations in ((("vitest", "run"), _VITEST), (("jest", "--runTestsByPath"), _JEST))
                for folder in list(having(*configurations))[:1]
                or list(having("package.json", word=f'"{words[0]}"'))[:1]
            ]
            folder, words = max(found, key=lambda each: len(each[0]), default=("", ()))
            return _Runner(folder, ("npx", *words), _paths) if words else None
        case "go":
            folder = nearest("go.mod") or ""
            package = relpath(f"/{dirname(path)}", f"/{folder}")
            return _Runner(folder, ("go", "test", "." if package == "." else f"./{package}"), _go_pattern)
        case "rust":
            return _Runner(nearest("Cargo.toml") or "", ("cargo", "test"), _cargo_filters)
        case "java":
            if modules := list(having("pom.xml")):
                top, module = modules[-1], relpath(f"/{modules[0]}", f"/{modules[-1]}")
                tool = "./mvnw" if snapshot.document(join(top, "mvnw")) else "mvn"
                among = ("-pl", _as_path(module), "-am", "-Dsurefire.failIfNoSpecifiedTests=false") * bool(modules[1:])
                return _Runner(top, (tool, "test", *among), _surefire_classes)
            if modules := list(having("build.gradle", "build.gradle.kts")):
                top = next(having("settings.gradle", "settings.gradle.kts"), modules[-1])
                tool = "./gradlew" if snapshot.document(join(top, "gradlew")) else "gradle"
                project = PurePosixPath(relpath(f"/{modules[0]}", f"/{top}")).parts
                return _Runner(top, (tool, ":".join(["", *project, "test"])), _gradle_classes)
        case "ruby" if path.endswith("_spec.rb"):
            folder = nearest("Gemfile")
            return _Runner(folder or "", ("rspec",) if folder is None else ("bundle", "exec", "rspec"), _paths)
        case "ruby" if path.endswith("_test.rb") and (folder := nearest("bin/rails")) is not None:
            return _Runner(folder, ("bin/rails", "test"), _paths)
        case "php" if (folder := nearest("phpunit.xml", "phpunit.xml.dist")) is not None:
            return _Runner(folder, ("vendor/bin/phpunit",), _paths)
    return None


def _as_path(path: str) -> str:
    """So that no tool takes it for a flag."""
    return path if path[:1].isalnum() else f"./{path}"


def _paths(files: Files) -> list[str]:
    return list(map(_as_path, files))


def _python_names(names: Sequence[str]) -> list[list[str]]:
    """The parts of each test's name; or of its suite's, if many are reached; or none, for the whole file."""
    parts = [name.split(".") for name in names]
    if len(parts) > MAX_NAMED_TESTS:
        parts = [[each] for each in dict.fromkeys(each[0] for each in parts)]
    are_run = all(len(each) <= 2 and (_SUITE.fullmatch(each[0]) or each[0].startswith("test")) for each in parts)
    return parts if parts and are_run and len(parts) <= MAX_NAMED_TESTS else [[]]


def _node_ids(files: Files) -> list[str]:
    return ["::".join([_as_path(path), *parts]) for path, names in files.items() for parts in _python_names(names)]


def _django_labels(files: Files) -> list[str]:
    modules = {
        path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): names for path, names in files.items()
    }
    labels = [".".join([module, *parts]) for module, names in modules.items() for parts in _python_names(names)]
    return ["--"] * any(each.startswith("-") for each in labels) + labels


def _go_pattern(files: Files) -> list[str]:
    names = [name for each in files.values() for name in each]
    are_functions = all(files.values()) and all("." not in name for name in names)  # a suite's method is no test to it
    return ["-run", f"^({'|'.join(names)})$"] if are_functions and len(names) <= MAX_FILTERS else []


def _cargo_filters(files: Files) -> list[str]:
    names = [name.replace(".", "::") for each in files.values() for name in each]
    return ["--", *names] if all(files.values()) and len(names) <= MAX_FILTERS else []


def _classes(files: Files) -> list[str]:
    return list(dict.fromkeys(basename(path).partition(".")[0] for path in files))


def _surefire_classes(files: Files) -> list[str]:
    return [f"-Dtest={','.join(_classes(files))}"]


def _gradle_classes(files: Files) -> list[str]:
    return [word for name in _classes(files) for word in ("--tests", name if name[:1].isupper() else f"*{name}")]
