"""Says why a manifest that import rules read does not parse, since those rules take it for an empty one."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from posixpath import basename

from caretd_index.vfs.reasons import Cause, Reason
from caretd_parsers.languages.javascript.manifests import parse_manifest

_GO_MODULE = re.compile(r"^[ \t]*module\b", re.MULTILINE)


def _check_go_module(text: str) -> None:
    if text.strip() and not _GO_MODULE.search(text):  # an empty one only fences its folder off
        raise ValueError("there is no `module` line")


def _check_package(text: str) -> None:
    if not text.strip():  # TypeScript takes an empty tsconfig.json, but npm no empty package.json
        raise ValueError("it is empty")
    parse_manifest(text)


_PARSERS: dict[re.Pattern[str], Callable[[str], object]] = {
    re.compile(r"[jt]sconfig.*\.json"): parse_manifest,
    re.compile(r"package\.json"): _check_package,
    re.compile(r"Cargo\.toml"): tomllib.loads,
    re.compile(r"go\.mod"): _check_go_module,
}


def manifest_fault(path: str, text: str) -> Reason | None:
    """None for a sound manifest, and for any other file."""
    for name, parse in _PARSERS.items():
        if name.fullmatch(basename(path)):
            try:
                parse(text)
            except (ValueError, RecursionError) as error:
                return Reason(Cause.BROKEN_MANIFEST, str(error))
    return None
