"""Kotlin's packages are Java's, except that a file need not be named after a type in it."""

from __future__ import annotations

from collections.abc import Sequence

from caretd_parsers.grammar.modules import Layout
from caretd_parsers.languages.java.modules import JavaModules


class KotlinModules(JavaModules):
    """How Kotlin finds an imported name."""

    def locate(self, layout: Layout, importer: str, module: str) -> Sequence[str]:
        if files := super().locate(layout, importer, module):
            return files
        while module.rpartition(".")[2][:1].isupper():
            module = module.rpartition(".")[0]
        return layout.in_package(module)

    def write_import(self, module: str, name: str, alias: str, model: str) -> str:
        return f"import {module}.{name}"
