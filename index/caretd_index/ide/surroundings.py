"""What some written lines touch, and who uses them: the context of a question about them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from posixpath import basename, commonprefix, dirname, splitext
from typing import NamedTuple

from caretd_index.impact.testing import fixtures_of, holds_tests, set_up_lines, test_lines
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import lines_with
from caretd_index.indexing.purposes import is_test
from caretd_index.references.examples import example_uses
from caretd_index.references.outgoing import references_from
from caretd_index.references.targets import Certainty
from caretd_index.references.uses import Use
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Site
from caretd_parsers.model.expressions import named_by
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role

MAX_LINES = 400

_MAX_USES = 12
_MAX_GUESSED_CALLS = 12
_MAX_TEST_FILES = 40
_MAX_LINES_PER_TEST_FILE = 8


class Relation(IntEnum):
    """How a symbol bears on the lines, the closest first."""

    CALLED = 0
    OVERRIDDEN = 1
    TYPE = 2
    READ = 3
    CONSTRUCTOR = 4  # of the class around them, or of a type that they use


class Related(NamedTuple):
    """A symbol that bears on the lines."""

    definition: Definition
    relation: Relation
    certainty: Certainty


class Surroundings(NamedTuple):
    """Each symbol once, under its closest relation."""

    symbols: list[Related]


class Users(NamedTuple):
    """A few good uses of a symbol, and what a new test of it could follow."""

    uses: list[Use]
    nearest_test: tuple[Document, tuple[int, int]] | None = None
    fixtures: Sequence[Definition] = ()
    set_up: Sequence[tuple[int, int]] = ()  # the lines of the titled suites around that test, and of their hooks


def surroundings(
    semantics: Semantics, document: Document, lines: tuple[int, int], own: Definition | None
) -> Surroundings:
    best: dict[Definition, Related] = {}
    start, end = lines[0], min(lines[1], lines[0] + MAX_LINES)
    for each in _related(semantics, document, start, end, own):
        is_inside = each.definition.document is document and start <= each.definition.symbol.line < end
        if not is_inside and (each.definition not in best or each[1:] < best[each.definition][1:]):
            best[each.definition] = each
    return Surroundings(list(best.values()))


def users(semantics: Semantics, symbol: Definition, *, with_tests: bool) -> Users:
    called = symbol.parent if symbol.symbol.kind is Kind.CONSTRUCTOR and symbol.parent else symbol
    uses = example_uses(semantics, called, _MAX_USES, symbol.document)
    test = next(_nearest_tests(semantics, called, uses), None) if with_tests else None
    if test is None:
        return Users(uses)
    document, (line, _) = test
    return Users(uses, test, list(fixtures_of(semantics, document, line)), set_up_lines(document, line))


def _related(
    semantics: Semantics, document: Document, start: int, end: int, own: Definition | None
) -> Iterator[Related]:
    guesses_left, types = _MAX_GUESSED_CALLS, list[Definition]()
    for occurrence, definition, certainty in references_from(semantics, document, start, end):
        site, is_called = Site(document, occurrence.line, occurrence.column), occurrence.role is Role.CALL
        if definition is None and is_called and (guesses_left := guesses_left - 1) >= 0:
            guessed = semantics.guess_definitions(site, named_by(occurrence.expression))
            yield from (Related(each, Relation.CALLED, Certainty.POSSIBLE) for each in guessed[:2])
        if definition is None or definition.symbol.kind is Kind.NAMESPACE:
            continue
        kind = definition.symbol.kind
        named = Relation.TYPE if kind in TYPE_KINDS else Relation.READ
        relation = Relation.CALLED if is_called or kind in CALLABLE_KINDS else named
        yield from (Related(each, relation, certainty) for each in semantics.declarations_of(definition)[:3])
        if kind in TYPE_KINDS and is_called:
            constructors = semantics.constructors(site, definition, occurrence.expression)
            yield from (Related(each, relation, certainty) for each in constructors)
        elif kind in TYPE_KINDS:
            types.append(definition)
    if own:
        yield from (Related(each, Relation.OVERRIDDEN, Certainty.EXACT) for each in semantics.overridden(own)[:2])
        types += filter(None, [semantics.holder_of(own)])
    for type in types:
        made_by = (each for each in semantics.declared_by(type) if each.symbol.kind is Kind.CONSTRUCTOR)
        yield from (Related(each, Relation.CONSTRUCTOR, Certainty.EXACT) for each in made_by)


def _nearest_tests(
    semantics: Semantics, symbol: Definition, uses: Sequence[Use]
) -> Iterator[tuple[Document, tuple[int, int]]]:
    """One that uses it, or else one that names its type, or else any in the test file that is most like its own."""
    snapshot, home, holder = semantics.snapshot, symbol.document, semantics.holder_of(symbol)
    stem = splitext(basename(home.path))[0].lower()

    def distance(document: Document) -> tuple[bool, int, str]:
        shared = len(commonprefix([dirname(document.path), dirname(home.path)]))
        return stem not in basename(document.path).lower(), -shared, document.path

    def is_suite(document: Document) -> bool:
        return is_test(document.path) and _family_of(document) == _family_of(home) != ""

    places = [(use.document, use.line) for use in uses]
    for name in dict.fromkeys([symbol.symbol.name, (holder or symbol).symbol.name]):
        naming = {document: lines for document, lines in lines_with(snapshot, name) if is_suite(document)}
        for document in sorted(naming, key=distance)[:_MAX_TEST_FILES]:
            if name != symbol.symbol.name or not distance(document)[0]:  # elsewhere it may be a namesake
                places += ((document, line) for line in naming[document][:_MAX_LINES_PER_TEST_FILE])
    yield from ((document, lines) for document, line in places if (lines := test_lines(document, line)))
    for document in sorted(filter(is_suite, snapshot.documents()), key=distance)[:_MAX_TEST_FILES]:
        for line in range(document.line_count) if holds_tests(document) else ():
            if lines := test_lines(document, line):
                yield document, lines


def _family_of(document: Document) -> str:
    return document.language.family if document.language else ""
