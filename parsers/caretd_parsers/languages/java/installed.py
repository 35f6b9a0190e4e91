"""The source jars of the artifacts that Maven's and Gradle's files name, and the JDK's `src.zip`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from caretd_parsers.grammar.modules import HomeKind, InstalledFiles
from caretd_parsers.grammar.paths import join, newest_first
from caretd_parsers.languages.java.poms import Artifact, Pom, read_pom, with_parents

_GRADLE_FILES = ("gradle.lockfile", "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml")
_PLAIN = re.compile(r"\w[\w.+-]*")
_COORDINATES = re.compile(
    r"""(?:^|["'])(\w[\w.-]*):(\w[\w.-]*)(?::([^\s"'=:@]+)|["'](?:, *version[.\w]* *= *"(.*?)")?)""", re.M
)
_BY_PARTS = re.compile(
    r"""group *[=:] *["'](.+?)["'], *name *[=:] *["'](.+?)["'](?:, *version[.\w]* *[=:] *["'](.+?)["'])?"""
)
_SETTING = re.compile(r"""^[ \t]*(?:val |def |ext\.)?([\w.-]+) *= *["']?([\w.+-]+)""", re.MULTILINE)
_SPRING_BOOT = re.compile(r"""org\.springframework\.boot["']\)? +version +["']([^"']+)""")  # its plugin brings a BOM
_MAX_ARTIFACTS = 500
_MAX_KOTLIN_FILES = 40


def in_jars(installed: InstalledFiles, importer: str, module: str) -> Sequence[str]:
    own, is_inside, _ = importer.partition("-sources.jar/")
    folders = tuple(installed.above("pom.xml" if is_inside else importer))
    holders = tuple(at for at in folders if any(installed.has(join(at, name)) for name in ("pom.xml", *_GRADLE_FILES)))
    jars = installed.cached(("jars", holders), lambda: list(_jars(installed, holders)))
    return _in_archives(installed, [f"{own}-sources.jar", *jars] if is_inside else jars, module)


def in_jdk(installed: InstalledFiles, module: str) -> Sequence[str]:
    archives = [home.folder for home in installed.homes(HomeKind.JDK)] if module.startswith("java") else []
    parts = [join(archive, name) for archive in archives for name in installed.names_in(archive)]
    return _in_archives(installed, [*parts, *archives], module)


def _in_archives(installed: InstalledFiles, archives: Sequence[str], module: str) -> Sequence[str]:
    """The file of the outermost type. Kotlin's may have any name, so there it is all files of the package."""
    words = module.split(".")
    at = next((at for at, word in enumerate(words) if word[:1].isupper()), len(words) - 1)
    package, kotlin = "/".join(words[:at]), list[str]()
    for archive in archives if package else ():
        for folder in (join(archive, inside, package) for inside in ("", "commonMain", "jvmMain", "main")):
            names = installed.names_in(folder)
            if named := [name for name in (f"{words[at]}.java", f"{words[at]}.kt") if name in names]:
                return [join(folder, named[0])]
            kotlin += (join(folder, name) for name in names if name.endswith(".kt"))
    return kotlin if len(kotlin) <= _MAX_KOTLIN_FILES else ()


