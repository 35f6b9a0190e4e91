"""Every question that a feature can ask about one snapshot."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from caretd_index.check.problems import Checked
from caretd_index.check.report import check
from caretd_index.git.changes import FileChange
from caretd_index.git.history import PastCommit
from caretd_index.ide import naming
from caretd_index.ide.overview import Overview, overview_of
from caretd_index.ide.reading import Readable, readable
from caretd_index.ide.routes import Routes, routes_of
from caretd_index.ide.subjects import Subject, Targets, targets_of
from caretd_index.ide.surroundings import Surroundings, Users, surroundings, users
from caretd_index.impact.report import Impact, impact_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.mentions import Mentions, find_mentions
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty, LibraryName, documents_of
from caretd_index.references.uses import Use, UseSearch
from caretd_index.references.walks import Direction, Reached, Walk
from caretd_index.rename.planning import plan_rename
from caretd_index.rename.results import Doubt, RenamePlan, Review
from caretd_index.repo_map.centrality import Ranking, central_definitions
from caretd_index.search.engine import SearchPage, SearchResults, search
from caretd_index.search.query import SearchQuery
from caretd_index.semantics.facade import Local, Semantics
from caretd_index.workers.pacing import finish, with_pauses

if TYPE_CHECKING:
    from caretd_index.embeddings.service import Embeddings

Result = TypeVar("Result")

_ROUNDS_OF_IMPORTS = 16
_LIBRARY_SECONDS = 15


class References(NamedTuple):
    """Every line that holds a name: the uses of its symbols, and an account of the rest."""

    targets: Targets
    uses: list[Use]
    mentions: Mentions

    def documents(self) -> set[Document]:
        return {use.document for use in self.uses} | documents_of(self.targets.found) | self.mentions.documents()


class Rename(NamedTuple):
    """A plan, with what its subject was taken to mean."""

    targets: Targets
    plan: RenamePlan

    def documents(self) -> set[Document]:
        return {*self.plan.edits, *(each.document for each in self.plan.review)} | self.plan.mentions.documents()


class HierarchyResult(NamedTuple):
    """What one relation leads to from some symbols, and what could not be followed."""

    targets: Targets
    reached: list[Reached]
    mentions: Mentions  # where further callers or subtypes may stand
    unresolved_calls: int  # of common names, on receivers of unknown type
    library_bases: list[str]

    def documents(self) -> set[Document]:
        return {each.document for each in self.reached} | documents_of(self.targets.found)


class Declarations(NamedTuple):
    """Where a name is declared."""

    found: list[Definition | Local]

    def documents(self) -> set[Document]:
        return documents_of(self.found)


class SymbolResult(NamedTuple):
    """All the declarations of a name, and the uses of the first few."""

    definitions: list[Definition]
    uses: list[Use]
    targets: Targets
    mentions: Mentions


class Analysis:
    """Answers questions about one snapshot, with typed results and no wording."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @property
    def is_complete(self) -> bool:
        """False while the index is catching up."""
        return self._snapshot.complete

    @property
    def prefix(self) -> str:
        """What makes this folder's paths unambiguous to a client that has several."""
        return self._snapshot.prefix

    async def references(self, subject: Subject) -> References:
        await with_pauses((application := self._relatives.application).preparing())
        targets = targets_of(self._semantics, subject)
        search = UseSearch(self._relatives, targets.found)
        uses = await finish(search.uses()) if targets.found else []
        if targets.gap:  # the target is itself a guess, so no use is surely one of what was asked about
            uses = [use._replace(certainty=Certainty.POSSIBLE, gap=use.gap or targets.gap) for use in uses]
        mentions = await self._mentions(targets, uses)
        mentions = mentions.without(search.namesakes) if search.namesakes else mentions
        handlers = [each for each in targets.found if isinstance(each, Definition)]
        routes = (
            f"{route.method} {route.pattern}" for each in handlers for route in application.routes.routes_to(each)
        )
        return References(targets._replace(routes=list(dict.fromkeys(routes))), uses, mentions)

    async def rename(self, subject: Subject, new_name: str) -> Rename:
        targets = targets_of(self._semantics, subject)
        if targets.found and not targets.gap:
            plan = await plan_rename(self._relatives, targets.found, new_name, are_one=targets.place is not None)
            return Rename(targets, plan)
        _, uses, mentions = await self.references(subject)  # nothing is sure, so all is for review
        return Rename(
            targets, RenamePlan(review=[Review(*u[:4], Doubt.POSSIBLE, u.gap) for u in uses], mentions=mentions)
        )

    async def hierarchy(self, subject: Subject, direction: Direction, depth: int) -> HierarchyResult:
        if direction == "callers":
            targets, _, mentions = await self.references(subject)
        else:
            targets = targets_of(self._semantics, subject)
            is_about_others = direction == "subtypes" or not targets.found
            mentions = (await self._mentions(targets, [])) if is_about_others else Mentions()
            mentions = mentions.in_unread_code() if targets.found else mentions
        walk = Walk(self._semantics, direction)
        await finish(walk.run(targets.found, depth))
        ours = (each for each in targets.found if isinstance(each, Definition) and direction == "supertypes")
        bases = sorted({name for each in ours for name in self._relatives.library_bases_of(each)})
        return HierarchyResult(targets, list(walk.reached.values()), mentions, walk.unresolved_calls, bases)

    async def lookup(self, name: str, most: int) -> SymbolResult:
        semantics = self._semantics
        named = naming.definitions_named(semantics, name)
        definitions = list(dict.fromkeys(each for found in named for each in semantics.declarations_of(found)))
        targets = Targets([*definitions[:most]], name) if definitions else targets_of(semantics, Subject(name))
        uses = await finish(UseSearch(self._relatives, definitions[:most]).uses()) if definitions else []
        return SymbolResult(definitions, uses, targets, await self._mentions(targets, uses))

    async def declarations(self, subject: Subject) -> Declarations:
        return await self._with_libraries(partial(_declarations, subject=subject), lambda each: bool(each.found))

    async def readable(self, subject: Subject) -> Readable:
        found = await self._with_libraries(partial(readable, subject=subject), lambda each: bool(each.bodies))
        return found if found.bodies else found._replace(mentions=await self._mentions(found.targets, []))

    async def routes(self, query: str) -> Routes:
        await with_pauses((application := self._relatives.application).preparing())
        return routes_of(self._snapshot, application, query)

    def overview(self) -> Overview:
        return overview_of(self._snapshot)

    def surroundings(self, document: Document, lines: tuple[int, int], own: Definition | None) -> Surroundings:
        return surroundings(self._semantics, document, lines, own)

    def users(self, symbol: Definition, *, with_tests: bool) -> Users:
        return users(self._semantics, symbol, with_tests=with_tests)

    def matching_symbols(self, query: str, limit: int) -> list[Definition]:
        return naming.matching_symbols(self._snapshot, query, limit)

    def similar_paths(self, path: str) -> list[str]:
        return naming.similar_paths(self._snapshot, path)

    async def check(self, files: Sequence[FileChange]) -> Checked:
        return await check(self._snapshot, files)

    async def impact(
        self, files: Sequence[FileChange], depth: int, test_files: int | None = None, history: Sequence[PastCommit] = ()
    ) -> Impact:
        return await impact_of(self._snapshot, files, depth, test_files, history)

    async def search(self, query: SearchQuery, page: SearchPage, semantic: Embeddings | None) -> SearchResults:
        return await search(self._snapshot, query, page, semantic)

    def has_files_in(self, page: SearchPage) -> bool:
        return any(document in page.scope for document in self._snapshot.documents())

    async def central_definitions(self, focus: Sequence[str], most: int, patience: float | None) -> Ranking:
        return await central_definitions(self._snapshot, focus, most, patience)

    @cached_property
    def _semantics(self) -> Semantics:
        """Which library files happen to be loaded must not change a list, or its pages would not add up."""
        return Semantics(self._snapshot.without_libraries())

    @cached_property
    def _relatives(self) -> Relatives:
        return Relatives(self._semantics)

    async def _mentions(self, targets: Targets, uses: Sequence[Use]) -> Mentions:
        return await find_mentions(self._relatives.xrefs, targets.words, targets.found, uses)

    async def _with_libraries(self, find: Callable[[Semantics], Result], is_enough: Callable[[Result], bool]) -> Result:
        """Asks again while that brings more of the libraries in. These requests are no keystrokes, so they can wait."""
        snapshot, deadline = self._snapshot, time.monotonic() + _LIBRARY_SECONDS
        for asked in (snapshot, snapshot.with_standard_library()):
            for _ in range(_ROUNDS_OF_IMPORTS):
                if is_enough(found := find(Semantics(asked))):
                    return found
                if not (snapshot.installed and await snapshot.installed.load_wanted(deadline)):
                    break
        return found


def _declarations(semantics: Semantics, subject: Subject) -> Declarations:
    found: list[Definition | Local] = []
    for target in targets_of(semantics, subject).found:
        if isinstance(target, LibraryName):
            found += naming.library_definitions(semantics, target)
        else:
            found += [target] if isinstance(target, Local) else semantics.declarations_of(target)
    return Declarations(list(dict.fromkeys(found)))
