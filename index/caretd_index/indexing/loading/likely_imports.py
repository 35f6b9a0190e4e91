"""Guesses from their paths alone which files a document needs, while they are not indexed yet."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from os.path import commonprefix
from posixpath import splitext

from caretd_index.indexing.document import Document
from caretd_index.text.terms import IDENTIFIER
from caretd_parsers.model.facts import Import

_STANDS_FOR_ITS_FOLDER = frozenset({"__init__", "index", "init", "mod"})


def likely_imports(document: Document, paths: Iterable[str]) -> list[str]:
    """Those that are named like its imports, and its siblings. The likeliest come first."""
    endings = _endings_of(document.facts.imports)
    stem, suffix = splitext(document.path)
    own = stem.split("/")

    def promise(path: str) -> tuple[int, int]:
        *folders, name = parts = path.removesuffix(suffix).split("/")
        module = tuple(folders if name in _STANDS_FOR_ITS_FOLDER else parts)
        named = 3 * (len(module) > 1 and module[-2:] in endings) + 2 * (module[-1:] in endings)
        return named + (tuple(folders[-1:]) in endings) + (folders == own[:-1]), len(commonprefix([own, parts]))

    ranked = sorted(((promise(path), path) for path in paths if path.endswith(suffix)), reverse=True)
    return [path for (score, _), path in ranked if score]


@lru_cache(maxsize=2)  # each keystroke asks about the same ones
def _endings_of(imports: tuple[Import, ...]) -> set[tuple[str, ...]]:
    endings: set[tuple[str, ...]] = set()
    for statement in imports:
        words = IDENTIFIER.findall(statement.module)
        for spelling in (words, [*words, statement.name]):
            endings |= {tuple(spelling[-1:]), tuple(spelling[-2:])}
    return endings
