"""The impact of some changed files."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from caretd_index.check.problems import Checked
from caretd_index.check.report import check
from caretd_index.git.changes import FileChange
from caretd_index.git.history import Companion, PastCommit, companions_of
from caretd_index.impact.changed import Change, Changed, FileReport, compare
from caretd_index.impact.messages import tests_quoting
from caretd_index.impact.ranking import Reach, TestToRun, Via, ranked
from caretd_index.impact.runners import commands_for
from caretd_index.impact.siblings import SiblingList, sibling_lists
from caretd_index.impact.spread import Spread
from caretd_index.impact.testing import Test, holds_tests, places_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.mentions import Mention, find_mentions
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty
from caretd_index.references.walks import Place, Reached
from caretd_index.repo_map.dependents import Dependents
from caretd_index.repo_map.graph import links_of_present_texts
from caretd_index.semantics.facade import Semantics
from caretd_index.vfs.reasons import Reason
from caretd_index.workers.pacing import finish
from caretd_parsers.model.facts import Kind

MAX_NAMES = 100  # that are looked for in the text
MAX_GRAPH_SECONDS = 15
MAX_RELATED = 8  # of each kind

_BREAKING = (Change.REMOVED, Change.SIGNATURE)


class Leftover(NamedTuple):
    """The mentions of a name that is gone or has changed, which no resolution can follow."""

    name: str
    change: Change
    mentions: Sequence[Mention]


class Impact(NamedTuple):
    """What has changed, what that affects, and how far the search got."""

    files: list[FileReport]
    affected: list[Reached]
    tests: list[TestToRun]  # the best first, file by file
    test_places: Mapping[Test, Place]  # of their names or titles
    further_tests: int  # files that may be reached too
    commands: list[str]
    checked: Checked
    sibling_lists: list[SiblingList]
    companions: list[Companion]
    leftovers: list[Leftover]
    unsearched: Mapping[str, Reason]
    unfollowed_guesses: int  # possible users whose own users are not listed
    narrowed: int  # users with a common name, whose own users were only sought in the files that depend on theirs
    unfollowed: int  # symbols whose users are not listed, since the search reached its bound
    unsought: int  # names past `MAX_NAMES`
    is_graph_whole: bool  # or else tests that only depend on an affected file may be missing

    @property
    def changed(self) -> list[Changed]:
        return [each for file in self.files for each in file.symbols]


async def impact_of(
    snapshot: Snapshot,
    changes: Sequence[FileChange],
    depth: int,
    test_files: int | None,
    history: Collection[PastCommit],
) -> Impact:
    files = await finish(map(compare, changes))
    changed, saved = [each for file in files for each in file.symbols], snapshot.without_libraries()
    after = saved.with_versions({file.path: file.new for file in changes})
    losing = {(each.before or each.definition).document for each in changed if each.change in _BREAKING}
    relatives = Relatives(Semantics(after))
    earlier = Relatives(Semantics(after.with_versions({each.path: each for each in losing})))
    # A change of comments alone does not wait for the map.
    is_any = any(file.change for file in files)
    links, is_graph_whole = await links_of_present_texts(saved.tables, MAX_GRAPH_SECONDS) if is_any else ({}, True)
    dependents = Dependents(saved.tables, links, is_whole=is_graph_whole)
    spread = Spread(relatives, earlier, dependents, depth)
    await finish(spread.run(files))
    names = _names_to_seek(files, spread.unused)
    leftovers, unsearched = list[Leftover](), dict(snapshot.coverage.unlisted)
    for name, (change, targets) in list(names.items())[:MAX_NAMES]:
        mentions = await find_mentions(relatives.xrefs, [name], targets, spread.uses)
        found = mentions.found if change is Change.REMOVED else [each for each in mentions.found if each.may_be_call]
        leftovers += [Leftover(name, change, found)] if found else []
        unsearched |= mentions.unsearched
    reached = spread.tests
    for test in await finish(tests_quoting(after, changes)):
        quoting = Reach(1, Certainty.EXACT, Via.MESSAGE)
        reached[test] = min(reached.get(test, quoting), quoting, key=lambda each: each.cost)
    by_file = Reach(None, Certainty.POSSIBLE, Via.FILE)
    reached |= dict.fromkeys(
        await finish(_tests_among(dependents.nearest_first(spread.unfollowed), reached, after)), by_file
    )
    paths = {file.document.path for file in files if file.change}
    tests, further = ranked(reached, paths, test_files)
    companions = [
        each
        for each in companions_of(history, paths)
        if after.document(each.path) and each.path not in {c.path for c in changes}
    ]
    counts = spread.unfollowed_guesses, spread.narrowed, spread.cut_off, max(len(names) - MAX_NAMES, 0)
    return Impact(
        files,
        list(spread.affected.values()),
        tests,
        dict(await finish(places_of(after, [each.test for each in tests]))),
        further,
        commands_for(after, [each.test for each in tests]),
        await check(snapshot, changes),
        _best_lists(await finish(sibling_lists(after, files))),
        companions[:MAX_RELATED],
        leftovers,
        unsearched,
        *counts,
        is_graph_whole,
    )


def _names_to_seek(files: Sequence[FileReport], unused: set[Definition]) -> dict[str, tuple[Change, list[Definition]]]:
    """Each with the symbols that had it, the removed ones first. A symbol that has only moved is not gone."""
    changed = [each for file in files for each in file.symbols]
    added = {each.definition.symbol.qualified_name for each in changed if each.change is Change.ADDED}
    gone = {each.definition for each in changed if each.change is Change.REMOVED}
    names: dict[str, tuple[Change, list[Definition]]] = {}
    for wanted in (*_BREAKING, Change.BODY):
        for definition, change, _ in changed:
            symbol = definition.symbol
            is_moved = change is Change.REMOVED and symbol.qualified_name in added
            is_unnamed = symbol.kind in (Kind.EXTENSION, Kind.CONSTRUCTOR) or symbol.local
            is_settled = change is Change.BODY and (definition not in unused or is_test(definition.document.path))
            if change is wanted and not (is_moved or is_unnamed or is_settled or definition.parent in gone):
                names.setdefault(symbol.name, (change, []))[1].append(definition)
        for key, change in (each for file in files for each in file.keys if wanted is Change.REMOVED):
            names |= {key.rpartition(".")[2]: (change, [])} if change is wanted else {}
    return names


def _tests_among(dependents: Sequence[str], reached: Collection[Test], after: Snapshot) -> Iterator[Test | None]:
    """The files that no chain of uses has led to."""
    known = {each.path for each in reached}
    for path in dependents:
        is_candidate = path not in known and (is_test(path) or path.endswith(".rs"))
        yield Test(path) if is_candidate and (document := after.document(path)) and holds_tests(document) else None


def _best_lists(lists: Sequence[SiblingList]) -> list[SiblingList]:
    best: dict[tuple[Document, int], SiblingList] = {}
    for each in sorted(lists, key=lambda each: (-each.listed / each.siblings, each.document.path, each.line)):
        best.setdefault(each[:2], each)
    return list(best.values())[:MAX_RELATED]
