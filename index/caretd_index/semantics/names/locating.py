"""From the name of a module to its files, in the workspace or in a library."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from os.path import isabs
from typing import TypeVar, TypeVarTuple

from caretd_index.indexing.dependencies import Query
from caretd_index.indexing.document import Document
from caretd_index.indexing.loading.installed import LibraryDocument
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.semantics.memo import Memo
from caretd_index.semantics.values import Module
from caretd_parsers.grammar.modules import InstalledFiles, ModuleRules

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")
LocateInstalled = Callable[[InstalledFiles, str, str], Sequence[str]]


class Locator:
    """Asks a language's module rules, and notes each answer as a query."""

    def __init__(self, snapshot: Snapshot, memo: Memo) -> None:
        self.queries: dict[Hashable, Query] = {}
        self._snapshot, self._memo = snapshot, memo

    def holds_in(self, snapshot: Snapshot) -> bool:
        """Whether each query would get the same answer. Under one layout, only those about libraries may not."""
        own = self._snapshot
        is_same = snapshot.saved.number == own.saved.number and snapshot.layout is own.layout
        doubted = (query for query in self.queries.values() if not is_same or query.ask is _library_files)
        return all(query.holds(snapshot) for query in doubted)

    def documents_of(self, module: Module) -> Sequence[Document]:
        return self._memo.plain(("files", module), partial(self._find, module))

    def paths_of(self, module: Module) -> Sequence[str]:
        """In the workspace alone."""
        importer = module.importer
        if importer.language is None or importer.root.is_library:
            return ()
        return self._ask(_locate, importer.language.modules, importer.path, module.specifier)

    def neighbours(self, document: Document) -> Sequence[Document]:
        """The files whose top-level names it sees without an import."""
        return self._memo.plain(("neighbours", document), partial(self._find_neighbours, document))

    def sees(self, rules: ModuleRules, user: str, declarer: str) -> bool:
        """Whether one file sees the global names of another."""
        return self._ask(_sees, rules, user, declarer)

    def project_aliases(self, rules: ModuleRules, user: str) -> Mapping[str, str]:
        return self._ask(_project_aliases, rules, user)

    def package_of(self, module: Module) -> str:
        """The name that its files declare."""
        paths = self.paths_of(module)
        return self._ask(_package_of, paths[0]) if paths else ""

    def in_standard_library(self, module: Module) -> Sequence[Document] | None:
        """None while they are being loaded."""
        language = module.importer.language
        return self._installed(module, language.modules.locate_standard, is_standard=True) if language else ()

    def _ask(self, ask: Callable[[Snapshot, *Arguments], Answer], *arguments: *Arguments) -> Answer:
        if (query := self.queries.get((ask, arguments))) is None:
            query = self.queries[ask, arguments] = Query(ask, arguments, ask(self._snapshot, *arguments))
        self._memo.reads.add(query)
        given: Answer = query.answer
        return given

    def _find(self, module: Module) -> Sequence[Document]:
        return [each for each in map(self._snapshot.document, self.paths_of(module)) if each] or self._in_libraries(
            module
        )

    def _find_neighbours(self, document: Document) -> Sequence[Document]:
        found: Sequence[Document | None] = ()
        if isinstance(document, LibraryDocument):
            found = document.companions if document.language and document.language.modules.shares_packages else ()
        elif document.language:
            paths = self._ask(_neighbours, document.language.modules, document.path)
            found = [self._snapshot.document(path) for path in paths]
        return [other for other in found if other and other is not document]

    def _in_libraries(self, module: Module) -> Sequence[Document]:
        language = module.importer.language
        return (language and self._installed(module, language.modules.locate_installed, is_standard=False)) or ()

    def _installed(self, module: Module, locate: LocateInstalled, *, is_standard: bool) -> Sequence[Document] | None:
        importer = module.importer
        if importer.language is None or self._snapshot.installed is None:
            return ()
        # Files that get the same answer ask the same question, so that only the first of them waits for it.
        rules, asker = importer.language.modules, importer.path
        if is_standard:
            asker = rules.standard_asker(asker)
        elif not importer.root.is_library:
            if rules.is_standard(module.specifier):
                return ()
            asker = rules.library_asker(asker)
        question = locate, asker, module.specifier, self._snapshot.reads_outside
        return self._ask(_library_files, rules, question, is_standard)


def _locate(snapshot: Snapshot, rules: ModuleRules, importer: str, module: str) -> Sequence[str]:
    layout = snapshot.layout
    return layout.cached((importer, module), lambda: rules.locate(layout, importer, module))


def _neighbours(snapshot: Snapshot, rules: ModuleRules, path: str) -> Sequence[str]:
    layout = snapshot.layout
    return layout.cached(path, lambda: rules.neighbours(layout, path))


def _sees(snapshot: Snapshot, rules: ModuleRules, user: str, declarer: str) -> bool:
    return rules.sees(snapshot.layout, user, declarer)


def _project_aliases(snapshot: Snapshot, rules: ModuleRules, user: str) -> Mapping[str, str]:
    return rules.project_aliases(snapshot.layout, user)


def _package_of(snapshot: Snapshot, path: str) -> str:
    return snapshot.layout.package_of(path)


def _library_files(
    snapshot: Snapshot, rules: ModuleRules, question: tuple[LocateInstalled, str, str, bool], is_standard: bool
) -> Sequence[Document] | None:
    search = partial(_search, rules, *question)
    found = snapshot.installed.documents(question, search, snapshot.document, is_standard) if snapshot.installed else []
    return found if is_standard else found or []


def _search(
    rules: ModuleRules,
    locate: LocateInstalled,
    importer: str,
    module: str,
    reads_outside: bool,
    installed: InstalledFiles,
) -> tuple[Sequence[str], Sequence[str]]:
    paths = [path for path in locate(installed, importer, module) if reads_outside or not isabs(path)]
    return paths, rules.additions(installed, paths)
