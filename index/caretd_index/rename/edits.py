"""From the declarations and uses of some symbols to the text that replaces each."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_at, occurrences_of
from caretd_index.references.targets import Certainty, name_of
from caretd_index.references.uses import Use
from caretd_index.rename.results import Doubt, Renamed, Replacement, Review
from caretd_index.rename.spelling import bare
from caretd_index.semantics.facade import Local, Semantics
from caretd_index.semantics.values import Gap
from caretd_index.text.terms import IDENTIFIER
from caretd_parsers.model.expressions import Keyword, Member
from caretd_parsers.model.facts import Import, Kind
from caretd_parsers.model.occurrences import Occurrence, Role
from caretd_parsers.syntax.lexing import Lexical
from caretd_parsers.syntax.notebooks import is_notebook

_PUNCTUATION = re.compile(r"[-_]")


class RenameEdits:
    """Gathers the replacements of one rename, and the places where it makes none."""

    def __init__(self, semantics: Semantics, renamed: Sequence[Renamed], new: str) -> None:
        self.review: list[Review] = []
        self._semantics, self._renamed, self._new = semantics, set(renamed), new
        self._old = bare(name_of(renamed[0]), renamed[0].document.language)
        self._edits: dict[Document, dict[tuple[int, int], Replacement]] = {}

    @property
    def edits(self) -> dict[Document, list[Replacement]]:
        return {each: sorted(self._edits[each].values()) for each in sorted(self._edits, key=lambda each: each.path)}

    def declare(self, target: Renamed) -> None:
        declared = target.binding if isinstance(target, Local) else target.symbol
        text = target.document.line(declared.line)
        length = len(text[declared.column :]) - len(text[declared.column :].lstrip("$@#:~'\"")) + len(self._old)
        length = len(self._old) if text.startswith(self._old, declared.column) else length
        self._replace(target.document, declared.line, declared.column, length)

    def use(self, use: Use) -> None:
        document, line, column, length, role = use[:5]
        if role is Role.IMPORT and self._names_the_module(use):
            return
        if use.gap is Gap.ROUTE and role is Role.CALL and self._old not in document.line(line)[column:]:
            return  # a URL leads to its handler under any name
        if use.certainty is Certainty.POSSIBLE and not self._means_only_the_renamed(use):
            self.review.append(Review(*use[:4], Doubt.POSSIBLE, use.gap))
        elif use.certainty is Certainty.DISPATCH and self._means_a_library(use):
            self.review.append(Review(*use[:4], Doubt.POSSIBLE, Gap.LIBRARY))
        elif role is Role.IMPORT and self._serves_others(use):
            self.review.append(Review(*use[:4], Doubt.SHARED_IMPORT))
        else:
            self._replace(document, line, column, length)

    def _replace(self, document: Document, line: int, column: int, length: int) -> None:
        text = document.line(line)[column : column + length]
        sign = text.removesuffix(self._old)
        if sign.strip("$@#:~'\"") or not text.endswith(self._old):
            is_alias = text.isidentifier() and document.lexical_at(line, column) is Lexical.CODE
            if not is_alias or (_folded(self._old) in _folded(text) and not _is_imported_as(document, text)):
                self.review.append(Review(document, line, column, length, Doubt.OTHER_SPELLING))
        elif is_notebook(document.path):
            self.review.append(Review(document, line, column, length, Doubt.NOTEBOOK))
        else:
            start, new = column + len(sign), self._new if sign else self._in_shorthand(document, line, column)
            self._edits.setdefault(document, {})[line, start] = Replacement(line, start, len(self._old), new)

    def _in_shorthand(self, document: Document, line: int, column: int) -> str:
        """`{ a }` is a key and a variable at once, and must be written out if only one of them is renamed."""
        old, new = self._old, self._new
        here = [each for each in occurrences_at(document, line, column) if each.column == column]
        keys = [each for each in here if isinstance(each.expression, Member | Keyword)]
        values = [each for each in here if each.expression is None]
        before, after = document.line(line)[:column].rstrip(), document.line(line)[column + len(old) :].lstrip()
        if not keys or before[-1:] not in ("", "{", ",") or after[:1] not in ("", "}", ",", "=", "/"):
            return new
        declared = document.declared_at(line, column, old)
        bound = [
            Local(document, b) for b in document.facts.bindings.by_name()[old] if (b.line, b.column) == (line, column)
        ]
        variables: list[Renamed] = [
            *bound,
            *([declared] if declared and declared.symbol.kind is not Kind.FIELD else []),
        ]
        if not (values or variables) or (
            values and _statement_at(document, line, old)
        ):  # what it exports is used as such
            return new
        is_key = any(map(self._may_be_renamed, (self._semantics.resolve(document, each).definitions for each in keys)))
        is_key = is_key or (declared in self._renamed and declared not in variables)
        meant = (self._semantics.resolve(document, each) for each in values)
        is_value = self._may_be_renamed(variables) or any(
            self._may_be_renamed(each.definitions or each.locals) for each in meant
        )
        if is_value and is_key:
            return new
        return f"{old}: {new}" if is_value else f"{new}: {old}"

    def _may_be_renamed(self, meant: Collection[Renamed]) -> bool:
        return any(self._is_renamed(each) for each in meant)

    def _is_renamed(self, target: Renamed) -> bool:
        return (self._semantics.canonical(target) if isinstance(target, Definition) else target) in self._renamed

    def _means_only_the_renamed(self, use: Use) -> bool:
        """It may be unsure which of them it means, as on a union of types, and yet be sure of its name."""
        found = [self._semantics.resolve(use.document, each) for each in _at(use)]
        return any(
            len(each.definitions) > 1 and not each.gap and all(map(self._is_renamed, each.definitions))
            for each in found
        )

    def _means_a_library(self, use: Use) -> bool:
        """Its member keeps its name, though the use may run an override of ours."""
        found = [self._semantics.resolve(use.document, each) for each in _at(use)]
        return any(each.external for each in found) and not any(each.definitions for each in found)

    def _serves_others(self, use: Use) -> bool:
        """Whether the file also takes an overload or a type of this name by that import."""
        semantics, document = self._semantics, use.document
        others = {
            each
            for at in _at(use)
            for each in semantics.resolve(document, at).definitions
            if not self._is_renamed(each)
        }
        uses = (each for each in occurrences_of(document, self._old) if each.role is not Role.IMPORT) if others else ()
        return any(not others.isdisjoint(semantics.resolve(document, each).definitions) for each in uses)

    def _names_the_module(self, use: Use) -> bool:
        """As the first `rate` of `from rate import rate` does."""
        document, statement = use.document, _statement_at(use.document, use.line, self._old)
        if statement is None or (document.language and document.language.modules.default_exports):
            return False
        places = [each[:2] for each in occurrences_of(document, self._old, [statement.start, statement.end - 1])]
        return (use.line, use.column) in places[:-1][: IDENTIFIER.findall(statement.module).count(self._old)]


def _at(use: Use) -> list[Occurrence]:
    return [each for each in occurrences_at(use.document, use.line, use.column) if each.column == use.column]


def _statement_at(document: Document, line: int, name: str) -> Import | None:
    return next((s for s in document.facts.imports if s.start <= line < s.end and name in (s.name, s.alias)), None)


def _is_imported_as(document: Document, name: str) -> bool:
    return any(each.alias == name for each in document.facts.imports)


def _folded(name: str) -> str:
    return _PUNCTUATION.sub("", name).lower()
