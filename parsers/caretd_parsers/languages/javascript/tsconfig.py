"""TypeScript's projects: what a `tsconfig.json` or a `jsconfig.json` sets, and which of them holds for a file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from posixpath import basename
from typing import NamedTuple

from caretd_parsers.grammar.modules import Files, Layout
from caretd_parsers.grammar.paths import folder_of, folders_above, is_absolute, is_under, join, matches
from caretd_parsers.grammar.tables import strings, table, tables
from caretd_parsers.languages.javascript.manifests import (
    entry_points,
    mapped,
    package_in,
    read_manifest,
    split_specifier,
)
from caretd_parsers.languages.javascript.workspaces import linked_package

_USUAL = ("tsconfig.json", "jsconfig.json")
_OTHER = re.compile(r"tsconfig[.-].*\.json")
_MAX_CONFIGS = 32  # in one chain of `extends`, which may be a cycle


class TsProject(NamedTuple):
    """One configuration, with all that it extends."""

    path: str = ""
    settings: Mapping[str, tuple[str, object]] = {}  # each with the folder of the file that sets it
    is_named: bool = True  # by its usual name, or by a reference

    def values(self, name: str) -> list[str]:
        return list(strings(self.settings.get(name, ("", None))[1]))

    def paths(self, name: str) -> list[str]:
        return [self._from(self.settings[name][0], path) for path in self.values(name)]

    def includes(self, path: str) -> bool:
        if path in self.paths("files"):
            return True
        takes_all = self.is_named and self.settings.keys().isdisjoint(("files", "include"))
        wanted = [folder_of(self.path)] if takes_all else self.paths("include")
        is_wanted = any(matches(each if "*" in basename(each) else join(each, "**"), path) for each in wanted)
        return is_wanted and not any(matches(join(each, "**"), path) for each in self.paths("exclude"))

    def aliased(self, module: str) -> list[str]:
        """Where `paths` and `baseUrl` send it."""
        base, (folder, paths) = self.paths("baseUrl"), self.settings.get("paths", ("", None))
        targets = [self._from(base[0] if base else folder, target) for target in mapped(table(paths), module)]
        return targets or [join(each, module) for each in base]

    def twins(self, path: str) -> list[str]:
        """The same place in each of the `rootDirs`, which count as one folder."""
        roots = self.paths("rootDirs")
        holders = sorted((root for root in roots if is_under(root, path)), key=len)[-1:]
        return [join(root, path.removeprefix(holder).lstrip("/")) for holder in holders for root in roots]

    def sources_of(self, path: str) -> Iterator[str]:
        """What the compiler may write this file from."""
        own = folder_of(self.path)
        for output in (*self.paths("outDir"), *self.paths("declarationDir")):
            if output and is_under(output, path):
                roots = self.paths("rootDir") or [*self._included_folders(), join(own, "src"), own]
                yield from (join(root, path[len(output) + 1 :]) for root in roots)

    def _included_folders(self) -> list[str]:
        return [join(pattern.partition("*")[0]) for pattern in self.paths("include")]

    def _from(self, folder: str, path: str) -> str:
        inside = path.removeprefix("${configDir}")
        return join(folder, path) if inside == path else join(folder_of(self.path), inside.lstrip("/"))


def projects_for(files: Files, layout: Layout | None, importer: str) -> list[Sequence[TsProject]]:
    """The one that includes the file, as an editor chooses it. Then nearer ones, which often leave out their tests."""
    passed: list[Sequence[TsProject]] = []
    for folder in folders_above(importer):
        projects = projects_in(files, layout, folder)
        if importer.endswith(("js", "jsx")):
            projects = sorted(projects, key=lambda project: basename(project.path) != "jsconfig.json")
        if owner := next((project for project in projects if project.includes(importer)), None):
            return [[owner], *passed]
        passed += filter(None, [[project for project in projects if is_under(folder_of(project.path), importer)]])
    return passed or [[TsProject()]]


def projects_in(files: Files, layout: Layout | None, folder: str) -> Sequence[TsProject]:
    """Those of a folder, each after those that it refers to further in."""
    return files.cached((projects_in, folder), partial(_projects_in, files, layout, folder))


def _projects_in(files: Files, layout: Layout | None, folder: str) -> list[TsProject]:
    named = [(0, path) for name in _USUAL if files.has(path := join(folder, name))]
    seen = {path for _, path in named}
    for depth, path in named:
        references = tables(read_manifest(files.read(path)).get("references"))
        for link in (join(folder_of(path), each) for each in strings(references, ["path"])):
            link = link if link.endswith(".json") else join(link, "tsconfig.json")
            if link not in seen and is_under(folder, link) and files.has(link):
                seen.add(link)
                named.append((depth + 1, link))
    others = [path for path in (layout.files_in(folder) if layout else ()) if _OTHER.fullmatch(basename(path))]
    paths = [path for _, path in sorted(named, key=lambda each: not each[0])] + [p for p in others if p not in seen]
    return [TsProject(path, _settings(files, layout, path), path in seen) for path in paths]


def _settings(files: Files, layout: Layout | None, path: str) -> dict[str, tuple[str, object]]:
    settings: dict[str, tuple[str, object]] = {}
    pending = [(path, files.read(path))]
    for _ in range(_MAX_CONFIGS):
        if not pending:
            break
        path, text = pending.pop()
        config = read_manifest(text)
        for name, value in (*config.items(), *table(config, "compilerOptions").items()):
            settings.setdefault(name, (folder_of(path), value))
        for link in strings(config.get("extends")):
            found = ((each, files.read_unindexed(each)) for each in _extended(files, layout, path, link))
            pending += islice((each for each in found if each[1]), 0 if is_absolute(link) else 1)
    return settings


def _extended(files: Files, layout: Layout | None, path: str, link: str) -> Iterator[str]:
    """Where `extends` may lead: beside the file, or into a package."""
    stems = [join(folder_of(path), link)]
    if not link.startswith("."):
        name, subpath = split_specifier(link)
        for folder in linked_package(layout, path, name) if layout else ():
            stems += (join(folder, entry) for entry in entry_points(package_in(files, folder), subpath, ()))
        stems += (join(folder, "node_modules", link) for folder in folders_above(path))
    for stem in stems:
        yield from [stem] if stem.endswith(".json") else [f"{stem}.json", join(stem, "tsconfig.json")]
