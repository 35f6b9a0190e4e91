"""What some lines of a file refer to."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from caretd_index.frameworks.application import Application
from caretd_index.frameworks.links import Implied
from caretd_index.indexing.document import Definition, Document
from caretd_index.references.plausibility import may_mean
from caretd_index.references.targets import Certainty
from caretd_index.semantics.facade import Semantics
from caretd_parsers.model.occurrences import Occurrence, Role

_FEW_NAMESAKES = 3


class Reference(NamedTuple):
    """An occurrence, with the definition that it resolves to if that is known."""

    occurrence: Occurrence
    definition: Definition | None  # None where too many symbols have the name for any to be worth naming
    certainty: Certainty


def references_from(
    semantics: Semantics, document: Document, start: int, end: int, roles: Collection[Role] = tuple(Role)
) -> Iterator[Reference]:
    """To the workspace's symbols: frameworks' links, and then the code's own. Declarations are not references."""
    linked = {
        link[1:3]: link for link in reversed([*Application(semantics).links_on(document, start, end)]) if link.targets
    }
    for (line, column), link in sorted(linked.items()):
        occurrence, certainty = (
            Occurrence(line, column, link.length, link.role, None),
            Certainty.POSSIBLE if link.gap else Certainty.EXACT,
        )
        yield from (
            Reference(occurrence, each, certainty)
            for each in link.targets
            if link.role in roles and not (isinstance(each, Implied) and each.document is document)
        )
    for occurrence in _of_declared_names(semantics, document, start, end, roles):
        if occurrence[:2] in linked:
            continue
        name, found = document.name_of(occurrence), semantics.resolve(document, occurrence)
        meant = list(dict.fromkeys(map(semantics.canonical, found.definitions)))
        certainty = Certainty.EXACT if len(meant) == 1 else Certainty.POSSIBLE
        if document.declared_at(occurrence.line, occurrence.column, name) in found.definitions:
            continue
        if not meant and (gap := found.gap):
            if semantics.snapshot.namesakes(name) > _FEW_NAMESAKES:
                yield Reference(occurrence, None, certainty)
                continue
            meant = [d for d in semantics.definitions(name) if may_mean(semantics, document, occurrence, gap, d)]
        for definition in dict.fromkeys(map(semantics.canonical, meant or found.guesses)):
            yield Reference(occurrence, definition, certainty)


def symbols_used_by(semantics: Semantics, document: Document, tries: int) -> Iterator[Definition | None]:
    """Those that it is sure to use, going by at most `tries` occurrences of each name."""
    occurrences, left = document.facts.occurrences, dict[str, int]()
    rows = occurrences.rows
    names = document.names_of(rows)
    wanted = _worth_resolving(semantics, document, set(names))
    for at, name in enumerate(names):
        if name in wanted and left.setdefault(name, tries):
            occurrence = occurrences.unpacked(rows[at].item())
            if not document.declared_at(occurrence.line, occurrence.column, name):
                found = semantics.resolve(document, occurrence).definitions
                left[name] = 0 if found else left[name] - 1
                yield from found or (None,)


def _of_declared_names(
    semantics: Semantics, document: Document, start: int, end: int, roles: Collection[Role]
) -> Iterator[Occurrence]:
    occurrences = document.facts.occurrences
    rows = occurrences.between(start, end)
    names = document.names_of(rows)
    wanted = _worth_resolving(semantics, document, set(names))
    for row, name in zip(rows.tolist(), names, strict=True):
        if name in wanted and row[3] in roles:
            yield occurrences.unpacked(row)


def _worth_resolving(semantics: Semantics, document: Document, names: set[str]) -> set[str]:
    """The names that some file declares, or that this one imports."""
    constructs = document.language.builtins.constructs if document.language else ""
    imported = {statement.alias for statement in document.facts.imports}
    return {name for name in names if semantics.is_declared(name) or name in imported or name == constructs}
