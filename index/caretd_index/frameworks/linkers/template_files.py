"""The usual ways from a template's name to its file."""

from __future__ import annotations

from collections.abc import Sequence
from posixpath import commonprefix

from caretd_index.frameworks.wiring import Quoted, Wiring


def in_templates_folder(wiring: Wiring, quoted: Quoted, suffix: str = "") -> Sequence[str]:
    name, layout = quoted.text.removesuffix(suffix).lstrip("/") + suffix, wiring.snapshot.layout
    return nearest(quoted, layout.ending_with(f"templates/{name}") or layout.ending_with(name))


def nearest(quoted: Quoted, paths: Sequence[str]) -> list[str]:
    """A repository may hold several applications, each with its own."""
    shared = [commonprefix([path, quoted.document.path]).count("/") for path in paths]
    return [path for path, depth in zip(paths, shared, strict=True) if depth == max(shared)]
