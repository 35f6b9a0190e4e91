"""Follows a change from user to user: a few steps for the symbols that it affects, and on to the tests."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

from caretd.features.impact.changed import Changed
from caretd.features.impact.testing import Test, fixture_users, holds_tests, is_fixture, is_test_function, test_around
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.references.occurrences import occurrences_at
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty
from caretd_index.references.uses import Use, UseSearch
from caretd_index.references.walks import Reached
from caretd_index.semantics.facade import Semantics
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role

# For the search past the depth that was asked for, or on from a possible use. Steps rather than time, so that the same
# state gives the same answer.
_RATIONED_STEPS = 4000
_STEPS_FOR_A_SYMBOL = 8


class Spread:
    def __init__(self, semantics: Semantics, before: Semantics, depth: int) -> None:
        """`before` has the old versions of the files that lost a symbol."""
        self.affected: dict[Definition | Document, Reached] = {}
        self.tests: dict[Test, tuple[int, Certainty]] = {}
        self.unfollowed: set[str] = set()  # files whose users are only known by file
        self.unfollowed_guesses = 0  # possible users whose own users would have been listed
        self._semantics, self._before, self._depth, self._relatives = semantics, before, depth, Relatives(semantics)
        self._earlier = Relatives(before)
        self._pending: deque[tuple[Definition, int, Certainty]] = deque()
        self._seen: dict[Definition, Certainty] = {}
        self._changed: set[Definition] = set()

    def run(self, changes: Sequence[Changed], files: Sequence[Document]) -> Iterator[None]:
        """`files` have changed outside their symbols."""
        self._changed = {each.definition for each in changes}
        for document in files:
            self._reach_file(document, 0, Certainty.EXACT)
        for each in changes:
            if each.change != "removed":
                self._follow(each.definition, each.definition.symbol.line, 0, Certainty.EXACT)
        for each in changes:
            if each.change == "removed":
                yield from self._users_of_removed(each.definition)
            if each.change in ("removed", "signature"):
                yield from self._must_follow(each)
        steps = 0
        while self._pending:
            definition, depth, certainty = self._pending.popleft()
            is_rationed = depth >= self._depth or certainty is Certainty.POSSIBLE
            if steps > _RATIONED_STEPS and is_rationed:
                self.unfollowed.add(definition.document.path)
                self.unfollowed_guesses += depth < self._depth
                continue
            for _ in self._users_of(definition, depth + 1, certainty):
                steps += is_rationed
                yield None
            steps += _STEPS_FOR_A_SYMBOL * is_rationed

    def _users_of(self, definition: Definition, depth: int, so_far: Certainty) -> Iterator[None]:
        semantics, symbol, is_used = self._semantics, definition.symbol, False
        if is_fixture(definition):
            for user in fixture_users(semantics.snapshot, definition):
                self._reach(
                    Reached(user, depth, so_far, definition), user.symbol.line if isinstance(user, Definition) else 0
                )
            return
        for use in UseSearch(self._relatives, [definition]).uses() if symbol.kind is not Kind.EXTENSION else ():
            if use and use.role is not Role.IMPORT:
                is_used |= use.certainty is not Certainty.POSSIBLE
                self._reach_use(use, definition, depth, so_far)
            yield None
        holder = semantics.holder_of(definition) or (definition.parent if symbol.local else None)
        holder = semantics.extended_type(definition) if symbol.kind is Kind.EXTENSION else holder
        if holder and (not is_used or self._runs_unnamed(definition)):
            # The language, a library or a test framework calls it, for whoever uses its type.
            self._follow(holder, holder.symbol.line, max(depth - 1, self._depth), max(so_far, Certainty.DISPATCH))
        elif not is_used or _is_registered(definition):
            self._reach_file(definition.document, depth, Certainty.POSSIBLE)

    def _runs_unnamed(self, member: Definition) -> bool:
        symbol = member.symbol
        return symbol.kind in CALLABLE_KINDS and (
            (symbol.name.startswith("__") and symbol.kind is not Kind.CONSTRUCTOR) or _is_registered(member)
        )

    def _users_of_removed(self, removed: Definition) -> Iterator[None]:
        """Those that still name it, and now mean nothing by that or something else."""
        now = self._semantics
        for use in UseSearch(self._earlier, [removed]).uses():
            is_current = use is not None and now.snapshot.document(use.document.path) is use.document
            if use and is_current and not self._still_resolves(use, removed):
                self._reach_use(use, removed, 1, Certainty.EXACT)
            yield None
        for use in UseSearch(self._relatives, [removed]).uses():  # in the files that `before` has old versions of
            if (
                use
                and use.certainty is Certainty.POSSIBLE
                and self._before.snapshot.document(use.document.path) is not use.document
            ):
                self._reach_use(use, removed, 1, Certainty.EXACT)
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
        if definition.symbol.kind in TYPE_KINDS:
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
        if isinstance(user, Definition):
            self._follow(user, line, depth, certainty)
        elif test := test_around(user, line, None):
            self._note(test, depth, certainty)
        else:
            self._reach_file(user, depth, certainty)

    def _follow(self, definition: Definition, line: int, depth: int, certainty: Certainty) -> None:
        document = definition.document
        if test := test_around(document, line, definition):
            self._note(test, depth, certainty)
        elif is_test(document.path) and any(
            map(is_test_function, definition.children)
        ):  # a suite, which its set-up serves
            self._note(Test(document.path, definition.symbol.qualified_name), depth, certainty)
        is_new = definition not in self._seen or (certainty < self._seen[definition] and depth < self._depth)
        if is_new and not is_test_function(definition):
            self._seen[definition] = certainty
            self._pending.append((definition, depth, certainty))

    def _reach_file(self, document: Document, depth: int, certainty: Certainty) -> None:
        if is_test(document.path) and holds_tests(document):
            self._note(Test(document.path), depth, certainty)
        else:
            self.unfollowed.add(document.path)

    def _note(self, test: Test, depth: int, certainty: Certainty) -> None:
        self.tests[test] = min(self.tests.get(test, (depth, certainty)), (depth, certainty))


def _is_registered(definition: Definition) -> bool:
    """Whether a decorator may hand it to a framework, as a route or a command."""
    symbol = definition.symbol
    decorators = definition.document.lines(symbol.start, symbol.signature_start)
    return symbol.kind in CALLABLE_KINDS and any(
        line.lstrip().startswith("@") and "." in line.partition("(")[0] for line in decorators
    )
