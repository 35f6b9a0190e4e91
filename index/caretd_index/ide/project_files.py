"""What manifests, makefiles and CI files say about a project. Nothing in them is ever run."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from posixpath import basename, dirname, join
from shlex import quote

import msgspec

from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot

MAX_DEPENDENCIES = 12

_PACKAGE_NAME = re.compile(r"[\w@][\w@./-]*")
_CHECKING = re.compile(r"(?:test|lint|check|typecheck)s?(?:[:_-](?:unit|all|app|code|typecheck))?")
_CI_FILE = re.compile(r"^\.github/workflows/|^\.(?:gitlab-ci|travis)\.yml$|^\.circleci/")
_CI_COMMAND = re.compile(
    r"^[ \t]*(?:-[ \t]+)?(?:(?:run|script|command):[ \t]+)?([\w./][^\n:$|\\]{0,100}?)[ \t]*$", re.MULTILINE
)
_CHECKER = re.compile(
    r"(?:\S+ (?:run|exec|-m) |npx )?(?:\S*/)?(?:pytest|tox|nox|ruff|flake8|mypy|rspec|rubocop|standardrb|eslint"
    r"|phpunit|phpstan|golangci-lint)\b"
    r"|(?!echo|pip|cd |uses|name|(?:el)?if |while )\S+ (?:\S+ ){0,2}(?:test|lint|vet|clippy|verify)(?:[ :.]|$)"
)
_BY_CONVENTION = {
    "go.mod": "go test ./...",
    "Cargo.toml": "cargo test",
    "pom.xml": "mvn test",
    "gradlew": "./gradlew test",
    "pytest.ini": "pytest",
    "phpunit.xml": "vendor/bin/phpunit",
    "mix.exs": "mix test",
}
_RUNNERS = {"yarn.lock": "yarn", "pnpm-lock.yaml": "pnpm", "bun.lock": "bun run"}


class _Manifest(msgspec.Struct):
    """The keys that matter in package.json, composer.json, Cargo.toml and pyproject.toml."""

    dependencies: list[str] | dict[str, object] = []
    require: dict[str, object] = {}
    scripts: dict[str, object] = {}
    bin: object = None
    project: _Manifest | None = None
    tool: _Manifest | None = None
    poetry: _Manifest | None = None

    def parts(self) -> list[_Manifest]:
        return [self, *(each for part in (self.project, self.tool, self.poetry) if part for each in part.parts())]


def dependencies_of(manifest: Document) -> list[str]:
    """The first few."""
    return _dependencies(basename(manifest.path), manifest.text)


def entry_points_in(document: Document) -> Iterator[str]:
    name = basename(document.path)
    if name == "pyproject.toml":
        scripts = (each for part in _read(document.text).parts() for each in part.scripts.items())
        yield from (f"{command} ({target})" for command, target in scripts if isinstance(target, str))
    elif name == "package.json":
        listed = _read(document.text).bin
        files = listed.values() if isinstance(listed, dict) else [listed]
        yield from (join(dirname(document.path), each.removeprefix("./")) for each in files if isinstance(each, str))


def commands_in(snapshot: Snapshot, document: Document) -> Iterator[str]:
    """Those that test or lint."""
    folder = dirname(document.path)
    if _CI_FILE.search(document.path):
        yield from filter(_CHECKER.match, _CI_COMMAND.findall(document.text))
    else:
        yield from (f"cd {quote(folder)} && " * bool(folder) + each for each in _own_commands(snapshot, document))


def _own_commands(snapshot: Snapshot, document: Document) -> Iterator[str]:
    name = basename(document.path)
    if name in ("package.json", "composer.json"):
        known = {*snapshot.coverage.skipped, *filter(snapshot.document, _RUNNERS)}
        runner = (
            "composer" if name == "composer.json" else next((r for f, r in _RUNNERS.items() if f in known), "npm run")
        )
        commands = (f"{runner} {script}" for script in _read(document.text).scripts if _CHECKING.fullmatch(script))
        yield from ("npm test" if each == "npm run test" else each for each in commands)  # as CI files write it
    elif name in ("Makefile", "justfile"):
        targets = re.findall(r"^([\w-]+):(?!=)", document.text, re.MULTILINE)
        yield from (f"{name[:4].lower()} {target}" for target in targets if _CHECKING.fullmatch(target))
    elif name == "pyproject.toml":
        tools = {"pytest": "pytest", "ruff": "ruff check", "mypy": "mypy"}
        yield from (command for tool, command in tools.items() if f"[tool.{tool}" in document.text)
    elif name == "manage.py" and "django" in document.text.lower():
        yield "python manage.py test"
    elif name == "Gemfile" and "rspec" in document.text:
        yield "bundle exec rspec"
    elif name in _BY_CONVENTION:
        yield _BY_CONVENTION[name]


@lru_cache(maxsize=32)
def _dependencies(name: str, text: str) -> list[str]:
    matches = map(_PACKAGE_NAME.match, MANIFESTS[name](text))
    return list(dict.fromkeys(match[0] for match in matches if match))[:MAX_DEPENDENCIES]


def _read(text: str) -> _Manifest:
    try:
        is_json = text.lstrip().startswith("{")
        return msgspec.json.decode(text, type=_Manifest) if is_json else msgspec.convert(tomllib.loads(text), _Manifest)
    except (ValueError, msgspec.MsgspecError, RecursionError):  # half-edited manifests are ordinary
        return _Manifest()


def _listed(text: str) -> list[str]:
    return [name for part in _read(text).parts() for name in (*part.dependencies, *part.require)]


def _matching(pattern: str) -> Callable[[str], list[str]]:
    return re.compile(pattern, re.MULTILINE).findall


_GRADLE = _matching(r"^\s*(?:implementation|api)\W+[\w.-]+:([\w.-]+)")
MANIFESTS: dict[str, Callable[[str], Iterable[str]]] = {
    "pyproject.toml": _listed,
    "requirements.txt": _matching(r"^(?!\w+[+:])\w.*"),
    "package.json": _listed,
    "go.mod": _matching(r"^(?:require)?[ \t]+(\S+) v\S+[ \t]*$"),
    "Cargo.toml": _listed,
    "pom.xml": _matching(r"<dependency>\s*(?:<groupId>[^<]*</groupId>\s*)?<artifactId>([^<]+)"),
    "build.gradle": _GRADLE,
    "build.gradle.kts": _GRADLE,
    "composer.json": _listed,
    "Gemfile": _matching(r"^[ \t]*gem\W+([\w-]+)"),
}
