"""Which of the workspace's packages a name means, as npm, pnpm and Yarn would link it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from caretd_parsers.grammar.modules import Layout
from caretd_parsers.grammar.paths import folder_of, folders_above, is_sample, join, matches, nearest
from caretd_parsers.grammar.tables import strings, table
from caretd_parsers.languages.javascript.manifests import package_in, read_manifest

_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_FOLDER = re.compile(r"(?:file|link|portal):(.*)|(?:workspace:)?(\..*)")
_BY_NAME = re.compile(r"(?:(workspace|npm):(?:(@?[^@]+)@|(?<=npm:)([@a-z][^@]*)$)?)?(.*)", re.DOTALL)
_LIMIT = re.compile(r"(?<!\S)(\^|~|[<>]=?|=|) *v?(\d{1,18}(?:\.\d{1,18})*)")
_YAML_ENTRY = re.compile(r"""^ +["']?([^\s"'#]+?)["']? *: +["']?([^\s"']+)""", re.MULTILINE)


def linked_package(layout: Layout, importer: str, name: str) -> list[str]:
    """Its folder, or nothing for a library."""
    above = list(folders_above(importer))
    for folder in [folder for folder in above if layout.has(join(folder, "package.json"))][:1]:
        if (own := package_in(layout, folder)).get("name") == name and own.get("exports"):
            return [folder]
    holder, wanted = next(_requests(layout, above, name), (None, ""))
    if path := _FOLDER.fullmatch(wanted):
        return [join(holder or "", path[1] or path[2])]
    protocol, alias, unversioned, versions = _BY_NAME.findall(wanted)[0]
    named = layout.cached(_packages, lambda: _packages(layout)).get(alias or unversioned or name, [])
    if protocol == "workspace" and "/" in versions:  # Yarn's, from the top of the project
        named = list(layout.ending_with(join(versions, "package.json")))
    patterns = [pattern for folder in above for pattern in _member_patterns(layout, folder)]
    members = [manifest for manifest in named if _is_member(patterns, manifest)]
    if holder is not None and protocol != "workspace":
        members = [each for each in members if _fits(versions, read_manifest(layout.read(each)).get("version"))]
    elif not members:  # a tool that we do not read may link it
        around = [each for each in named if folder_of(each) in above]
        others = [each for each in named if each not in around and not is_sample(importer, each)]
        members = [each for each in around if not is_sample("", each)] or ([] if patterns and not protocol else others)
    return [folder_of(manifest) for manifest in nearest(importer, members)]


def _requests(layout: Layout, above: list[str], name: str) -> Iterator[tuple[str, str]]:
    """What the folders above an importer ask for under this name, the one that overrides first."""
    packages = [(folder, package_in(layout, folder)) for folder in above]
    for folder, package in reversed(packages):
        pnpm = dict(_YAML_ENTRY.findall(_pnpm_setting(layout, folder, "overrides")))
        for forced in (pnpm, table(package, "pnpm", "overrides"), package.get("overrides"), package.get("resolutions")):
            yield from ((folder, each) for each in strings(table(forced).get(name), ["."]) if not each.startswith("$"))
    for folder, package in packages:
        yield from ((folder, each) for kind in _DEPENDENCIES for each in strings(table(package, kind).get(name)))


def _packages(layout: Layout) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for manifest in layout.ending_with("package.json"):
        by_name.setdefault(str(read_manifest(layout.read(manifest)).get("name")), []).append(manifest)
    return by_name


def _member_patterns(layout: Layout, folder: str) -> Iterator[tuple[bool, str]]:
    """Each with whether it adds members, or takes them away."""
    patterns = re.findall(r"""(?:- |[\[,])\s*["']?([^\s"',\]]+)""", _pnpm_setting(layout, folder, "packages"))
    patterns += strings(package_in(layout, folder).get("workspaces"), ["packages"])
    if lerna := read_manifest(layout.read(join(folder, "lerna.json"))):
        patterns += strings(lerna.get("packages", patterns or "packages/*"))
    for pattern in patterns:
        yield not pattern.startswith("!"), join(folder, pattern.removeprefix("!"), "package.json")


def _is_member(patterns: list[tuple[bool, str]], manifest: str) -> bool:
    return {adds for adds, pattern in patterns if matches(pattern, manifest)} == {True}


def _pnpm_setting(layout: Layout, folder: str, key: str) -> str:
    text = re.sub("#.*", "", layout.read(join(folder, "pnpm-workspace.yaml")))
    return "".join(re.findall(rf"(?m)^{key}:(.*(?:\n(?!\w).*)*)", text))


def _fits(ranges: str, version: object) -> bool:
    """Whether a member has a version that is asked for. If not, the package comes from the registry."""
    own = _LIMIT.match(str(version))
    choices = filter(None, map(_LIMIT.findall, ranges.split("||")))
    return ranges in ("", "*") or any(own and all(_keeps(own[2], *limit) for limit in each) for each in choices)


def _keeps(version: str, sign: str, limit: str) -> bool:
    has, wants = ([*map(int, each.split("."))] for each in (version, limit))
    if sign.startswith(("<", ">")):
        return sign.endswith("=") if has[: len(wants)] == wants else (has < wants) == sign.startswith("<")
    series = next((at + 1 for at, number in enumerate(wants) if number), len(wants))
    fixed = {"^": series, "~": min(2, len(wants))}.get(sign, len(wants))
    return has >= wants and has[:fixed] == wants[:fixed]
