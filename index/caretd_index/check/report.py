"""Finds the problems of a change: on its new lines, and wherever a name that it has taken away or altered is used."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from caretd_index.check.arguments import ArgumentCheck, misfit, misfit_of
from caretd_index.check.implementations import ImplementationCheck
from caretd_index.check.imports import ImportCheck
from caretd_index.check.links import link_problems
from caretd_index.check.names import NameCheck, lack_of
from caretd_index.check.problems import Checked, Fault, Problem
from caretd_index.check.suspects import Suspects
from caretd_index.check.syntax import error_lines, syntax_problems
from caretd_index.check.unseen import Unseen, finds, is_expected_to_fail
from caretd_index.check.versions import Versions, checks_of, is_program
from caretd_index.git.changes import FileChange
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import documents_with, occurrences_at, occurrences_in, occurrences_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.aliases import add_aliases
from caretd_index.semantics.values import Gap
from caretd_index.workers.pacing import Sliced, finish
from caretd_parsers.model.expressions import Call, Keyword, Member, last_name, named_by
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.occurrences import Occurrence, Role

MAX_STEPS = 300_000  # a step is one name in the code, or one file that has it

# Code that is there to be read by a test or filled in by a generator need not be right.
_SAMPLE_PATH = re.compile(
    r"(^|/)(testdata|test[-_]?(data|files|cases)|_*fixtures?_*|resources|[^/]*\{\{[^/]*)/|\.ipynb$"
)

Producer = Callable[[Versions], Iterable[Problem | None]]  # it yields None wherever it may pause


async def check(snapshot: Snapshot, changes: Sequence[FileChange]) -> Checked:
    versions = Versions(snapshot, changes)
    code = _CodeCheck(versions)
    steps = iter(step for steps in (code.problems(), *(each(versions) for each in PRODUCERS)) for step in steps)
    found = await finish(step for _, step in zip(range(MAX_STEPS), steps, strict=False))
    is_cut_short = any(True for _ in steps)
    kept = {(each.document.path, each.line, each.column, each.name): each for each in found if not _is_excused(each)}
    sources = [each.new or each.old for each in changes if is_program(each.new or each.old)]
    unparsed = [each.path for each in changes if each.new and is_program(each.new) and not _is_readable(each.new)]
    languages = {d.facts.language: checks_of(d).covers_new_code for d in sources if d and d.path not in unparsed}
    return Checked([kept[key] for key in sorted(kept)], len(sources), unparsed, languages, code.doubts, is_cut_short)


PRODUCERS: Sequence[Producer] = (link_problems,)  # of problems beyond those of the languages themselves


class _CodeCheck:
    def __init__(self, versions: Versions) -> None:
        self._versions, self._after, self._xrefs = versions, versions.after, versions.relatives.xrefs
        unseen = Unseen(versions.after)
        self._imports, self._arguments = ImportCheck(versions, unseen), ArgumentCheck(versions, unseen)
        self._names, self._types = NameCheck(versions, unseen, self._imports), ImplementationCheck(versions, unseen)
        self._judged: set[tuple[Document, Occurrence]] = set()

    @property
    def doubts(self) -> int:
        return self._names.doubts

    def problems(self) -> Iterator[Problem | None]:
        suspects = Suspects()
        yield from suspects.gather(self._versions)
        for change in self._versions.changes.values():
            if change.new and is_program(change.new) and not _SAMPLE_PATH.search(change.path):
                yield from syntax_problems(self._versions, change.new)
                yield from self._in_changed_file(change.new) if _is_readable(change.new) else ()
        for word in sorted(suspects.modules):
            for document in self._users(word):
                for statement in (each for each in document.facts.imports if word in each.module or word == each.name):
                    yield from self._imports.problems(document, statement)
                yield None
        for name, families in suspects.lost.items():
            yield from self._uses_of_lost(name, families)
        for callee in dict.fromkeys(suspects.callables):
            yield from self._calls_of(callee)
        yield from self._types.problems(suspects.types)

    def _in_changed_file(self, document: Document) -> Iterator[Problem | None]:
        for statement in document.facts.imports:
            yield from self._imports.problems(document, statement)
        for occurrence in (yield from self._doubtful_in(document)):
            yield from self._judge(document, occurrence)

    def _doubtful_in(self, document: Document) -> Sliced[tuple[Occurrence, ...]]:
        """Those on its new lines, or of a name that its lost lines bound. They are kept for the next check."""
        reader, old = (yield from self._xrefs.reader()), self._versions.old_version(document)
        lost = self._versions.lost_lines(old) if old else []
        names = {each.name for lines in lost for each in old.facts.bindings.between(*lines)} if old else set()
        names.update(
            each.alias
            for each in (old.facts.imports if old else ())
            if any(a < each.end and each.start < b for a, b in lost)
        )
        question = "check", (new := tuple(self._versions.new_lines(document))), frozenset(names)
        found: tuple[Occurrence, ...] | None = reader.get(document, question)
        if found is None:
            occurrences = [each for lines in new for each in occurrences_in(document, *lines)]
            occurrences += (o for name in sorted(names) for o in occurrences_of(document, name) if _is_bare(o))
            doubtful = []
            with self._after.tracking() as reads:
                for each in occurrences:
                    meant = self._after.resolve(document, each)
                    if lack_of(self._after, document, each, meant) or misfit_of(self._after, document, each, meant):
                        doubtful.append(each)
                    yield None
            reader.put(document, question, found := tuple(doubtful), reads.dependencies())
        return found

    def _uses_of_lost(self, name: str, families: set[str]) -> Iterator[Problem | None]:
        for document in documents_with(self._after.snapshot, name):
            if document.language and document.language.family in families:
                for xref in (yield from self._xrefs.of(document, name)):
                    meant = xref.resolved
                    if xref.role is Role.IMPORT or meant.gap is Gap.IMPORT:
                        yield from self._imports_on(document, xref.line, name)
                    if not (meant.symbols or meant.is_local or meant.gap in (Gap.UNTYPED, Gap.LIBRARY)):
                        for each in occurrences_at(document, xref.line, xref.column):
                            yield from self._judge(document, each) if each.column == xref.column else ()
            yield None

    def _imports_on(self, document: Document, line: int, name: str) -> Iterator[Problem]:
        for each in document.facts.imports:
            if each.start <= line < each.end and (name == each.name or name in each.module):
                yield from self._imports.problems(document, each)

    def _calls_of(self, callee: Definition) -> Iterator[Problem | None]:
        """Only those that cannot fit it are resolved."""
        after, language, names = self._after, callee.document.language, [callee.symbol.name]
        holder, wanted = after.holder_of(callee), {callee}
        places: list[tuple[Document, str]] = []
        if callee.symbol.kind is Kind.CONSTRUCTOR and holder and language:
            types = [holder, *(yield from self._versions.relatives.descendants(holder))]
            words = {*names, *language.self_names, *language.super_names}
            places = [(each, word) for each in dict.fromkeys(t.document for t in types) for word in sorted(words)]
            names, wanted = [each.symbol.name for each in types if each.symbol.name != "new"], set(types)
        yield from add_aliases(after, names, lambda entity: entity in wanted)
        places += [(document, name) for name in dict.fromkeys(names) for document in self._users(name)]
        for document, name in places:
            for each in occurrences_of(document, name):
                arguments = each.expression.arguments if isinstance(each.expression, Call) else None
                if arguments is not None and (misfit(callee, arguments) or _may_pass_receiver(each)):
                    yield from self._judge(document, each)
            yield None

    def _judge(self, document: Document, occurrence: Occurrence) -> Iterator[Problem | None]:
        if (document, occurrence) not in self._judged and not document.facts.has_errors:
            self._judged.add((document, occurrence))
            meant = self._after.resolve(document, occurrence)
            if unfit := misfit_of(self._after, document, occurrence, meant):
                yield from self._arguments.problems(document, occurrence, unfit)
            elif lack := lack_of(self._after, document, occurrence, meant):
                yield from self._names.problems(document, occurrence, lack)
        yield None

    def _users(self, word: str) -> list[Document]:
        return [each for each in documents_with(self._after.snapshot, word) if is_program(each)]


def _may_pass_receiver(call: Occurrence) -> bool:
    """As `Base.close(self)` does."""
    named = named_by(call.expression)
    return isinstance(named, Member) and last_name(named.base)[:1].isupper()


def _is_bare(occurrence: Occurrence) -> bool:
    return not isinstance(named_by(occurrence.expression), Member | Keyword)


def _is_readable(document: Document) -> bool:
    return not (document.facts.has_errors or error_lines(document))


def _is_excused(problem: Problem) -> bool:
    document = problem.document
    if _SAMPLE_PATH.search(document.path) and is_program(document):
        return True
    if problem.fault is Fault.SYNTAX:
        return finds(checks_of(document).open_file, document.text) and not checks_of(document).compiles
    return is_expected_to_fail(document, problem.line)
