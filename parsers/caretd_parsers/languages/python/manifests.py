"""Where a project's build and test settings say that its packages are. None of these files is run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from caretd_parsers.grammar.modules import Layout
from caretd_parsers.grammar.paths import folder_of, is_absolute, join
from caretd_parsers.grammar.tables import Table, read_toml, strings, table, tables

MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")

_IN_SCRIPT = re.compile(r"\bpackage_dir *= *\{([^}]*)")
_LITERAL_PAIR = re.compile(r"""["']([\w.]*)["']\s*:\s*["']([^"']*)["']\s*(?:,|$)""")
_IN_SETTINGS = re.compile(r"^package_dir *[=:](.*(?:\n[ \t].*)*)", re.MULTILINE)
_PLAIN_PAIR = re.compile(r"(?<![\w.])([\w.]*) *= *([^\s,]+)")


def package_folders(layout: Layout, project: str) -> list[tuple[str, str]]:
    """Each package's name as a path, with its folder; the longest first. A folder of any packages has the name ""."""

    def find() -> list[tuple[str, str]]:
        pairs = [*_in_tools(_tools(layout, project))]
        for name, setting, pair in (("setup.py", _IN_SCRIPT, _LITERAL_PAIR), ("setup.cfg", _IN_SETTINGS, _PLAIN_PAIR)):
            pairs += pair.findall("".join(setting.findall(layout.read(join(project, name)))))
        found = [(join(name.replace(".", "/")), join(project, path)) for name, path in pairs if not is_absolute(path)]
        return sorted(found, key=lambda each: -len(each[0]))

    return layout.cached((package_folders, project), find)


def path_dependencies(layout: Layout, project: str) -> list[str]:
    """The folders of the projects that uv or Poetry installs for it."""
    tools = _tools(layout, project)
    groups = (table(tools, "poetry"), *table(tools, "poetry", "group").values())
    lists = (table(tools, "uv", "sources"), *(table(group, "dependencies") for group in groups))
    entries = [entry for each in lists for entry in each.values() if not isinstance(entry, str)]
    return [join(project, path) for path in strings(entries, ["path"]) if not is_absolute(path)]


def _tools(layout: Layout, project: str) -> Table:
    return table(read_toml(layout.read(join(project, "pyproject.toml"))), "tool")


def _in_tools(tools: Table) -> Iterator[tuple[str, str]]:
    yield from ((name, str(path)) for name, path in table(tools, "setuptools", "package-dir").items())
    hatch = {**table(tools, "hatch", "build"), **table(tools, "hatch", "build", "targets", "wheel")}
    yield from ((str(name), path) for key in ("sources", "force-include") for path, name in table(hatch, key).items())
    for entry in tables(table(tools, "poetry").get("packages")):
        yield from ((str(entry.get("to", "")), path) for path in strings(entry.get("from")))
    roots = [
        table(tools, "setuptools", "packages", "find").get("where"),
        [folder_of(join(path)) for path in strings(hatch.get("packages"))],
        table(tools, "uv", "build-backend").get("module-root"),
        table(tools, "pdm", "build").get("package-dir"),
        table(tools, "maturin").get("python-source"),
        (table(tools, "pytest", "ini_options") or table(tools, "pytest")).get("pythonpath"),
    ]
    yield from (("", path) for path in strings(roots))
