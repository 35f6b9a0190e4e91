"""The other names that imports, re-exports and aliases give to a symbol."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from caretd_index.indexing.document import Definition, Document, renaming
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Entity, Site
from caretd_parsers.model.occurrences import Role

_HUMP = re.compile(r"(?<=\w)(?=[A-Z])")


def add_aliases(semantics: Semantics, names: list[str], is_wanted: Callable[[Entity], bool]) -> Iterator[None]:
    """Extends `names`, through any number of renamings."""
    for name in names:
        for document in semantics.snapshot.declaring(renaming(name)):
            names += [alias for alias in _aliases_in(semantics, document, name, is_wanted) if alias not in names]
            yield None


def method_aliases(semantics: Semantics, method: Definition) -> list[Definition]:
    """Through any number of renamings."""
    found = [method]
    for each in found:
        key = renaming(each.symbol.name)
        for alias in (alias for document in semantics.snapshot.declaring(key) for alias in document.named(key)):
            site = Site(alias.document, alias.symbol.line, alias.symbol.column)
            meant = semantics.resolve_expression(site, alias.symbol.value, Role.CALL).definitions
            found += [alias] * (each in meant and alias not in found)
    return found[1:]


def automatic_names(semantics: Semantics, definitions: Iterable[Definition]) -> Iterator[str]:
    """Those that a framework gives to a component by its path."""
    for definition in definitions:
        document, language = definition.document, definition.document.language
        if language and language.has_components and definition in semantics.meaning(document, "default"):
            yield from language.modules.automatic_names(document.path)


def kebab_case(name: str) -> str:
    return _HUMP.sub("-", name).lower()


def _aliases_in(
    semantics: Semantics, document: Document, name: str, is_wanted: Callable[[Entity], bool]
) -> Iterable[str]:
    return {
        statement.alias: None
        for statement in document.facts.imports
        if (statement.name or "default") == name and statement.alias not in ("", name)
        if any(map(is_wanted, semantics.imported(document, statement)))
    }
