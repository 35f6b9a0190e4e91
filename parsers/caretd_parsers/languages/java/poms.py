"""What a Maven POM depends on, with the versions that it gets from its parents and from BOMs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

_ELEMENT = re.compile(r"<([\w.-]+)>\s*([^<>\s]+)\s*</\1>")
_NOT_NEEDED = re.compile(r"<!--.*?(?:-->|\Z)|<(build|reporting|exclusions)>.*?(?:</\1>|\Z)", re.DOTALL)
_PROPERTY = re.compile(r"\$\{([^}]*)\}")
_MAX_PARENTS = 16  # of a POM, and of a property that names another; either may be a cycle
_MAX_VALUE = 200  # characters


class Artifact(NamedTuple):
    """Maven's coordinates."""

    group: str
    name: str
    version: str  # "" where something else chooses it
    scope: str = ""


class Pom(NamedTuple):
    """One file's part of a project's model."""

    parent: Artifact | None
    properties: Mapping[str, str]
    managed: Sequence[Artifact]
    dependencies: Sequence[Artifact]


@lru_cache(maxsize=1024)
def read_pom(text: str) -> Pom:
    text, managed = _cut(_NOT_NEEDED.sub("", text), "dependencyManagement")
    text, profiles = _cut(text, "profiles")
    text, parents = _cut(text, "parent")
    text, dependencies = _cut(text, "dependency")
    text, properties = _cut(text, "properties")
    parent = next(_artifacts(parents), None)
    known = {"project.groupId": parent.group, "project.version": parent.version} if parent else {}
    known |= {name.replace(".", ".parent."): value for name, value in known.items()}
    known |= {f"project.{name}": value for name, value in reversed(_ELEMENT.findall(text))}
    known |= _ELEMENT.findall("".join(profiles + properties))
    dependencies += _cut("".join(profiles), "dependency")[1]
    return Pom(parent, known, [*_artifacts(_cut("".join(managed), "dependency")[1])], [*_artifacts(dependencies)])


def with_parents(pom: Pom, find: Callable[[Artifact], Pom]) -> Pom:
    """With what it inherits after its own entries, and its properties filled in."""
    line = [pom]
    while (parent := line[-1].parent) and len(line) <= _MAX_PARENTS:
        line.append(find(parent))
    properties = {name: value for each in reversed(line) for name, value in each.properties.items()}

    def filled(value: str) -> str:
        for _ in range(_MAX_PARENTS):
            if "$" in value:
                value = _PROPERTY.sub(lambda found: properties.get(found[1], "?"), value[:_MAX_VALUE])
        return value

    managed = [Artifact(*map(filled, artifact)) for each in line for artifact in each.managed]
    dependencies = [Artifact(*map(filled, artifact)) for each in line for artifact in each.dependencies]
    return Pom(None, properties, managed, dependencies)


def _cut(text: str, tag: str) -> tuple[str, list[str]]:
    """The text without these elements, and their contents."""
    pieces = re.split(rf"(?s)<{tag}>(.*?)(?:</{tag}>|\Z)", text)
    return "".join(pieces[::2]), pieces[1::2]


def _artifacts(elements: Sequence[str]) -> Iterator[Artifact]:
    for said in (dict(_ELEMENT.findall(element)) for element in elements):
        yield Artifact(*(said.get(name, "") for name in ("groupId", "artifactId", "version", "scope")))
