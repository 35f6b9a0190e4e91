"""`project`: the file's path and language, and the stack that the nearest manifests declare."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import PurePosixPath

import msgspec

from caretd.answers.candidate import Candidate, Note
from caretd.features.context import weights
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot

_MAX_DEPENDENCIES = 12
_PACKAGE_NAME = re.compile(r"[\w@][\w@./-]*")


def offer_project(snapshot: Snapshot, document: Document | None) -> Iterator[Candidate]:
    lines = []
    if document:
        lines.append(f"File: {document.path}" + (f" ({document.facts.language})" if document.language else ""))
    texts = ["\n".join(lines)] if lines else []
    for manifest in _nearest_manifests(snapshot, document):
        if dependencies := _dependencies(PurePosixPath(manifest.path).name, manifest.text):
            lines.append(f"{manifest.path} depends on: {', '.join(dependencies)}")
    if len(lines) > len(texts):
        texts.append("\n".join(lines))
    if texts:
        yield Note("project", "where the file is, and what the project is built on", weights.PROJECT, tuple(texts))


def _nearest_manifests(snapshot: Snapshot, document: Document | None) -> list[Document]:
    for folder in PurePosixPath(document.path).parents if document else [PurePosixPath()]:
        if found := [manifest for name in _READERS if (manifest := snapshot.document(str(folder / name)))]:
            return found
    return []


@lru_cache(maxsize=32)
def _dependencies(name: str, text: str) -> list[str]:
    try:
        matches = [_PACKAGE_NAME.match(entry) for entry in _READERS[name](text)]
    except (ValueError, msgspec.MsgspecError, RecursionError):  # half-edited manifests are ordinary
        return []
    return list(dict.fromkeys(match[0] for match in matches if match))[:_MAX_DEPENDENCIES]


class _Manifest(msgspec.Struct):
    """The keys that hold dependencies in package.json, composer.json, Cargo.toml and pyproject.toml."""

    dependencies: list[str] | dict[str, object] = []
    require: dict[str, object] = {}
    project: _Manifest | None = None
    tool: _Manifest | None = None
    poetry: _Manifest | None = None

    def names(self) -> list[str]:
        nested = (name for part in (self.project, self.tool, self.poetry) if part for name in part.names())
        return [*self.dependencies, *self.require, *nested]


def _json(text: str) -> list[str]:
    return msgspec.json.decode(text, type=_Manifest).names()


def _toml(text: str) -> list[str]:
    return msgspec.convert(tomllib.loads(text), _Manifest).names()


def _matching(pattern: str) -> Callable[[str], list[str]]:
    return re.compile(pattern, re.MULTILINE).findall


_GRADLE = _matching(r"^\s*(?:implementation|api)\W+[\w.-]+:([\w.-]+)")
_READERS: dict[str, Callable[[str], Iterable[str]]] = {
    "pyproject.toml": _toml,
    "requirements.txt": _matching(r"^(?!\w+[+:])\w.*"),
    "package.json": _json,
    "go.mod": _matching(r"^(?:require)?[ \t]+(\S+) v\S+[ \t]*$"),
    "Cargo.toml": _toml,
    "pom.xml": _matching(r"<dependency>\s*(?:<groupId>[^<]*</groupId>\s*)?<artifactId>([^<]+)"),
    "build.gradle": _GRADLE,
    "build.gradle.kts": _GRADLE,
    "composer.json": _json,
    "Gemfile": _matching(r"^[ \t]*gem\W+([\w-]+)"),
}
