"""Follows a change from user to user: a few steps for the symbols that it affects, and on to the tests."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from caretd_index.impact.changed import Change, Changed, FileReport
from caretd_index.impact.ranking import Reach, Via
from caretd_index.impact.testing import (
    Test,
    files_using_unasked,
    holds_tests,
    is_fixture,
    is_registered,
    is_test_function,
    test_around,
    tests_served_by,
)
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_at, occurrences_of
from caretd_index.indexing.purposes import is_test
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty, LibraryName
from caretd_index.references.uses import Use, UseSearch
from caretd_index.references.walks import Reached
from caretd_index.repo_map.dependents import Dependents
from caretd_index.text.terms import Field
from caretd_index.workers.pacing import Sliced
from caretd_parsers.model.facts import TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role
from caretd_parsers.syntax.lexing import Lexical

# For the search past the depth that was asked for, or on from a possible use. Steps rather than time, so that the same
# state gives the same answer.
_RATIONED_STEPS = 2500
_STEPS_FOR_A_SYMBOL = 8
_COMMON = 200  # lines that hold a name. Past the direct users, such a name is not sought in every file
_VERY_COMMON = 1000  # nor for the direct users, which then must depend on it through some chain of files
MAX_STEPS = 40_000  # in all. A step is one use, or one file that has the name
_ORDER = {change: rank for rank, change in enumerate(Change)}


class Spread:
    """A breadth-first search from the changed symbols through their users."""

    def __init__(self, relatives: Relatives, earlier: Relatives, dependents: Dependents, depth: int) -> None:
        """`earlier` has the old versions of the files that lost a symbol."""
        self.affected: dict[Definition | Document, Reached] = {}
        self.tests: dict[Test, Reach] = {}
        self.uses: list[Use] = []  # of the changed symbols themselves
        self.unused: set[Definition] = set()  # as far as resolution can tell
        self.unfollowed: set[str] = set()  # files whose users are only known by file
        self.unfollowed_guesses = 0  # possible users whose own users would have been listed
        self.cut_off = 0  # other symbols of which that is true
        self.narrowed = 0  # symbols whose listed users were only sought among the dependents of their files
        self._relatives, self._earlier, self._dependents, self._depth = relatives, earlier, dependents, depth
        self._semantics, self._before = relatives.xrefs.semantics, earlier.xrefs.semantics
        # Namesakes share one search, or a change to many of them would cost the square of their number.
        self._pending: dict[tuple[str, int, Certainty], list[Definition]] = {}
        self._seen: dict[Definition, Certainty] = {}
        self._changed: set[Definition] = set()
        self._vias: dict[Definition, Via] = {}
        self._steps = self._rationed_steps = 0

    def run(self, files: Sequence[FileReport]) -> Iterator[None]:
        changes = sorted((each for file in files for each in file.symbols), key=lambda each: _ORDER[each.change])
        self._changed = {each.definition for each in changes}
        added = {each.definition for each in changes if each.change is Change.ADDED}
        removed: dict[str, list[Definition]] = {}
        for definition, change, _ in changes:
            if change is Change.REMOVED:
                removed.setdefault(definition.symbol.name, []).append(definition)
            elif definition.parent not in added or is_test_function(
                definition
            ):  # its type's users cover a new member's
                self._follow(definition, definition.symbol.line, 0, Certainty.EXACT, Via.CHANGED)
        for file in files:
            yield from self._through_imports(file)
        searches = [(len(group), self._users_of_removed(group)) for group in removed.values()]
        searches += (
            (1, self._must_follow(each)) for each in changes if each.change in (Change.REMOVED, Change.SIGNATURE)
        )
        for size, search in searches:
            self.cut_off += size * (self._steps > MAX_STEPS)
            yield from self._counted(search, False) if self._steps <= MAX_STEPS else ()
        while self._pending:
            _, depth, certainty = key = next(iter(self._pending))
            group, is_rationed = self._pending.pop(key), depth >= self._depth or certainty is Certainty.POSSIBLE
            has_room = self._steps <= MAX_STEPS and not (is_rationed and self._rationed_steps > _RATIONED_STEPS)
            if has_room and (yield from self._counted(self._users_of(group, depth + 1, certainty), is_rationed)):
                continue
            self.unfollowed.update(each.document.path for each in group)
            self.unfollowed_guesses += len(group) * (is_rationed and depth < self._depth)
            self.cut_off += len(group) * (not is_rationed)

    def _counted(self, search: Iterator[None], is_rationed: bool) -> Sliced[bool]:
        """Whether it ran to its end. A rationed one stops when the ration does."""
        steps, most = _STEPS_FOR_A_SYMBOL, _RATIONED_STEPS - self._rationed_steps if is_rationed else math.inf
        for _ in search:
            if (steps := steps + 1) > most:
                break
            yield None
        self._steps += steps
        self._rationed_steps += steps * is_rationed
        return steps <= most

    def _through_imports(self, file: FileReport) -> Iterator[None]:
        """What uses a name that is now imported from elsewhere, or not at all."""
        document = file.document
        if document.language and file.differs_outside:
            self._reach_file(document, 0, Certainty.EXACT)
        for name, change in file.imports:
            occurrences = [each for each in occurrences_of(document, name) if each.role is not Role.IMPORT]
            for line, column, length, *_ in occurrences if change is not Change.ADDED else ():
                user = document.enclosing(line, column) or document
                self._reach(
                    Reached(user, 1, Certainty.EXACT, LibraryName((name,)), ((document, line, column, length),)), line
                )
            if not (occurrences or change is Change.ADDED):  # it was passed on, or imported for its effect
                self._reach_file(document, 0, Certainty.POSSIBLE)
            yield None

    def _users_of(self, group: Sequence[Definition], depth: int, so_far: Certainty) -> Iterator[None]:
        for fixture in filter(is_fixture, group):
            for user in files_using_unasked(self._semantics.snapshot, fixture):
                self._reach(Reached(user, depth, so_far, fixture), 0)
        others = [each for each in group if not is_fixture(each)]
        named, used = [each for each in group if each.symbol.kind is not Kind.EXTENSION], set[Definition]()
        for use in UseSearch(self._relatives, named, self._files_to_search(named, depth)).uses():
            self.uses += [use] if use and depth == 1 else []
            if use and use.role is not Role.IMPORT:
                used.update(named[at] for at in use.targets if use.certainty is not Certainty.POSSIBLE)
                self._reach_use(use, named[use.targets[0]], depth, so_far)
            yield None
        self.unused.update(set(others) - used)
        for definition in others:
            self._beyond_uses(definition, definition in used, depth, so_far)

    def _files_to_search(self, group: Sequence[Definition], depth: int) -> set[str] | None:
        """None for all. Most places with a name such as `run` are namesakes, and each takes time to rule out."""
        names, snapshot = {each.symbol.name for each in group}, self._semantics.snapshot
        lines = snapshot.counts(Field.MENTION, names).sum()
        if lines <= _COMMON or (depth == 1 and (lines <= _VERY_COMMON or not self._dependents.is_whole)):
            return None
        self.narrowed += len(group) * (depth <= self._depth)
        if depth > 1:
            return self._dependents.direct({each.document.path for each in group}) | snapshot.buffers.keys()
        declaring = (*group, *(base for each in group for base in self._semantics.overridden(each)))
        paths = set(self._dependents.nearest_first({each.document.path for each in declaring}))
        return paths | tests_served_by(snapshot, paths) | snapshot.buffers.keys()

    def _beyond_uses(self, definition: Definition, is_used: bool, depth: int, so_far: Certainty) -> None:
        semantics, symbol = self._semantics, definition.symbol
        holder = semantics.holder_of(definition) or (definition.parent if symbol.local else None)
        holder = semantics.extended_type(definition) if symbol.kind is Kind.EXTENSION else holder
        is_implicit = definition.document.rules.is_called_implicitly(symbol)
        if holder and (not is_used or is_implicit or is_registered(definition)):
            # The language, a library or a test framework calls it, for whoever uses its type.
            self._follow(
                holder, holder.symbol.line, max(depth - 1, self._depth), max(so_far, Certainty.DISPATCH), Via.USERS
            )
        elif not is_used or is_registered(definition):
            self._reach_file(definition.document, depth, Certainty.POSSIBLE)

    def _users_of_removed(self, group: Sequence[Definition]) -> Iterator[None]:
        """Those that still name one of them, and now mean nothing by that or something else."""
        now, before = self._semantics.snapshot, self._before.snapshot
        for use in UseSearch(self._earlier, group).uses():
            if use and now.document(use.document.path) is use.document:
                self.uses.append(use)
                if not self._still_resolves(use, removed := group[use.targets[0]]):
                    self._reach_use(use, removed, 1, Certainty.EXACT)
            yield None
        for use in UseSearch(self._relatives, group).uses():  # in the files that `before` has old versions of
            if use and use.certainty is Certainty.POSSIBLE and before.document(use.document.path) is not use.document:
                self.uses.append(use)
                self._reach_use(use, group[use.targets[0]], 1, Certainty.EXACT)
            yield None

    def _still_resolves(self, use: Use, removed: Definition) -> bool:
        """As after a move that the imports have followed."""
        found = (
            self._semantics.resolve(use.document, each) for each in occurrences_at(use.document, use.line, use.column)
        )
        meant = (definition.symbol for resolution in found for definition in resolution.definitions)
        return any(
            s.qualified_name == removed.symbol.qualified_name and s.parameters == removed.symbol.parameters
            for s in meant
        )

    def _must_follow(self, changed: Changed) -> Iterator[None]:
        """What overrides it or is overridden by it. In languages that overload, only the old version still matches."""
        definition = changed.before or changed.definition
        if definition.symbol.kind in TYPE_KINDS or not self._before.holder_of(definition):
            return
        relatives, members = self._earlier, [definition]
        for member in members:
            for relative in (
                *relatives.subtypes(member),
                *(relatives.supertypes(member) if member is definition else ()),
            ):
                if relative and relative.definition not in members:
                    is_below = definition in self._before.overridden(relative.definition) or member is not definition
                    members += [relative.definition] * is_below
                    if current := self._current(relative.definition):
                        self._reach(Reached(current, 1, Certainty.DISPATCH, changed.definition), current.symbol.line)
                yield None

    def _current(self, definition: Definition) -> Definition | None:
        document = self._semantics.snapshot.document(definition.document.path)
        namesakes = document.named(definition.symbol.name) if document else ()
        alike = [each for each in namesakes if each.symbol.qualified_name == definition.symbol.qualified_name]
        return next((each for each in alike if each.symbol.signature == definition.symbol.signature), None)

    def _reach_use(self, use: Use, source: Definition, depth: int, so_far: Certainty) -> None:
        place = use.document, use.line, use.column, use.length
        self._reach(
            Reached(use.container or use.document, depth, max(so_far, use.certainty), source, (place,)), use.line
        )

    def _reach(self, reached: Reached, line: int) -> None:
        user, depth, certainty = reached[:3]
        earlier = self.affected.get(user)
        # A symbol that has changed too may still need mending, unless it only uses itself.
        is_listed = depth <= self._depth and user != reached.source and (depth == 1 or user not in self._changed)
        if is_listed and earlier and (earlier.depth, earlier.source) == (depth, reached.source):
            self.affected[user] = earlier._replace(
                certainty=min(earlier.certainty, certainty), places=earlier.places + reached.places
            )
        elif is_listed and (earlier is None or (depth, certainty) < (earlier.depth, earlier.certainty)):
            self.affected[user] = reached
        via = self._via_of(reached)
        if isinstance(user, Definition):
            self._follow(user, line, depth, certainty, via)
        elif test := test_around(user, line, None):
            self._note(test, depth, certainty, via)
        else:
            self._reach_file(user, depth, certainty, via)

    def _via_of(self, reached: Reached) -> Via:
        source = reached.source if isinstance(reached.source, Definition) else None
        if source and is_fixture(source):
            return Via.FIXTURE
        if source and self._vias.get(source) in (Via.REQUEST, Via.FIXTURE):
            return self._vias[source]
        if is_test(reached.document.path) and any(
            each.lexical_at(line, column) is Lexical.STRING for each, line, column, _ in reached.places
        ):
            return Via.REQUEST  # a URL or a route's name
        return Via.CALL if reached.depth <= 1 else Via.USERS

    def _follow(self, definition: Definition, line: int, depth: int, certainty: Certainty, via: Via) -> None:
        document = definition.document
        if test := test_around(document, line, definition):
            self._note(test, depth, certainty, via)
        elif is_test(document.path) and any(
            map(is_test_function, definition.children)
        ):  # a suite, which its set-up serves
            self._note(Test(document.path, definition.symbol.qualified_name), depth, certainty, via)
        is_new = definition not in self._seen or (certainty < self._seen[definition] and depth < self._depth)
        if is_new and not is_test_function(definition):
            self._seen[definition], self._vias[definition] = certainty, via
            self._pending.setdefault((definition.symbol.name, depth, certainty), []).append(definition)

    def _reach_file(self, document: Document, depth: int, certainty: Certainty, via: Via = Via.USERS) -> None:
        if is_test(document.path) and holds_tests(document):
            self._note(Test(document.path), depth, certainty, via if depth else Via.CHANGED)
        else:
            self.unfollowed.add(document.path)

    def _note(self, test: Test, depth: int, certainty: Certainty, via: Via) -> None:
        reach = Reach(depth, certainty, via)
        self.tests[test] = min(self.tests.get(test, reach), reach, key=lambda each: each.cost)
