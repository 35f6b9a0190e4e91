"""The aliases of Deno and of bundlers. A bundler's configuration is a program, so only literal paths count."""

from __future__ import annotations

import re
from collections.abc import Iterator

from caretd_parsers.grammar.modules import Layout
from caretd_parsers.grammar.paths import folders_above, join
from caretd_parsers.grammar.tables import strings, table
from caretd_parsers.languages.javascript.manifests import read_manifest

CONFIGURATIONS = tuple(
    f"{tool}.config.{end}" for tool in ("vite", "webpack") for end in ("js", "mjs", "cjs", "ts", "mts")
)

_COMMENT = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_TABLE = re.compile(r"\balias: *(\{[^}]*|\[[^\]]*)")
_ENTRY = re.compile(
    r"""[{,]\s*(?:find: *)?["']?([\w@~#$/.-]+)["']?(?:,\s*replacement)?:\s*"""
    r"""(?:[\w.]+\(\s*(?:new URL\(|(?:__dirname|import\.meta\.dirname), *)?["']([^"']+)["']\s*(?:\)|, *import)"""
    r"""|["'](/[^"']*)["'])"""
)


def aliased_paths(layout: Layout, importer: str, module: str) -> Iterator[str]:
    for folder in folders_above(importer):
        for name, path in layout.cached((_aliases, folder), lambda: list(_aliases(layout, folder))):  # noqa: B023
            if f"{module}/".startswith(f"{name}/"):
                yield join(folder, path.lstrip("/"), module[len(name) + 1 :])


def _aliases(layout: Layout, folder: str) -> Iterator[tuple[str, str]]:
    """Each also stands for the paths under it."""
    for file in ("deno.json", "deno.jsonc"):
        for name, target in table(read_manifest(layout.read(join(folder, file))), "imports").items():
            yield from ((name.removesuffix("/"), path) for path in strings(target))
    for file in CONFIGURATIONS:
        for entries in _TABLE.findall(_COMMENT.sub("", layout.read(join(folder, file)))):
            yield from ((name, called or plain) for name, called, plain in _ENTRY.findall(entries))