def _jars(installed: InstalledFiles, holders: Sequence[str]) -> Iterator[str]:
    """What the project names, and then what those need: the nearest choice of a version wins, as in Maven."""
    script = "\n".join(
        installed.read(join(at, name)) for at in holders for name in (*_GRADLE_FILES, "gradle.properties")
    )
    own = [read_pom(installed.read(join(folder, "pom.xml"))) for folder in holders]

    def parent(artifact: Artifact) -> Pom:
        local = (pom for pom in own if pom.properties.get("project.artifactId") == artifact.name)
        return next(local, None) or _pom_of(installed, artifact)

    poms = [with_parents(pom, parent) for pom in own]
    artifacts = sorted(_in_gradle(script), key=lambda artifact: not artifact.version)
    platforms = [each for each in artifacts if _pom_of(installed, each).properties.get("project.packaging") == "pom"]
    platforms += (
        Artifact("org.springframework.boot", "spring-boot-dependencies", v) for v in _SPRING_BOOT.findall(script)
    )
    imported = [each._replace(scope="import") for each in platforms]
    chosen = _versions(installed, [*(each for pom in poms for each in pom.managed), *imported])
    artifacts += (each for pom in poms for each in pom.dependencies)
    artifacts = [each._replace(version=each.version or chosen.get(each[:2], "")) for each in artifacts]
    # What the project manages itself often comes in through another of its modules.
    artifacts += (each._replace(version=chosen[each[:2]]) for pom in own for each in pom.managed if each[:2] in chosen)
    seen = set[tuple[str, str]]()
    for artifact in artifacts:
        if artifact[:2] not in seen and len(seen) < _MAX_ARTIFACTS:
            seen.add(artifact[:2])
            yield from (file for file in _files_of(installed, artifact) if file.endswith("-sources.jar"))
            pom = with_parents(_pom_of(installed, artifact), partial(_pom_of, installed))
            for each in (each for each in pom.dependencies if each.scope != "test"):
                version = chosen.get(each[:2]) or each.version or _versions(installed, pom.managed).get(each[:2], "")
                artifacts.append(each._replace(version=version))


def _versions(installed: InstalledFiles, managed: Sequence[Artifact]) -> Mapping[tuple[str, str], str]:
    """A POM's own choices come before those of the BOMs that it imports, and an earlier BOM before a later one."""

    def find() -> dict[tuple[str, str], str]:
        versions, pending, seen = dict[tuple[str, str], str](), [managed], set[Artifact]()
        while pending and len(seen) < _MAX_ARTIFACTS:
            entries = pending.pop()
            versions = {each[:2]: each.version for each in reversed(entries)} | versions
            boms = [each for each in reversed(entries) if each.scope == "import" and each not in seen]
            seen.update(boms)
            pending += (with_parents(_pom_of(installed, bom), partial(_pom_of, installed)).managed for bom in boms)
        return versions

    return installed.cached((_versions, *managed), find)


def _pom_of(installed: InstalledFiles, artifact: Artifact) -> Pom:
    poms = (installed.read(file) for file in _files_of(installed, artifact) if file.endswith(".pom"))
    return installed.cached((_pom_of, artifact), lambda: read_pom(next(poms, "")))


def _files_of(installed: InstalledFiles, artifact: Artifact) -> list[str]:
    group, name, wanted = artifact.group, artifact.name, _if_plain(artifact.version)
    if not (_PLAIN.fullmatch(group) and _PLAIN.fullmatch(name)):
        return []
    maven = [join(home.folder, *group.split("."), name) for home in installed.homes(HomeKind.MAVEN)]
    gradle = [join(home.folder, group, name) for home in installed.homes(HomeKind.GRADLE)]
    files: list[str] = []
    for folder in (*maven, *gradle):
        versions = [version for version in installed.names_in(folder) if version[:1].isdigit()]
        for version in newest_first(each for each in versions if each == wanted or not wanted)[:1]:
            paths = [join(folder, version, each) for each in installed.names_in(join(folder, version))]
            files += paths if folder in maven else (join(at, each) for at in paths for each in installed.names_in(at))
    return files


def _in_gradle(text: str) -> Iterator[Artifact]:
    settings = dict(_SETTING.findall(text))
    for group, name, *versions in (*_COORDINATES.findall(text), *_BY_PARTS.findall(text)):
        version = "".join(versions).strip("${}")
        yield Artifact(group, name, _if_plain(settings.get(version, version)))


def _if_plain(version: str) -> str:
    return version if version[:1].isdigit() and _PLAIN.fullmatch(version) and not version.endswith("+") else ""
