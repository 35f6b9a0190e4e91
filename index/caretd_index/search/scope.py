"""The files that a search may answer from."""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Sequence
from copy import copy

from caretd_index.indexing.document import Document
from caretd_index.storage.catalogue_jobs import RowFilter
from caretd_index.vfs.ignore import IgnoreRules
from caretd_parsers import language_named
from caretd_parsers.registry import all_languages

_MAX_GLOBS = 1000  # once their braces are written out
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_DIALECTS = {"typescript": {"tsx"}}


class ScopeError(ValueError):
    """Its message starts with the parameter at fault."""


class SearchScope:
    """The files that pass a search's filters."""

    def __init__(self, paths: Sequence[str] = (), language: str | None = None) -> None:
        """`paths` are globs as in `.gitignore`, with `{a,b}`. One that starts with `!` excludes, wherever it stands."""
        globs = _without_braces(paths)
        self._included = _rules([glob for glob in globs if not glob.startswith("!")])
        self._excluded = _rules([glob[1:] for glob in globs if glob.startswith("!")])
        self._languages = _languages_called(language) if language else None
        self._folders = {"": (not self._included, False)}
        self._documents: Container[Document] | None = None
        self._has_globs = bool(globs)
        self.is_everything = not (globs or language)

    def narrowed_to(self, documents: Container[Document]) -> SearchScope:
        narrowed = copy(self)
        narrowed._documents, narrowed.is_everything = documents, False
        return narrowed

    def __contains__(self, document: Document) -> bool:
        if self.is_everything:
            return True
        if self._documents is not None and document not in self._documents:
            return False
        if self._languages and document.facts.language not in self._languages:
            return False
        return self._verdict(document.path, is_folder=False) == (True, False)

    def row_filter(self, documents: Collection[Document]) -> RowFilter:
        """The same choice among these documents, for LanceDB. SQL has no globs, so it lists the fewer paths."""
        languages = self._languages or ()
        if not self._has_globs and self._documents is None:
            return RowFilter(languages)
        inside = {document.path for document in documents if document in self}
        if 2 * len(inside) <= len(documents):
            return RowFilter(languages, inside, is_only=True)
        return RowFilter(languages, {document.path for document in documents} - inside)

    def _verdict(self, path: str, is_folder: bool) -> tuple[bool, bool]:
        """Whether the path, or a folder above it, is included, and whether one is excluded."""
        folder = path.rpartition("/")[0]
        if folder not in self._folders:
            self._folders[folder] = self._verdict(folder, is_folder=True)
        is_included, is_excluded = self._folders[folder]
        return (
            is_included or bool(self._included.ignores(path, is_folder)),
            is_excluded or bool(self._excluded.ignores(path, is_folder)),
        )


def _rules(globs: Sequence[str]) -> IgnoreRules:
    anchored = ("*" if glob in (".", "./") else re.sub(r"^\./", "/", glob) for glob in globs)
    return IgnoreRules("\\" * glob.startswith(("#", "!")) + glob for glob in anchored)


def _without_braces(paths: Sequence[str]) -> list[str]:
    globs, pending = [], list(paths)
    while pending:
        glob = pending.pop()
        if not glob.removeprefix("!").strip(" /"):
            raise ScopeError("paths: a glob is empty")
        if braces := _BRACES.search(glob):
            pending += (glob[: braces.start()] + choice + glob[braces.end() :] for choice in braces[1].split(","))
        else:
            globs.append(glob)
        if len(globs) + len(pending) > _MAX_GLOBS:
            raise ScopeError(f"paths: more than the limit of {_MAX_GLOBS:,} globs")
    return globs


def _languages_called(name: str) -> set[str]:
    language = language_named(name)
    if language is None:
        known = ", ".join(language.name for language in all_languages())
        raise ScopeError(f"language: {name[:80]!r} is unknown; it may be {known}")
    return {language.name, *_DIALECTS.get(language.name, ())}
