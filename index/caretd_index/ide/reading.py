"""The lines that a request to read a name or a place is about."""

from __future__ import annotations

from typing import NamedTuple

from caretd_index.ide.naming import library_definitions
from caretd_index.ide.subjects import Miss, Subject, Targets, located, targets_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.references.mentions import Mentions
from caretd_index.references.targets import LibraryName, declared_on
from caretd_index.semantics.facade import Semantics
from caretd_parsers.lowering.comments import comment_start
from caretd_parsers.model.facts import Kind

_PLAIN_LINES = 40  # around a line that lies in no symbol
_MAX_COMMENT_LINES = 200


class Body(NamedTuple):
    """A symbol with the comment above it, or the lines around one that lies in no symbol."""

    document: Document
    span: tuple[int, int]
    subject: Definition | int


class Readable(NamedTuple):
    """All that one subject may mean."""

    bodies: list[Body]
    targets: Targets = Targets([])
    mentions: Mentions = Mentions()  # of a name that has no body

    def documents(self) -> set[Document]:
        return {body.document for body in self.bodies}


def readable(semantics: Semantics, subject: Subject) -> Readable:
    name, document, line, column = subject = located(semantics, subject)
    targets = Targets([]) if document and column is None and not name else targets_of(semantics, subject)
    libraries = [target for target in targets.found if isinstance(target, LibraryName)]
    if not (targets.found or document) and all(word.isidentifier() for word in name.split(".")):
        libraries = [LibraryName(tuple(name.split(".")))]
    found = [
        each for target in targets.found if isinstance(target, Definition) for each in semantics.declarations_of(target)
    ]
    found += (each for library in libraries for each in library_definitions(semantics, library))
    if found:
        return Readable([*map(_body, dict.fromkeys(found))], targets._replace(miss=None))
    if libraries and targets.found:
        return Readable([], targets._replace(miss=Miss.NOT_INSTALLED))
    return Readable([_body_at(document, line)]) if document else Readable([], targets)


def _body_at(document: Document, line: int) -> Body:
    declared = [each for each in declared_on(document, line) if not _is_set_in_a_method(each)]
    if around := next(iter(declared), None) or document.enclosing(line):
        return _body(around)
    end = min(document.line_count - document.text.endswith("\n"), line + _PLAIN_LINES // 2)
    return Body(document, (max(0, line - _PLAIN_LINES // 2), end), line)


def _is_set_in_a_method(definition: Definition) -> bool:
    return definition.symbol.kind is Kind.FIELD and definition.document.enclosing(definition.symbol.line) != definition


def _body(definition: Definition) -> Body:
    document, symbol = definition.document, definition.symbol
    above = document.lines(max(0, symbol.start - _MAX_COMMENT_LINES), symbol.start)
    commented = len(above) - comment_start(document.language, above, len(above)) if document.language else 0
    return Body(document, (symbol.start - commented, symbol.end), definition)
